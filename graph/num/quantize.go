package num

import (
	"fmt"
	"slices"
	"strings"
)

// Format is a fixed-point type: Bits bits, sign included, in steps of 2^-Frac.
// With no bits it holds only zero.
type Format struct {
	Signed bool
	Bits   int
	Frac   int
}

// KIF returns the format with a sign bit if k, i integer bits and f fraction bits.
func KIF(k bool, i, f int) Format {
	bits := i + f
	if k {
		bits++
	}
	return Format{Signed: k, Bits: max(bits, 0), Frac: f}
}

// Codes returns the range of the format's raw integers.
func (f Format) Codes() Range { return OfWidth(f.Bits, f.Signed) }

// String spells the format as manifests do.
func (f Format) String() string {
	switch {
	case f.Frac == 0 && f.Signed:
		return fmt.Sprintf("s%d", f.Bits)
	case f.Frac == 0:
		return fmt.Sprintf("u%d", f.Bits)
	case f.Signed:
		return fmt.Sprintf("fixed<%d,%d>", f.Bits, f.Bits-f.Frac)
	}
	return fmt.Sprintf("ufixed<%d,%d>", f.Bits, f.Bits-f.Frac)
}

// Rounding says which neighbour a value between two steps goes to.
type Rounding uint8

// The rounding modes of ap_fixed.
const (
	Floor      Rounding = iota // TRN
	ToZero                     // TRN_ZERO
	HalfUp                     // RND
	HalfDown                   // RND_MIN_INF
	HalfToZero                 // RND_ZERO
	HalfAway                   // RND_INF
	HalfToEven                 // RND_CONV
	// ToOdd is not an ap_fixed mode. It keeps enough of a value for any other
	// mode to be applied later, at least two bits higher up.
	ToOdd
)

// RoundingNames lists the ap_fixed name of each Rounding.
var RoundingNames = []string{"TRN", "TRN_ZERO", "RND", "RND_MIN_INF", "RND_ZERO", "RND_INF", "RND_CONV"}

// ParseRounding reads an ap_fixed rounding name, in any case, with or without "AP_".
func ParseRounding(name string) (Rounding, bool) {
	i := modeIndex(RoundingNames, name)
	return Rounding(i), i >= 0
}

// Overflow says what happens to a value that a format cannot reach.
type Overflow uint8

// The overflow modes of ap_fixed, with no saturation bits.
const (
	Wrap              Overflow = iota // WRAP
	Saturate                          // SAT
	SaturateSymmetric                 // SAT_SYM
	SaturateToZero                    // SAT_ZERO
	WrapSignMagnitude                 // WRAP_SM
)

// OverflowNames lists the ap_fixed name of each Overflow.
var OverflowNames = []string{"WRAP", "SAT", "SAT_SYM", "SAT_ZERO", "WRAP_SM"}

// ParseOverflow reads an ap_fixed overflow name, in any case, with or without "AP_".
func ParseOverflow(name string) (Overflow, bool) {
	i := modeIndex(OverflowNames, name)
	return Overflow(i), i >= 0
}

func modeIndex(names []string, name string) int {
	return slices.Index(names, strings.TrimPrefix(strings.ToUpper(name), "AP_"))
}

// Round returns a / 2^exp rounded to an integer.
func (a Fixed) Round(exp int, mode Rounding) Int {
	floor, exact := a.In(exp)
	if exact {
		return floor
	}
	halves, tie := a.In(exp - 1)
	negative := a.Mant.Sign() < 0
	up := halves.Bit(0) == 1
	switch {
	case mode == Floor:
		up = false
	case mode == ToZero:
		up = negative
	case mode == ToOdd:
		up = floor.Bit(0) == 0
	case tie:
		up = mode == HalfUp || mode == HalfToZero && negative || mode == HalfAway && !negative ||
			mode == HalfToEven && floor.Bit(0) == 1
	}
	if up {
		return floor.Add(I(1))
	}
	return floor
}

// Quantizer rounds a value to a format's step, then brings it into its range.
type Quantizer struct {
	Format
	Rounding Rounding
	Overflow Overflow
}

// Limits returns the range of the raw integers that q produces.
func (q Quantizer) Limits() Range {
	codes := q.Codes()
	if q.Overflow == SaturateSymmetric && q.Signed {
		codes.Lo = codes.Hi.Neg()
	}
	return codes
}

// Code returns the raw integer that q gives for v.
func (q Quantizer) Code(v Fixed) Int {
	code, limits := v.Round(-q.Frac, q.Rounding), q.Limits()
	switch {
	case limits.Contains(code):
		return code
	case q.Overflow == Saturate || q.Overflow == SaturateSymmetric:
		return limits.Clamp(code)
	case q.Overflow == SaturateToZero || q.Bits == 0:
		return Int{}
	case q.Overflow == WrapSignMagnitude && code.Bit(q.Bits) != code.Bit(q.Bits-1):
		code = code.Not()
	}
	return code.Wrap(q.Bits, q.Signed)
}
