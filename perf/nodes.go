package perf

import (
	"math"
	"math/bits"

	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/graph/num"
)

// Tick is the unit of node delays, in levels. As a power of two it makes their
// sums exact in any order.
const Tick = 1.0 / 1024

// Costs prices each node of a graph. Wiring and dead nodes cost nothing.
type Costs struct {
	Graph  *graph.Graph
	Demand []int32 // as Graph.Demand returns it
	Node   []Cost
}

// Costs prices the demanded bits of every node. A sum that is not yet an adder
// gets a rough figure.
func (d *Device) Costs(g *graph.Graph) *Costs {
	c := &Costs{Graph: g, Demand: g.Demand(), Node: make([]Cost, len(g.Nodes))}
	p := pricer{Device: d, g: g, demand: c.Demand, constants: make([]float32, len(g.Nodes)), tables: map[[2]int32]Cost{}}
	p.findUsers()
	for id := range graph.ID(len(g.Nodes)) {
		if c.Demand[id] > 0 {
			p.constants[id] = p.constantShare(id)
			cost := p.price(id)
			c.Node[id] = Cost{cost.LUT, math.Ceil(cost.Delay/Tick) * Tick}
		}
	}
	return c
}

// LUT returns the area of the whole graph.
func (c *Costs) LUT() float64 {
	total := 0.0
	for _, cost := range c.Node {
		total += cost.LUT
	}
	return total
}

// Arrivals returns the level at which each node's value settles, counted from
// the start of its cycle. A nil schedule means no registers.
func (c *Costs) Arrivals(s *graph.Schedule) []float64 {
	arrivals := make([]float64, len(c.Node))
	for id := range graph.ID(len(c.Node)) {
		arrivals[id] = c.Node[id].Delay
		if latest := c.latestOperand(id, s, arrivals); latest != graph.None {
			arrivals[id] += arrivals[latest]
		}
	}
	return arrivals
}

// latestOperand returns the operand that settles last in a node's own cycle.
func (c *Costs) latestOperand(id graph.ID, s *graph.Schedule, arrivals []float64) graph.ID {
	latest := graph.None
	for arg := range c.Graph.Operands(id) {
		if (s == nil || s.CycleOf(arg) == s.CycleOf(id)) && (latest == graph.None || arrivals[arg] > arrivals[latest]) {
			latest = arg
		}
	}
	return latest
}

// users describes what reads a node, looking through wiring.
type users struct {
	count      int32
	adderOrMux bool
	logic      bool // a gate, or the data input of a multiplexer
}

type pricer struct {
	*Device
	g         *graph.Graph
	demand    []int32
	users     []users
	constants []float32
	tables    map[[2]int32]Cost // by table and width
}

func isWiring(op graph.Op) bool {
	return op == graph.Shl || op == graph.Shr || op == graph.Wrap || op == graph.Guard
}

func isGate(op graph.Op) bool { return op == graph.And || op == graph.Or || op == graph.Xor }

func (p *pricer) findUsers() {
	p.users = make([]users, len(p.g.Nodes))
	for id := range graph.Elements(p.g.Outputs) {
		p.users[id].count++
	}
	for id := graph.ID(len(p.users) - 1); id >= 0; id-- {
		if p.demand[id] == 0 {
			continue
		}
		n, own := &p.g.Nodes[id], p.users[id]
		if !isWiring(n.Op) {
			own = users{1, n.Op == graph.Mux || n.Op == graph.Sum && len(p.g.Terms(id)) == 2, n.Op == graph.Mux || isGate(n.Op)}
		}
		for arg := range p.g.Operands(id) {
			u := &p.users[arg]
			u.count = min(u.count+own.count, 2)
			u.adderOrMux = u.adderOrMux || own.adderOrMux
			u.logic = u.logic || own.logic && (n.Op != graph.Mux || arg != n.Args[0])
		}
	}
}

// constantShare returns how much of the multiplexer tree behind a node ends in
// constants.
func (p *pricer) constantShare(id graph.ID) float32 {
	switch n := &p.g.Nodes[id]; {
	case n.Range.IsPoint():
		return 1
	case n.Op == graph.Mux:
		return (p.constants[n.Args[1]] + p.constants[n.Args[2]]) / 2
	case isWiring(n.Op):
		return p.constants[n.Args[0]]
	case isGate(n.Op):
		return min(p.constants[n.Args[0]], p.constants[n.Args[1]])
	case n.Op == graph.Sum && len(p.g.Terms(id)) == 1:
		arg := p.g.Terms(id)[0].Arg
		if p.g.Range(arg).IsBit() { // how the builder writes a choice of two constants
			return 1
		}
		return p.constants[arg]
	}
	return 0
}

