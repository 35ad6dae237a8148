package verify

import (
	"cmp"
	"math"
	"slices"

	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/graph/num"
)

// cones evaluates single nodes, at the cost of only what they depend on.
type cones struct {
	g      *graph.Graph
	values []num.Int
	seen   []bool
	slopes []float64
}

func newCones(g *graph.Graph) cones {
	return cones{g, make([]num.Int, len(g.Nodes)), make([]bool, len(g.Nodes)), make([]float64, len(g.Nodes))}
}

// of returns, in order, a node and all that it depends on, or nil if they are
// more than most.
func (c *cones) of(id graph.ID, most int) []graph.ID {
	cone := []graph.ID{id}
	for i := 0; i < len(cone) && len(cone) <= most; i++ {
		for arg := range c.g.Operands(cone[i]) {
			if !c.seen[arg] {
				c.seen[arg], cone = true, append(cone, arg)
			}
		}
	}
	for _, id := range cone {
		c.seen[id] = false
	}
	if len(cone) > most {
		return nil
	}
	slices.Sort(cone)
	return cone
}

// value returns that of the last node of a cone.
func (c *cones) value(cone []graph.ID, input func(column int32) num.Int) num.Int {
	for _, id := range cone {
		if n := &c.g.Nodes[id]; n.Op == graph.Input {
			c.values[id] = input(n.Imm)
		} else {
			c.values[id] = c.g.Apply(id, c.values)
		}
	}
	return c.values[cone[len(cone)-1]]
}

// influence is about how much a node changes when an input rises by one.
type influence struct {
	column int32
	slope  float64
}

// influences returns the inputs that move the last node of a cone near where it
// was last evaluated, the strongest first.
func (c *cones) influences(cone []graph.ID) []influence {
	var inputs []influence
	c.slopes[cone[len(cone)-1]] = 1
	for _, id := range slices.Backward(cone) {
		n, slope := &c.g.Nodes[id], c.slopes[id]
		c.slopes[id] = 0
		pass := func(to graph.ID, factor num.Fixed) {
			f, _ := factor.Float64()
			c.slopes[to] += float64(slope * f)
		}
		switch one := num.I(1); n.Op {
		case graph.Input:
			if slope != 0 && !math.IsNaN(slope) {
				inputs = append(inputs, influence{n.Imm, slope})
			}
		case graph.Sum:
			for _, t := range c.g.Terms(id) {
				pass(t.Arg, num.Fixed{Mant: t.Coef})
			}
		case graph.Mul:
			pass(n.Args[0], num.Fixed{Mant: c.values[n.Args[1]]})
			pass(n.Args[1], num.Fixed{Mant: c.values[n.Args[0]]})
		case graph.Shl:
			pass(n.Args[0], num.Fixed{Mant: one, Exp: int(n.Imm)})
		case graph.Shr:
			pass(n.Args[0], num.Fixed{Mant: one, Exp: -int(n.Imm)})
		case graph.Wrap, graph.Relu, graph.Guard:
			pass(n.Args[0], num.Fixed{Mant: one})
		case graph.Mux:
			pass(n.Args[2-c.values[n.Args[0]].Low64()], num.Fixed{Mant: one})
		}
	}
	slices.SortStableFunc(inputs, func(a, b influence) int { return cmp.Compare(math.Abs(b.slope), math.Abs(a.slope)) })
	return inputs
}

// goal is a value that a node should take.
type goal struct {
	node  graph.ID
	value num.Int
}

// aimedRows returns up to count rows, each aimed at an extreme of an output, or
// else at an extreme of a sum or one side of a comparison with a constant.
func (s *sampler) aimedRows(count int) [][]num.Int {
	var outer, inner []goal
	for id := range graph.Elements(s.g.Outputs) {
		outer = append(outer, goal{id, s.g.Range(id).Lo}, goal{id, s.g.Range(id).Hi})
	}
	var compared []goal
	for i, uses := range s.g.Uses() {
		id, n := graph.ID(i), &s.g.Nodes[i]
		if uses == 0 {
			continue
		}
		if x, bound, ok := comparedWithConstant(s.g, id); ok {
			compared = append(compared, goal{x, bound.Sub(num.I(1))}, goal{x, bound}, goal{x, bound.Add(num.I(1))})
		} else if n.Op == graph.Sum {
			inner = append(inner, goal{id, n.Range.Lo}, goal{id, n.Range.Hi})
		}
	}
	var rows [][]num.Int
	for i, goals := range [][]goal{outer, compared, inner} {
		s.random.Shuffle(len(goals), func(i, j int) { goals[i], goals[j] = goals[j], goals[i] })
		share := (count - len(rows)) / (3 - i)
		for _, g := range goals[:min(len(goals), share)] {
			rows = append(rows, s.aim(g))
		}
	}
	return rows
}

