package netlist

import (
	"errors"
	"slices"

	"github.com/alkaid-build/alkaid/targets"
)

// fabric describes the rows that one LUT per column, on a carry chain, can make.
// It is a state machine that runs up the columns. The state is what a column
// passes to the next one's LUT, beside the chain's own carry; in state 0, nothing.
type fabric struct {
	moves [][]move // by state
	// radix is by how much a level of rows is sure to divide a column's height.
	radix int
	// bitCost is about what later rows would spend to get rid of one bit.
	bitCost    int64
	primitives bool
}

// fabricFor returns nil if adders are best left to the synthesis tool.
func fabricFor(d targets.Design) (*fabric, error) {
	known := d.Device != nil && d.Device.Family.HasAMDPrimitives()
	switch {
	case d.Primitives && !known:
		return nil, errors.New("primitives need a device of an AMD family")
	case d.Primitives:
		return primitiveFabric, nil
	case known && d.Device.PrefersHeaps():
		return portableFabric, nil
	}
	return nil, nil
}

const mostStates, mostTaken = 7, 7

// move is what a row does in one column.
type move struct {
	from, to int
	// raw is 1 if a bit goes straight to the chain's data input, where it cannot be
	// inverted for free. Take is how many more bits go into the LUT.
	raw, take int
	// carryIn says that a row which starts here can take a bit as its carry.
	carryIn bool
	cost    int64
}

// portableFabric is what an adder written as a + b gives in Yosys. The chain's
// data input is a bit of a, and the LUT that computes a ^ b has five inputs left
// for b. So b can itself be the total of up to five bits from nearby columns.
var portableFabric = func() *fabric {
	const freeInputs = 5
	type state struct{ inputs, pending int }
	f, states := &fabric{radix: 2, bitCost: 12}, []state{{}}
	for from := 0; from < len(states); from++ {
		var moves []move
		for take, s := 0, states[from]; s.inputs+take <= freeInputs; take++ {
			next := state{s.inputs + take, (s.pending + take) / 2}
			if next.pending == 0 {
				next.inputs = 0
			}
			if !slices.Contains(states, next) {
				states = append(states, next)
			}
			m := move{from: from, to: slices.Index(states, next), raw: 1, take: take, carryIn: true, cost: chainCost}
			if s.pending+take > 0 {
				m.cost += lutCost
			}
			if moves = append(moves, m); from > 0 || take == 0 {
				m.raw = 0
				moves = append(moves, m)
			}
		}
		f.moves = append(f.moves, moves)
	}
	return f
}()

// primitiveFabric is what AMD's two-output LUT gives. The second output is either
// the chain's data input, or the majority of three bits, which in state 1 becomes
// the next column's data input. A slice's first data input and its carry come in
// by one pin, so only the first kind of column can start with a carry.
var primitiveFabric = &fabric{radix: 3, bitCost: 10, primitives: true, moves: [][]move{
	{
		{cost: chainCost},
		{raw: 1, carryIn: true, cost: chainCost},
		{take: 2, carryIn: true, cost: chainCost + lutCost},
		{take: 3, to: 1, cost: chainCost + lutCost},
		{raw: 1, take: 3, to: 1, cost: chainCost + lutCost},
	},
	{
		{from: 1, cost: chainCost},
		{from: 1, take: 1, cost: chainCost + lutCost},
		{from: 1, take: 2, to: 1, cost: chainCost + lutCost},
		{from: 1, take: 3, to: 1, cost: chainCost + lutCost},
	},
}}
