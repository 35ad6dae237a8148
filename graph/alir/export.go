package alir

import (
	"errors"
	"fmt"
	"slices"

	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/graph/num"
)

// Export writes a finished graph, one in which every sum is an adder. The
// file's inputs and outputs are the ports' elements in order, as real values.
func Export(g *graph.Graph) ([]byte, error) {
	if graph.Columns(g.Inputs) == 0 || graph.Columns(g.Outputs) == 0 {
		return nil, errors.New("ALIR cannot hold a design without inputs or without outputs")
	}
	x := exporter{g: g, demand: g.Demand(), values: make([]value, len(g.Nodes)), exact: make([]bool, len(g.Nodes))}
	x.constants, x.tableNumbers = map[int64]int{}, map[string]int{}
	x.records = make([]record, 0, len(g.Nodes)+len(g.Nodes)/2)
	x.declareInputs()
	for id := range graph.ID(len(g.Nodes)) {
		switch op := g.Nodes[id].Op; {
		case op == graph.Input:
		case x.demand[id] == 0:
			x.values[id] = x.constant(zero)
		case op == graph.Sum && !g.IsAdder(id):
			return nil, fmt.Errorf("node %d is a sum that has not been made into adders", id)
		default:
			x.values[id], x.exact[id] = x.node(id)
		}
	}
	x.declareOutputs()
	x.mergeRelus()
	x.prune(x.betterApart())
	return x.encode(), nil
}

type exporter struct {
	emitter
	g      *graph.Graph
	demand []int32
	// values agree with the nodes in their demanded bits, and in all if exact.
	values []value
	exact  []bool
}

func (x *exporter) declareInputs() {
	for _, port := range x.g.Inputs {
		for _, id := range port.Elems {
			input := record{op: opInput, data: []int64{int64(len(x.inputShifts))}, interval: interval{port.Format.Codes(), -port.Format.Frac}}
			x.inputShifts = append(x.inputShifts, 0)
			x.values[id], x.exact[id] = x.steady(x.push(input, 0)), true
		}
	}
}

func (x *exporter) declareOutputs() {
	for _, port := range x.g.Outputs {
		for _, id := range port.Elems {
			v := x.values[id]
			x.outputs = append(x.outputs, output{index: v.at, shift: -port.Format.Frac - x.scale(v)})
		}
	}
}

// node exports one node. The result is exact if all of its bits are demanded.
func (x *exporter) node(id graph.ID) (value, bool) {
	n, width := &x.g.Nodes[id], int(x.demand[id])
	if n.Range.IsPoint() {
		return x.constant(n.Range.Lo), true
	}
	v, exact := x.operation(id, n, width)
	if exact || width == n.Range.Width() {
		v, exact = x.bits(v, 0, n.Range), true
	}
	return x.steady(v), exact
}

func (x *exporter) operation(id graph.ID, n *graph.Node, width int) (v value, exact bool) {
	if n.Op == graph.Sum {
		return x.sum(id, width)
	}
	a, exact := x.values[n.Args[0]], x.exact[n.Args[0]]
	switch n.Op {
	case graph.Shl:
		return value{a.at, a.shift + int(n.Imm)}, exact
	case graph.Shr:
		return x.shiftRight(a, int(n.Imm)), exact
	case graph.Wrap:
		if width > int(n.Imm) {
			return x.bits(a, 0, num.OfWidth(int(n.Imm), n.Signed)), true
		}
		return a, exact && x.bounds(a).Within(num.OfWidth(int(n.Imm), n.Signed))
	case graph.Relu:
		return x.relu(a, n.Range, width)
	case graph.Less:
		return x.less(a, x.values[n.Args[1]]), true
	case graph.Equal:
		return x.equal(a, x.values[n.Args[1]]), true
	case graph.Mux:
		return x.mux(n, width)
	case graph.Lookup:
		return x.table(n, width)
	case graph.Guard:
		return a, exact
	}
	a, exactA := x.trimmed(n.Args[0], 0, width)
	b, exactB := x.trimmed(n.Args[1], 0, width)
	exact = exactA && exactB
	if n.Op == graph.Mul {
		return x.multiply(a, b, narrowed(x.bounds(a).Mul(x.bounds(b)), n.Range, exact)), exact
	}
	return x.bitwise(n.Op, a, b), exact
}

// narrowed returns what is known of a result: the node's range too, if it is exact.
func narrowed(bounds, node num.Range, exact bool) num.Range {
	if exact {
		return bounds.Intersect(node)
	}
	return bounds
}

// trimmed returns the low width bits of a node shifted left, and whether that is all of it.
func (x *exporter) trimmed(id graph.ID, shift, width int) (value, bool) {
	v := x.values[id]
	v.shift += shift
	return x.low(v, width), x.exact[id] && x.top(v) <= width
}

// term is an operand of an adder.
type term struct {
	value
	neg bool
}

