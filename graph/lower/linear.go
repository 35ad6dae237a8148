package lower

import (
	"maps"
	"math"
	"math/big"
	"slices"

	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/graph/num"
	"github.com/alkaid-build/alkaid/graph/tensor"
)

// linear is offset plus a weight times each node, in real arithmetic. The float
// computation that it stands for is within drift of that.
type linear struct {
	weights map[graph.ID]*big.Rat
	offset  *big.Rat
	drift   float64
}

func floatAbove(r *big.Rat) float64 {
	f, _ := r.Float64()
	return math.Nextafter(math.Abs(f), math.Inf(1))
}

func ratOf(v num.Int) *big.Rat { return new(big.Rat).SetInt(v.Big()) }

// plus returns f + scale*g.
func (f *linear) plus(scale *big.Rat, g *linear) *linear {
	out := &linear{weights: maps.Clone(f.weights), offset: new(big.Rat).Mul(scale, g.offset), drift: f.drift + float64(floatAbove(scale)*g.drift)}
	out.offset.Add(out.offset, f.offset)
	for id, w := range g.weights {
		sum := new(big.Rat).Mul(scale, w)
		if old := f.weights[id]; old != nil {
			sum.Add(sum, old)
		}
		out.weights[id] = sum
	}
	return out
}

func (l *lowering) magnitude(f *linear) float64 {
	total := new(big.Rat).Abs(f.offset)
	for id, w := range f.weights {
		term := ratOf(l.Range(id).Magnitude())
		total.Add(total, term.Abs(term.Mul(term, w)))
	}
	return floatAbove(total) + f.drift
}

// isLong reports whether a form's fractions are too long to keep working with.
// Each product with a float constant lengthens them, as in a recursive filter.
func (f *linear) isLong() bool {
	const longest = 1200 // bits; enough for any one float64
	long := func(r *big.Rat) bool { return max(r.Num().BitLen(), r.Denom().BitLen()) > longest }
	return long(f.offset) || slices.ContainsFunc(slices.Collect(maps.Values(f.weights)), long)
}

// linearForm returns e as a linear form, if it is one. known holds the steps
// seen so far, with nil for those that are not.
func (l *lowering) linearForm(e *expr, known map[*expr]*linear) (*linear, bool) {
	f, seen := known[e]
	if !seen {
		var ok bool
		if f, ok = l.linearStep(e, known); !ok || f.isLong() {
			f = nil
		}
		known[e] = f
	}
	return f, f != nil
}

func (l *lowering) linearStep(e *expr, known map[*expr]*linear) (*linear, bool) {
	none := &linear{weights: map[graph.ID]*big.Rat{}, offset: new(big.Rat)}
	switch e.op {
	case leaf:
		unit := num.Fixed{Mant: one, Exp: e.leaf.exp}
		t, offset := l.Scaled(e.leaf.id)
		none.weights[t.Arg], none.offset = unit.Mul(num.Fixed{Mant: t.Coef}).Rat(), unit.Mul(num.Fixed{Mant: offset}).Rat()
		return none, true
	case literal:
		v, finite := e.literal.Fixed()
		none.offset = v.Rat()
		return none, finite
	case tensor.MatMul:
		return l.productForm(e, none, known)
	case tensor.Add, tensor.Sub, tensor.Neg, tensor.Cast, tensor.Mul, tensor.Div:
	default:
		return nil, false
	}
	x, okX := l.linearForm(e.args[0], known)
	y, okY := l.linearForm(e.args[len(e.args)-1], known)
	if !okX || !okY {
		return nil, false
	}
	if e.op == tensor.Mul && e.args[0].op == literal {
		x, y = y, x
	}
	var f *linear
	switch constant := len(y.weights) == 0 && y.drift == 0; {
	case e.op == tensor.Add:
		f = x.plus(big.NewRat(1, 1), y)
	case e.op == tensor.Sub:
		f = x.plus(big.NewRat(-1, 1), y)
	case e.op == tensor.Neg:
		f = none.plus(big.NewRat(-1, 1), x)
	case e.op == tensor.Cast:
		f = none.plus(big.NewRat(1, 1), x)
	case e.op == tensor.Mul && constant:
		f = none.plus(y.offset, x)
	case e.op == tensor.Div && constant && y.offset.Sign() != 0:
		f = none.plus(new(big.Rat).Inv(y.offset), x)
	default:
		return nil, false
	}
	if e.precision != tensor.Exact {
		f.drift += math.Ldexp(l.magnitude(f), -e.precision.Digits())
	}
	return f, true
}

// productForm adds a product step's terms to f. In any order, fused or not, each
// of n terms goes through at most n roundings.
func (l *lowering) productForm(e *expr, f *linear, known map[*expr]*linear) (*linear, bool) {
	size := 0.0
	for pair := range slices.Chunk(e.args, 2) {
		term, ok := l.linearForm(&expr{op: tensor.Mul, args: pair}, known)
		if !ok {
			return nil, false
		}
		f, size = f.plus(big.NewRat(1, 1), term), size+l.magnitude(term)
	}
	f.drift += math.Ldexp(float64(len(e.args))*size, -e.precision.Digits())
	return f, true
}

// nearest returns the multiple of 2^exp that is nearest to r.
func nearest(r *big.Rat, exp int) num.Fixed {
	halves := new(big.Rat).Mul(r, num.Fixed{Mant: num.I(2), Exp: -exp}.Rat())
	return num.Fixed{Mant: num.FromBig(halves.Num()).Div(num.FromBig(halves.Denom())).Add(one).Rsh(1), Exp: exp}
}
