package num

import (
	"math"
	"math/big"
	"testing"
)

func TestFloatsSurviveExactly(t *testing.T) {
	for _, f := range []float64{0, 1, -0.1, 1 << 53, 5e-324, -2.2e-308, 1e-301, 1e272, math.MaxFloat64} {
		v, _ := FromFloat(f)
		printed, _ := new(big.Rat).SetString(v.String())
		if back, exact := v.Float64(); back != f || !exact || printed.Cmp(new(big.Rat).SetFloat64(f)) != 0 {
			t.Errorf("%v came back as %v (exact: %t) and prints as %s", f, back, exact, v)
		}
	}
	for _, f := range []float64{math.NaN(), math.Inf(-1)} {
		if _, ok := FromFloat(f); ok {
			t.Errorf("%v has a value", f)
		}
	}
}

func TestFixedArithmeticMatchesBig(t *testing.T) {
	for i, x := range corners() {
		for j, y := range corners() {
			a, b := Fixed{FromBig(x), 31*i - 1200}, Fixed{FromBig(y), j - 30}
			if a.Add(b).Rat().Cmp(new(big.Rat).Add(a.Rat(), b.Rat())) != 0 ||
				a.Mul(b).Rat().Cmp(new(big.Rat).Mul(a.Rat(), b.Rat())) != 0 || a.Cmp(b) != a.Rat().Cmp(b.Rat()) {
				t.Fatalf("wrong sum, product or order of %s and %s", a, b)
			}
			want, _ := a.Mul(b).Rat().Float64()
			wantExact := !math.IsInf(want, 0) && new(big.Rat).SetFloat64(want).Cmp(a.Mul(b).Rat()) == 0
			if got, exact := a.Mul(b).Float64(); got != want || exact != wantExact {
				t.Fatalf("%s is %v (exact: %t), want %v (%t)", a.Mul(b), got, exact, want, wantExact)
			}
		}
	}
}

func TestFixedString(t *testing.T) {
	for want, v := range map[string]Fixed{"0": {Exp: -3}, "100": {I(25), 2}, "10": {I(40), -2}, "-0.375": {I(-3), -3}} {
		if v.String() != want {
			t.Errorf("got %s, want %s", v, want)
		}
	}
}
