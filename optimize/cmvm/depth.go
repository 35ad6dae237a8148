package cmvm

import "math/bits"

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

var kRoom, kRoomPer = float64(1), float64(0.25)

// depthLimit returns the depth allowed to a problem whose slowest output has the
// given load when nothing is shared. Sharing needs some room, and more of it
// in a longer sum.
func depthLimit(load int64, terms int) int32 {
	return depthAt(load) + treeTicks + int32(kRoom+kRoomPer*float64(depthAt(int64(terms)*loadAt(0))))
}

func (net *network) loadOf(terms []term) (load int64) {
	for _, t := range terms {
		load += loadAt(net.nodes[t.node].depth)
	}
	return load
}

// depthOf returns the depth of a sum of terms whose load is known.
func (net *network) depthOf(terms []term, load int64) (depth int32) {
	if len(terms) > net.arity {
		return depthAt(load) + treeTicks
	}
	for _, t := range terms {
		depth = max(depth, net.nodes[t.node].depth)
	}
	if len(terms) > 1 {
		depth += int32(len(terms))
	}
	return depth
}
