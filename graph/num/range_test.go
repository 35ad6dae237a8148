package num

import "testing"

func TestWidth(t *testing.T) {
	for _, c := range []struct {
		lo, hi int64
		want   int
	}{
		{0, 0, 1}, {-1, 0, 1}, {-1, 1, 2}, {0, 255, 8}, {0, 256, 9}, {-128, -128, 8}, {-129, -3, 9},
		{-1, 2147483647, 32}, {-1, 2147483648, 33}, {-2147483649, 0, 33}, {-1 << 63, 1<<63 - 1, 64},
	} {
		if r := Span(c.lo, c.hi); r.Width() != c.want {
			t.Errorf("%s needs %d bits, want %d", r, r.Width(), c.want)
		}
	}
	for width := 1; width < 200; width++ {
		if s, u := OfWidth(width, true), OfWidth(width, false); s.Width() != width || u.Width() != width || !s.Count().Equal(Pow2(width)) {
			t.Errorf("%d bits hold %s or %s", width, s, u)
		}
	}
}

func TestRangeArithmeticIsTight(t *testing.T) {
	var ranges []Range
	for lo := int64(-3); lo <= 3; lo++ {
		for hi := lo; hi <= 3; hi++ {
			ranges = append(ranges, Span(lo, hi))
		}
	}
	for _, r := range ranges {
		for _, s := range ranges {
			sums, products := Point(r.Lo.Add(s.Lo)), Point(r.Lo.Mul(s.Lo))
			for a := r.Lo; r.Contains(a); a = a.Add(I(1)) {
				for b := s.Lo; s.Contains(b); b = b.Add(I(1)) {
					sums, products = sums.Union(Point(a.Add(b))), products.Union(Point(a.Mul(b)))
				}
			}
			if r.Add(s).String() != sums.String() || r.Mul(s).String() != products.String() {
				t.Fatalf("%s and %s: sums %s, want %s; products %s, want %s", r, s, r.Add(s), sums, r.Mul(s), products)
			}
		}
	}
}
