package schedule

import (
	"math/bits"
	"slices"

	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/graph/num"
	"github.com/alkaid-build/alkaid/perf"
)

const (
	// shortestChain is the longest carry chain that halving would not shorten.
	shortestChain = 4
	// mostRounds is well above the halvings of the widest multiplier and its adders.
	mostRounds = 40
)

var one, zero = num.I(1), num.Int{}

// Split divides the adders, comparisons, multipliers and tables of a finished
// graph that are slower than the goal's clock, so that Pipeline can put
// registers inside them. It returns g itself if there are none.
func Split(g *graph.Graph, device *perf.Device, goal Goal) *graph.Graph {
	if !(goal.PeriodNs > 0) {
		return g
	}
	budget := goal.budget(device)
	for range mostRounds {
		costs := device.Costs(g)
		if !slices.ContainsFunc(costs.Node, func(c perf.Cost) bool { return delayOf(c) > budget }) {
			break
		}
		// Canonical forms would put the pieces together again.
		s := splitter{graph.NewRewriter(g, graph.AllRules&^graph.Canonicalize), device, costs.Demand}
		s.Adders = true
		changed := false
		for id := range graph.ID(len(g.Nodes)) {
			s.Visit(id, func(id graph.ID) graph.ID {
				if delayOf(costs.Node[id]) <= budget {
					return s.copy(id)
				}
				pieces := s.halve(id)
				if pieces == graph.None {
					return s.copy(id)
				}
				changed = true
				return s.Narrow(pieces, g.Range(id))
			})
		}
		if !changed {
			break
		}
		g = s.Finish().Prune()
	}
	return g
}

type splitter struct {
	*graph.Rewriter
	device *perf.Device
	demand []int32
}

// copy keeps the graph finished even if a factor has turned out to be constant.
func (s *splitter) copy(id graph.ID) graph.ID {
	if n := &s.Old.Nodes[id]; n.Op == graph.Mul {
		return s.Narrow(s.product(s.New[n.Args[0]], s.New[n.Args[1]]), n.Range)
	}
	return s.Copy(id)
}

// halve builds an old node from faster pieces, or returns None.
func (s *splitter) halve(id graph.ID) graph.ID {
	n, width := &s.Old.Nodes[id], int(s.demand[id])
	if n.Op == graph.Sum {
		if !s.Old.IsAdder(id) {
			return graph.None
		}
		return s.halveAdder(slices.Clone(s.MapTerms(s.Old.Terms(id))), s.Old.Offset(id), width)
	}
	x, y := s.New[n.Args[0]], s.New[n.Args[1]]
	switch n.Op {
	case graph.Mul:
		return s.halveProduct(x, y)
	case graph.Less, graph.Equal:
		return s.halveComparison(n.Op, x, y)
	case graph.Lookup:
		return s.halveTable(x, &s.Old.Tables[n.Imm])
	}
	return graph.None
}

// add builds one adder. A constant term becomes its offset.
func (s *splitter) add(offset num.Int, terms ...graph.Term) graph.ID {
	var varying []graph.Term
	for _, t := range terms {
		if v, constant := s.Constant(t.Arg); constant {
			offset = offset.Add(v.Mul(t.Coef))
		} else {
			varying = append(varying, t)
		}
	}
	return s.Adder(varying, offset, num.OfWidth(2*graph.MaxWidth, true))
}

func plus(x graph.ID, shift int) graph.Term { return graph.Term{Coef: num.Pow2(shift), Arg: x} }

func negated(t graph.Term) graph.Term { return graph.Term{Coef: t.Coef.Neg(), Arg: t.Arg} }

// parts returns x as its low bits, unsigned, and the rest.
func (s *splitter) parts(x graph.ID, lowBits int) (low, high graph.ID) {
	return s.Wrap(x, lowBits, false), s.Shift(x, -lowBits)
}

// join returns low + high * 2^shift.
func (s *splitter) join(low, high graph.ID, shift int) graph.ID {
	return s.add(zero, plus(low, 0), plus(high, shift))
}

func (s *splitter) halveAdder(terms []graph.Term, offset num.Int, width int) graph.ID {
	slices.SortStableFunc(terms, func(a, b graph.Term) int { return a.Coef.TrailingZeros() - b.Coef.TrailingZeros() })
	switch {
	case len(terms) > 1 && terms[0].Coef.Sign() < 0 && terms[1].Coef.Sign() < 0:
		return s.add(zero, append(terms[2:], negated(plus(s.add(zero, negated(terms[0]), negated(terms[1])), 0)))...)
	case len(terms) == 3:
		return s.add(zero, plus(s.add(zero, terms[:2]...), 0), terms[2])
	case len(terms) == 1:
		terms = append(terms, plus(s.Const(offset), 0))
	}
	return s.halveChain(terms[0], terms[1], width)
}

