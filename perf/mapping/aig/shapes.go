package aig

import (
	"cmp"
	"slices"
	"sync/atomic"
)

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
	switch g.a {
	case Zero:
		return Zero
	case One:
		return g.b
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
	images := append(make([]Lit, 0, 32), Zero, Input(0), Input(1), Input(2), Input(3))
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

// in returns a literal's function, given that of each node.
func (l Lit) in(functions []truth) truth { return functions[l.Node()] ^ -truth(l&1) }

func (s *shape) functions() []truth {
	functions := append(make([]truth, 1, 32), variables[:]...)
	for _, g := range s.gates {
		functions = append(functions, g.a.in(functions)&g.b.in(functions))
	}
	return functions
}

// key tells shapes apart by the functions of their gates, in any order.
func (s *shape) key() (key uint64) {
	for _, t := range s.functions()[1+cutInputs:] {
		hash := (uint64(t) + 1) * scatter
		key += hash * (hash >> 32)
	}
	return key
}

// decompositions builds a function from two simpler ones in every way.
func decompositions(t truth) (shapes []shape) {
	support := 0
	for v := range cutInputs {
		if t^-(t&1) == variables[v] {
			return []shape{{inputs: cutInputs, output: Input(v) ^ Lit(t&1)}}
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
	x := Input(v)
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
