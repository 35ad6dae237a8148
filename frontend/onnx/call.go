package onnx

import (
	"math"
	"slices"

	"github.com/alkaid-build/alkaid/graph/num"
	"github.com/alkaid-build/alkaid/graph/tensor"
)

// call is one node being built.
type call struct {
	*reader
	node *node
	more []*value // the outputs after the first
}

func (c *call) run() {
	first := operators[c.node.op].build(c)
	for i, v := range append([]*value{first}, c.more...) {
		if i < len(c.node.outputs) && v != nil {
			c.reserve(v.base.Shape)
			c.values[c.node.outputs[i]] = v
		}
	}
}

// given reports whether an optional input is present.
func (c *call) given(i int) bool { return i < len(c.node.inputs) && c.node.inputs[i] != "" }

func (c *call) input(i int) *value {
	if !c.given(i) {
		tensor.Failf("%s lacks its input %d", c.node.op, i+1)
	}
	return c.lookup(c.node.inputs[i])
}

// operand returns an input with all its steps applied.
func (c *call) operand(i int) tensor.Array { return c.array(c.input(i)) }

// constant returns an input that must be known before run time.
func (c *call) constant(i int) tensor.Array {
	a := c.operand(i)
	if !a.IsConst() {
		tensor.Failf("input %d of %s must be a constant", i+1, c.node.op)
	}
	return a
}

// clampSize keeps the sentinels that mean "to the end" far from overflowing.
func clampSize(v int64) int { return int(min(max(v, -math.MaxInt32), math.MaxInt32)) }

func (c *call) constantInts(i int) []int {
	list := []int{}
	for _, s := range c.constant(i).Flat() {
		v, whole := s.Int64()
		if !whole {
			tensor.Failf("input %d of %s must hold whole numbers, not %s", i+1, c.node.op, s)
		}
		list = append(list, clampSize(v))
	}
	return list
}

// listed returns integers that older opsets give as an attribute and newer ones
// as an input, or nil if there are none.
func (c *call) listed(name string, input int) []int {
	if c.given(input) {
		return c.constantInts(input)
	}
	return c.integers(name)
}

func (n *node) attribute(name string) *attribute {
	if at := slices.IndexFunc(n.attributes, func(a attribute) bool { return a.name == name }); at >= 0 {
		return &n.attributes[at]
	}
	return nil
}

// list returns one of an attribute's lists, which must be the only one in use.
func list[T any](c *call, name string, of func(*attribute) []T) []T {
	a := c.node.attribute(name)
	if a == nil {
		return nil
	}
	if len(of(a)) != len(a.ints)+len(a.floats)+len(a.strings) || a.tensor != nil {
		tensor.Failf("attribute %s of %s has the wrong type", name, c.node.op)
	}
	return of(a)
}

// lone returns the only item of an attribute, or fallback if it is absent.
func lone[T any](c *call, name string, items []T, fallback T) T {
	if len(items) > 1 {
		tensor.Failf("attribute %s of %s must be one value", name, c.node.op)
	}
	return append(slices.Clone(items), fallback)[0]
}

func (c *call) integers(name string) (sizes []int) {
	for _, v := range list(c, name, func(a *attribute) []int64 { return a.ints }) {
		sizes = append(sizes, clampSize(v))
	}
	return sizes
}

func (c *call) floats(name string) []float64 {
	return list(c, name, func(a *attribute) []float64 { return a.floats })
}

func (c *call) texts(name string) []string {
	return list(c, name, func(a *attribute) []string { return a.strings })
}

func (c *call) integer(name string, fallback int) int {
	return lone(c, name, c.integers(name), fallback)
}
func (c *call) text(name, fallback string) string { return lone(c, name, c.texts(name), fallback) }

// number returns a float attribute as an array with no dimensions.
func (c *call) number(name string, fallback float32) tensor.Array {
	return scalar(lone(c, name, c.floats(name), float64(fallback)))
}

func (c *call) stored(name string) *value {
	a := c.node.attribute(name)
	if a == nil || a.tensor == nil {
		tensor.Failf("attribute %s of %s must be a tensor", name, c.node.op)
	}
	return c.load(a.tensor)
}

// hasFloatWeights reports whether a product has a constant factor too finely
// grained to have come from a quantiser.
func (c *call) hasFloatWeights() bool {
	const widestWeight = 16
	return slices.ContainsFunc([]*value{c.input(0), c.input(1)}, func(v *value) bool {
		return v.dtype.isFloat() && slices.ContainsFunc(v.base.Flat(), func(s tensor.Scalar) bool {
			var w num.Fixed
			if s.IsConst() {
				w, _ = s.Fixed()
			}
			return w.Reduce().Mant.BitLen() > widestWeight
		})
	})
}
