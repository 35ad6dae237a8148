package syntax

import "slices"

// Binding strengths; comparisons and "not" sit between "and" and "|".
const (
	orLevel = iota + 1
	andLevel
	notLevel
	compareLevel
	bitOrLevel
	unaryLevel = bitOrLevel + 6
)

var (
	levels = map[string]int{
		"or": orLevel, "and": andLevel,
		"<": compareLevel, "<=": compareLevel, ">": compareLevel, ">=": compareLevel, "==": compareLevel,
		"!=": compareLevel, "in": compareLevel, "is": compareLevel, "not": compareLevel,
		"|": bitOrLevel, "^": bitOrLevel + 1, "&": bitOrLevel + 2, "<<": bitOrLevel + 3, ">>": bitOrLevel + 3,
		"+": bitOrLevel + 4, "-": bitOrLevel + 4,
		"*": bitOrLevel + 5, "/": bitOrLevel + 5, "//": bitOrLevel + 5, "%": bitOrLevel + 5, "@": bitOrLevel + 5,
		"**": unaryLevel + 1,
	}
	expressionStarts = setOf("( [ { + - ~ * ... not lambda None True False")
	constants        = map[string]any{"None": nil, "True": true, "False": false, "...": Ellipsis{}}
)

func (p *parser) atExpression() bool {
	t := p.peek()
	return t.kind >= nameToken && (t.kind != symbolToken || expressionStarts[t.text])
}

// tupleOf parses one item, or a tuple of them without brackets.
func (p *parser) tupleOf(item func() Node) Node {
	first := item()
	if !p.at(",") {
		return first
	}
	tuple := &Display{first.Start(), Tuple, []Node{first}}
	for p.accept(",") && p.atExpression() {
		tuple.Items = append(tuple.Items, item())
	}
	return tuple
}

func (p *parser) expressions() Node {
	pos := p.peek().pos
	if !p.accept("yield") {
		return p.tupleOf(p.item)
	}
	if p.block.function == nil {
		failf(pos, "yield outside a function")
	}
	p.block.function.Generator = true
	yield := &Yield{Pos: pos, From: p.accept("from"), X: &Literal{Pos: pos}}
	if p.atExpression() {
		yield.X = p.tupleOf(p.item)
	}
	return yield
}

// item parses an expression that may have a star.
func (p *parser) item() Node {
	if pos := p.peek().pos; p.accept("*") {
		return &Starred{pos, p.expression()}
	}
	return p.expression()
}

// targets parses what a for assigns, stopping before "in".
func (p *parser) targets(scope *Scope) Node {
	return bind(scope, p.tupleOf(func() Node {
		if pos := p.peek().pos; p.accept("*") {
			return &Starred{pos, p.binary(bitOrLevel)}
		}
		return p.binary(bitOrLevel)
	}))
}

func (p *parser) expression() Node {
	if p.at("lambda") {
		return p.lambda()
	}
	x := p.binary(orLevel)
	if name, isName := x.(*Name); isName && p.accept(":=") {
		defer p.nest()()
		bind(p.block.scope, name)
		return &Walrus{name.Pos, name, p.expression()}
	}
	pos := p.peek().pos
	if !p.accept("if") {
		return x
	}
	defer p.nest()()
	cond := p.binary(orLevel)
	p.expect("else")
	return &Conditional{pos, cond, x, p.expression()}
}

func (p *parser) level() int {
	if t := p.peek(); t.kind == symbolToken {
		return levels[t.text]
	}
	return 0
}

// binary parses operators that bind at least as tightly as lowest.
func (p *parser) binary(lowest int) Node {
	defer p.nest()()
	var x Node
	switch t := p.peek(); {
	case t.is("not") && lowest <= notLevel:
		x = &Unary{p.next().pos, t.text, p.binary(notLevel)}
	case t.is("-") || t.is("+") || t.is("~"):
		x = &Unary{p.next().pos, t.text, p.binary(unaryLevel)}
	default:
		x = p.postfix(p.atom())
	}
	for level := p.level(); level >= lowest; level = p.level() {
		if level == compareLevel {
			x = p.comparison(x)
			continue
		}
		t := p.next()
		x = &Binary{t.pos, t.text, x, p.binary(min(level+1, unaryLevel))}
	}
	return x
}

func (p *parser) comparison(first Node) Node {
	chain := &Compare{Pos: p.peek().pos, Operands: []Node{first}}
	for p.level() == compareLevel {
		op := p.next().text
		if op == "not" {
			p.expect("in")
			op = "not in"
		} else if op == "is" && p.accept("not") {
			op = "is not"
		}
		chain.Ops, chain.Operands = append(chain.Ops, op), append(chain.Operands, p.binary(bitOrLevel))
	}
	return chain
}