func comparedWithConstant(g *graph.Graph, id graph.ID) (x graph.ID, bound num.Int, ok bool) {
	n := &g.Nodes[id]
	if n.Op != graph.Less && n.Op != graph.Equal {
		return graph.None, num.Int{}, false
	}
	if bound, ok = g.Constant(n.Args[0]); ok {
		return n.Args[1], bound, true
	}
	bound, ok = g.Constant(n.Args[1])
	return n.Args[0], bound, ok
}

// aim moves a random row towards a goal by Newton's method. It gets there if the
// node is linear in the inputs and their steps are fine enough.
func (s *sampler) aim(g goal) []num.Int {
	const rounds, largestCone = 2, 20_000
	row, cone := s.row(s.any), s.cones.of(g.node, largestCone)
	for round := 0; round < rounds && cone != nil; round++ {
		at := s.cones.value(cone, func(c int32) num.Int { return row[c] })
		gap, _ := num.Fixed{Mant: g.value.Sub(at)}.Float64()
		for _, in := range s.cones.influences(cone) {
			step, ok := num.FromFloat(math.Round(gap / in.slope))
			if port := s.columns[in.column].port; ok && !port.Float32 {
				whole, _ := step.In(0)
				moved := port.Format.Codes().Clamp(row[in.column].Add(whole))
				taken, _ := num.Fixed{Mant: moved.Sub(row[in.column])}.Float64()
				row[in.column], gap = moved, gap-float64(taken*in.slope)
			}
		}
	}
	return row
}

// edges returns, for each column, the values around which a comparison that
// depends on that column alone changes its answer.
func (s *sampler) edges() [][]num.Int {
	const largestCone = 32
	edges := make([][]num.Int, len(s.columns))
	for id := range graph.ID(len(s.g.Nodes)) {
		x, bound, ok := comparedWithConstant(s.g, id)
		if !ok {
			continue
		}
		cone := s.cones.of(x, largestCone)
		inputs := slices.DeleteFunc(slices.Clone(cone), func(id graph.ID) bool { return s.g.Nodes[id].Op != graph.Input })
		if len(inputs) != 1 {
			continue
		}
		c := s.g.Nodes[inputs[0]].Imm
		for _, half := range monotoneHalves(s.columns[c].port) {
			edges[c] = append(edges[c], bisect(half, func(v num.Int) bool {
				return s.cones.value(cone, func(int32) num.Int { return v }).Less(bound)
			})...)
		}
	}
	return edges
}

// monotoneHalves splits a port's codes at the top bit, and leaves out NaNs.
func monotoneHalves(port *graph.Port) [2]num.Range {
	if port.Float32 {
		return [2]num.Range{num.Span(0, floatInfinity), num.Span(floatSign, floatSign|floatInfinity)}
	}
	codes := port.Format.Codes()
	middle := codes.Lo.Add(codes.Hi).Rsh(1)
	return [2]num.Range{{Lo: codes.Lo, Hi: middle}, {Lo: middle, Hi: codes.Hi}}
}

// bisect returns the values around a point of r at which test changes, if it
// differs at the two ends.
func bisect(r num.Range, test func(num.Int) bool) []num.Int {
	lo, hi, first, one := r.Lo, r.Hi, test(r.Lo), num.I(1)
	if test(hi) == first {
		return nil
	}
	for lo.Add(one).Less(hi) {
		if middle := lo.Add(hi).Rsh(1); test(middle) == first {
			lo = middle
		} else {
			hi = middle
		}
	}
	return []num.Int{r.Clamp(lo.Sub(one)), lo, hi, r.Clamp(hi.Add(one))}
}
