package cmvm

import (
	"math"

	"github.com/alkaid-build/alkaid/graph/num"
)

// span is a range in floating point. It only guides the search, so numbers too
// large for it are clamped.
type span struct{ lo, hi float64 }

const (
	spanLimit = 0x1p500
	scaleBits = 400 // the largest shift that scales a span
)

func spanOf(r num.Range) span { return span{toFloat(r.Lo), toFloat(r.Hi)} }

func toFloat(v num.Int) float64 {
	if v.BitLen() <= 53 {
		return float64(v.Low64())
	}
	// Rounding up could make a range look a bit wider.
	f, _ := num.Fixed{Mant: v}.Float64()
	return clamp(math.Nextafter(f, 0))
}

func clamp(f float64) float64 { return min(max(f, -spanLimit), spanLimit) }

func (s span) clamped() span { return span{clamp(s.lo), clamp(s.hi)} }

func (s span) plus(t span) span { return span{s.lo + t.lo, s.hi + t.hi} }

func (s span) negated() span { return span{-s.hi, -s.lo} }

func (s span) times(f float64) span {
	if f < 0 {
		return span{float64(s.hi * f), float64(s.lo * f)}
	}
	return span{float64(s.lo * f), float64(s.hi * f)}
}

// width returns the fewest bits that hold s, sign included.
func (s span) width() int32 {
	if s.lo >= 0 {
		return max(bitLen(s.hi), 1)
	}
	if below := -s.lo - 1; below > s.hi {
		return bitLen(below) + 1
	}
	return bitLen(s.hi) + 1
}

// size returns the length of the least range that holds s and zero.
func (s span) size() float64 {
	switch {
	case s.lo > 0:
		return s.hi
	case s.hi < 0:
		return -s.lo
	}
	return s.hi - s.lo
}

// bits is width with a fraction, which predicts better how wide the sums that
// use a value will be.
func (s span) bits() float32 { return log2(s.size() + 1) }

func bitLen(f float64) int32 { return max(int32(math.Float64bits(f)>>52&0x7ff)-1022, 0) }

// log2 interpolates between powers of two in steps of 1/64. Unlike math.Log2
// it is the same on every machine, and sums of its results are exact.
func log2(f float64) float32 { return float32(int32(math.Float64bits(f)>>46)-1023<<6) / 64 }
