package num

import (
	"math"
	"slices"
	"testing"
)

func codes(q Quantizer, values ...float64) []int64 {
	var out []int64
	for _, f := range values {
		v, _ := FromFloat(f)
		out = append(out, q.Code(v).Low64())
	}
	return out
}

func TestTies(t *testing.T) {
	for name, want := range map[string][]int64{
		"RND_CONV": {4, 4, 0, -4}, "rnd_inf": {4, 5, -1, -5}, "AP_RND": {4, 5, 0, -4}, "TRN": {3, 4, -1, -5},
		"TRN_ZERO": {3, 4, 0, -4}, "RND_ZERO": {3, 4, 0, -4}, "RND_MIN_INF": {3, 4, -1, -5},
	} {
		mode, ok := ParseRounding(name)
		if got := codes(Quantizer{Format: KIF(true, 7, 0), Rounding: mode}, 3.5, 4.5, -0.5, -4.5); !ok || !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
}

func TestRoundingMatchesFloats(t *testing.T) {
	for mode, round := range map[Rounding]func(float64) float64{
		Floor: math.Floor, ToZero: math.Trunc, HalfAway: math.Round, HalfToEven: math.RoundToEven,
		HalfUp:     func(x float64) float64 { return math.Floor(x + 0.5) },
		HalfDown:   func(x float64) float64 { return math.Ceil(x - 0.5) },
		HalfToZero: func(x float64) float64 { return math.Copysign(math.Ceil(math.Abs(x)-0.5), x) },
	} {
		for n := int64(-200); n <= 200; n++ {
			v, want := Fixed{I(n), -3}, int64(round(float64(n)/32))
			twice := Fixed{v.Round(0, ToOdd), 0}.Round(2, mode)
			if got := v.Round(2, mode); !got.Is(want) || !twice.Is(want) {
				t.Fatalf("%s of %s/4 is %s, and %s after rounding to odd; want %d", RoundingNames[mode], v, got, twice, want)
			}
		}
	}
}

func TestOverflow(t *testing.T) {
	for name, want := range map[string][]int64{
		"SAT": {7, -8, -8, 7}, "SAT_SYM": {7, -7, -7, 7}, "WRAP": {-7, 7, -8, 3}, "SAT_ZERO": {0, 0, -8, 0}, "WRAP_SM": {6, -8, -8, -4},
	} {
		mode, ok := ParseOverflow(name)
		if got := codes(Quantizer{Format: KIF(true, 3, 0), Overflow: mode}, 9, -9, -8, 19); !ok || !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
		if got := codes(Quantizer{Format: KIF(true, -3, 1), Overflow: mode}, 9, -9); !slices.Equal(got, []int64{0, 0}) {
			t.Errorf("%s with no bits: got %v", name, got)
		}
	}
}
