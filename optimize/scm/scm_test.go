package scm

import (
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/alkaid-build/alkaid/graph/num"
	"github.com/alkaid-build/alkaid/perf"
)

func options(ternary bool, limit int32) Options {
	return Options{
		Input:  num.OfWidth(12, true),
		Adders: &perf.Adders{Ternary: ternary, Two: perf.Chain{LUTPerBit: 1}, Three: perf.Chain{LUTPerBit: 1.125}},
		Depth:  func(terms []int32) int32 { return slices.Max(terms) + 1 },
		Limit:  limit,
		Beam:   4,
	}
}

func TestDigits(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 2000 {
		c := num.I(r.Int64() >> r.IntN(64)).Mul(num.I(int64(r.Uint64()) >> r.IntN(64)))
		sum, count, last := new(big.Int), 0, -2
		for shift, neg := range num.Digits(c) {
			digit := new(big.Int).Lsh(big.NewInt(1), uint(shift))
			if neg {
				digit.Neg(digit)
			}
			if shift < last+2 {
				t.Fatalf("%v has adjacent digits", c)
			}
			sum, count, last = sum.Add(sum, digit), count+1, shift
		}
		if sum.Cmp(c.Big()) != 0 || count != num.CountDigits(c) {
			t.Fatalf("%v: %d digits add up to %v; CountDigits gives %d", c, count, sum, num.CountDigits(c))
		}
	}
}

// run checks a plan, and returns its two-term adders and its depth in sums.
func run(t *testing.T, constants []int64, opts Options) (adders int, depth int32) {
	t.Helper()
	plan, values, depths := Search(constants, opts), []int64{1}, []int32{0}
	sum := func(terms ...Term) (total int64, deepest int32) {
		for _, term := range terms {
			v := values[term.Multiple] << term.Shift
			if term.Neg {
				v = -v
			}
			total, deepest = total+v, max(deepest, depths[term.Multiple])
		}
		return total, deepest
	}
	for _, terms := range plan.Sums {
		total, deepest := sum(terms...)
		values, depths, adders = append(values, total), append(depths, deepest+1), adders+len(terms)-1
	}
	for i, c := range constants {
		if got, _ := sum(plan.Products[i]); got != c {
			t.Fatalf("the plan for %d makes %d", c, got)
		}
	}
	return adders, slices.Max(depths)
}

func TestRandomConstants(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	for range 300 {
		constants, bits := make([]int64, 1+r.IntN(3)*r.IntN(8)), 1+r.IntN(MaxBits)
		for i := range constants {
			constants[i] = (1 + r.Int64N(1<<bits-1)) * (1 - 2*r.Int64N(2))
		}
		limit := 1 + r.Int32N(4)
		if _, depth := run(t, constants, options(r.IntN(2) == 0, limit)); depth > limit {
			t.Fatalf("%v: depth %d is past the limit %d", constants, depth, limit)
		}
	}
}

func TestPatternsSaveAdders(t *testing.T) {
	for c, most := range map[int64]int{
		45:            2, // 5 * 9
		5 * 17 * 257:  3,
		9 * 33 * 1025: 3,
		11 * 43691:    6, // the digits of the factors overlap
	} {
		if adders, _ := run(t, []int64{c}, options(false, 8)); adders > most {
			t.Errorf("%d takes %d adders, want at most %d", c, adders, most)
		}
	}
}

func BenchmarkSearch24Bits(b *testing.B) {
	opts := options(true, 3)
	for b.Loop() {
		Search([]int64{13421773}, opts)
	}
}
