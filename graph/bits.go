package graph

import (
	"slices"

	"github.com/alkaid-build/alkaid/graph/num"
)

// Shift returns floor(x * 2^n) for n of either sign.
func (b *Builder) Shift(x ID, n int) ID {
	if b.Has(Canonicalize) {
		base, shift := b.Unshift(x)
		x, n = base, n+shift
	}
	if n == 0 && (b.Has(Identities) || b.Has(Canonicalize)) {
		return x
	}
	if n >= 0 {
		return b.node(Node{Op: Shl, Imm: int32(n), Args: [3]ID{x}, Range: b.Range(x).Shift(n)})
	}
	if b.Has(Canonicalize) {
		if id, ok := b.simplerShr(x, -n); ok {
			return b.Narrow(id, b.Range(x).Shift(n))
		}
	}
	return b.node(Node{Op: Shr, Imm: int32(-n), Args: [3]ID{x}, Range: b.Range(x).Shift(n)})
}

func (b *Builder) simplerShr(x ID, n int) (ID, bool) {
	switch node := b.Nodes[x]; node.Op {
	case Shr:
		return b.Shift(node.Args[0], -n-int(node.Imm)), true
	case Wrap:
		if width := int(node.Imm) - n; width > 0 {
			return b.Wrap(b.Shift(node.Args[0], -n), width, node.Signed), true
		}
	case Sum:
		// Offset bits below every term cannot carry into the result.
		if zeros := min(commonZeros(b.Terms(x)), n); zeros > 0 {
			terms := slices.Clone(b.Terms(x))
			for i := range terms {
				terms[i].Coef = terms[i].Coef.Rsh(zeros)
			}
			defer func(group, origin int32) { b.Group, b.Origin = group, origin }(b.Group, b.Origin)
			b.Group, b.Origin = node.Imm, node.Origin
			return b.Shift(b.Adder(terms, b.Offset(x).Rsh(zeros), node.Range.Shift(-zeros)), zeros-n), true
		}
	}
	return None, false
}

// Wrap returns the low width bits of x, read as signed or unsigned.
func (b *Builder) Wrap(x ID, width int, signed bool) ID {
	if width <= 0 {
		return b.Int(0)
	}
	r, holds := b.Range(x), num.OfWidth(width, signed)
	if r.Within(holds) && b.Has(Identities) {
		return x
	}
	if lo, hi := r.Lo.Wrap(width, signed), r.Hi.Wrap(width, signed); hi.Sub(lo).Equal(r.Hi.Sub(r.Lo)) {
		holds = num.Range{Lo: lo, Hi: hi}
	}
	if n := b.Nodes[x]; b.Has(Canonicalize) {
		if n.Op == Shl {
			return b.Shift(b.Wrap(n.Args[0], width-int(n.Imm), signed), int(n.Imm))
		}
		if n.Op == Wrap && int(n.Imm) >= width {
			return b.Narrow(b.Wrap(n.Args[0], width, signed), holds)
		}
	}
	return b.node(Node{Op: Wrap, Imm: int32(width), Signed: signed, Args: [3]ID{x}, Range: holds})
}

// Field returns width bits of x, from bit low upwards, as an unsigned number.
func (b *Builder) Field(x ID, low, width int) ID { return b.Wrap(b.Shift(x, -low), width, false) }

// Not returns 1 - x for x that is 0 or 1.
func (b *Builder) Not(x ID) ID { return b.Bitwise(Xor, x, b.Int(1)) }

// Inverted reports whether a node is the logical complement of another.
func (g *Graph) Inverted(id ID) (ID, bool) {
	n := &g.Nodes[id]
	if n.Op != Xor {
		return None, false
	}
	v, ok := g.Constant(n.Args[1])
	return n.Args[0], ok && v.Is(1) && g.Range(n.Args[0]).IsBit()
}

// Bitwise returns x op y for And, Or or Xor.
func (b *Builder) Bitwise(op Op, x, y ID) ID {
	if b.Range(x).IsPoint() {
		x, y = y, x
	}
	r := bitwiseRange(op, b.Range(x), b.Range(y))
	if id, ok := b.simplerBitwise(op, x, y); ok {
		return b.Narrow(id, r)
	}
	return b.node(Node{Op: op, Args: [3]ID{x, y}, Range: r})
}

func (b *Builder) simplerBitwise(op Op, x, y ID) (ID, bool) {
	mask, constant := b.Constant(y)
	if b.Has(Identities) {
		switch {
		case x == y && op == Xor:
			return b.Int(0), true
		case x == y, constant && op != And && mask.Is(0), constant && op == And && mask.Is(-1):
			return x, true
		}
	}
	if !b.Has(Canonicalize) || b.Range(x).IsPoint() {
		return None, false
	}
	if constant {
		return b.simplerMask(op, x, mask)
	}
	if shift := b.sharedShift(x, y); shift > 0 {
		return b.Shift(b.Bitwise(op, b.Shift(x, -shift), b.Shift(y, -shift)), shift), true
	}
	if op != And && (b.fitsBelow(x, y) || b.fitsBelow(y, x)) {
		return b.Add(x, y), true
	}
	return None, false
}

// fitsBelow reports whether all bits of low lie under the shift of high.
func (g *Graph) fitsBelow(low, high ID) bool {
	_, shift := g.Unshift(high)
	return !g.Range(low).Signed() && g.Width(low) <= shift
}

func (b *Builder) simplerMask(op Op, x ID, mask num.Int) (ID, bool) {
	if op == And && !mask.Is(0) {
		// A run of ones only selects bits.
		low := mask.TrailingZeros()
		run := mask.Rsh(low)
		if run.Is(-1) {
			return b.Shift(b.Shift(x, -low), low), true
		}
		if width, ok := run.Add(one).Log2(); ok && run.Sign() > 0 {
			return b.Shift(b.Field(x, low, width), low), true
		}
	}
	if n := b.Nodes[x]; n.Op == op {
		if inner, ok := b.Constant(n.Args[1]); ok {
			return b.Bitwise(op, n.Args[0], b.Const(b.apply(&n, inner, mask, num.Int{}))), true
		}
	}
	return None, false
}

func bitwiseRange(op Op, x, y num.Range) num.Range {
	both := x.Union(y)
	r := num.OfWidth(both.Width(), both.Signed())
	switch {
	case op == And:
		for _, side := range []num.Range{x, y} {
			if !side.Signed() {
				r = r.Intersect(num.Range{Hi: side.Hi})
			}
		}
	case !both.Signed():
		r.Hi = num.Min(r.Hi, x.Hi.Add(y.Hi))
		if op == Or {
			r.Lo = num.Max(x.Lo, y.Lo)
		}
	}
	return r
}

// sharedShift returns the largest n for which x and y are both plainly
// multiples of 2^n.
func (g *Graph) sharedShift(x, y ID) int {
	zeros := func(id ID) int {
		if v, ok := g.Constant(id); ok && v.Is(0) {
			return MaxWidth
		} else if ok {
			return v.TrailingZeros()
		}
		_, shift := g.Unshift(id)
		return shift
	}
	return min(zeros(x), zeros(y)) % MaxWidth
}
