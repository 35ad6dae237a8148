package aig

import (
	"math/bits"
	"slices"
)

// cube is a product of literals: bit 2v for variable v, and bit 2v+1 for its complement.
type cube uint32

// table is a function of some variables, as its value for each setting. One of
// fewer than six fills its word by repeating.
type table []uint64

const wordVariables = 6

var wordPatterns = [wordVariables]uint64{
	0xaaaaaaaaaaaaaaaa, 0xcccccccccccccccc, 0xf0f0f0f0f0f0f0f0, 0xff00ff00ff00ff00, 0xffff0000ffff0000, 0xffffffff00000000,
}

// summing finds an irredundant sum of products, by Minato's method.
type summing struct {
	cubes []cube
	// most is the number of cubes at which it gives up.
	most  int
	spare table
}

func (s *summing) newTable(words int) table {
	if len(s.spare) < words {
		s.spare = make(table, 64*words)
	}
	t := s.spare[:words:words]
	s.spare = s.spare[words:]
	return t
}

// cover adds cubes, each with the literals of common, that hold wherever needed does
// and only where allowed does. It sets covered to where they hold.
func (s *summing) cover(needed, allowed, covered table, common cube) {
	if len(needed) == 1 {
		covered[0] = s.coverWord(needed[0], allowed[0], wordVariables-1, common)
		return
	}
	half := len(needed) / 2
	if len(s.cubes) > s.most || !slices.ContainsFunc(needed, func(w uint64) bool { return w != 0 }) {
		clear(covered)
		return
	}
	v, work := wordVariables+bits.Len(uint(half))-1, s.newTable(3*half)
	rest, both, shared := work[:half], work[half:2*half], work[2*half:]
	for _, side := range [2]int{0, half} {
		for i := range half {
			rest[i] = needed[side+i] &^ allowed[half-side+i]
		}
		s.cover(rest, allowed[side:][:half], covered[side:][:half], common|1<<(2*v+1-side/half))
	}
	for i := range half {
		rest[i], both[i] = needed[i]&^covered[i]|needed[half+i]&^covered[half+i], allowed[i]&allowed[half+i]
	}
	s.cover(rest, both, shared, common)
	for i := range covered {
		covered[i] |= shared[i%half]
	}
}

func (s *summing) coverWord(needed, allowed uint64, v int, common cube) (covered uint64) {
	if needed == 0 || len(s.cubes) > s.most {
		return 0
	}
	if ^allowed == 0 {
		s.cubes = append(s.cubes, common)
		return allowed
	}
	x := wordPatterns[v]
	low := func(w uint64) uint64 { return w&^x | w&^x<<(1<<v) }
	high := func(w uint64) uint64 { return w&x | w&x>>(1<<v) }
	without := s.coverWord(low(needed)&^high(allowed), low(allowed), v-1, common|2<<(2*v))
	with := s.coverWord(high(needed)&^low(allowed), high(allowed), v-1, common|1<<(2*v))
	return without&^x | with&x | s.coverWord(low(needed)&^without|high(needed)&^with, low(allowed)&high(allowed), v-1, common)
}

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
