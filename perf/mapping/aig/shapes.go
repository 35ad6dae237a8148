package aig

import (
	"cmp"
	"slices"
	"sync/atomic"
)

const cutInputs = 4

// truth is a function of cutInputs variables, as its value for each setting.
type truth uint16

var variables = [cutInputs]truth{0xaaaa, 0xcccc, 0xf0f0, 0xff00}

// cofactors returns the function with a variable 0, and with it 1.
func (t truth) cofactors(v int) (low, high truth) {
	low, high = t&^variables[v&3], t&variables[v&3]
	step := 1 << (v & 3) & 15
	return low | low<<step, high | high>>step
}

func (t truth) dependsOn(v int) bool {
	low, high := t.cofactors(v)
	return low != high
}

// moved renames a variable to one that the function does not depend on.
func (t truth) moved(from, to int) truth {
	low, high := t.cofactors(from)
	return low&^variables[to] | high&variables[to]
}

// forSome returns where the function holds for some setting of a set of variables.
func (t truth) forSome(set int) truth {
	for v := range cutInputs {
		if low, high := t.cofactors(v); set>>v&1 == 1 {
			t = low | high
		}
	}
	return t
}

// cleared returns the function with a set of variables 0.
func (t truth) cleared(set int) truth {
	for v := range cutInputs {
		if set>>v&1 == 1 {
			t, _ = t.cofactors(v)
		}
	}
	return t
}

// shape is a small graph whose inputs are the leaves of a cut. Its gates are in
// order of use, and their levels are not kept.
type shape struct {
	inputs int
	gates  []gate
	output Lit
	// rank is 0 if its parts have their first shapes. Low ranks are kept first, for variety.
	rank int
}

func (s *shape) and(a, b Lit) Lit {
	g := gate{a: min(a, b), b: max(a, b)}
	if g.a <= One {
		return g.b * g.a
	}
	at := slices.Index(s.gates, g)
	if at < 0 {
		at, s.gates = len(s.gates), append(s.gates, g)
	}
	return litOf(int32(1 + s.inputs + at))
}

func (s *shape) or(a, b Lit) Lit { return s.and(a.Not(), b.Not()).Not() }

// include adds the gates of another shape, and returns its output.
func (s *shape) include(part shape) Lit {
	images := append(make([]Lit, 0, 32), 0, 2, 4, 6, 8)
	for _, g := range part.gates {
		images = append(images, s.and(g.a.through(images), g.b.through(images)))
	}
	return part.output.through(images)
}

// knownShapes is filled as functions are met, since designs use few of them.
var knownShapes [1 << (1 << cutInputs)]atomic.Pointer[[]shape]

// A function keeps so many shapes, built on so many of each part, with up to so many gates more than its smallest.
const keptShapes, keptParts, spareGates = 5, 2, 1

// shapesOf returns the smallest ways that were found to build a function.
func shapesOf(t truth) []shape {
	if known := knownShapes[t].Load(); known != nil {
		return *known
	}
	shapes := decompositions(t)
	slices.SortStableFunc(shapes, func(a, b shape) int {
		return cmp.Or(cmp.Compare(len(a.gates), len(b.gates)), cmp.Compare(a.rank, b.rank))
	})
	kept, seen := make([]shape, 0, keptShapes), map[uint64]bool{}
	for _, s := range shapes {
		if key := s.key(); len(kept) < keptShapes && len(s.gates) <= len(shapes[0].gates)+spareGates && !seen[key] {
			kept, seen[key] = append(kept, s), true
		}
	}
	knownShapes[t].Store(&kept)
	return kept
}

// key tells shapes apart by the functions of their gates, in any order.
func (s *shape) key() (key uint64) {
	values := append(append(make([]truth, 0, 32), 0), variables[:]...)
	value := func(l Lit) truth { return values[l.Node()] ^ -truth(l&1) }
	for _, g := range s.gates {
		t := value(g.a) & value(g.b)
		hash := (uint64(t) + 1) * 0x9e3779b97f4a7c15
		values, key = append(values, t), key+hash*(hash>>32)
	}
	return key
}

// decompositions builds a function from two simpler ones in every way.
func decompositions(t truth) (shapes []shape) {
	support := 0
	for v := range cutInputs {
		if t^-(t&1) == variables[v] {
			return []shape{{inputs: cutInputs, output: litOf(int32(v+1)) ^ Lit(t&1)}}
		}
		if t.dependsOn(v) {
			support |= 1 << v
		}
	}
	if support == 0 {
		return []shape{{inputs: cutInputs, output: Lit(t & 1)}}
	}
	join := func(f, g truth, build func(s *shape, a, b Lit) Lit) {
		left, right := shapesOf(f), shapesOf(g)
		for i, a := range left[:min(len(left), keptParts)] {
			for j, b := range right[:min(len(right), keptParts)] {
				s := shape{inputs: cutInputs, rank: i + j}
				s.output = build(&s, s.include(a), s.include(b))
				shapes = append(shapes, s)
			}
		}
	}
	splitOnSets(t, support, join)
	for v := range cutInputs {
		if support>>v&1 == 1 {
			splitOnVariable(t, v, join)
		}
	}
	return shapes
}

type joiner func(f, g truth, build func(s *shape, a, b Lit) Lit)

// splitOnSets finds the pairs of functions, each without some variables, that one gate joins.
func splitOnSets(t truth, support int, join joiner) {
	for x := 1; x < support; x++ {
		for y := x + 1; y < support; y++ {
			if x&y != 0 || (x|y)&^support != 0 {
				continue
			}
			for flip := range Lit(2) {
				if u := t ^ -truth(flip); u.forSome(x)&u.forSome(y) == u {
					join(u.forSome(x), u.forSome(y), func(s *shape, a, b Lit) Lit { return s.and(a, b) ^ flip })
				}
			}
			if f := t.cleared(x); x|y == support && (t^f).cleared(y) == t^f {
				join(f, t^f, func(s *shape, a, b Lit) Lit { return s.and(s.or(a, b), s.and(a, b).Not()) })
				join(f, t^f, func(s *shape, a, b Lit) Lit { return s.or(s.and(a, b.Not()), s.and(a.Not(), b)) })
			}
		}
	}
}

// splitOnVariable lets a variable choose between two functions of the others.
func splitOnVariable(t truth, v int, join joiner) {
	low, high := t.cofactors(v)
	x := litOf(int32(v + 1))
	if high&^low == 0 {
		low, high, x = high, low, x.Not()
	}
	switch {
	case low == 0 || ^high == 0 || low == ^high: // one gate joins it to the rest
	case low&^high == 0:
		join(low, high, func(s *shape, a, b Lit) Lit { return s.or(a, s.and(x, b)) })
		join(low, high, func(s *shape, a, b Lit) Lit { return s.and(b, s.or(x, a)) })
	default:
		join(low, high, func(s *shape, a, b Lit) Lit { return s.or(s.and(x.Not(), a), s.and(x, b)) })
		join(low, high, func(s *shape, a, b Lit) Lit { return s.and(s.or(x, a), s.or(x.Not(), b)) })
	}
}