func (p *parser) postfix(x Node) Node {
	for {
		switch pos := p.peek().pos; {
		case p.accept("."):
			name := p.identifier()
			x = &Attribute{name.pos, x, name.text}
		case p.accept("("):
			x = p.call(x)
		case p.accept("["):
			x = &Index{pos, x, p.subscripts()}
		default:
			return x
		}
	}
}

func (p *parser) call(callee Node) *Call {
	call := &Call{Pos: callee.Start(), Callee: callee}
	p.commaList(")", func() {
		switch t := p.peek(); {
		case p.accept("**"):
			call.Keywords = append(call.Keywords, Keyword{X: p.expression()})
		case t.kind == nameToken && p.tokens[1].is("="):
			p.tokens = p.tokens[2:]
			call.Keywords = append(call.Keywords, Keyword{t.text, p.expression()})
		case len(call.Keywords) > 0 && !t.is("*"):
			failf(t.pos, "a positional argument follows a keyword argument")
		default:
			firstUse, arg := len(p.unresolved), p.item()
			if p.at("for") {
				arg = p.comprehension(Tuple, arg, firstUse)
			}
			call.Args = append(call.Args, arg)
		}
	})
	return call
}

func (p *parser) subscripts() Node {
	tuple, single := &Display{Pos: p.peek().pos}, true
	if p.at("]") {
		p.unexpected("an index")
	}
	p.commaList("]", func() {
		tuple.Items = append(tuple.Items, p.subscript())
		single = single && !p.at(",")
	})
	if single {
		return tuple.Items[0]
	}
	return tuple
}

func (p *parser) subscript() Node {
	slice := &Slice{Pos: p.peek().pos}
	if !p.at(":") {
		slice.Lo = p.item()
	}
	if !p.accept(":") {
		return slice.Lo
	}
	if p.atExpression() {
		slice.Hi = p.expression()
	}
	if p.accept(":") && p.atExpression() {
		slice.Step = p.expression()
	}
	return slice
}

func (p *parser) atom() Node {
	t := p.peek()
	value, isConstant := constants[t.text]
	switch {
	case t.kind == nameToken:
		return p.use(p.next().pos, t.text)
	case t.kind == numberToken:
		return &Literal{Pos: t.pos, Value: numberValue(p.next())}
	case t.kind == stringToken:
		return p.adjacentStrings()
	case isConstant:
		return &Literal{Pos: p.next().pos, Value: value}
	case t.is("(") && p.tokens[1].is("yield"):
		p.next()
		yield := p.expressions()
		p.expect(")")
		return yield
	case t.is("("):
		return p.display(Tuple, ")", p.item)
	case t.is("["):
		return p.display(List, "]", p.item)
	case t.is("{"):
		return p.display(Dict, "}", p.entry)
	}
	p.unexpected("an expression")
	return nil
}

// entry parses an item of a dict or set.
func (p *parser) entry() Node {
	pos := p.peek().pos
	if p.accept("**") {
		return &Pair{Pos: pos, X: p.expression()}
	}
	key := p.item()
	if p.accept(":") {
		return &Pair{pos, key, p.expression()}
	}
	return key
}

func (p *parser) display(kind Collection, end string, item func() Node) Node {
	pos, firstUse := p.next().pos, len(p.unresolved)
	if p.accept(end) {
		return &Display{Pos: pos, Kind: kind}
	}
	first := item()
	if _, isPair := first.(*Pair); kind == Dict && !isPair {
		kind = Set
	}
	if p.at("for") {
		first = p.comprehension(kind, first, firstUse)
		p.expect(end)
		return first
	}
	display := &Display{pos, kind, []Node{first}}
	if p.accept(",") {
		p.commaList(end, func() { display.Items = append(display.Items, item()) })
	} else if p.expect(end); kind == Tuple {
		return first
	}
	return display
}

// comprehension parses the clauses after item, whose names start at firstUse.
func (p *parser) comprehension(kind Collection, item Node, firstUse int) Node {
	c := &Comprehension{Pos: item.Start(), Kind: kind, Item: item, Scope: newScope()}
	var outside []*Name
	for p.accept("for") {
		clause := Clause{Target: p.targets(c.Scope)}
		p.expect("in")
		mark := len(p.unresolved)
		if clause.Source = p.binary(orLevel); len(c.Clauses) == 0 {
			outside, p.unresolved = slices.Clone(p.unresolved[mark:]), p.unresolved[:mark]
		}
		for p.accept("if") {
			if filter := p.binary(orLevel); clause.Filter == nil {
				clause.Filter = filter
			} else {
				clause.Filter = &Binary{filter.Start(), "and", clause.Filter, filter}
			}
		}
		c.Clauses = append(c.Clauses, clause)
	}
	p.resolve(&block{scope: c.Scope, firstUse: firstUse})
	p.unresolved = append(p.unresolved, outside...)
	return c
}
