package lower

import (
	"fmt"
	"slices"
	"strings"

	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/graph/num"
	"github.com/alkaid-build/alkaid/graph/tensor"
)

// tabulation is an expression's value for each index, in units of 2^exp.
type tabulation struct {
	values    graph.Table
	undefined *graph.Table // 1 where the value is not finite; nil if it always is
	exp       int
}

// coneSteps is how many nodes a cone looks back over.
const coneSteps = 48

// coneOf finds the few bits that an expression depends on.
func (l *lowering) coneOf(e *expr) graph.Cone { return l.coneOver(compile(e).leaves()) }

func (l *lowering) coneOver(leaves []graph.ID) graph.Cone {
	return l.NarrowestCone(leaves, coneSteps, func(graph.ID) bool { return true })
}

// someLeaves returns the nodes that e reads, or as many as no table could.
func (e *expr) someLeaves() []graph.ID {
	if e.op == leaf {
		return []graph.ID{e.leaf.id}
	}
	if e.reads == nil {
		reads := []graph.ID{}
		for _, arg := range e.args {
			reads = append(reads, arg.someLeaves()...)
		}
		slices.Sort(reads)
		reads = slices.Compact(reads)
		e.reads = reads[:min(len(reads), coneSteps+MaxTableBits+1)]
	}
	return e.reads
}

// tabulate builds an expression as a table over its cone.
func (l *lowering) tabulate(e *expr, cone graph.Cone) value {
	p := compile(e)
	if cone.Bits > MaxTableBits {
		l.Origin = e.origin
		tensor.Failf("%s here depends on %d bits, and a table over them is past the limit of %d bits; quantize its operands to fewer bits first",
			e.op, cone.Bits, MaxTableBits)
	}
	key := l.signature(p, cone)
	t, known := l.tables[key]
	if !known {
		t = l.evaluate(p, cone)
		l.tables[key] = t
	}
	index := l.Index(l.Graph, cone, func(id graph.ID) graph.ID { return id })
	if l.isMarked(index) && l.chooses(p, cone) {
		index = l.GuardOnly(index, l.markOf(p))
	}
	id := l.Lookup(index, t.values)
	if t.undefined != nil {
		id = l.Guard(id, l.Lookup(index, *t.undefined))
	}
	return l.exact(id, t.exp)
}

// runOver runs a program for each index of a cone, whose nodes' values are then
// in l.scratch.
func (l *lowering) runOver(p *program, cone graph.Cone, visit func(result tensor.Scalar, reachable bool)) {
	if len(l.scratch) < len(l.Nodes) {
		l.scratch = make([]num.Int, 2*len(l.Nodes))
	}
	l.Enumerate(cone, l.scratch, func(reachable bool) {
		visit(p.run(func(id graph.ID) num.Int { return l.scratch[id] }), reachable)
	})
}

func (l *lowering) evaluate(p *program, cone graph.Cone) tabulation {
	var free []num.Int
	size := int(l.Domain(cone).Count().Low64())
	entries, undefined := make([]value, 0, size), make([]num.Int, 0, size)
	l.runOver(p, cone, func(result tensor.Scalar, reachable bool) {
		v, finite := result.Fixed()
		if !finite || !reachable {
			free, v = append(free, num.I(int64(len(entries)))), num.Fixed{}
		}
		finite = finite && !p.ranksNaN()
		checkWidth(v.Reduce().Mant.BitLen()) // at once: the entries of 3**x soon fill memory
		if entries, undefined = append(entries, constant(v)), append(undefined, num.Int{}); reachable && !finite {
			undefined[len(undefined)-1] = one
		}
	})
	fillFree(entries, free)
	t := tabulation{exp: l.commonExp(entries...), values: graph.Table{Base: l.Domain(cone).Lo, Values: make([]num.Int, 0, size)}}
	for _, v := range entries {
		checkWidth(v.exp - t.exp)
		t.values.Values = append(t.values.Values, v.mant.Shift(v.exp-t.exp))
	}
	if slices.ContainsFunc(undefined, func(v num.Int) bool { return v.Is(1) }) {
		t.undefined = &graph.Table{Base: t.values.Base, Values: undefined}
	}
	return t
}

// fillFree gives entries that may hold anything a neighbour's value, so that
// they do not widen the table.
func fillFree(entries []value, free []num.Int) {
	leading := 0
	for leading < len(free) && free[leading].Is(int64(leading)) {
		leading++
	}
	for i := 0; i < leading && leading < len(entries); i++ {
		entries[i] = entries[leading]
	}
	for _, at := range free[leading:] {
		entries[at.Low64()] = entries[at.Low64()-1]
	}
}

// signature is equal for two programs on cones only if their tables are.
func (l *lowering) signature(p *program, cone graph.Cone) string {
	var s strings.Builder
	nodes := slices.Concat(cone.Leaves, cone.Inner)
	for i, id := range nodes {
		n := &l.Nodes[id]
		if fmt.Fprint(&s, n.Range); i < len(cone.Leaves) {
			continue
		}
		if n.Op == graph.Sum {
			fmt.Fprint(&s, "sum", l.Offset(id))
			for _, t := range l.Terms(id) {
				fmt.Fprint(&s, ",", t.Coef)
			}
		} else {
			fmt.Fprint(&s, n.Op, n.Imm, n.Signed)
		}
		for arg := range l.Operands(id) {
			fmt.Fprint(&s, "%", slices.Index(nodes, arg))
		}
	}
	for i, e := range p.steps {
		fmt.Fprint(&s, ";", uint8(e.op), e.precision, p.args[i])
		switch e.op {
		case leaf:
			fmt.Fprint(&s, slices.Index(nodes, e.leaf.id), e.leaf.exp)
		case literal:
			fmt.Fprint(&s, e.literal)
		case rounding, tensor.Quantize:
			fmt.Fprint(&s, tensor.Quantizer(e.quantizer))
		case tensor.Threshold:
			fmt.Fprint(&s, e.thresholds)
		}
	}
	return s.String()
}
