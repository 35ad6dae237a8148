package lower

import (
	"math"
	"slices"

	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/graph/num"
	"github.com/alkaid-build/alkaid/graph/tensor"
)

// trend is how a step of a program moves as its one operand grows. Correct
// rounding never reverses an order, so floats keep the trend of the real function.
type trend int

const (
	falling trend = -1
	level   trend = 0
	rising  trend = 1
	mixed   trend = 2
)

func (t trend) times(sign int) trend {
	if t == mixed {
		return mixed
	}
	return t * trend(sign)
}

func (t trend) with(u trend) trend {
	switch {
	case t == level:
		return u
	case u == level || t == u:
		return t
	}
	return mixed
}

// isMonotone reports whether a program is, given every step's result at the two
// ends of a range.
func (p *program) isMonotone(low, high []tensor.Scalar) bool {
	trends := make([]trend, len(p.steps))
	// The one sign of a monotone step over the whole range; 2 if it has both.
	sign := func(step int) int {
		a, _ := tensor.Compare(low[step], tensor.Scalar{})
		b, _ := tensor.Compare(high[step], tensor.Scalar{})
		if a*b < 0 {
			return 2
		}
		return min(max(a+b, -1), 1)
	}
	scaledBy := func(t trend, step int) trend {
		if t != level && sign(step) == 2 {
			return mixed
		}
		return t.times(sign(step))
	}
	for i, e := range p.steps {
		if len(e.args) == 0 {
			if e.op == leaf {
				trends[i] = rising
			}
			continue
		}
		a, b := p.args[i][0], p.args[i][len(e.args)-1]
		x, y := trends[a], trends[b]
		switch e.op {
		case tensor.Add, tensor.Min, tensor.Max:
			trends[i] = x.with(y)
		case tensor.Sub, tensor.Less, tensor.LessEqual:
			trends[i] = x.with(y.times(-1))
			if e.op != tensor.Sub {
				trends[i] = trends[i].times(-1)
			}
		case tensor.Neg, tensor.Acos:
			trends[i] = x.times(-1)
		case tensor.Abs:
			trends[i] = scaledBy(x, a)
		case tensor.Mul:
			trends[i] = scaledBy(x, b).with(scaledBy(y, a))
		case tensor.Div:
			if trends[i] = scaledBy(x, b).with(scaledBy(y, a).times(-1)); low[b].IsZero() || high[b].IsZero() || sign(b) == 2 {
				trends[i] = mixed
			}
		case tensor.Pow:
			if trends[i] = scaledBy(x, b); y != level || sign(a) != 1 {
				trends[i] = mixed
			}
		case rounding, tensor.Quantize, tensor.Threshold, tensor.Approximate:
			trends[i] = x
		default:
			if trends[i] = x; !e.op.Rising() {
				trends[i] = mixed
			}
		}
		if trends[i] == mixed {
			return false
		}
	}
	return true
}

// isDefined reports whether the last run gave a finite result and met no NaN.
func (p *program) isDefined() bool {
	_, finite := p.results[len(p.steps)-1].Fixed()
	return finite && !slices.ContainsFunc(p.results, func(s tensor.Scalar) bool { return math.IsNaN(s.Float64()) })
}

// findStaircase returns a monotone program's levels where it is defined in r, or
// nil if it is not monotone or has too many.
func findStaircase(p *program, r num.Range) *staircase {
	at := func(x num.Int) tensor.Scalar { return p.run(func(graph.ID) num.Int { return x }) }
	domain, ok := definedPart(r, func(x num.Int) bool { at(x); return p.isDefined() })
	if !ok {
		return nil
	}
	first := at(domain.Lo)
	low := slices.Clone(p.results)
	last := at(domain.Hi)
	if !p.isMonotone(low, p.results) || !domain.Lo.Equal(r.Lo) && !p.endsAtNaN(at, r.Lo, domain.Lo) ||
		!domain.Hi.Equal(r.Hi) && !p.endsAtNaN(at, r.Hi, domain.Hi) {
		return nil
	}
	s := &staircase{domain: domain, exp: -p.steps[len(p.steps)-1].quantizer.Frac}
	code := func(v tensor.Scalar) num.Int {
		fixed, _ := v.Fixed()
		n, _ := fixed.In(s.exp)
		return n
	}
	const mostLevels = 1 << MaxTableBits
	if num.I(mostLevels).Less(num.Min(code(last).Sub(code(first)).Abs(), domain.Hi.Sub(domain.Lo))) {
		return nil
	}
	s.levels = []num.Int{code(first)}
	var search func(lo, hi, atLo, atHi num.Int)
	search = func(lo, hi, atLo, atHi num.Int) {
		switch middle := lo.Add(hi).Rsh(1); {
		case atLo.Equal(atHi):
		case middle.Equal(lo):
			s.edges, s.levels = append(s.edges, hi), append(s.levels, atHi)
		default:
			atMiddle := code(at(middle))
			search(lo, middle, atLo, atMiddle)
			search(middle, hi, atMiddle, atHi)
		}
	}
	search(domain.Lo, domain.Hi, code(first), code(last))
	return s
}

// endsAtNaN reports whether the program is undefined all the way from just
// beyond inside to outside. That holds if one step fails at both, on an operand
// that is monotone from one to the other and leaves the step's domain for good.
func (p *program) endsAtNaN(at func(num.Int) tensor.Scalar, outside, inside num.Int) bool {
	at(outside)
	far := slices.Clone(p.results)
	at(inside.Add(num.I(int64(outside.Cmp(inside)))))
	notFinite := func(s tensor.Scalar) bool { _, finite := s.Fixed(); return !finite }
	for step := range p.steps {
		if p.steps[step].op != literal && (notFinite(far[step]) || notFinite(p.results[step])) {
			head := program{steps: p.steps[:step], args: p.args[:step]}
			if !notFinite(far[step]) || !notFinite(p.results[step]) || !head.isMonotone(far, p.results) || !p.steps[step].op.Rising() {
				return false
			}
			operand := p.args[step][0]
			a, _ := tensor.Compare(far[operand], tensor.Scalar{})
			b, _ := tensor.Compare(p.results[operand], tensor.Scalar{})
			return a*b >= 0 // both on one side of the domain, which touches zero or one
		}
	}
	return false
}

// definedPart returns a stretch of r whose ends are defined and whose
// neighbours beyond them are not.
func definedPart(r num.Range, defined func(num.Int) bool) (num.Range, bool) {
	candidates := []num.Int{r.Hi, r.Lo, r.Clamp(num.Int{}), r.Clamp(one)}
	at := slices.IndexFunc(candidates, defined)
	if at < 0 {
		return r, false
	}
	furthest := func(good, end num.Int) num.Int {
		if defined(end) {
			return end
		}
		for !end.Sub(good).Abs().Is(1) {
			if middle := good.Add(end).Rsh(1); defined(middle) {
				good = middle
			} else {
				end = middle
			}
		}
		return good
	}
	return num.Range{Lo: furthest(candidates[at], r.Lo), Hi: furthest(candidates[at], r.Hi)}, true
}
