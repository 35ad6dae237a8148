package cmvm

import (
	"math/bits"
	"slices"
)

// Depth is counted in ticks, and an adder takes one for each of its terms,
// which is close to how real delays compare. A value of depth d puts a load of
// 2^(d/2) on a sum that uses it. By Kraft's inequality a sum can be ready at
// about the depth whose load is that of all its terms together, so its depth is
// known before it is split into adders.
const (
	treeTicks = 1 // what a real tree loses on average against that bound

	// arrivalWindow is how many levels before the last input the others are
	// told apart. It keeps loads within 64 bits.
	arrivalWindow = 12
)

func loadAt(depth int32) int64 { return int64(128+53*(depth&1)) << (depth >> 1 & 63) }

// depthAt returns the least depth with at least the given load.
func depthAt(load int64) int32 {
	depth := max(2*int32(bits.Len64(uint64(load)))-16, 0)
	for loadAt(depth) < load {
		depth++
	}
	return depth
}

// roomTicks returns how much deeper than it need be a sum of many terms may
// become through sharing. Each tick gains less than the last.
func roomTicks(terms int) int32 { return max(depthAt(int64(terms)*loadAt(0))-5, 0) / 3 }

// A form that works in two stages may go past the limit by a tick for each
// share of the digits that it saves. Each such tick then counts as a little area.
const (
	digitsPerTick   = 0.05
	mostEarnedTicks = 6
	areaPerTick     = 0.02
)

// earnedTicks returns how far past the limit a form of that many digits may go.
func (m *matrix) earnedTicks(digits int) int32 {
	return min(int32((1-float64(digits)/float64(m.digits))/digitsPerTick), mostEarnedTicks)
}

// delayed returns what a cost counts as in a design of the given depth.
func (m *matrix) delayed(cost float64, depth int32) float64 {
	return cost * (1 + float64(areaPerTick*float64(max(depth-m.limit, 0))))
}

func (net *network) loadOf(terms []term) (load int64) {
	for _, t := range terms {
		load += loadAt(net.nodes[t.node].depth)
	}
	return load
}

// depthOf returns the depth of a sum of terms whose load is known.
func (net *network) depthOf(terms []term, load int64) int32 {
	var deepest int32
	for _, t := range terms[:min(len(terms), net.arity)] {
		deepest = max(deepest, net.nodes[t.node].depth)
	}
	return depthFrom(len(terms), net.arity, deepest, load)
}

// sumDepth is depthOf for terms of the given depths.
func sumDepth(depths []int32, arity int) int32 {
	var load int64
	for _, depth := range depths {
		load += loadAt(depth)
	}
	return depthFrom(len(depths), arity, slices.Max(depths), load)
}

func depthFrom(terms, arity int, deepest int32, load int64) int32 {
	switch {
	case terms > arity:
		return depthAt(load) + treeTicks
	case terms > 1:
		return deepest + int32(terms)
	}
	return deepest
}
