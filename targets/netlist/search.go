package netlist

import (
	"math"
	"slices"
)

// Costs are in sixteenths of a LUT.
const (
	lutCost = 16
	// inverterCost is less, since rows share a bit's inverter.
	inverterCost = 12
	// chainCost is for a place on a carry chain, whether or not it needs a LUT.
	chainCost = 2
	// lateCost is added for each bit above a column's limit.
	lateCost = 10
	// forcedCost is charged for each bit that the last level would leave over.
	forcedCost = 1 << 20
	noRow      = math.MaxInt64 / 2
)

// row is a carry chain over neighbouring columns, from first upwards.
type row struct {
	first int
	// carryIn says that one more bit of the first column enters the chain.
	carryIn bool
	moves   []*move
}

// rowSearch is the scratch space of bestRow.
type rowSearch struct {
	// steps holds the cheapest way to reach each column in each state.
	steps [][mostStates]step
	best  row
}

type step struct {
	cost int64
	move *move
	// starts says that the move is the row's first, and carryIn is as in row.
	starts, carryIn bool
}

// bestRow returns the row that lowers the cost of finishing the heap the most, or
// nil if none does. It is a shortest path through the fabric's states.
func (h *heap) bestRow(f *fabric, last bool) *row {
	s := &h.search
	s.steps = slices.Grow(s.steps[:0], h.width+1)[:h.width+1]
	for state := range f.moves {
		s.steps[0][state].cost = noRow
	}
	bestCost, bestEnd, bestState := int64(0), 0, 0
	for i := range h.width {
		h.stepOver(i, f, last)
		for state, at := range s.steps[i+1][:len(f.moves)] {
			if i+1 < h.width { // only the top of the heap may drop what is pending
				if state > 0 {
					break
				}
				at.cost += h.columns[i+1].change(1, f, last)
			}
			if at.cost < bestCost {
				bestCost, bestEnd, bestState = at.cost, i+1, state
			}
		}
	}
	if bestCost == 0 {
		return nil
	}
	return s.trace(bestEnd, bestState)
}

func (h *heap) stepOver(i int, f *fabric, last bool) {
	c, from, to := &h.columns[i], &h.search.steps[i], &h.search.steps[i+1]
	var taking [mostTaken + 1]int64 // by the number of bits; one comes back
	available := min(len(c.plain)+len(c.inverted), mostTaken)
	for n := range available + 1 {
		taking[n] = c.change(1-n, f, last)
	}
	for state := range f.moves {
		to[state].cost = noRow
	}
	try := func(next step, raw int) {
		if taken := raw + next.move.take; taken <= available {
			next.cost += next.move.cost + taking[taken] + inverterCost*int64(max(raw-len(c.plain), 0))
			if next.cost < to[next.move.to].cost {
				to[next.move.to] = next
			}
		}
	}
	for state, moves := range f.moves {
		for m := range moves {
			m := &moves[m]
			if from[state].cost < noRow {
				try(step{cost: from[state].cost, move: m}, m.raw)
			}
			if state == 0 && available > 1 {
				if try(step{move: m, starts: true}, m.raw); m.carryIn {
					try(step{move: m, starts: true, carryIn: true}, m.raw+1)
				}
			}
		}
	}
}

// change returns what it costs to make a column taller by so many bits.
func (c *column) change(bits int, f *fabric, last bool) int64 {
	above := func(limit int) int64 { return int64(max(c.height+bits-limit, 0) - max(c.height-limit, 0)) }
	if last {
		return forcedCost * above(1)
	}
	return f.bitCost*above(1) + lateCost*above(c.limit)
}

func (s *rowSearch) trace(end, state int) *row {
	r := &s.best
	r.moves = r.moves[:0]
	for at := (step{}); !at.starts; end-- {
		at = s.steps[end][state]
		r.moves, r.first, r.carryIn, state = append(r.moves, at.move), end-1, at.carryIn, at.move.from
	}
	slices.Reverse(r.moves)
	return r
}
