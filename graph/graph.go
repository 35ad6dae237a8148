// Package graph is the scalar IR: a flat list of operations on exact integers.
//
// Every operation is defined on mathematical integers, so no result depends on
// how wide an operand is stored. A node carries the range of values it can
// take, and its width follows from that. The binary point exists only at the
// ports. Operands come before their users, so most passes are one loop.
package graph

import (
	"iter"

	"github.com/alkaid-build/alkaid/graph/num"
)

// ID is an index into Graph.Nodes.
type ID int32

// None stands for no node.
const None ID = -1

// MaxWidth is the widest value, in bits, that a graph may hold.
const MaxWidth = 4096

// Node is one operation. Op says what Args, Imm and Signed mean.
type Node struct {
	Op     Op
	Signed bool
	Imm    int32
	Args   [3]ID
	// Origin is the tensor node that this one was lowered from. It only serves
	// errors and reports.
	Origin int32
	Range  num.Range
}

// Term is Coef times the value of Arg.
type Term struct {
	Coef num.Int
	Arg  ID
}

// Table maps Base+i to Values[i].
type Table struct {
	Base   num.Int
	Values []num.Int
}

// Domain returns the indices that t covers.
func (t *Table) Domain() num.Range {
	return num.Range{Lo: t.Base, Hi: t.Base.Add(num.I(int64(len(t.Values) - 1)))}
}

// Over returns the entries for the indices in r, which t must cover.
func (t *Table) Over(r num.Range) []num.Int {
	return t.Values[r.Lo.Sub(t.Base).Low64() : r.Hi.Sub(t.Base).Low64()+1]
}

// At returns the entry for an index that t covers.
func (t *Table) At(index num.Int) num.Int { return t.Values[index.Sub(t.Base).Low64()] }

// Graph is a combinational function from input ports to output ports.
type Graph struct {
	Nodes   []Node
	Tables  []Table
	Inputs  []Port
	Outputs []Port
	// ErrorBound is the proved largest distance between an output and the
	// source's meaning. It is 0 unless a model ends in float arithmetic.
	ErrorBound float64

	terms []Term // per sum: its offset, then its terms
}

// Terms returns the terms of a sum, which the caller must not change.
func (g *Graph) Terms(id ID) []Term {
	n := &g.Nodes[id]
	return g.terms[n.Args[0]+1 : n.Args[1] : n.Args[1]]
}

// Offset returns the constant that a sum adds to its terms.
func (g *Graph) Offset(id ID) num.Int { return g.terms[g.Nodes[id].Args[0]].Coef }

// Range returns the values that a node can take.
func (g *Graph) Range(id ID) num.Range { return g.Nodes[id].Range }

// Width returns the bits needed to hold a node's value.
func (g *Graph) Width(id ID) int { return g.Nodes[id].Range.Width() }

// Constant returns a node's value if it can take only one.
func (g *Graph) Constant(id ID) (num.Int, bool) {
	r := &g.Nodes[id].Range
	return r.Lo, r.IsPoint()
}

// Unshift looks through left shifts: the node's value is base * 2^shift.
func (g *Graph) Unshift(id ID) (base ID, shift int) {
	for g.Nodes[id].Op == Shl {
		shift += int(g.Nodes[id].Imm)
		id = g.Nodes[id].Args[0]
	}
	return id, shift
}

// Operands yields the nodes that id reads.
func (g *Graph) Operands(id ID) iter.Seq[ID] {
	return func(yield func(ID) bool) {
		n := &g.Nodes[id]
		if n.Op == Sum {
			for _, t := range g.Terms(id) {
				if !yield(t.Arg) {
					return
				}
			}
		}
		for _, arg := range n.Args[:n.Op.Arity()] {
			if !yield(arg) {
				return
			}
		}
	}
}

// Uses counts, for each node, the output elements and live nodes that read it.
// A dead node has none.
func (g *Graph) Uses() []int32 {
	uses := make([]int32, len(g.Nodes))
	for id := range Elements(g.Outputs) {
		uses[id]++
	}
	for id := ID(len(g.Nodes) - 1); id >= 0; id-- {
		if uses[id] > 0 {
			for arg := range g.Operands(id) {
				uses[arg]++
			}
		}
	}
	return uses
}

// IsAdder reports whether a sum is one piece of hardware: up to three shifted,
// signed terms, or one such term and a constant. Optimisation leaves no others.
func (g *Graph) IsAdder(id ID) bool {
	terms := g.Terms(id)
	for _, t := range terms {
		if _, ok := t.Coef.Log2(); !ok {
			return false
		}
	}
	return len(terms) == 1 || len(terms) <= 3 && g.Offset(id).Is(0)
}
