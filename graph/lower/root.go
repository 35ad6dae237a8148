package lower

import (
	"math/big"

	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/graph/num"
	"github.com/alkaid-build/alkaid/graph/tensor"
)

// radicandOf returns the exact value whose square root e is, in float64.
func (l *lowering) radicandOf(e *expr) (value, bool) {
	if e.op != tensor.Sqrt && e.op != tensor.Hypot || e.precision != tensor.Float64 {
		return value{}, false
	}
	x, exactX := l.exactOf(e.args[0], e.precision)
	y, exactY := l.exactOf(e.args[len(e.args)-1], e.precision)
	if e.op == tensor.Sqrt || !exactX || !exactY {
		return x, exactX && exactY
	}
	return l.sum(tensor.Exact, []value{l.mul(x, x), l.mul(y, y)}), true
}

// fromRoot builds a rounded square root digit by digit.
//
// Scale the radicand to an integer n, on a grid whose root holds all half steps of
// the rounding. Unless the root of n is whole, it is more than 1/(2 root + 1) from
// any whole number, so for n below 2^50 the float and the true root round alike.
func (l *lowering) fromRoot(e *expr) (value, bool) {
	if e.op != rounding && e.op != tensor.Quantize {
		return value{}, false
	}
	const exactBits = 50
	exp, mode := -e.quantizer.Frac, e.quantizer.Rounding
	root, negated := e.args[0], e.args[0].op == tensor.Neg // as a ceiling is built
	if negated {
		root = root.args[0]
	}
	x, ok := l.radicandOf(root)
	if !ok || x.isConst() || l.top(x)-min(x.exp&^1, 2*exp-2) > exactBits {
		return value{}, false
	}
	negative := l.Negative(x.id)
	x = l.extreme(tensor.Max, x, zero)
	var code graph.ID
	if !negated && (mode == num.Floor || mode == num.ToZero) {
		code, _ = l.squareRoot(l.in(x, 2*exp))
	} else { // one more bit, and one for whether anything is left
		n := l.in(x, 2*exp-2)
		halves, rest := l.squareRoot(n)
		exact := l.Bitwise(graph.And, l.Equal(rest, l.Int(0)), l.compare(tensor.Equal, l.exact(n, 2*exp-2), x))
		if code = l.Add(l.Shift(halves, 1), l.Not(exact)); negated {
			code = l.Neg(code)
		}
		code = l.dropBits(code, 2, mode)
	}
	return l.finish(e, l.exact(l.Guard(code, negative), exp)), true
}

// squareRoot returns the whole root of n >= 0, and what its square leaves of n.
func (l *lowering) squareRoot(n graph.ID) (root, rest graph.ID) {
	join := func(high graph.ID, places int, low graph.ID) graph.ID {
		return l.Concat([]graph.Term{{Coef: one, Arg: low}, {Coef: num.Pow2(places), Arg: high}})
	}
	root, rest = l.Int(0), l.Int(0)
	digits := (l.Range(n).Hi.BitLen() + 1) / 2
	for found := 1; found <= digits; found++ {
		rest = join(rest, 2, l.Field(n, 2*(digits-found), 2))
		reduced := l.Sub(rest, join(root, 2, l.Int(1)))
		short := l.Negative(reduced)
		root, rest = join(root, 1, l.Not(short)), l.Wrap(l.Mux(short, rest, reduced), found+1, false)
	}
	most := num.FromBig(new(big.Int).Sqrt(l.Range(n).Hi.Big()))
	return l.Narrow(root, num.Range{Hi: most}), rest
}
