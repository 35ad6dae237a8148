package cmvm

import "slices"

var (
	swapHot    = float32(float64(0.3))
	swapReach  = int(float64(4))
	lutPerNS   = float32(float64(0.3))
	lutPerTick = float32(float64(3))
	swapBail   = float32(float64(1))
)

type savedPart struct {
	id int32
	part
}

// improve anneals the tree by swapping subtrees, empty third places included.
// Adders were made in order of size, and only neighbours in that order are
// likely to gain from a swap.
func (t *tree) improve(swaps int) {
	adders := len(t.parts) - int(t.leaves)
	if adders < 2 {
		return
	}
	for i := range swaps {
		first := t.below(adders - 1)
		second := first + 1 + t.below(min(swapReach, adders-1-first))
		a, b := t.leaves+int32(first), t.leaves+int32(second)
		tolerance := t.tolerance(cooled(swapHot, 0, i, swaps))
		t.saved = t.saved[:0]
		if t.goal.keepSign && t.parts[a].parent == t.root && t.below(4) == 0 {
			t.tryContrary(a, tolerance)
		} else {
			t.trySwap(a, t.below(t.arity), b, t.below(t.arity), tolerance)
		}
	}
}

func (t *tree) tryContrary(id int32, tolerance float32) {
	t.parts[id].contrary = !t.parts[id].contrary
	if !t.accept(id, id, tolerance) {
		t.parts[id].contrary = !t.parts[id].contrary
	}
}

func (t *tree) trySwap(a int32, i int, b int32, j int, tolerance float32) {
	x, y := t.parts[a].kids[i], t.parts[b].kids[j]
	if x == y || !t.canMove(x, a, y, b) || !t.canMove(y, b, x, a) {
		return
	}
	t.place(y, a, i)
	t.place(x, b, j)
	if !t.accept(a, b, tolerance) {
		t.place(x, a, i)
		t.place(y, b, j)
	}
}

// canMove reports whether kid can leave one adder for another, in exchange
// for other.
func (t *tree) canMove(kid, from, other, to int32) bool {
	if kid == none {
		return true
	}
	if other == none && slices.Contains(t.parts[from].kids[:], none) {
		return false
	}
	return !t.holds(kid, to)
}

// holds reports whether id is in the subtree at top.
func (t *tree) holds(top, id int32) bool {
	for top >= t.leaves && id != none && id != top {
		id = t.parts[id].parent
	}
	return id == top
}

func (t *tree) place(kid, parent int32, i int) {
	if t.parts[parent].kids[i] = kid; kid != none {
		t.parts[kid].parent = parent
	}
}

// accept prices two changed adders and those above them. It restores the
// prices if the tree has become too deep or too dear.
func (t *tree) accept(a, b int32, tolerance float32) bool {
	if t.holds(a, b) {
		a, b = b, a
	}
	lateness := t.lateness()
	delta := t.reprice(a)
	if t.holds(b, a) {
		b = none
	} else if delta += t.reprice(b); delta > tolerance+swapBail {
		return t.restore()
	}
	// Climb from a to where the paths meet, then from b to the root.
	for a = t.parts[a].parent; a != none && (b == none || !t.holds(a, b)); a = t.parts[a].parent {
		delta += t.reprice(a)
	}
	if b != none {
		for b = t.parts[b].parent; b != none; b = t.parts[b].parent {
			delta += t.reprice(b)
		}
	}
	if delta+t.lateness()-lateness > tolerance {
		return t.restore()
	}
	return true
}

// lateness prices the delay of the tree in LUTs.
func (t *tree) lateness() float32 {
	root := &t.parts[t.root]
	return float32(lutPerNS*root.delay) + float32(lutPerTick*float32(max(root.level-t.goal.level, 0)))
}

func (t *tree) reprice(id int32) (increase float32) {
	before := t.parts[id].cost
	t.saved = append(t.saved, savedPart{id, t.parts[id]})
	t.price(id)
	return t.parts[id].cost - before
}

func (t *tree) restore() bool {
	for i := range t.saved {
		t.parts[t.saved[i].id] = t.saved[i].part
	}
	return false
}
