package lower

import (
	"slices"

	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/graph/tensor"
)

// absorbed returns the sum or difference of a constant infinity and an exact value.
func (l *lowering) absorbed(op tensor.Op, x, y value) (value, bool) {
	switch {
	case op != tensor.Add && op != tensor.Sub:
	case x.lazy.isInfinity(0) && y.lazy == nil:
		return x, true
	case y.lazy.isInfinity(0) && x.lazy == nil:
		return l.operand(tensor.Fold(op, tensor.Float64, tensor.Scalar{}, y.lazy.literal)), true
	}
	return value{}, false
}

// emulateUnbounded carries the infinities that a source wrote, as in
// np.where(valid, cost, np.inf) + step, through arithmetic that keeps them.
func (l *lowering) emulateUnbounded(e *expr) (*emulation, bool) {
	if !e.unbounded {
		return nil, false
	}
	plus, minus, ok := l.infinities(e)
	if !ok {
		return nil, false
	}
	bounded := &expr{op: e.op, precision: e.precision, origin: e.origin, args: slices.Clone(e.args)}
	for i, arg := range e.args {
		if arg.unbounded {
			bounded.args[i] = l.expression(l.emulate(arg).withFloat(true))
		}
	}
	v, nan := l.emulate(bounded).value, l.Bitwise(graph.And, plus, minus)
	v = l.exact(l.Guard(l.in(v, v.exp), nan), v.exp)
	return &emulation{v, l.Bitwise(graph.Xor, plus, nan), l.Bitwise(graph.Xor, minus, nan)}, true
}

// infinities returns the bits for whether an operand takes e to each infinity.
func (l *lowering) infinities(e *expr) (plus, minus graph.ID, ok bool) {
	left, right := e.args[0], e.args[len(e.args)-1]
	switch e.op {
	case tensor.Cast:
		x := l.emulate(left)
		return x.plus, x.minus, true
	case tensor.Abs:
		x := l.emulate(left)
		return l.Bitwise(graph.Or, x.plus, x.minus), l.Int(0), true
	case tensor.Add:
		x, y := l.emulate(left), l.emulate(right)
		return l.Bitwise(graph.Or, x.plus, y.plus), l.Bitwise(graph.Or, x.minus, y.minus), true
	case tensor.Sub:
		x, y := l.emulate(left), l.emulate(right)
		return l.Bitwise(graph.Or, x.plus, y.minus), l.Bitwise(graph.Or, x.minus, y.plus), true
	case tensor.Mul, tensor.Div:
		if e.op == tensor.Mul && left.op == literal {
			left, right = right, left
		}
		if factor, finite := right.literal.Fixed(); right.op == literal && finite && !factor.Mant.Is(0) {
			x := l.emulate(left)
			if factor.Mant.Sign() < 0 {
				return x.minus, x.plus, true
			}
			return x.plus, x.minus, true
		}
	}
	return graph.None, graph.None, false
}
