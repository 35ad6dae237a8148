package num

import "fmt"

// Range is the integers from Lo to Hi inclusive.
type Range struct{ Lo, Hi Int }

// Point returns the range that holds only v.
func Point(v Int) Range { return Range{v, v} }

// Span returns the range from lo to hi.
func Span(lo, hi int64) Range { return Range{I(lo), I(hi)} }

// OfWidth returns everything that width bits can hold.
func OfWidth(width int, signed bool) Range {
	if signed && width > 0 {
		return Range{Pow2(width - 1).Neg(), Mask(width - 1)}
	}
	return Range{Hi: Mask(width)}
}

// IsPoint reports whether r holds exactly one value.
func (r Range) IsPoint() bool { return r.Lo.Equal(r.Hi) }

// IsEmpty reports whether r holds no value.
func (r Range) IsEmpty() bool { return r.Hi.Less(r.Lo) }

// IsBit reports whether r holds nothing but 0 and 1.
func (r Range) IsBit() bool { return r.Within(Span(0, 1)) }

// Signed reports whether r holds a negative value.
func (r Range) Signed() bool { return r.Lo.Sign() < 0 }

// Width returns the fewest bits that hold r, sign included, and at least 1.
func (r Range) Width() int {
	if !r.Signed() {
		return max(r.Hi.BitLen(), 1)
	}
	return max(r.Lo.Not().BitLen(), Max(r.Hi, Int{}).BitLen()) + 1
}

// Count returns how many values r holds.
func (r Range) Count() Int { return r.Hi.Sub(r.Lo).Add(I(1)) }

// Magnitude returns the largest absolute value in r.
func (r Range) Magnitude() Int { return Max(r.Lo.Abs(), r.Hi.Abs()) }

// Contains reports whether v is in r.
func (r Range) Contains(v Int) bool { return !v.Less(r.Lo) && !r.Hi.Less(v) }

// Within reports whether outer holds all of r.
func (r Range) Within(outer Range) bool { return !r.Lo.Less(outer.Lo) && !outer.Hi.Less(r.Hi) }

// Clamp returns the value of r nearest to v.
func (r Range) Clamp(v Int) Int { return Min(Max(v, r.Lo), r.Hi) }

// Union returns the least range that holds r and s.
func (r Range) Union(s Range) Range { return Range{Min(r.Lo, s.Lo), Max(r.Hi, s.Hi)} }

// Intersect returns the values in both r and s; it may be empty.
func (r Range) Intersect(s Range) Range { return Range{Max(r.Lo, s.Lo), Min(r.Hi, s.Hi)} }

// Add returns the range of a + b for independent a in r and b in s.
func (r Range) Add(s Range) Range { return Range{r.Lo.Add(s.Lo), r.Hi.Add(s.Hi)} }

// Scale returns the range of c * a for a in r.
func (r Range) Scale(c Int) Range {
	if c.Sign() < 0 {
		return Range{r.Hi.Mul(c), r.Lo.Mul(c)}
	}
	return Range{r.Lo.Mul(c), r.Hi.Mul(c)}
}

// Mul returns the range of a * b for independent a in r and b in s.
func (r Range) Mul(s Range) Range { return r.Scale(s.Lo).Union(r.Scale(s.Hi)) }

// Shift returns the range of floor(a * 2^n) for a in r.
func (r Range) Shift(n int) Range { return Range{r.Lo.Shift(n), r.Hi.Shift(n)} }

// String returns the range as "[lo, hi]".
func (r Range) String() string { return fmt.Sprintf("[%s, %s]", r.Lo, r.Hi) }
