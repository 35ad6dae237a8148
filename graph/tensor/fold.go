package tensor

import (
	"math"
	"math/big"

	"github.com/alkaid-build/alkaid/graph/num"
)

// maxConstantBits keeps a runaway constant, such as 9**9**9, from filling memory.
const maxConstantBits = 1 << 16

var undefined = Float(math.NaN())

// Fold is the meaning of the elementwise operations: it applies one to
// constants. Where there is no result, as for a negative shift, it gives NaN.
func Fold(op Op, p Precision, args ...Scalar) Scalar {
	x, y := args[0], args[len(args)-1]
	switch op {
	case Less, LessEqual, Equal:
		order, ordered := Compare(x, y)
		return Bool(ordered && (order < 0 && op != Equal || order == 0 && op != Less))
	case Min, Max:
		order, ordered := Compare(x, y)
		if !ordered {
			return undefined
		} else if (order < 0) == (op == Min) {
			return x
		}
		return y
	case Sign:
		if order, ordered := Compare(x, Scalar{}); ordered {
			return Int(int64(order))
		}
		return undefined
	case IsNaN:
		return Bool(x.isFloat() && math.IsNaN(x.Float64()))
	case Where:
		if x.IsZero() {
			return y
		}
		return args[1]
	case Approximate, Raise:
		return x
	case Quantize:
		return quantize(x, y.Quantizer())
	case And, Or, Xor, Shl, Shr:
		return foldBits(op, x, y)
	case Neg, Abs, Floor, Ceil, Trunc, Rint:
		if p = Exact; x.isFloat() {
			p = Float64
		}
	}
	if p == Exact || p == Float32 && op <= Mul || p == Float32 && op == Cast {
		a, finiteA := x.Fixed()
		b, finiteB := y.Fixed()
		if finiteA && finiteB && (p == Exact || !isFloat32(x) || !isFloat32(y)) {
			return foldExact(op, a, b).roundTo(p)
		}
	}
	if info := &ops[op]; info.unary != nil {
		return Float(info.unary(x.Float64())).roundTo(p)
	}
	return Float(ops[op].binary(x.Float64(), y.Float64())).roundTo(p)
}

func isFloat32(s Scalar) bool { return s.isFloat() && float64(float32(s.Float64())) == s.Float64() }

func (s Scalar) roundTo(p Precision) Scalar {
	if p != Float32 {
		return s
	}
	if v, _ := s.Fixed(); s.isExact() && v.Mant.BitLen() > 53 {
		f, _ := v.BigFloat().Float32()
		return Float(float64(f))
	}
	return Float(float64(float32(s.Float64())))
}

func quantize(x Scalar, q num.Quantizer) Scalar {
	v, finite := x.Fixed()
	if !finite {
		order, ordered := Compare(x, Scalar{})
		if !ordered || q.Overflow != num.Saturate && q.Overflow != num.SaturateSymmetric {
			return undefined
		}
		v = num.Fixed{Mant: num.I(int64(order)), Exp: q.Bits - q.Frac}
	}
	return Fixed(num.Fixed{Mant: q.Code(v), Exp: -q.Frac})
}

func foldExact(op Op, a, b num.Fixed) Scalar {
	switch op {
	case Add:
		return Fixed(a.Add(b))
	case Sub:
		return Fixed(a.Add(b.Neg()))
	case Mul:
		if a.Mant.BitLen()+b.Mant.BitLen() <= maxConstantBits && max(a.Exp+b.Exp, -a.Exp-b.Exp) <= maxConstantBits {
			return Fixed(a.Mul(b))
		}
	case FloorDiv, Mod:
		if b.Mant.Is(0) {
			return Scalar{}
		}
		exp := min(a.Exp, b.Exp)
		q, r := a.Mant.Lsh(a.Exp - exp).DivMod(b.Mant.Lsh(b.Exp - exp))
		if op == Mod {
			return Fixed(num.Fixed{Mant: r, Exp: exp})
		}
		return Integer(q)
	case Pow:
		return power(a.Reduce(), Fixed(b))
	case Neg:
		return Fixed(a.Neg())
	case Abs:
		return Fixed(num.Fixed{Mant: a.Mant.Abs(), Exp: a.Exp})
	case Floor:
		return Integer(a.Round(0, num.Floor))
	case Ceil:
		return Integer(a.Neg().Round(0, num.Floor).Neg())
	case Trunc:
		return Integer(a.Round(0, num.ToZero))
	case Rint:
		return Integer(a.Round(0, num.HalfToEven))
	case Cast:
		return Fixed(a)
	}
	return undefined
}

func power(base num.Fixed, exponent Scalar) Scalar {
	n, ok := exponent.Int64()
	growth := int64(max(base.Mant.BitLen()-1, 0) + max(base.Exp, -base.Exp))
	if !ok || n < 0 || growth > 0 && n > maxConstantBits/growth {
		return undefined
	}
	return Fixed(num.Fixed{Mant: num.FromBig(new(big.Int).Exp(base.Mant.Big(), big.NewInt(n), nil)), Exp: base.Exp * int(n)})
}

func foldBits(op Op, x, y Scalar) Scalar {
	a, wholeA := x.Integer()
	b, wholeB := y.Integer()
	count := int(num.Span(0, 2*maxConstantBits).Clamp(b).Low64())
	switch {
	case !wholeA || !wholeB:
	case op == And:
		return Integer(a.And(b))
	case op == Or:
		return Integer(a.Or(b))
	case op == Xor:
		return Integer(a.Xor(b))
	case b.Sign() < 0:
	case op == Shr:
		return Integer(a.Rsh(count))
	case a.Is(0) || a.BitLen()+count <= maxConstantBits:
		return Integer(a.Lsh(count))
	}
	return undefined
}

// remainder is Python's % on floats.
func remainder(x, y float64) float64 {
	r := math.Mod(x, y)
	if r == 0 {
		return math.Copysign(0, y)
	} else if (r < 0) != (y < 0) {
		return r + y
	}
	return r
}

// floorDivide is Python's // on floats, which is not floor(x / y): 1 // 0.1 is 9.
func floorDivide(x, y float64) float64 {
	if y == 0 {
		return x / y
	}
	r := math.Mod(x, y)
	q := (x - r) / y
	if r != 0 && (r < 0) != (y < 0) {
		q--
	}
	if q == 0 {
		return math.Copysign(0, x/y)
	}
	if whole := math.Floor(q); q-whole <= 0.5 {
		return whole
	}
	return math.Ceil(q)
}

// Pairwise adds items in the order in which NumPy sums a contiguous row.
func Pairwise[T any](items []T, add func(x, y T) T) T {
	const lanes, block = 8, 128
	if len(items) > block {
		half := len(items) / 2 / lanes * lanes
		return add(Pairwise(items[:half], add), Pairwise(items[half:], add))
	}
	total, rest := items[0], items[1:]
	if len(items) >= lanes {
		r := [lanes]T(items)
		for rest = items[lanes:]; len(rest) >= lanes; rest = rest[lanes:] {
			for i := range r {
				r[i] = add(r[i], rest[i])
			}
		}
		total = add(add(add(r[0], r[1]), add(r[2], r[3])), add(add(r[4], r[5]), add(r[6], r[7])))
	}
	for _, item := range rest {
		total = add(total, item)
	}
	return total
}
