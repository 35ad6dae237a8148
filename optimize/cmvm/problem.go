// Package cmvm multiplies a vector by a constant matrix with as few LUTs as it
// can, using only shifts and adders of two or three terms.
package cmvm

import (
	"github.com/alkaid-build/alkaid/graph/num"
	"github.com/alkaid-build/alkaid/perf"
)

// Effort says how long to search. It is counted in steps, never in seconds, so
// a solution is the same on every machine.
type Effort uint8

// The levels of effort.
const (
	Normal Effort = iota
	Fast
	Max
)

// Input is one element of the vector.
type Input struct {
	Range   num.Range
	Arrival int // in adder levels; the earliest input has 0
}

// Entry is a weight on an input.
type Entry struct {
	Input  int32
	Weight num.Int
}

// Output is a weighted sum of inputs, with at least one weight that is not zero.
type Output struct {
	Entries []Entry
	Demand  int  // how many low bits are needed; 0 means all
	AnySign bool // the output's user can take it negated at no cost
}

// Problem is a set of sums over the same inputs.
type Problem struct {
	Inputs  []Input
	Outputs []Output
	Adders  perf.Adders
	Effort  Effort
}

// Term is a node shifted left and perhaps negated. Nodes are numbered with the
// inputs first, then the adders in order.
type Term struct {
	Node  int32
	Shift int32
	Neg   bool
}

// Solution is a network of adders. Each has two or three terms, all of earlier
// nodes, and each output equals its term.
type Solution struct {
	Adders  [][]Term
	Outputs []Term
}
