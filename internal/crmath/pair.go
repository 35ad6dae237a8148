package crmath

import (
	"math"
	"sync"
)

// pair is the unevaluated sum of a float64 and what rounding it left out: about
// 106 bits. NaN stands for a value that a pair cannot give accurately.
//
// The conversions around products keep compilers from fusing them into sums.
type pair struct{ hi, lo float64 }

// The leading parts of constants; the compiler works out the rest exactly.
const (
	ln2Hi  = 0x1.62e42fefa39efp-1
	ln10Hi = 0x1.26bb1bbb55516p+1
	piHi   = 0x1.921fb54442d18p+1
	piMid  = 0x1.1a62633145c07p-53
	piLo   = math.Pi - piHi - piMid
)

var pairConstants = [...]pair{ln2: {ln2Hi, math.Ln2 - ln2Hi}, ln10: {ln10Hi, math.Ln10 - ln10Hi}, pi: {piHi, piMid}}

func exactSum(a, b float64) pair {
	s := a + b
	part := s - a
	return pair{s, (a - (s - part)) + (b - part)}
}

// orderedSum is exactSum for |a| >= |b|.
func orderedSum(a, b float64) pair {
	s := a + b
	return pair{s, b - (s - a)}
}

func exactProduct(a, b float64) pair {
	p := float64(a * b)
	return pair{p, math.FMA(a, b, -p)}
}

func (x pair) add(y pair) pair {
	high, low := exactSum(x.hi, y.hi), exactSum(x.lo, y.lo)
	s := orderedSum(high.hi, high.lo+low.hi)
	return orderedSum(s.hi, s.lo+low.lo)
}

func (x pair) sub(y pair) pair { return x.add(pair{-y.hi, -y.lo}) }

func (x pair) mul(y pair) pair {
	p := exactProduct(x.hi, y.hi)
	return orderedSum(p.hi, p.lo+(x.hi*y.lo+x.lo*y.hi))
}

func (x pair) div(y pair) pair {
	q := x.hi / y.hi
	return orderedSum(q, (math.FMA(-q, y.hi, x.hi)+x.lo-q*y.lo)/y.hi)
}

func (x pair) sqrt() pair {
	root := math.Sqrt(x.hi)
	return orderedSum(root, (math.FMA(-root, root, x.hi)+x.lo)/(2*root))
}

func (x pair) scale(exp int) pair {
	factor := math.Ldexp(1, exp)
	return pair{x.hi * factor, x.lo * factor}
}

func (x pair) isZero() bool    { return x.hi == 0 }
func (x pair) approx() float64 { return x.hi }

func (x pair) exponent() int {
	_, exp := math.Frexp(x.hi)
	return exp
}

func (pair) of(v float64) pair        { return pair{hi: v} }
func (pair) constant(c constant) pair { return pairConstants[c] }
func (pair) precision() int           { return 2 * guessBits }

// polynomial evaluates coefficients, lowest first. Terms from the given one
// on must be too small to need more than a float64.
func (x pair) polynomial(coefs []pair, small int) pair {
	var sum pair
	for i := len(coefs) - 1; i >= small; i-- {
		sum.hi = sum.hi*x.hi + coefs[i].hi
	}
	for i := small - 1; i >= 0; i-- {
		p := exactProduct(sum.hi, x.hi)
		s := exactSum(coefs[i].hi, p.hi)
		sum = pair{s.hi, sum.lo*x.hi + (sum.hi*x.lo + p.lo + coefs[i].lo + s.lo)}
	}
	return orderedSum(sum.hi, sum.lo)
}

// ratios returns n coefficients: 1, then each the last one over a divisor.
func ratios(n int, divisor func(i float64) float64) []pair {
	coefs := []pair{{hi: 1}}
	for i := 1; i < n; i++ {
		coefs = append(coefs, coefs[i-1].div(pair{hi: divisor(float64(i))}))
	}
	return coefs
}

var (
	expm1Series = ratios(20, func(i float64) float64 { return i + 1 })              // of expm1(x)/x
	sinSeries   = ratios(13, func(i float64) float64 { return -2 * i * (2*i + 1) }) // of sin(x)/x, in x^2
)

func (x pair) expParts() (pair, int) {
	k := math.RoundToEven(x.hi / math.Ln2)
	r := x.sub(pairConstants[ln2].mul(pair{hi: k}))
	return r.polynomial(expm1Series, 10).mul(r), int(k)
}

func (x pair) sinParts() (pair, int) {
	k := math.RoundToEven(x.hi * (2 / math.Pi))
	r := x.sub(exactProduct(k, piHi/2)).sub(exactProduct(k, piMid/2)).sub(pair{hi: k * (piLo / 2)})
	if math.Abs(k) > 0x1p30 || k != 0 && math.Abs(r.hi) < 0x1p-45 { // too few bits of pi
		return pair{hi: math.NaN()}, 0
	}
	return r.mul(r).polynomial(sinSeries, 7).mul(r), int(k)
}

const erfPointsPerUnit = 8

// erfTable holds the Taylor series of erf at evenly spaced points.
var erfTable = sync.OnceValue(func() [][20]pair {
	table := make([][20]pair, erfFlat*erfPointsPerUnit+1)
	for i := range table {
		at, coefs := pair{hi: float64(i) / erfPointsPerUnit}, &table[i]
		coefs[0], coefs[1] = erf(at), erfSlope(at)
		for n := 2; n < len(coefs); n++ { // from y'' = -2xy'
			sum := at.mul(coefs[n-1]).mul(at.of(float64(n - 1))).add(coefs[n-2].mul(at.of(float64(n - 2))))
			coefs[n] = sum.scale(1).div(at.of(float64(n - n*n)))
		}
	}
	return table
})

func erfByTable(x pair) pair {
	i := math.Round(x.hi * erfPointsPerUnit)
	return pair{hi: x.hi - i/erfPointsPerUnit}.polynomial(erfTable()[int(i)][:], 9)
}
