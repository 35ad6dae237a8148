package tensor

import (
	"math"
	"math/big"
	"strconv"

	"github.com/alkaid-build/alkaid/graph/num"
)

type kind uint8

const (
	exact kind = iota // word * 2^exp
	float             // word holds float64 bits
	ref               // word is a node's result
)

// Scalar is one element of an array: a constant, or a value known only at run
// time. The zero value is the constant 0. It has no dtype; each operation
// states its Precision instead.
type Scalar struct {
	word int64
	form *form // nil for a whole number that fits word
}

// form says how to read a word. Most are shared, so that a Scalar, of which a
// graph may have fifty million, is only two words.
type form struct {
	wide *big.Int // if set, it stands in for word
	exp  int32
	kind kind
}

const sharedExps = 128 // either side of 0

var (
	floatForm, refForm = &form{kind: float}, &form{kind: ref}
	fixedForms         = func() (forms [2 * sharedExps]form) {
		for i := range forms {
			forms[i].exp = int32(i - sharedExps)
		}
		return forms
	}()
)

// parts returns what any Scalar stands for.
func (s Scalar) parts() (word num.Int, exp int32, k kind) {
	switch {
	case s.form == nil:
		return num.I(s.word), 0, exact
	case s.form.wide != nil:
		return num.FromBig(s.form.wide), s.form.exp, exact
	}
	return num.I(s.word), s.form.exp, s.form.kind
}

func (s Scalar) isFloat() bool { return s.form == floatForm }
func (s Scalar) isExact() bool { return s.form != floatForm && s.form != refForm }

// Int returns the constant v.
func Int(v int64) Scalar { return Scalar{word: v} }

// Integer returns the constant v.
func Integer(v num.Int) Scalar { return Fixed(num.Fixed{Mant: v}) }

// Fixed returns the constant v.
func Fixed(v num.Fixed) Scalar {
	switch word, fits := v.Mant.Int64(); {
	case !fits:
		return Scalar{form: &form{wide: v.Mant.Big(), exp: int32(v.Exp)}}
	case v.Exp == 0:
		return Scalar{word: word}
	case -sharedExps <= v.Exp && v.Exp < sharedExps:
		return Scalar{word, &fixedForms[v.Exp+sharedExps]}
	default:
		return Scalar{word, &form{exp: int32(v.Exp)}}
	}
}

// Float returns the constant v, which may be infinite or NaN.
func Float(v float64) Scalar { return Scalar{int64(math.Float64bits(v)), floatForm} }

// Bool returns the constant 1 or 0.
func Bool(v bool) Scalar {
	if v {
		return Int(1)
	}
	return Scalar{}
}

func reference(element int) Scalar { return Scalar{int64(element), refForm} }

// IsConst reports whether s is known now.
func (s Scalar) IsConst() bool { return s.form != refForm }

// Element returns the number of the result that a run-time value refers to.
func (s Scalar) Element() int { return int(s.word) }

// Same reports whether s and t are one run-time value, or equal constants.
func (s Scalar) Same(t Scalar) bool {
	if s == t {
		return true
	}
	order, ordered := 0, false
	if s.IsConst() && t.IsConst() {
		order, ordered = Compare(s, t)
	}
	return ordered && order == 0
}

// Fixed returns a finite constant exactly, and false for anything else.
func (s Scalar) Fixed() (num.Fixed, bool) {
	if s.isFloat() {
		return num.FromFloat(s.Float64())
	}
	word, exp, k := s.parts()
	return num.Fixed{Mant: word, Exp: int(exp)}, k == exact
}

// Integer returns a whole constant, and false for anything else.
func (s Scalar) Integer() (num.Int, bool) {
	v, finite := s.Fixed()
	whole, ok := v.In(0)
	return whole, finite && ok
}

// Int64 returns a whole constant that fits 64 bits, and false for anything else.
func (s Scalar) Int64() (int64, bool) {
	whole, ok := s.Integer()
	v, fits := whole.Int64()
	return v, ok && fits
}

// Float64 returns the float64 nearest to a constant.
func (s Scalar) Float64() float64 {
	if s.isFloat() {
		return math.Float64frombits(uint64(s.word))
	}
	word, exp, _ := s.parts()
	f, _ := num.Fixed{Mant: word, Exp: int(exp)}.Float64()
	return f
}

// IsZero reports whether s is the constant 0.
func (s Scalar) IsZero() bool {
	word, _, k := s.parts()
	return k == exact && word.Is(0) || k == float && s.Float64() == 0
}

// String returns a constant in decimal, or a run-time value's number after a %.
func (s Scalar) String() string {
	word, exp, k := s.parts()
	switch k {
	case ref:
		return "%" + word.String()
	case float:
		return strconv.FormatFloat(s.Float64(), 'g', -1, 64)
	}
	return num.Fixed{Mant: word, Exp: int(exp)}.String()
}

// Compare orders two constants exactly. It reports false if either is NaN.
func Compare(s, t Scalar) (order int, ordered bool) {
	if s.isExact() || t.isExact() {
		x, finiteX := s.Fixed()
		y, finiteY := t.Fixed()
		switch {
		case finiteX && finiteY:
			return x.Cmp(y), true
		case finiteX: // any finite value stands in against inf and NaN
			s = Float(0)
		default:
			t = Float(0)
		}
	}
	switch x, y := s.Float64(), t.Float64(); {
	case x < y:
		return -1, true
	case x > y:
		return 1, true
	default:
		return 0, x == y
	}
}

// Quantizer packs q into the second operand of Quantize.
func Quantizer(q num.Quantizer) Scalar {
	const limit = 1 << 12
	if q.Bits > limit || q.Frac > limit || q.Frac < -limit {
		Failf("cannot quantize to %s: a value has at most %d bits", q.Format, limit)
	}
	packed := int64(q.Frac)<<32 | int64(max(q.Bits, 0))<<16 | int64(q.Rounding)<<8 | int64(q.Overflow)<<1
	if q.Signed {
		packed |= 1
	}
	return Int(packed)
}

// Quantizer unpacks what the function of that name made.
func (s Scalar) Quantizer() num.Quantizer {
	v, _ := s.Int64()
	return num.Quantizer{
		Format:   num.Format{Signed: v&1 == 1, Bits: int(uint16(v >> 16)), Frac: int(v >> 32)},
		Rounding: num.Rounding(v >> 8),
		Overflow: num.Overflow(uint8(v) >> 1),
	}
}
