package syntax

// Names are resolved while parsing. Every use joins parser.unresolved; when a
// scope ends it claims those of its uses that it binds, and moves the others one
// level out.

// block is a module, function or class being parsed.
type block struct {
	scope    *Scope
	outer    *block
	firstUse int
	declared map[string]string // "global" or "nonlocal"
	function *Function
	class    *Class
	loops    int
}

func newScope() *Scope { return &Scope{Slots: map[string]int{}} }

func (s *Scope) add(name string) int {
	slot, known := s.Slots[name]
	if !known {
		slot = len(s.Names)
		s.Names, s.Slots[name] = append(s.Names, name), slot
	}
	return slot
}

func (p *parser) use(pos Pos, id string) *Name {
	name := &Name{Pos: pos, ID: id}
	p.unresolved = append(p.unresolved, name)
	return name
}

// define returns a use of a name that the current block binds.
func (p *parser) define(pos Pos, id string) *Name {
	p.block.scope.add(id)
	return p.use(pos, id)
}

// bind checks that target can be assigned, and adds its names to scope.
func bind(scope *Scope, target Node) Node {
	switch t := target.(type) {
	case *Name:
		scope.add(t.ID)
	case *Starred:
		bind(scope, t.X)
	case *Display:
		if t.Kind != Tuple && t.Kind != List {
			failf(t.Pos, "cannot assign to a set or dict")
		}
		for _, item := range t.Items {
			bind(scope, item)
		}
	case *Attribute, *Index:
	default:
		failf(target.Start(), "cannot assign to this expression")
	}
	return target
}

func (p *parser) enter(b *block) {
	b.outer, b.firstUse, b.declared = p.block, len(p.unresolved), map[string]string{}
	p.block = b
}

func (p *parser) leave() {
	p.resolve(p.block)
	p.block = p.block.outer
}

func (p *parser) resolve(b *block) {
	kept := p.unresolved[:b.firstUse]
	for _, name := range p.unresolved[b.firstUse:] {
		slot, bound := b.scope.Slots[name.ID]
		if b.declared[name.ID] == "global" {
			name.declaredGlobal = true
		}
		// A class's variables are hidden from the functions inside it.
		if bound && !name.declaredGlobal && b.declared[name.ID] == "" && (b.class == nil || !name.nested) {
			name.Slot = slot
			continue
		}
		name.Depth, name.nested, kept = name.Depth+1, true, append(kept, name)
	}
	p.unresolved = kept
}
