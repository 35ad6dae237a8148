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

// settle returns the hardware for a lazy value that has reached an output.
func (l *lowering) settle(e *expr) value {
	l.Origin = e.origin
	if e.op == tensor.Approximate {
		v, bound := l.approximate(e.args[0], e.args[1].literal.Float64())
		l.ErrorBound = max(l.ErrorBound, bound)
		return v
	}
	for _, step := range slices.Backward(compile(e).steps) {
		switch step.op {
		case leaf, literal, tensor.Where, tensor.Min, tensor.Max, tensor.Neg: // lazy only for an infinity
		case tensor.Approximate:
			tensor.Failf("a model's float output reaches an output here unrounded; round it with quantize")
		default:
			l.Origin = step.origin
			tensor.Failf("the float result of %s reaches an output unrounded, and no fixed-point type holds it exactly; "+
				"round it with quantize, np.round or np.floor", step.op)
		}
	}
	return l.made(value{lazy: e})
}

// approximate returns a value near e, and a proved bound on the distance.
func (l *lowering) approximate(e *expr, tolerance float64) (value, float64) {
	compile(e)
	if e.op == tensor.Min || e.op == tensor.Max { // they never move a value further than their operands moved
		x, boundX := l.approximate(e.args[0], tolerance)
		y, boundY := l.approximate(e.args[1], tolerance)
		return l.extreme(e.op, x, y), max(boundX, boundY)
	}
	if e.op == leaf || e.op == literal {
		return l.made(value{lazy: e}), 0
	}
	if f, ok := l.linearForm(e, map[*expr]*linear{}); ok {
		budget := tolerance - f.drift
		if tolerance == 0 {
			budget = l.magnitude(f) / (1 << 27) // an eighth of float32's step at the largest output
		}
		if budget <= 0 {
			return l.made(value{lazy: e}), 0
		}
		v, bound := l.roundCoefficients(f, budget)
		return v, bound + f.drift
	}
	exp := -tensor.Float32.Digits()
	if tolerance > 0 {
		_, exp = math.Frexp(tolerance)
	}
	var v value
	if err := tensor.Try(func() { v = l.round(value{lazy: e}, exp, num.HalfUp) }); err != nil {
		tensor.Failf("the float steps at the end of this model are too large to build this closely (%v); "+
			"allow a larger `tolerance`, or stop before them with `until: scores`", err)
	}
	return v, math.Ldexp(1, exp-1)
}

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

func (l *lowering) linearForm(e *expr, known map[*expr]*linear) (*linear, bool) {
	if f, seen := known[e]; seen {
		return f, true
	}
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
	known[e] = f
	return f, true
}

// roundCoefficients builds f on the coarsest grid that keeps it within budget.
func (l *lowering) roundCoefficients(f *linear, budget float64) (value, float64) {
	ids := slices.Sorted(maps.Keys(f.weights))
	_, coarsest := math.Frexp(l.magnitude(f))
	for exp := coarsest; ; exp-- {
		parts, bound, offset := []scaled(nil), new(big.Rat), new(big.Rat).Set(f.offset)
		snap := func(r *big.Rat, id graph.ID) *big.Rat {
			steps := new(big.Rat).Mul(r, num.Fixed{Mant: num.I(2), Exp: -exp}.Rat())
			nearest := num.Fixed{Mant: num.FromBig(steps.Num()).Div(num.FromBig(steps.Denom())).Add(one).Rsh(1), Exp: exp}
			parts = append(parts, scaled{nearest, id})
			return new(big.Rat).Sub(r, nearest.Rat())
		}
		for _, id := range ids {
			// The offset makes up for the miss in the middle of the node's range.
			miss, r := snap(f.weights[id], id), l.Range(id)
			offset.Add(offset, new(big.Rat).Mul(miss, num.Fixed{Mant: r.Lo.Add(r.Hi), Exp: -1}.Rat()))
			bound.Add(bound, miss.Abs(miss.Mul(miss, num.Fixed{Mant: r.Hi.Sub(r.Lo), Exp: -1}.Rat())))
		}
		miss := snap(offset, graph.None)
		if total := floatAbove(bound.Add(bound, miss.Abs(miss))); total <= budget {
			return l.combination(parts), total
		}
	}
}
