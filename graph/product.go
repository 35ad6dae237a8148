package graph

import "github.com/alkaid-build/alkaid/graph/num"

// Mul returns x * y.
func (b *Builder) Mul(x, y ID) ID {
	if b.Range(x).IsPoint() {
		x, y = y, x
	}
	if v, ok := b.Constant(y); ok {
		return b.Affine(x, v, num.Int{})
	}
	r := b.Range(x).Mul(b.Range(y))
	if x == y {
		least := b.Range(x).Clamp(num.Int{})
		r.Lo = least.Mul(least)
	}
	if b.Has(Canonicalize) {
		if id, ok := b.simplerMul(x, y); ok {
			return b.Narrow(id, r)
		}
	}
	return b.node(Node{Op: Mul, Args: [3]ID{x, y}, Range: r})
}

func (b *Builder) simplerMul(x, y ID) (ID, bool) {
	tx, ox := b.Scaled(x)
	ty, oy := b.Scaled(y)
	bitX, bitY := b.Range(tx.Arg).IsBit(), b.Range(ty.Arg).IsBit()
	if bitX && bitY && tx.Coef.Equal(ox.Lsh(1).Neg()) && ty.Coef.Equal(oy.Lsh(1).Neg()) {
		// Two signs multiply as an exclusive or.
		size := ox.Mul(oy)
		return b.Affine(b.Bitwise(Xor, tx.Arg, ty.Arg), size.Lsh(1).Neg(), size), true
	}
	for range 2 {
		if _, wiring := tx.Coef.Log2(); wiring && ox.Is(0) && tx.Arg != x {
			return b.Affine(b.Mul(tx.Arg, y), tx.Coef, num.Int{}), true
		}
		if base, shift := b.Unshift(x); shift > 0 {
			return b.Shift(b.Mul(base, y), shift), true
		}
		x, y, tx, ty, ox, oy = y, x, ty, tx, oy, ox
	}
	if bitY {
		y, tx, ox = x, ty, oy
	}
	if bitX || bitY {
		return b.Mux(tx.Arg, b.Affine(y, tx.Coef.Add(ox), num.Int{}), b.Affine(y, ox, num.Int{})), true
	}
	return None, false
}
