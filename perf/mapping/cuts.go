package mapping

import (
	"math"
	"slices"
)

// cut is the inputs of a possible LUT, in ascending order.
type cut struct {
	leaves [widestCut]int32
	// signature has a bit for each leaf; nodes take the 64 in turn.
	signature uint64
	size      int32
	// arrival is when the LUT's output settles.
	arrival int32
	// area is that of the LUT and of what lies behind it.
	area float32
}

func (c *cut) nodes() []int32 { return c.leaves[:c.size] }

func alone(node int32) cut {
	return cut{leaves: [widestCut]int32{node}, signature: 1 << (node % 64), size: 1}
}

// join sets c to the union of two cuts, and reports whether that has at most so many leaves.
func (c *cut) join(a, b *cut, most int32) bool {
	var leaves [2 * widestCut]int32
	i, j, size := int32(0), int32(0), int32(0)
	for ; i < a.size && j < b.size; size++ {
		x, y := a.leaves[i%widestCut], b.leaves[j%widestCut]
		leaves[size%(2*widestCut)] = min(x, y)
		i, j = i+1+(y-x)>>31, j+1+(x-y)>>31 // each moves on unless it is the higher
	}
	if size+a.size-i+b.size-j > most {
		return false
	}
	for ; i < a.size; i, size = i+1, size+1 {
		leaves[size] = a.leaves[i]
	}
	for ; j < b.size; j, size = j+1, size+1 {
		leaves[size] = b.leaves[j]
	}
	c.leaves, c.size, c.signature = [widestCut]int32(leaves[:]), size, a.signature|b.signature
	return true
}

func (c *cut) within(other *cut) bool {
	if c.signature&^other.signature != 0 || c.size > other.size {
		return false
	}
	for _, leaf := range c.nodes() {
		if !slices.Contains(other.nodes(), leaf) {
			return false
		}
	}
	return true
}

// order says what makes one cut better than another.
type order uint8

const (
	soonestThenNarrow order = iota
	soonestThenSmall
	smallest
)

// noticedArea is the least difference that is more than rounding.
const noticedArea = 0.0005

func (o order) prefers(a, b *cut) bool {
	switch {
	case o != smallest && a.arrival != b.arrival:
		return a.arrival < b.arrival
	case o == soonestThenNarrow && a.size != b.size:
		return a.size < b.size
	case a.area < b.area-noticedArea || a.area > b.area+noticedArea:
		return a.area < b.area
	case a.size != b.size:
		return a.size < b.size
	}
	return a.arrival < b.arrival
}

// ranking is the best few cuts, best first, none of which is within another.
type ranking struct {
	cuts []cut
	most int
}

func (r *ranking) hasOneWithin(c *cut) bool {
	for i := range r.cuts {
		if r.cuts[i].within(c) {
			return true
		}
	}
	return false
}

// unwanted is worse than any cut.
var unwanted = cut{size: widestCut + 1, arrival: never, area: math.MaxFloat32}

// worst returns the cut that a new one must beat.
func (r *ranking) worst() *cut {
	if len(r.cuts) < r.most {
		return &unwanted
	}
	return &r.cuts[r.most-1]
}

// insert adds a cut that beats the worst.
func (r *ranking) insert(c *cut, by order) {
	for i := len(r.cuts) - 1; i >= 0; i-- {
		if c.within(&r.cuts[i]) {
			r.cuts = slices.Delete(r.cuts, i, i+1)
		}
	}
	if len(r.cuts) < r.most {
		r.cuts = append(r.cuts, cut{})
	}
	at := len(r.cuts) - 1
	for ; at > 0 && by.prefers(c, &r.cuts[at-1]); at-- {
		r.cuts[at] = r.cuts[at-1]
	}
	r.cuts[at] = *c
}
