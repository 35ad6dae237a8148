package lower

import (
	"math"

	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/graph/num"
	"github.com/alkaid-build/alkaid/graph/tensor"
)

const (
	signBit      = 1 << 31
	infinityBits = 0x7f800000
)

func (e *expr) isFloatBits() bool { return e != nil && e.op == floatBits }

func (l *lowering) isNaN(x value) graph.ID {
	switch {
	case x.lazy == nil:
		return l.Int(0)
	case x.lazy.isFloatBits():
		return l.Not(l.below(l.Field(x.lazy.leaf.id, 0, 31), num.I(infinityBits+1)))
	}
	return l.in(l.force(l.postpone(tensor.IsNaN, tensor.Exact, x).lazy), 0)
}

// compareFloatBits compares a float32 input with a constant, by bit pattern.
func (l *lowering) compareFloatBits(op tensor.Op, x, y value) (graph.ID, bool) {
	input, other, swapped := x, y, y.lazy.isFloatBits()
	if swapped {
		input, other = y, x
	}
	if !input.lazy.isFloatBits() || !other.isConst() && (other.lazy == nil || other.lazy.op != literal) {
		return graph.None, false
	}
	bound := l.expression(other).literal
	if math.IsNaN(bound.Float64()) {
		return l.Int(0), true
	}
	less, lessOrEqual := l.floatBelow(input, bound, false), l.floatBelow(input, bound, true)
	switch {
	case op == tensor.Equal:
		return l.Bitwise(graph.And, lessOrEqual, l.Not(less)), true
	case !swapped && op == tensor.Less:
		return less, true
	case !swapped:
		return lessOrEqual, true
	case op == tensor.Less:
		less = lessOrEqual
	}
	return l.Not(l.Bitwise(graph.Or, less, l.isNaN(input))), true
}

// floatBelow returns the bit for x < bound, or x <= bound.
func (l *lowering) floatBelow(x value, bound tensor.Scalar, orEqual bool) graph.ID {
	// The least float32 that fails the test.
	limit := float32(bound.Float64())
	if order, _ := tensor.Compare(tensor.Float(float64(limit)), bound); order < 0 || order == 0 && orEqual {
		if math.IsInf(float64(limit), 1) {
			return l.Not(l.isNaN(x))
		}
		limit = math.Nextafter32(limit, float32(math.Inf(1)))
	}
	bits, size := x.lazy.leaf.id, int64(math.Float32bits(limit)&^signBit)
	negative := l.Bitwise(graph.And, l.Field(bits, 31, 1), l.Not(l.isNaN(x)))
	if limit > 0 {
		return l.Bitwise(graph.Or, negative, l.below(bits, num.I(size)))
	}
	return l.Bitwise(graph.And, negative, l.Not(l.below(l.Field(bits, 0, 31), num.I(size+1))))
}
