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

// Variables holds the table of each variable in one word.
var Variables = [wordVariables]uint64{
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
	x := Variables[v]
	low := func(w uint64) uint64 { return w&^x | w&^x<<(1<<v) }
	high := func(w uint64) uint64 { return w&x | w&x>>(1<<v) }
	without := s.coverWord(low(needed)&^high(allowed), low(allowed), v-1, common|2<<(2*v))
	with := s.coverWord(high(needed)&^low(allowed), high(allowed), v-1, common|1<<(2*v))
	return without&^x | with&x | s.coverWord(low(needed)&^without|high(needed)&^with, low(allowed)&high(allowed), v-1, common)
}