func (x *exporter) sum(id graph.ID, width int) (value, bool) {
	offset := x.g.Offset(id)
	terms, bounds, exact := x.terms(id, width)
	if len(terms) == 3 {
		// A ternary adder is charged by its result, which cutting the operands can widen.
		const uncut = 4 * graph.MaxWidth
		if whole, wholeBounds, wholeExact := x.terms(id, uncut); len(whole) == 3 && wholeBounds.Width() <= bounds.Width() {
			terms, bounds, exact = whole, wholeBounds, wholeExact
		}
	}
	if len(terms) == 0 {
		return x.constant(offset), exact
	}
	if first := slices.IndexFunc(terms, func(t term) bool { return !t.neg }); first > 0 {
		terms[0], terms[first] = terms[first], terms[0]
	}
	v := terms[0].value
	switch {
	case len(terms) == 3:
		return x.ternary(terms, bounds), exact
	case len(terms) == 2 && terms[0].neg:
		return x.negate(x.add(v, terms[1].value, false, bounds.Scale(num.I(-1)))), exact
	case len(terms) == 2:
		return x.add(v, terms[1].value, terms[1].neg, bounds), exact
	case terms[0].neg:
		v = x.negate(v)
	}
	return x.addConstant(v, offset, bounds), exact
}

// terms returns the operands of a sum that are not zero in their low width
// bits, the bounds of their total with the offset, and whether that is exact.
func (x *exporter) terms(id graph.ID, width int) (terms []term, bounds num.Range, exact bool) {
	terms, bounds, exact = make([]term, 0, 3), num.Point(x.g.Offset(id)), true
	for _, t := range x.g.Terms(id) {
		v, whole := x.trimmed(t.Arg, t.Coef.TrailingZeros(), width)
		if exact = exact && whole; !x.isZero(v) {
			terms = append(terms, term{v, t.Coef.Sign() < 0})
			bounds = bounds.Add(x.bounds(v).Scale(num.I(int64(t.Coef.Sign()))))
		}
	}
	return terms, narrowed(bounds, x.g.Range(id), exact), exact
}

func (x *exporter) ternary(terms []term, bounds num.Range) value {
	// The lowest term goes first, since it sets the step.
	slices.SortStableFunc(terms, func(s, t term) int { return s.shift - t.shift })
	data := make([]int64, 0, 6)
	for _, t := range terms {
		sign := int64(1)
		if t.neg {
			sign = 0
		}
		data = append(data, sign, x.align(terms[0].value, t.value))
	}
	return x.result(opSum, data, bounds, terms[0].shift, terms[0].value, terms[1].value, terms[2].value)
}

func (x *exporter) multiply(a, b value, bounds num.Range) value {
	if x.isZero(a) || x.isZero(b) {
		return x.constant(zero)
	}
	v := x.result(opMul, nil, bounds, a.shift+b.shift, a, b)
	x.records[v.at].exp += x.scale(b)
	return v
}

// cut returns the range to quantise to when only the low width bits of a value
// within bounds matter, and whether that keeps it exact.
func cut(bounds num.Range, width int) (num.Range, bool) {
	if width >= bounds.Width() || width > floatDigits {
		return bounds, true
	}
	return num.OfWidth(width, false), false
}

func (x *exporter) relu(a value, bounds num.Range, width int) (value, bool) {
	if !x.codes(a).Signed() {
		return a, true
	}
	bounds, exact := cut(bounds, width)
	if bounds.Hi.Rsh(a.shift).Is(0) {
		return x.constant(zero), exact
	}
	return x.result(opRelu, nil, bounds, a.shift, a), exact
}

func (x *exporter) mux(n *graph.Node, width int) (value, bool) {
	cond, a, b := x.values[n.Args[0]], x.values[n.Args[1]], x.values[n.Args[2]]
	if r := x.bounds(cond); r.IsPoint() {
		arm := n.Args[2-r.Lo.Bit(0)]
		return x.values[arm], x.exact[arm]
	}
	if x.isZero(a) {
		a.shift = b.shift
	} else if x.isZero(b) {
		b.shift = a.shift
	}
	// A multiplexer quantises its result, so it needs no cut operands. The Python
	// compiler's RTL is wrong for one that is declared wider than its arms.
	exact := x.exact[n.Args[1]] && x.exact[n.Args[2]]
	bounds := narrowed(x.bounds(a).Union(x.bounds(b)), n.Range, exact)
	bounds, whole := cut(bounds, width)
	exact = exact && whole
	shift := min(a.shift, b.shift)
	if codes := multiples(bounds, shift); codes.IsEmpty() || codes.IsPoint() {
		return x.constant(codes.Lo.Lsh(shift)), exact
	}
	return x.result(opMux, []int64{x.align(a, b)}, bounds, shift, a, b, x.selector(cond)), exact
}

func (x *exporter) table(n *graph.Node, width int) (value, bool) {
	t, index, exact := &x.g.Tables[n.Imm], x.values[n.Args[0]], width == n.Range.Width()
	entries := graph.Tabulate(x.codes(index), func(code num.Int) num.Int {
		entry := t.At(t.Domain().Clamp(code.Lsh(index.shift)))
		if exact {
			return entry
		}
		return entry.Wrap(width, false)
	})
	return x.lookup(index.at, entries.Values), exact
}
