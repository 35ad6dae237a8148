package cmvm

import "slices"

const (
	swapHeat  = 0.2 // the first temperature, in LUTs
	swapReach = 3   // how far apart in order the two adders may be
	swapHope  = 2   // the most LUTs that the adders above them are likely to save

	// What lateness counts as. The goal rests on an estimate, so a tree may miss
	// it by a little at a price, and by more only if it cannot help it.
	lutPerNS          = 0.5
	graceTicks        = 2
	lutPerLateTick    = 4
	lutPerFurtherTick = 1 << 15

	// mostSwapped is the most adders in a tree that is improved. Among more, those
	// of one size are so many that joining them in order leaves little to gain.
	mostSwapped = 1 << 12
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
	if adders < 2 || adders > mostSwapped {
		return
	}
	for i := range swaps {
		first := t.below(adders - 1)
		second := first + 1 + t.below(min(swapReach, adders-1-first))
		a, b := t.leaves+int32(first), t.leaves+int32(second)
		tolerance := t.tolerance(cooled(swapHeat, 0, i, swaps))
		t.saved = t.saved[:0]
		t.trySwap(a, t.below(t.arity), b, t.below(t.arity), tolerance)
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
// prices if the tree has become too dear.
func (t *tree) accept(a, b int32, tolerance float32) bool {
	if t.holds(a, b) {
		a, b = b, a
	}
	lateness := t.lateness()
	delta := t.reprice(a)
	if !t.holds(b, a) {
		if delta += t.reprice(b); delta > tolerance+swapHope {
			return t.restore()
		}
	}
	// Climb from both to where the paths meet, then on while anything changes.
	meet := t.parts[a].parent
	for ; !t.holds(meet, b); meet = t.parts[meet].parent {
		delta += t.reprice(meet)
	}
	for b != meet && t.parts[b].parent != meet {
		b = t.parts[b].parent
		delta += t.reprice(b)
	}
	for id := meet; id != none; id = t.parts[id].parent {
		delta += t.reprice(id)
		was, now := &t.saved[len(t.saved)-1], &t.parts[id]
		if was.delay == now.delay && was.level == now.level && was.neg == now.neg {
			break
		}
	}
	return delta+t.lateness()-lateness <= tolerance || t.restore()
}

// lateness prices the delay of the tree in LUTs.
func (t *tree) lateness() float32 {
	root := &t.parts[t.root]
	late := max(root.level-t.goal.level, 0)
	return float32(lutPerNS*root.delay) + float32(lutPerLateTick*late+lutPerFurtherTick*max(late-graceTicks, 0))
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
