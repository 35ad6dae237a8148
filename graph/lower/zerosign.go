package lower

import (
	"slices"

	"github.com/alkaid-build/alkaid/graph/num"
	"github.com/alkaid-build/alkaid/graph/tensor"
)

// withZeroSign notes whether NumPy's result of an elementwise node may be -0.0,
// which hardware cannot tell from 0.0. Only arctan2 turns that into a finite
// difference, so it refuses such operands.
func (l *lowering) withZeroSign(result value, n *tensor.Node, args []tensor.Scalar) value {
	marked := func(s tensor.Scalar) bool { return !s.IsConst() && l.values[s.Element()].minusZero }
	negative := func(s tensor.Scalar) bool {
		v := l.operand(s)
		return v.lazy != nil || v.minusZero || l.codes(v).Signed()
	}
	switch n.Op {
	case tensor.Atan2:
		if x := l.operand(args[1]); marked(args[1]) || marked(args[0]) && (x.lazy != nil || l.codes(x).Signed()) {
			tensor.Failf("an operand of arctan2 may be -0.0 here, which hardware cannot tell from 0.0; add 0.0 to it")
		}
	case tensor.Neg:
		result.minusZero = n.Precision != tensor.Exact
	case tensor.Mul, tensor.Div, tensor.Ceil, tensor.Trunc, tensor.Rint:
		result.minusZero = n.Precision != tensor.Exact && result.lazy == nil && slices.ContainsFunc(args, negative) ||
			slices.ContainsFunc(args, marked)
	case tensor.Add:
		result.minusZero = marked(args[0]) && marked(args[1])
	case tensor.Sub, tensor.Floor, tensor.Cast:
		result.minusZero = marked(args[0]) && n.Precision != tensor.Exact
	case tensor.Where, tensor.Min, tensor.Max:
		result.minusZero = slices.ContainsFunc(args, marked)
	default:
		result.minusZero = false
	}
	result.minusZero = result.minusZero && (result.lazy != nil || l.codes(result).Contains(num.Int{}))
	return result
}
