package num

import (
	"math/big"
	"testing"
)

// corners returns the integers next to the powers of two where words end.
func corners() []*big.Int {
	var values []*big.Int
	for _, bits := range []uint{0, 2, 31, 32, 33, 53, 62, 63, 64, 65, 127, 200} {
		for offset := int64(-1); offset <= 1; offset++ {
			v := new(big.Int).Lsh(big.NewInt(1), bits)
			v.Add(v, big.NewInt(offset))
			values = append(values, v, new(big.Int).Neg(v))
		}
	}
	return values
}

func check(t *testing.T, got Int, want *big.Int, what ...any) {
	t.Helper()
	if _, fits := got.Int64(); got.Big().Cmp(want) != 0 || fits != want.IsInt64() || got.Hash() != FromBig(want).Hash() {
		t.Fatalf("%v = %s (in a word: %t), want %s", what, got, fits, want)
	}
}

func TestBinaryOperationsMatchBig(t *testing.T) {
	for _, x := range corners() {
		for _, y := range corners() {
			a, b := FromBig(x), FromBig(y)
			check(t, a.Add(b), new(big.Int).Add(x, y), x, "+", y)
			check(t, a.Sub(b), new(big.Int).Sub(x, y), x, "-", y)
			check(t, a.Mul(b), new(big.Int).Mul(x, y), x, "*", y)
			check(t, a.And(b), new(big.Int).And(x, y), x, "&", y)
			check(t, a.Or(b), new(big.Int).Or(x, y), x, "|", y)
			check(t, a.Xor(b), new(big.Int).Xor(x, y), x, "^", y)
			if a.Cmp(b) != x.Cmp(y) {
				t.Fatalf("%s compares %d to %s", x, a.Cmp(b), y)
			}
			if y.Sign() != 0 {
				ratio := new(big.Rat).SetFrac(x, y)
				floor := new(big.Int).Div(ratio.Num(), ratio.Denom())
				q, r := a.DivMod(b)
				check(t, q, floor, x, "//", y)
				check(t, r, new(big.Int).Sub(x, floor.Mul(floor, y)), x, "%", y)
			}
		}
	}
}

func TestUnaryOperationsMatchBig(t *testing.T) {
	for _, x := range corners() {
		a := FromBig(x)
		check(t, a.Neg(), new(big.Int).Neg(x), "-", x)
		check(t, a.Not(), new(big.Int).Not(x), "~", x)
		check(t, a.Abs(), new(big.Int).Abs(x), "abs", x)
		parsed, _ := Parse(a.String())
		check(t, parsed, x, "parse", x)
		if a.BitLen() != x.BitLen() || a.TrailingZeros() != int(x.TrailingZeroBits()) {
			t.Fatalf("%s has %d bits and %d trailing zeros", x, a.BitLen(), a.TrailingZeros())
		}
		if n, ok := a.Log2(); ok != (new(big.Int).Lsh(big.NewInt(1), uint(n)).CmpAbs(x) == 0) {
			t.Fatalf("Log2(%s) = %d, %t", x, n, ok)
		}
	}
}

func TestShiftsAndWrapsMatchBig(t *testing.T) {
	for _, x := range corners() {
		for n := range 210 {
			a, power := FromBig(x), new(big.Int).Lsh(big.NewInt(1), uint(n))
			check(t, a.Shift(n), new(big.Int).Mul(x, power), x, "<<", n)
			check(t, a.Shift(-n), new(big.Int).Div(x, power), x, ">>", n)
			low := new(big.Int).Mod(x, power)
			check(t, a.Wrap(n, false), low, x, "as unsigned", n)
			if n > 0 && low.Bit(n-1) == 1 {
				low.Sub(low, power)
			}
			check(t, a.Wrap(n, true), low, x, "as signed", n)
			if a.Bit(n) != x.Bit(n) {
				t.Fatalf("bit %d of %s is %d", n, x, a.Bit(n))
			}
		}
	}
}
