package cmvm

import (
	"cmp"
	"slices"
)

// seed says how to build a first tree.
type seed struct {
	// haste is how many bits of size a tick of lateness counts as, when the
	// smallest parts are joined first.
	haste float32
	pack  bool
}

var hastes = [...]float32{0.125, 0.25, 0.5, 1, 4, 1024}

// plant builds a first tree over the leaves: the best of a few.
func (t *tree) plant() {
	best := seed{}
	least, last := t.grow(best), best
	try := func(s seed) {
		if cost := t.grow(s); cost < least {
			best, least = s, cost
		}
		last = s
	}
	if t.packable() {
		try(seed{pack: true})
	}
	for _, haste := range hastes {
		if int(t.leaves) > t.arity && t.parts[t.root].level > t.goal.level {
			try(seed{haste, best.pack})
		}
	}
	if last != best {
		t.grow(best)
	}
}

// grow builds the tree for a seed and returns its cost, lateness included.
func (t *tree) grow(s seed) float32 {
	t.parts, t.order, t.root = t.parts[:t.leaves], t.order[:0], none
	for leaf := range t.leaves {
		t.order = append(t.order, ranked{id: leaf})
	}
	if s.pack {
		t.pack()
	}
	t.root = t.merge(s.haste)
	t.price(t.root)
	var cost float64
	for i := int(t.leaves); i < len(t.parts); i++ {
		cost += float64(t.parts[i].cost)
	}
	return float32(cost) + t.lateness()
}

// ranked is a part that waits to be joined.
type ranked struct {
	id   int32
	rank float32
}

// merge joins the parts of lowest rank first, as Huffman's code does, and
// returns the root. An even count starts with an adder of two.
func (t *tree) merge(haste float32) int32 {
	rank := func(id int32) float32 {
		p := &t.parts[id]
		bits := p.bits()
		if demand := float32(t.goal.demand); bits > demand {
			// Parts that are cut off all end at one bit, so the shortest go first.
			bits = demand + float32((demand-float32(p.shift))/4)
		}
		return bits + float32(haste*float32(p.level))
	}
	for i, r := range t.order {
		t.order[i].rank = rank(r.id)
	}
	slices.SortFunc(t.order, func(a, b ranked) int { return cmp.Or(cmp.Compare(a.rank, b.rank), int(a.id-b.id)) })
	// New adders come out in order of rank, so they form a second queue.
	waiting, next := t.order, int32(len(t.parts))
	root := waiting[0].id
	for left := len(waiting); left > 1; {
		var store [3]int32
		kids := store[:2+(t.arity-2)*(left%2)]
		for i := range kids {
			if len(waiting) > 0 && (int(next) == len(t.parts) || waiting[0].rank <= rank(next)) {
				kids[i], waiting = waiting[0].id, waiting[1:]
			} else {
				kids[i], next = next, next+1
			}
		}
		root, left = t.join(kids...), left-len(kids)+1
	}
	return root
}

// packable reports whether some unsigned leaf lies wholly below another leaf.
func (t *tree) packable() bool {
	lowestTop, highestShift := int32(allBits), int32(0)
	for i := range t.parts[:t.leaves] {
		p := &t.parts[i]
		if highestShift = max(highestShift, p.shift); p.wires().lo >= 0 {
			lowestTop = min(lowestTop, p.top)
		}
	}
	return lowestTop <= highestShift
}

// widestGap is the most zero bits between two parts that are packed.
const widestGap = 4

// pack joins each leaf to an unsigned part of the same sign that ends just
// below it, which takes no logic.
func (t *tree) pack() {
	slices.SortFunc(t.order, func(a, b ranked) int {
		p, q := &t.parts[a.id], &t.parts[b.id]
		return int(cmp.Or(p.shift-q.shift, p.top-q.top, a.id-b.id))
	})
	open := map[scale][]int{} // places in packed, by top and sign
	packed := t.order[:0]
	for _, leaf := range t.order {
		at, bottom := len(packed), scaleOf(t.parts[leaf.id].shift, t.parts[leaf.id].neg)
		for top := bottom; top >= bottom-2*widestGap; top -= 2 {
			if places := open[top]; len(places) > 0 {
				at, open[top] = places[0], places[1:]
				break
			}
		}
		if at == len(packed) {
			packed = append(packed, leaf)
		} else {
			packed[at].id = t.join(packed[at].id, leaf.id)
		}
		if p := &t.parts[packed[at].id]; p.wires().lo >= 0 {
			open[scaleOf(p.top, p.neg)] = append(open[scaleOf(p.top, p.neg)], at)
		}
	}
	t.order = packed
}
