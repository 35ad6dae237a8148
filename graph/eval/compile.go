package eval

import (
	"slices"

	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/graph/num"
)

// shortSum is the most terms that a sum may have to be merged or moved. Looking
// at a long one for each of its terms would be quadratic, and gains nothing.
const shortSum = 4

// Compile prepares a graph, which must pass Verify, for evaluation.
func Compile(g *graph.Graph) *Program {
	p := &Program{graph: g, guards: trackGuards(g)}
	ends := slices.AppendSeq(slices.Collect(graph.Elements(g.Inputs)), graph.Elements(g.Outputs))
	if p.guards != nil {
		g, ends = &p.guards.Graph, append(ends, p.guards.any)
	}
	c := &compiler{Program: p, g: g, values: make([]value, len(g.Nodes)), tables: map[place]int32{}}
	for id, uses := range g.Uses() {
		c.values[id].merges = uses == 1 && g.Nodes[id].Op == graph.Sum && len(g.Terms(graph.ID(id))) <= shortSum
	}
	c.chooseLanes(ends)
	c.emitAll()
	places := make([]place, len(ends))
	for i, id := range ends {
		l := c.values[id].lane
		places[i] = place{l, c.register(id, l)}
	}
	p.segments = split(p.allocate(c.code, c.registers, places))
	inputs := graph.Columns(g.Inputs)
	p.inputs, p.outputs = places[:inputs], places[inputs:][:graph.Columns(g.Outputs)]
	if p.guards != nil {
		p.undefined = places[len(places)-1]
	}
	return p
}

// compiler emits code on an unlimited number of registers, each set once.
type compiler struct {
	*Program
	g         *graph.Graph
	values    []value
	code      []instr
	terms     []graph.Term // scratch space
	registers int32
	lane      lane            // of the code being emitted
	held      int32           // the register that the accumulator equals, or 0
	tables    map[place]int32 // from a lane and a table to where its entries start
}

func (c *compiler) emitAll() {
	size := 0
	for id, v := range c.values {
		switch op := c.g.Nodes[id].Op; {
		case op == graph.Input:
			c.values[id].register[v.lane] = c.newRegister()
		case (v.bits > 0 || v.merges) && op == graph.Sum:
			size += len(c.g.Terms(graph.ID(id))) + 2
		case v.bits > 0:
			size += 3
		}
	}
	c.code = make([]instr, 0, size)
	for id := range graph.ID(len(c.values)) {
		if c.values[id].bits == 0 || c.done(id) {
			continue
		}
		// A user that is ready goes next, while its operand is in the accumulator.
		for next := id; next == id || c.ready(next); next = c.values[next].user {
			c.emitNode(next)
		}
	}
}

func (c *compiler) done(id graph.ID) bool {
	v := &c.values[id]
	return v.constant || v.register[v.lane] != 0
}

func (c *compiler) ready(id graph.ID) bool {
	if id == 0 || c.done(id) {
		return false
	}
	if c.g.Nodes[id].Op == graph.Sum {
		terms := c.g.Terms(id)
		return len(terms) <= shortSum && !slices.ContainsFunc(terms, func(t graph.Term) bool { return c.values[t.Arg].merges || !c.done(t.Arg) })
	}
	return !slices.ContainsFunc(formOf(c.g, id).args, func(arg graph.ID) bool { return !c.done(arg) })
}

var binaryOps = [...]opcode{
	graph.Mul: opMul, graph.And: opAnd, graph.Or: opOr, graph.Xor: opXor,
	graph.Less: opLess, graph.Equal: opEqual, minimum: opMin, maximum: opMax,
}

func (c *compiler) emitNode(id graph.ID) {
	v, n, f := &c.values[id], &c.g.Nodes[id], formOf(c.g, id)
	work := c.workLane(id, f)
	for _, arg := range f.args {
		if !c.values[arg].constant || f.op == graph.Mux && arg == f.args[0] {
			c.register(arg, work)
		}
	}
	c.lane = work
	switch f.op {
	case graph.Sum:
		c.emitSum(id)
	case graph.Mux:
		c.load(f.args[2])
		c.apply(opPick, f.args[1])
		c.code[len(c.code)-1].a = c.values[f.args[0]].register[work]
	case nearLess:
		bias := num.Pow2(int(laneBits[narrow]) - 1).Add(c.g.Range(f.args[0]).Lo).Neg()
		c.load(f.args[0])
		c.applyConstant(opAdd, bias)
		c.applyConstant(opLess, c.g.Range(n.Args[1]).Lo.Add(bias))
	case graph.Shl, graph.Shr, graph.Wrap, graph.Relu, graph.Lookup, graph.Guard:
		c.load(f.args[0])
		c.emitUnary(n, v.bits)
	default:
		op, x, y := binaryOps[f.op], f.args[0], f.args[1]
		if c.holds(y) || c.values[x].constant {
			if x, y = y, x; op == opLess {
				op = opGreater
			}
		}
		c.load(x)
		c.apply(op, y)
	}
	v.register[work] = c.store()
	if work != v.lane {
		v.register[v.lane] = c.convert(place{work, v.register[work]}, v.lane)
	}
}

// workLane returns the lane to compute a node in: where high bits of the
// operands affect low bits of the result, that of the operands.
func (c *compiler) workLane(id graph.ID, f form) lane {
	switch f.op {
	case graph.Shr, graph.Relu, graph.Less, graph.Equal, minimum, maximum:
		return max(c.values[f.args[0]].lane, c.values[f.args[len(f.args)-1]].lane)
	}
	return c.values[id].lane
}

func (c *compiler) emitUnary(n *graph.Node, bits int32) {
	switch {
	case n.Op == graph.Shl:
		c.applyConstant(opMul, num.Pow2(int(n.Imm)))
	case n.Op == graph.Shr:
		c.applyConstant(opShr, num.I(int64(min(n.Imm, laneBits[c.lane]-1))))
	case n.Op == graph.Relu:
		c.applyConstant(opMax, num.Int{})
	case n.Op == graph.Lookup:
		c.emitLookup(n.Imm)
	case n.Op == graph.Guard || bits <= n.Imm: // no bit that matters changes
	case n.Signed && c.lane == exact:
		c.applyConstant(opExtend, num.I(int64(n.Imm)))
	case n.Signed:
		c.applyConstant(opExtend, num.I(int64(laneBits[c.lane]-n.Imm)))
	default:
		c.applyConstant(opAnd, num.Mask(int(n.Imm)))
	}
}

func (c *compiler) emitLookup(index int32) {
	table, key := &c.g.Tables[index], place{c.lane, index}
	start, ok := c.tables[key]
	if !ok {
		start = c.addData(table.Values...)
		c.tables[key] = start
	}
	if !table.Base.Is(0) {
		c.applyConstant(opAdd, table.Base.Neg())
	}
	c.emit(opLookup|immediate, int32(len(table.Values)-1), start)
}
