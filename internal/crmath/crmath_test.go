package crmath

import (
	"flag"
	"math"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"testing"
)

var cases = flag.String("cases", "testdata/cases.txt", "output of testdata/cases.py")

func one(f func(float64) float64) func(x, _ float64) float64 {
	return func(x, _ float64) float64 { return f(x) }
}

var functions = map[string]func(x, y float64) float64{
	"cbrt": one(Cbrt), "exp": one(Exp), "exp2": one(Exp2), "expm1": one(Expm1), "erf": one(Erf),
	"log": one(Log), "log2": one(Log2), "log10": one(Log10), "log1p": one(Log1p),
	"sin": one(Sin), "cos": one(Cos), "tan": one(Tan), "asin": one(Asin), "acos": one(Acos), "atan": one(Atan),
	"sinh": one(Sinh), "cosh": one(Cosh), "tanh": one(Tanh), "asinh": one(Asinh), "acosh": one(Acosh), "atanh": one(Atanh),
	"pow": Pow, "atan2": Atan2, "hypot": Hypot,
}

func TestResultsEqualMpmath(t *testing.T) {
	text, err := os.ReadFile(*cases)
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(text)) {
		fields := strings.Fields(line)
		numbers := make([]float64, len(fields)-1)
		for i := range numbers {
			if numbers[i], err = strconv.ParseFloat(fields[i+1], 64); err != nil {
				t.Fatal(err)
			}
		}
		got, want := functions[fields[0]](numbers[0], numbers[1]), numbers[len(numbers)-1]
		if math.Float64bits(got) != math.Float64bits(want) && (!math.IsNaN(got) || !math.IsNaN(want)) {
			t.Errorf("%v: got %v", fields, got)
		}
	}
}

func TestPairsAreWellInsideTheirErrorBound(t *testing.T) {
	const margin = 16
	r := rand.New(rand.NewPCG(1, 1))
	for name, c := range map[string]struct {
		lo, hi float64
		fast   func(pair) pair
		slow   func(long) long
	}{
		"cbrt": {0.1, 8, cbrt[pair], cbrt[long]}, "expm1": {-40, 700, expm1[pair], expm1[long]},
		"log2": {0, 4, log2[pair], log2[long]}, "log10": {0, 1e9, log10[pair], log10[long]},
		"log1p": {-1, 2, log1p[pair], log1p[long]}, "erf": {0, 6, erfByTable, erf[long]},
		"sin": {0, 1e9, sin[pair], sin[long]}, "tan": {0, 7, tan[pair], tan[long]},
		"asin": {0, 1, asin[pair], asin[long]}, "acos": {-1, 1, acos[pair], acos[long]},
		"sinh": {0, 9, sinh[pair], sinh[long]}, "cosh": {0, 9, cosh[pair], cosh[long]}, "tanh": {0, 9, tanh[pair], tanh[long]},
		"asinh": {0, 9, asinh[pair], asinh[long]}, "acosh": {1, 9, acosh[pair], acosh[long]}, "atanh": {0, 1, atanh[pair], atanh[long]},
		"pow": {0.7, 1.42, highPower[pair], highPower[long]},
	} {
		for range 300 {
			x := c.lo + (c.hi-c.lo)*math.Ldexp(r.Float64(), -r.IntN(2)*r.IntN(30))
			got, want := c.fast(pair{hi: x}), c.slow(newLong(x, firstPrecision))
			if err := math.Abs(plus(plus(want, -got.hi), -got.lo).div(want).approx()); err > pairError/margin {
				t.Fatalf("%s(%v) is off by 2^%.1f", name, x, math.Log2(err))
			}
		}
	}
}

// highPower is the unscaled part of a power that is near overflow or underflow.
func highPower[T number[T]](x T) T {
	v, _ := scaledPow(x, x.of(2040.1))
	return v
}

func BenchmarkTable(b *testing.B) {
	for name, f := range functions {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				for i := range 1 << 16 {
					f(float64(i)/(1<<14), 2.2)
				}
			}
		})
	}
}
