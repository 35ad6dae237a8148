package trees

import (
	"math"
	"math/bits"
	"slices"

	"github.com/alkaid-build/alkaid/frontend"
	"github.com/alkaid-build/alkaid/graph/tensor"
)

// Costs are in six-input LUTs. A reader knows no device, so they are round
// figures that suit the built-in ones.
const (
	lutInputs   = 6
	muxCost     = 1.0 / 3 // per bit, in a tree over constants
	directTests = 10      // the most tests that index one table
)

// tableCost charges a bit extra, as narrow tables pack worse than wide ones.
func tableCost(inputs int, width float64) float64 {
	if inputs <= 1 || width == 0 {
		return 0
	}
	return math.Ldexp(width+1, max(inputs-lutInputs, 0))
}

// choice is a way to compute one value from a tree's tests. Subtrees whose
// leaves agree have become constants.
type choice struct {
	test      tensor.Scalar
	yes, no   *choice // nil in a constant
	all, some int64   // the bits that are set in all, and in some, of its values
	// tests lists its distinct tests, but no more than directTests+1.
	tests  []tensor.Scalar
	tabled bool
	cost   float64
}

func (c *choice) varyingBits() float64 { return float64(bits.OnesCount64(uint64(c.some &^ c.all))) }

// choose plans the value that is values[i] at leaf i.
func choose(t *tree, values []int64, style frontend.TreeStyle) *choice {
	if t.yes == nil {
		return &choice{all: values[t.first], some: values[t.first]}
	}
	yes, no := choose(t.yes, values, style), choose(t.no, values, style)
	switch {
	case t.test.IsZero():
		return no
	case t.test.IsConst(), yes.yes == nil && no.yes == nil && yes.all == no.all:
		return yes
	}
	c := &choice{test: t.test, yes: yes, no: no, all: yes.all & no.all, some: yes.some | no.some}
	for _, test := range slices.Concat([]tensor.Scalar{t.test}, yes.tests, no.tests) {
		if len(c.tests) <= directTests && !slices.ContainsFunc(c.tests, test.Same) {
			c.tests = append(c.tests, test)
		}
	}
	c.cost = yes.cost + no.cost + float64(c.varyingBits()*muxCost)
	if len(c.tests) <= directTests && style != frontend.MuxTrees {
		if cost := tableCost(len(c.tests), c.varyingBits()); cost <= c.cost || style == frontend.TableTrees {
			c.tabled, c.cost = true, cost
		}
	}
	return c
}

func (c *choice) build(b *tensor.Builder) tensor.Scalar {
	switch {
	case c.yes == nil:
		return tensor.Int(c.all)
	case !c.tabled:
		return b.Apply(tensor.Where, tensor.Exact, c.test, c.yes.build(b), c.no.build(b))
	}
	table := make([]tensor.Scalar, 1<<len(c.tests))
	for answers := range table {
		at := c
		for at.yes != nil {
			if answers>>slices.IndexFunc(c.tests, at.test.Same)&1 == 1 {
				at = at.yes
			} else {
				at = at.no
			}
		}
		table[answers] = tensor.Int(at.all)
	}
	return b.Take(table, pack(b, c.tests)).Item()
}

// pack returns the number whose bit i is flags[i].
func pack(b *tensor.Builder, flags []tensor.Scalar) tensor.Array {
	weights := tensor.Generate([]int{len(flags)}, func(i int) tensor.Scalar { return tensor.Int(1 << i) })
	return b.Sum(tensor.Exact, b.Map(tensor.Mul, tensor.Exact, tensor.Vector(flags), weights), 0)
}

// numbering reaches the leaves in two steps: a short number for the leaf, then
// a table per value. It wins when values are wide or many.
type numbering struct {
	numbers []int // by leaf
	bits    []*choice
	cost    float64
}

func numberLeaves(t *tree) *numbering {
	n, width := &numbering{numbers: make([]int, t.leaves)}, bits.Len(uint(t.leaves-1))
	n.assign(t, 0, 1<<width)
	values := make([]int64, t.leaves)
	for bit := range width {
		for leaf, number := range n.numbers {
			values[leaf] = int64(number >> bit & 1)
		}
		n.bits = append(n.bits, choose(t, values, frontend.CheapestTrees))
		n.cost += n.bits[bit].cost
	}
	return n
}

// assign gives t's leaves numbers from [first, first+count). It divides the
// range at the roundest number that it can, so that few bits depend on each test.
func (n *numbering) assign(t *tree, first, count int) {
	if t.yes == nil {
		n.numbers[t.first] = first
		return
	}
	low, high := first+t.no.leaves, first+count-t.yes.leaves
	free := bits.Len(uint((low-1)^high)) - 1
	middle := high >> free << free
	n.assign(t.no, first, middle-first)
	n.assign(t.yes, middle, first+count-middle)
}

func (n *numbering) build(b *tensor.Builder, columns [][]int64) []tensor.Scalar {
	flags := make([]tensor.Scalar, len(n.bits))
	for i, bit := range n.bits {
		flags[i] = bit.build(b)
	}
	index, results := pack(b, flags), make([]tensor.Scalar, len(columns))
	for i, values := range columns {
		table := make([]tensor.Scalar, 1<<len(flags))
		for leaf, number := range n.numbers {
			table[number] = tensor.Int(values[leaf])
		}
		results[i] = b.Take(table, index).Item()
	}
	return results
}

// pickLeaves returns, for each column, the value at the leaf that t reaches.
func pickLeaves(b *tensor.Builder, style frontend.TreeStyle, t *tree, columns [][]int64) []tensor.Scalar {
	choices, saving := make([]*choice, len(columns)), 0.0 // saving is that of tables on the leaf's number
	for i, values := range columns {
		choices[i] = choose(t, values, style)
		saving += choices[i].cost - tableCost(bits.Len(uint(t.leaves-1)), choices[i].varyingBits())
	}
	if style == frontend.TableTrees && slices.ContainsFunc(choices, func(c *choice) bool { return c.yes != nil && !c.tabled }) {
		return numberLeaves(t).build(b, columns)
	}
	if style == frontend.CheapestTrees && saving > 0 {
		if n := numberLeaves(t); n.cost < saving {
			return n.build(b, columns)
		}
	}
	results := make([]tensor.Scalar, len(columns))
	for i, c := range choices {
		results[i] = c.build(b)
	}
	return results
}
