package numpy

import (
	"slices"

	"github.com/alkaid-build/alkaid/frontend/kernel/ndarray"
	"github.com/alkaid-build/alkaid/graph/num"
	"github.com/alkaid-build/alkaid/graph/tensor"
)

// widestCounted is the width up to which the bits of a run-time Python int are counted.
const widestCounted = 512

func exactly(x array) array {
	if !x.Type.In(ndarray.Whole) {
		tensor.Failf("counting bits needs whole numbers, not %s", x.Type)
	}
	return ndarray.Of(x.Array, ndarray.Int64)
}

// bitsAt returns x's bits at the given positions, along a new last axis.
func bitsAt(o *ops, x, places array) array {
	return o.Map(ndarray.BitwiseAnd, o.Map(ndarray.RightShift, expand(exactly(x), -1), places), ndarray.Int(1))
}

// countBits counts the ones in |x|. A value wider than width has no result.
func countBits(o *ops, x array, width int) array {
	size := o.Map(ndarray.Absolute, exactly(x))
	return o.Add(o.Sum(bitsAt(o, size, ndarray.Range(width)), -1), zeroIfWithin(o, size, width))
}

// zeroIfWithin is zero if size fits a width, and an index out of bounds if not.
func zeroIfWithin(o *ops, size array, width int) array {
	return o.Gather(ndarray.Ints([]int{0}), o.Map(ndarray.RightShift, size, ndarray.Int(width)))
}

// countedWidth returns the argument self, and a width that covers it.
func countedWidth(c *call) (x array, width int) {
	n := c.ToNumber(c.Arg("self"))
	if v, isConst := n.Integer(); isConst {
		return n.Array(), v.BitLen()
	} else if n.Type.In(^ndarray.Weak) {
		return n.Array(), n.Type.Strong().Bits()
	}
	return n.Array(), widestCounted
}

var integerMethods = library{
	"bit_count(self)": func(c *call) any {
		x, width := countedWidth(c)
		return c.Cast(countBits(c.Ops, x, width), ndarray.PyInt)
	},
	"bit_length(self)": func(c *call) any {
		x, width := countedWidth(c)
		size := c.Map(ndarray.Absolute, exactly(x))
		if size.IsConst() {
			return width
		}
		powers := tensor.Generate([]int{width}, func(i int) tensor.Scalar { return tensor.Integer(num.Pow2(i)) })
		return c.Cast(c.Add(rank(c, ndarray.Of(powers, ndarray.Int64), size, true), zeroIfWithin(c.Ops, size, width)), ndarray.PyInt)
	},
	"is_integer(self)": func(c *call) any {
		return c.Cast(c.Map(ndarray.Equal, c.Weak("self"), c.Map(ndarray.Floor, c.Weak("self"))), ndarray.PyBool)
	},
}

// view reads the bits of whole numbers as another integer type, in little-endian order.
func view(c *call) any {
	a := c.Array("self")
	t := dtypeOr(c, a.Type)
	if t != a.Type && (!t.In(ndarray.Integers) || !a.Type.In(ndarray.Whole)) {
		tensor.Failf("view is supported only between integer types")
	}
	from, to := a.Type.Bits(), t.Bits()
	if from == to {
		return c.Alias(c.Cast(a, t), a)
	}
	narrow, parts := min(from, to), max(from/to, to/from)
	places := c.Mul(ndarray.Range(parts), ndarray.Int(narrow))
	out := c.Map(ndarray.BitwiseAnd, exactly(a), c.Operand(c.Wrap(num.Mask(from).Big())))
	if size := a.Len(-1); from > to {
		out = c.Map(ndarray.RightShift, expand(out, -1), places).Rows([]int{-2, -1})
	} else {
		out = c.Sum(c.Map(ndarray.LeftShift, out.Shaped(slices.Concat(a.Shape[:a.Rank()-1], []int{size / parts, parts})...), places), -1)
	}
	wrapped := c.Builder.Quantize(out.Array, num.Quantizer{Format: t.Format()})
	return c.Alias(ndarray.Of(wrapped, t), a)
}

// bitOrder returns the positions of a byte's bits by the argument bitorder.
func bitOrder(c *call) array {
	if c.Choice("bitorder", "big", "little") == "big" {
		return ndarray.Range(8).Flip(0)
	}
	return ndarray.Range(8)
}

var bitFunctions = library{
	"packbits(a, axis=None, bitorder='big')": func(c *call) any {
		a, axis := along(c)
		bits := moveAxis(c.Cast(exactly(a), ndarray.Bool), axis, -1)
		last := bits.Rank() - 1
		bits = padWith(c, bits, last, 0, modulo(-bits.Len(-1), 8), ndarray.Int(0), ndarray.Int(0))
		bytes := bits.Shaped(slices.Concat(bits.Shape[:last], []int{bits.Len(-1) / 8, 8})...)
		packed := c.Sum(c.Map(ndarray.LeftShift, exactly(bytes), bitOrder(c)), -1)
		return moveAxis(ndarray.Of(packed.Array, ndarray.Uint8), -1, axis)
	},
	"unpackbits(a, axis=None, count=None, bitorder='big')": func(c *call) any {
		a, axis := along(c)
		if a.Type != ndarray.Uint8 {
			tensor.Failf("unpackbits needs uint8, not %s; convert with astype(np.uint8)", a.Type)
		}
		bits := bitsAt(c.Ops, moveAxis(a, axis, -1), bitOrder(c)).Rows([]int{-2, -1})
		size := bits.Len(-1)
		count := c.IntOr("count", size)
		if count < 0 {
			count += size
		}
		bits = padWith(c, bits, bits.Rank()-1, 0, max(count-size, 0), ndarray.Int(0), ndarray.Int(0)).Cut(-1, 0, count)
		return moveAxis(ndarray.Of(bits.Array, ndarray.Uint8), -1, axis)
	},
}
