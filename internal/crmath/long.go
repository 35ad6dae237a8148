package crmath

import (
	"math"
	"math/big"
	"sync"
)

// long is an immutable big.Float. A result has the precision of the receiver.
type long struct{ *big.Float }

func newLong(v float64, precision uint) long { return long{big.NewFloat(v).SetPrec(precision)} }

func (x long) fresh() *big.Float { return new(big.Float).SetPrec(x.Prec()) }

func (x long) add(y long) long    { return long{x.fresh().Add(x.Float, y.Float)} }
func (x long) sub(y long) long    { return long{x.fresh().Sub(x.Float, y.Float)} }
func (x long) mul(y long) long    { return long{x.fresh().Mul(x.Float, y.Float)} }
func (x long) div(y long) long    { return long{x.fresh().Quo(x.Float, y.Float)} }
func (x long) sqrt() long         { return long{x.fresh().Sqrt(x.Float)} }
func (x long) scale(exp int) long { return long{x.fresh().SetMantExp(x.Float, exp)} }
func (x long) isZero() bool       { return x.Sign() == 0 }
func (x long) approx() float64    { return nearest(x.Float) }
func (x long) exponent() int      { return x.MantExp(nil) }
func (x long) of(v float64) long  { return newLong(v, x.Prec()) }
func (x long) precision() int     { return int(x.Prec()) }

var longConstants sync.Map // from a precision to a []long

func (x long) constant(c constant) long {
	known, ok := longConstants.Load(x.Prec())
	if !ok {
		two := x.inverseSeries(3, 1).scale(1)
		known, _ = longConstants.LoadOrStore(x.Prec(), []long{
			ln2:  two,
			ln10: two.mul(x.of(3)).add(x.inverseSeries(9, 1).scale(1)),
			pi:   x.inverseSeries(5, -1).scale(4).sub(x.inverseSeries(239, -1).scale(2)), // Machin's formula
		})
	}
	return known.([]long)[c]
}

// inverseSeries returns atanh(1/q) for sign 1 and atan(1/q) for sign -1.
func (x long) inverseSeries(q, sign float64) long {
	return series(x.of(1).div(x.of(q)), func(term long, n float64) long {
		return term.mul(x.of(2*n - 1)).div(x.of(sign * q * q * (2*n + 1)))
	})
}

func (x long) expParts() (long, int) {
	k := math.RoundToEven(x.approx() / math.Ln2)
	r := x.sub(x.constant(ln2).mul(x.of(k)))
	return series(r, func(term long, n float64) long { return term.mul(r).div(x.of(n + 1)) }), int(k)
}

func (x long) sinParts() (long, int) {
	// No float64 is within 2^-64 of a multiple of pi/2, and the largest is below 2^1024.
	extra := uint(128)
	if x.exponent() > 60 {
		extra += 1024
	}
	angle := long{new(big.Float).SetPrec(x.Prec() + extra).Set(x.Float)}
	quarter := angle.constant(pi).scale(-1)
	k, _ := plus(angle.div(quarter), 0.5*float64(x.Sign())).Int(nil)
	r := long{angle.sub(quarter.mul(long{angle.fresh().SetInt(k)})).SetPrec(x.Prec())}
	square := r.mul(r)
	s := series(r, func(term long, n float64) long { return term.mul(square).div(x.of(-2 * n * (2*n + 1))) })
	return s, int(k.Bit(1)<<1 | k.Bit(0))
}
