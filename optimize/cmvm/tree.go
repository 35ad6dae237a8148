package cmvm

import (
	"cmp"
	"slices"

	"github.com/alkaid-build/alkaid/perf"
)

// part is a leaf or an adder in the tree of one sum.
type part struct {
	span                // of what the part adds to the sum
	shift, top int32    // its wires carry these bits
	level      int32    // adders on the longest path to here
	delay      float32  // the same in nanoseconds
	cost       float32  // of this adder alone
	parent     int32    // none for the root
	kids       [3]int32 // of an adder; a leaf has its node in the first
	neg        bool     // the wires carry the span negated
	contrary   bool     // of an adder: take the less natural sign, if there is a choice
}

const none = -1

// wires returns the range on the part's wires.
func (p *part) wires() span {
	if p.neg {
		return p.negated()
	}
	return p.span
}

// tree splits one sum into adders. Its parts are the leaves, then the adders,
// with the root last.
type tree struct {
	*network
	random
	goal   goal
	parts  []part
	leaves int32
	root   int32
	order  []int32
	saved  []savedPart
}

// goal is what the root of a tree must meet.
type goal struct {
	span     span
	demand   int32
	level    int32
	keepSign bool
}

// price works out an adder from its kids.
func (t *tree) price(id int32) {
	p := &t.parts[id]
	var operands [3]perf.Operand
	var total span
	count, level, delay := 0, int32(0), float32(0)
	lowest, anyNeg, allNeg := scale(allBits), scale(0), scale(1)
	for _, kid := range p.kids {
		if kid == none {
			continue
		}
		k := &t.parts[kid]
		operands[count] = perf.Operand{Shift: int(k.shift), Width: int(k.top - k.shift), Signed: k.wires().lo < 0, Neg: k.neg}
		by := scaleOf(k.shift, k.neg)
		lowest, anyNeg, allNeg = min(lowest, by), anyNeg|by, allNeg&by
		total, level, count = total.plus(k.span), max(level, k.level), count+1
		if k.delay > delay {
			delay = k.delay
		}
	}
	// The lowest operand is best added, for then its low bits are mere wires.
	p.span, p.shift, p.neg = total, lowest.shift(), lowest.neg()
	mustKeepSign := id == t.root && t.goal.keepSign
	switch {
	case mustKeepSign:
		p.neg = allNeg.neg()
	case p.contrary && anyNeg.neg() && !allNeg.neg():
		p.neg = !p.neg
	}
	if id == t.root {
		p.span = t.goal.span
	}
	for i := range count {
		operands[i].Neg = operands[i].Neg != p.neg
	}
	p.top = max(p.wires().width(), p.shift+1)
	lut, ns := t.adders.Cost(operands[:count], int(min(p.top, t.goal.demand)))
	if ns > 0 {
		level += int32(count)
	}
	if mustKeepSign && p.neg {
		lut, ns = lut+negationCost(t.adders, min(p.top, t.goal.demand)-p.shift), ns+t.adders.Two.Delay
	}
	p.cost, p.level, p.delay = float32(lut), level, delay+float32(ns)
}

// join adds an adder of the given parts.
func (t *tree) join(kids ...int32) int32 {
	id := int32(len(t.parts))
	p := part{parent: none, kids: [3]int32{none, none, none}}
	for i, kid := range kids {
		p.kids[i], t.parts[kid].parent = kid, id
	}
	t.parts = append(t.parts, p)
	t.price(id)
	return id
}

// plant builds a first tree over the leaves and returns its cost. With pack
// set, it starts by putting side by side what does not overlap.
func (t *tree) plant(pack bool) (cost float32) {
	t.parts, t.order, t.root = t.parts[:t.leaves], t.order[:0], none
	for leaf := range t.leaves {
		t.order = append(t.order, leaf)
	}
	if pack {
		t.pack()
	}
	t.root = t.merge()
	t.price(t.root)
	for i := range t.parts[t.leaves:] {
		cost += t.parts[int(t.leaves)+i].cost
	}
	return cost
}

// merge joins the smallest parts first, as Huffman's code does, for as long as
// the depth limit allows, and then the earliest first. It returns the root.
func (t *tree) merge() int32 {
	bySize := func(a, b int32) int {
		p, q := &t.parts[a], &t.parts[b]
		if pSize, qSize := p.size(), q.size(); pSize != qSize {
			return cmp.Compare(pSize, qSize)
		}
		return cmp.Or(cmp.Compare(p.level, q.level), cmp.Compare(a, b))
	}
	t.mergeBy(bySize, loadAt(max(t.goal.level-treeTicks, 0)))
	if len(t.order) > 1 {
		t.mergeBy(func(a, b int32) int {
			return cmp.Or(cmp.Compare(t.parts[a].level, t.parts[b].level), bySize(a, b))
		}, 1<<62)
	}
	return t.order[0]
}

// mergeBy joins the parts in t.order until one is left or the load would pass
// the capacity, and leaves there what remains.
func (t *tree) mergeBy(compare func(a, b int32) int, capacity int64) {
	slices.SortFunc(t.order, compare)
	var load int64
	for _, id := range t.order {
		load += loadAt(t.parts[id].level)
	}
	// New adders come out in order, so they form a second sorted queue.
	waiting, next := t.order, int32(len(t.parts))
	var kids []int32
	for left := len(waiting); left > 1; left -= len(kids) - 1 {
		var store [3]int32
		kids = store[:2+(t.arity-2)*(left%2)]
		level := int32(0)
		for i := range kids {
			if len(waiting) > 0 && (int(next) == len(t.parts) || compare(waiting[0], next) < 0) {
				kids[i], waiting = waiting[0], waiting[1:]
			} else {
				kids[i], next = next, next+1
			}
			level = max(level, t.parts[kids[i]].level)
			load -= loadAt(t.parts[kids[i]].level)
		}
		if load+loadAt(level+int32(len(kids))) > capacity {
			waiting = append(slices.Clone(kids), waiting...)
			break
		}
		load += loadAt(t.parts[t.join(kids...)].level)
	}
	t.order = append(t.order[:0], waiting...)
	for ; int(next) < len(t.parts); next++ {
		t.order = append(t.order, next)
	}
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

var packGap = int32(float64(2))

// pack joins each leaf to an unsigned part of the same sign that ends just
// below it, which takes no logic.
func (t *tree) pack() {
	slices.SortFunc(t.order, func(a, b int32) int {
		p, q := &t.parts[a], &t.parts[b]
		return cmp.Or(cmp.Compare(p.shift, q.shift), cmp.Compare(p.top, q.top), cmp.Compare(a, b))
	})
	open := map[scale][]int{} // places in packed, by top and sign
	packed := t.order[:0]
	for _, id := range t.order {
		at, bottom := len(packed), scaleOf(t.parts[id].shift, t.parts[id].neg)
		for top := bottom; top >= bottom-2*scale(packGap); top -= 2 {
			if places := open[top]; len(places) > 0 && t.parts[packed[places[0]]].level == t.parts[id].level {
				at, open[top] = places[0], places[1:]
				break
			}
		}
		if at == len(packed) {
			packed = append(packed, id)
		} else {
			packed[at] = t.join(packed[at], id)
		}
		if p := &t.parts[packed[at]]; p.wires().lo >= 0 {
			open[scaleOf(p.top, p.neg)] = append(open[scaleOf(p.top, p.neg)], at)
		}
	}
	t.order = packed
}