// halveChain cuts the carry chain of a + b, of which at most one is negative.
func (s *splitter) halveChain(a, b graph.Term, width int) graph.ID {
	if a.Coef.Sign() < 0 {
		a, b = b, a
	}
	x, y := s.Shift(a.Arg, a.Coef.TrailingZeros()), s.Shift(b.Arg, b.Coef.TrailingZeros())
	subtract := b.Coef.Sign() < 0
	from, top := max(s.zeros(x), s.zeros(y)), min(max(s.Width(x), s.Width(y)), width)
	if subtract {
		from = min(s.zeros(x), s.zeros(y))
	}
	if top-from <= shortestChain {
		return graph.None
	}
	middle := (from + top + 1) / 2
	xLow, xHigh := s.shiftedParts(x, middle)
	yLow, yHigh := s.shiftedParts(y, middle)
	sign := num.I(int64(b.Coef.Sign()))
	low := s.add(zero, plus(xLow, 0), graph.Term{Coef: sign, Arg: yLow})
	// The carry enters the upper adder as an extra bit below its operands.
	carry := s.Field(low, middle, 1)
	xBelow, yBelow := carry, carry
	switch {
	case subtract:
		xBelow = s.Int(0)
	case s.Range(yHigh).IsPoint():
		yBelow = s.Int(1)
	}
	high := s.add(zero, plus(s.join(xBelow, xHigh, 1), 0), graph.Term{Coef: sign, Arg: s.join(yBelow, yHigh, 1)})
	return s.join(s.Wrap(low, middle, false), s.Shift(high, -1), middle)
}

// zeros returns how many low bits of x are plainly zero.
func (s *splitter) zeros(x graph.ID) int {
	if v, constant := s.Constant(x); constant {
		return v.TrailingZeros()
	}
	_, shift := s.Unshift(x)
	return shift
}

// shiftedParts is parts, keeping a left shift of x in plain view.
func (s *splitter) shiftedParts(x graph.ID, lowBits int) (low, high graph.ID) {
	base, shift := s.Unshift(x)
	low, high = s.parts(base, lowBits-shift)
	return s.Shift(low, shift), high
}

func (s *splitter) halveProduct(x, y graph.ID) graph.ID {
	if s.Width(y) < s.Width(x) {
		x, y = y, x
	}
	middle := s.Width(x) / 2
	if middle == 0 {
		return graph.None
	}
	low, high := s.parts(x, middle)
	return s.join(s.product(low, y), s.product(high, y), middle)
}

// product returns x * y, as shifts and adders if a factor is constant.
func (s *splitter) product(x, y graph.ID) graph.ID {
	if s.Range(y).IsPoint() {
		x, y = y, x
	}
	c, constant := s.Constant(x)
	if !constant {
		return s.Mul(x, y)
	}
	total, sign := s.Int(0), num.I(int64(c.Sign()))
	for bit := range c.BitLen() {
		if c.Abs().Bit(bit) == 1 {
			total = s.add(zero, plus(total, 0), graph.Term{Coef: sign.Lsh(bit), Arg: y})
		}
	}
	return total
}

// halveComparison lets the low halves decide where the high ones are equal.
func (s *splitter) halveComparison(op graph.Op, x, y graph.ID) graph.ID {
	width := max(s.Width(x), s.Width(y))
	if width <= shortestChain {
		return graph.None
	}
	xLow, xHigh := s.parts(x, width/2)
	yLow, yHigh := s.parts(y, width/2)
	tie := s.Equal(xHigh, yHigh)
	if op == graph.Equal {
		return s.Bitwise(graph.And, tie, s.Equal(xLow, yLow))
	}
	return s.Mux(tie, s.Less(xLow, yLow), s.Less(xHigh, yHigh))
}

// halveTable chooses between two tables by the highest index bit that matters.
func (s *splitter) halveTable(x graph.ID, t *graph.Table) graph.ID {
	lowBits := bits.Len(uint(len(t.Values)-1)) - 1
	if lowBits <= s.device.Logic.Table.LUTInputs {
		return graph.None
	}
	half := func(top num.Int) graph.ID {
		return s.Lookup(s.Wrap(x, lowBits, false), graph.Tabulate(num.OfWidth(lowBits, false), func(low num.Int) num.Int {
			entry := low.Add(top.Lsh(lowBits)).Sub(t.Base).Wrap(lowBits+1, false)
			return t.Values[min(int(entry.Low64()), len(t.Values)-1)]
		}))
	}
	return s.Mux(s.Field(x, lowBits, 1), half(one), half(zero))
}
