package cmvm

import (
	"github.com/alkaid-build/alkaid/perf"
)

// part is a leaf or an adder in the tree of one sum.
type part struct {
	span                // of what the part adds to the sum
	shift, top int32    // its wires carry these bits
	level      int32    // depth in ticks
	delay      float32  // the same in nanoseconds
	cost       float32  // of this adder alone
	parent     int32    // none for the root
	kids       [3]int32 // of an adder; a leaf has its node in the first
	neg        bool     // the wires carry the span negated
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
	order  []ranked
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
	count, top, level, delay := 0, int32(0), int32(0), float32(0)
	lowest, allNeg := scale(allBits), scale(1)
	for _, kid := range p.kids {
		if kid == none {
			continue
		}
		k := &t.parts[kid]
		operands[count] = perf.Operand{Shift: int(k.shift), Width: int(k.top - k.shift), Signed: k.wires().lo < 0, Neg: k.neg}
		by := scaleOf(k.shift, k.neg)
		lowest, allNeg = min(lowest, by), allNeg&by
		total, top, level, count = total.plus(k.span), max(top, k.top), max(level, k.level), count+1
		if k.delay > delay {
			delay = k.delay
		}
	}
	// The lowest operand is best added, for then its low bits are mere wires.
	p.span, p.shift, p.neg = total, lowest.shift(), lowest.neg()
	mustKeepSign := id == t.root && t.goal.keepSign
	if mustKeepSign {
		p.neg = allNeg.neg()
	}
	if id == t.root {
		p.span = t.goal.span
	}
	for i := range count {
		operands[i].Neg = operands[i].Neg != p.neg
	}
	if p.top = max(p.wires().width(), p.shift+1); top > scaleBits {
		p.top = top // the span is clamped, and says too little
	}
	lut, ns := t.adders.Cost(operands[:count], int(min(p.top, t.goal.demand)))
	if ns > 0 {
		level += int32(count)
	} else {
		p.top = top // nothing carries, however the span was rounded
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
