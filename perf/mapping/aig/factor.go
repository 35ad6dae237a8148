package aig

import (
	"math/bits"
	"slices"
)

// factor adds a sum of products to a shape, with common parts taken out algebraically.
func (s *shape) factor(sum []cube) Lit {
	if len(sum) == 0 {
		return Zero
	}
	divisor, repeats := kernel(sum)
	if !repeats {
		return s.sumOf(sum)
	}
	quotient, _ := divide(sum, divisor)
	if len(quotient) > 1 {
		quotient = without(quotient, commonCube(quotient))
		var rest []cube
		if divisor, rest = divide(sum, quotient); commonCube(divisor) == 0 {
			return s.or(s.and(s.factor(divisor), s.factor(quotient)), s.factor(rest))
		}
		quotient = divisor
	}
	literal, _ := repeated(sum, commonCube(quotient), 1)
	quotient, rest := divide(sum, []cube{literal})
	common := commonCube(quotient)
	return s.or(s.and(s.productOf(common|literal), s.factor(without(quotient, common))), s.factor(rest))
}

func (s *shape) sumOf(sum []cube) Lit {
	if half := len(sum) / 2; half > 0 {
		return s.or(s.sumOf(sum[:half]), s.sumOf(sum[half:]))
	}
	return s.productOf(sum[0])
}

func (s *shape) productOf(c cube) Lit {
	switch literals := bits.OnesCount32(uint32(c)); literals {
	case 0:
		return One
	case 1:
		return Lit(2 + bits.TrailingZeros32(uint32(c)))
	default:
		high := c
		for range literals / 2 {
			high &= high - 1
		}
		return s.and(s.productOf(c^high), s.productOf(high))
	}
}

// repeated returns, of some literals that several cubes have, the commonest if sign is 1 and the rarest if -1.
func repeated(sum []cube, among cube, sign int) (best cube, found bool) {
	var once, again cube
	for _, c := range sum {
		once, again = once|c, again|once&c
	}
	most := 0
	for again &= among; again != 0; again &= again - 1 {
		literal, count := again&-again, 0
		for _, c := range sum {
			if c&literal != 0 {
				count += sign
			}
		}
		if !found || count > most {
			best, most, found = literal, count, true
		}
	}
	return best, found
}

// kernel divides a sum by literals until none is in two cubes, and reports whether one was.
func kernel(sum []cube) (_ []cube, repeats bool) {
	for {
		literal, found := repeated(sum, ^cube(0), -1)
		if !found {
			return sum, repeats
		}
		sum, _ = divide(sum, []cube{literal})
		sum, repeats = without(sum, commonCube(sum)), true
	}
}

func commonCube(sum []cube) cube {
	common := ^cube(0)
	for _, c := range sum {
		common &= c
	}
	return common
}

// without takes literals out of every cube, in place.
func without(sum []cube, literals cube) []cube {
	for i := range sum {
		sum[i] &^= literals
	}
	return sum
}

// divide returns the largest quotient and the rest, such that sum = divisor * quotient + rest.
func divide(sum, divisor []cube) (quotient, rest []cube) {
	for _, c := range sum {
		q := c &^ divisor[0]
		if q != c^divisor[0] || slices.ContainsFunc(divisor[1:], func(d cube) bool { return d&q != 0 || !slices.Contains(sum, d|q) }) {
			continue
		}
		quotient = append(quotient, q)
	}
	for _, c := range sum {
		if !slices.ContainsFunc(divisor, func(d cube) bool { return c&d == d && slices.Contains(quotient, c^d) }) {
			rest = append(rest, c)
		}
	}
	return quotient, rest
}
