package graph

import "github.com/alkaid-build/alkaid/graph/num"

var bitRange = num.Span(0, 1)

// Less returns 1 if x < y, else 0.
func (b *Builder) Less(x, y ID) ID {
	r, gap := bitRange, b.difference(x, y)
	if gap.Hi.Sign() < 0 || !gap.Signed() {
		r = num.Point(bit(gap.Signed()))
	} else if b.Has(Canonicalize) {
		if id, ok := b.simplerLess(x, y); ok {
			return id
		}
	}
	return b.node(Node{Op: Less, Args: [3]ID{x, y}, Range: r})
}

// Negative returns 1 if x < 0, else 0.
func (b *Builder) Negative(x ID) ID { return b.Less(x, b.Int(0)) }

// simplerLess keeps constants on the right, and moves shifts and constant
// arithmetic over to them.
func (b *Builder) simplerLess(x, y ID) (ID, bool) {
	if bound, ok := b.Constant(x); ok {
		return b.Not(b.Less(y, b.Const(bound.Add(one)))), true
	}
	bound, ok := b.Constant(y)
	if !ok {
		if shift := b.sharedShift(x, y); shift > 0 {
			return b.Less(b.Shift(x, -shift), b.Shift(y, -shift)), true
		}
		return None, false
	}
	if b.Range(x).IsBit() {
		return b.Not(x), true
	}
	if n := b.Nodes[x]; n.Op == Relu { // the bound is positive, or the result would be known
		return b.Less(n.Args[0], y), true
	}
	t, offset := b.Scaled(x)
	if bound.Is(0) && t.Coef.Abs().Is(1) || t.Arg == x {
		return None, false // the sign of an existing value is free
	}
	if t.Coef.Sign() < 0 {
		return b.Less(b.Const(bound.Sub(offset).Div(t.Coef)), t.Arg), true
	}
	return b.Less(t.Arg, b.Const(offset.Sub(bound).Div(t.Coef).Neg())), true
}

// Equal returns 1 if x = y, else 0.
func (b *Builder) Equal(x, y ID) ID {
	if b.Range(x).IsPoint() {
		x, y = y, x
	}
	r, gap := bitRange, b.difference(x, y)
	if gap.IsPoint() || !gap.Contains(num.Int{}) {
		r = num.Point(bit(gap.Contains(num.Int{})))
	} else if b.Has(Canonicalize) {
		if id, ok := b.simplerEqual(x, y); ok {
			return id
		}
	}
	return b.node(Node{Op: Equal, Args: [3]ID{x, y}, Range: r})
}

func (b *Builder) simplerEqual(x, y ID) (ID, bool) {
	if shift := b.sharedShift(x, y); shift > 0 {
		return b.Equal(b.Shift(x, -shift), b.Shift(y, -shift)), true
	}
	if b.Range(x).IsBit() && b.Range(y).IsBit() {
		return b.Bitwise(Xor, x, b.Not(y)), true
	}
	if v, ok := b.Constant(y); ok {
		if t, offset := b.Scaled(x); t.Arg != x {
			q, rest := v.Sub(offset).DivMod(t.Coef)
			if !rest.Is(0) {
				return b.Int(0), true
			}
			return b.Equal(t.Arg, b.Const(q)), true
		}
	}
	return None, false
}

// Relu returns max(x, 0).
func (b *Builder) Relu(x ID) ID {
	r := b.Range(x)
	if !r.Signed() && b.Has(Identities) {
		return x
	}
	if base, shift := b.Unshift(x); shift > 0 && b.Has(Canonicalize) {
		return b.Shift(b.Relu(base), shift)
	}
	return b.node(Node{Op: Relu, Args: [3]ID{x}, Range: num.Range{Lo: num.Max(r.Lo, num.Int{}), Hi: num.Max(r.Hi, num.Int{})}})
}

// Max returns the greater of x and y. It shares its comparison with Min.
func (b *Builder) Max(x, y ID) ID {
	x, y = b.ordered(x, y)
	rx, ry := b.Range(x), b.Range(y)
	return b.Narrow(b.Mux(b.Less(x, y), y, x), num.Range{Lo: num.Max(rx.Lo, ry.Lo), Hi: num.Max(rx.Hi, ry.Hi)})
}

// Min returns the lesser of x and y.
func (b *Builder) Min(x, y ID) ID {
	x, y = b.ordered(x, y)
	rx, ry := b.Range(x), b.Range(y)
	return b.Narrow(b.Mux(b.lessOrTie(x, y), x, y), num.Range{Lo: num.Min(rx.Lo, ry.Lo), Hi: num.Min(rx.Hi, ry.Hi)})
}