func (p *pricer) price(id graph.ID) Cost {
	g, n, width := p.g, &p.g.Nodes[id], int(p.demand[id])
	if n.Range.IsPoint() {
		return Cost{}
	}
	switch x, y := n.Args[0], n.Args[1]; n.Op {
	case graph.Sum:
		return p.sum(id, width)
	case graph.Mul:
		return p.Multiplier(g.Width(x), g.Width(y), width)
	case graph.Relu:
		if g.Range(x).Signed() {
			return p.Logic.Relu.Of(width)
		}
	case graph.Less, graph.Equal:
		return p.Comparator(n.Op, g.Range(x), g.Range(y))
	case graph.Mux:
		return p.merged(id, p.Mux(width, float64(p.constants[id])))
	case graph.And, graph.Or, graph.Xor:
		return p.merged(id, p.Logic.Gate.Of(p.overlap(x, y, width)))
	case graph.Lookup:
		key := [2]int32{n.Imm, int32(width)}
		if _, known := p.tables[key]; !known {
			p.tables[key] = p.Table(g.Tables[n.Imm], width)
		}
		return p.tables[key]
	}
	return Cost{}
}

func (p *pricer) merged(id graph.ID, cost Cost) Cost {
	if u := p.users[id]; u.count == 1 && u.logic {
		cost.LUT = float64(cost.LUT * p.Logic.Merged)
	}
	return cost
}

// overlap returns at how many of the low width bits both x and y vary.
func (p *pricer) overlap(x, y graph.ID, width int) int {
	low := 0
	for _, arg := range [2]graph.ID{x, y} {
		r := p.g.Range(arg)
		if r.IsPoint() {
			return 0
		}
		if !r.Signed() {
			width = min(width, r.Width())
		}
		_, shift := p.g.Unshift(arg)
		low = max(low, shift)
	}
	return width - low
}

func (p *pricer) sum(id graph.ID, width int) Cost {
	terms, offset := p.g.Terms(id), p.g.Offset(id)
	if len(terms) == 1 && p.g.Range(terms[0].Arg).IsBit() {
		return Cost{} // each result bit is the operand, its complement or a constant
	}
	if !p.g.IsAdder(id) {
		return p.roughSum(terms, offset, width)
	}
	operands := make([]Operand, 0, 3)
	for _, t := range terms {
		base, shift := p.g.Unshift(t.Arg)
		shift += t.Coef.TrailingZeros()
		if r := p.g.Range(base); shift < width {
			operands = append(operands, Operand{Shift: shift, Width: r.Width(), Signed: r.Signed(), Neg: t.Coef.Sign() < 0})
		}
	}
	switch {
	case len(operands) == 0:
		return Cost{}
	case offset.Is(0):
		return p.Adder(operands, width)
	}
	return p.constantAdd(id, operands[0], offset, width)
}

func (p *pricer) constantAdd(id graph.ID, term Operand, offset num.Int, width int) Cost {
	// Bits of the constant below the operand only fill in, and -x is ^x + 1.
	if offset = offset.Rsh(term.Shift); term.Neg {
		offset = offset.Add(num.I(1))
	}
	if offset.Is(0) {
		return Cost{}
	}
	cost := p.Logic.ConstantAdd.Of(min(width-term.Shift, term.Width+1) - offset.TrailingZeros() - 1)
	if p.Logic.AbsorbsConstants && !p.users[id].adderOrMux {
		cost.LUT = 0
	}
	return cost
}

// roughSum prices a sum as a tree over its coefficients' signed digits.
func (p *pricer) roughSum(terms []graph.Term, offset num.Int, width int) Cost {
	count, total := 0, 0
	for _, t := range terms {
		digits := signedDigits(t.Coef)
		count, total = count+digits, total+digits*min(p.g.Width(t.Arg), width)
	}
	cost := p.AdderTree(count, total, width)
	if !offset.Is(0) {
		cost = cost.Then(p.Logic.ConstantAdd.Of(width - offset.TrailingZeros()))
	}
	return cost
}

// signedDigits returns the fewest powers of two, added or subtracted, that make v.
func signedDigits(v num.Int) int {
	v = v.Abs()
	count := 0
	for changes := v.Xor(v.Add(v.Lsh(1))); !changes.Is(0); changes = changes.Rsh(64) {
		count += bits.OnesCount64(uint64(changes.Low64()))
	}
	return count
}
