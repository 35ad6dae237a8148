package num

import (
	"math"
	"math/big"
	"strings"
)

// Fixed is the exact binary fraction Mant * 2^Exp.
type Fixed struct {
	Mant Int
	Exp  int
}

// FromFloat returns f exactly, reduced. It reports false for infinities and NaN.
func FromFloat(f float64) (Fixed, bool) {
	if math.IsInf(f, 0) || math.IsNaN(f) {
		return Fixed{}, false
	}
	frac, exp := math.Frexp(f)
	return Fixed{I(int64(frac * (1 << 53))), exp - 53}.Reduce(), true
}

// Reduce returns the same value with an odd mantissa, or the zero Fixed.
func (a Fixed) Reduce() Fixed {
	if a.Mant.Sign() == 0 {
		return Fixed{}
	}
	n := a.Mant.TrailingZeros()
	return Fixed{a.Mant.Rsh(n), a.Exp + n}
}

// In returns floor(a / 2^exp), and whether nothing was dropped.
func (a Fixed) In(exp int) (Int, bool) {
	return a.Mant.Shift(a.Exp - exp), a.Mant.Sign() == 0 || a.Exp+a.Mant.TrailingZeros() >= exp
}

// Add returns a + b.
func (a Fixed) Add(b Fixed) Fixed {
	exp := min(a.Exp, b.Exp)
	return Fixed{a.Mant.Lsh(a.Exp - exp).Add(b.Mant.Lsh(b.Exp - exp)), exp}
}

// Neg returns -a.
func (a Fixed) Neg() Fixed { return Fixed{a.Mant.Neg(), a.Exp} }

// Mul returns a * b.
func (a Fixed) Mul(b Fixed) Fixed { return Fixed{a.Mant.Mul(b.Mant), a.Exp + b.Exp} }

// Cmp returns -1, 0 or 1 as a is below, equal to or above b.
func (a Fixed) Cmp(b Fixed) int { return a.Add(b.Neg()).Mant.Sign() }

// Rat returns the value as a new rational.
func (a Fixed) Rat() *big.Rat {
	return new(big.Rat).SetFrac(a.Mant.Lsh(max(a.Exp, 0)).Big(), Pow2(max(-a.Exp, 0)).Big())
}

// BigFloat returns the value as a new big.Float with enough precision to hold it.
func (a Fixed) BigFloat() *big.Float {
	f := new(big.Float).SetInt(a.Mant.Big())
	return f.SetMantExp(f, a.Exp)
}

// Float64 returns the nearest float64, and whether it is exact.
func (a Fixed) Float64() (float64, bool) {
	if m, ok := a.Mant.Int64(); ok && a.Mant.BitLen() <= 53 && a.Exp > -1000 && a.Exp < 900 {
		return float64(m) * math.Float64frombits(uint64(a.Exp+1023)<<52), true
	}
	f, accuracy := a.BigFloat().Float64()
	return f, accuracy == big.Exact
}

// String returns the value as an exact decimal with no exponent.
func (a Fixed) String() string {
	a = a.Reduce()
	if a.Exp >= 0 {
		return a.Mant.Lsh(a.Exp).String()
	}
	return strings.TrimRight(a.Rat().FloatString(-a.Exp), "0")
}