// lessOrTie is Less for a choice in which equal values may go either way. It
// prefers the constant with more trailing zeros, which is cheaper to compare.
func (b *Builder) lessOrTie(x, y ID) ID {
	if v, ok := b.Constant(y); ok && v.Bit(0) == 1 {
		return b.Less(x, b.Const(v.Add(one)))
	}
	return b.Less(x, y)
}

// ordered puts a pair in the one order in which a tie needs no logic.
func (b *Builder) ordered(x, y ID) (ID, ID) {
	gap := b.difference(x, y)
	if gap.Hi.Sign() <= 0 || gap.Signed() && b.rank(y) < b.rank(x) {
		return y, x
	}
	return x, y
}

// Mux returns x if cond is 1 and y if it is 0.
func (b *Builder) Mux(cond, x, y ID) ID {
	r := b.armRange(cond, x, true).Union(b.armRange(cond, y, false))
	if v, ok := b.Constant(cond); ok {
		chosen := y
		if v.Is(1) {
			chosen = x
		}
		if r = b.Range(chosen); b.Has(Fold) {
			return chosen
		}
	}
	if x == y && b.Has(Identities) {
		return x
	}
	if b.Has(Canonicalize) && !r.IsPoint() {
		if id, ok := b.simplerMux(cond, x, y); ok {
			return b.Narrow(id, r)
		}
	}
	return b.node(Node{Op: Mux, Args: [3]ID{cond, x, y}, Range: r})
}

// armRange bounds arm for the inputs on which cond is set, or clear.
func (g *Graph) armRange(cond, arm ID, set bool) num.Range {
	r, c := g.Range(arm), &g.Nodes[cond]
	if c.Op != Less || c.Range.IsPoint() {
		return r
	}
	left, right, narrowed := g.Range(c.Args[0]), g.Range(c.Args[1]), r
	switch {
	case arm == c.Args[0] && set:
		narrowed.Hi = num.Min(r.Hi, right.Hi.Sub(one))
	case arm == c.Args[0]:
		narrowed.Lo = num.Max(r.Lo, right.Lo)
	case arm == c.Args[1] && set:
		narrowed.Lo = num.Max(r.Lo, left.Lo.Add(one))
	case arm == c.Args[1]:
		narrowed.Hi = num.Min(r.Hi, left.Hi)
	}
	if narrowed.IsEmpty() {
		return r
	}
	return narrowed
}

func (b *Builder) simplerMux(cond, x, y ID) (ID, bool) {
	if plain, ok := b.Inverted(cond); ok {
		return b.Mux(plain, y, x), true
	}
	if shift := b.sharedShift(x, y); shift > 0 {
		return b.Shift(b.Mux(cond, b.Shift(x, -shift), b.Shift(y, -shift)), shift), true
	}
	if n := b.Nodes[x]; n.Op == Mux && n.Args[0] == cond {
		return b.Mux(cond, n.Args[1], y), true
	}
	if n := b.Nodes[y]; n.Op == Mux && n.Args[0] == cond {
		return b.Mux(cond, x, n.Args[2]), true
	}
	vx, constX := b.Constant(x)
	vy, constY := b.Constant(y)
	if c := b.Nodes[cond]; c.Op == Less && c.Args[0] == y && constX && vx.Is(0) {
		if bound, ok := b.Constant(c.Args[1]); ok && bitRange.Contains(bound) {
			return b.Relu(y), true
		}
	}
	if _, step := vx.Sub(vy).Log2(); constX && constY && step {
		if vx.Less(vy) {
			return b.Affine(b.Not(cond), vy.Sub(vx), vx), true
		}
		return b.Affine(cond, vx.Sub(vy), vy), true
	}
	if constX != constY && b.Range(x).IsBit() && b.Range(y).IsBit() {
		if constX {
			cond, x, vy = b.Not(cond), y, vx
		}
		if vy.Is(0) {
			return b.Bitwise(And, cond, x), true
		}
		return b.Bitwise(Or, b.Not(cond), x), true
	}
	return None, false
}

// Guard returns x, marked as having no value wherever undefined is 1.
func (b *Builder) Guard(x, undefined ID) ID {
	if v, ok := b.Constant(undefined); ok && v.Is(0) {
		return x
	}
	r := b.Range(x)
	if r.IsPoint() { // or users would fold it away, and the mark with it
		r = r.Union(num.Point(r.Lo.Xor(one)))
	}
	return b.intern(Node{Op: Guard, Args: [3]ID{x, undefined}, Range: r})
}

// Mark returns a bit that is never set, and has no value wherever x has none.
func (b *Builder) Mark(x ID) ID {
	return b.intern(Node{Op: Less, Args: [3]ID{x, x}, Range: bitRange})
}

// GuardOnly is Guard for an x whose own marks do not count.
func (b *Builder) GuardOnly(x, undefined ID) ID {
	return b.intern(Node{Op: Guard, Imm: 1, Args: [3]ID{x, undefined}, Range: b.Range(x)})
}
