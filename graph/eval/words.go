package eval

type word interface{ int32 | int64 }

// runWords is the portable machine for the narrow and wide lanes.
func runWords[T word](code []instr, slots [][Block]T, data []T) {
	var acc, splat [Block]T
	_, pooled := any(data).([]int64)
	for _, in := range code {
		op, k := in.op&^immediate, T(in.b)
		if in.op&immediate != 0 && pooled && op != opStore {
			k = data[in.b]
		}
		switch op {
		case opStore:
			slots[in.a] = acc
		case opLoadMul:
			acc = [Block]T{}
			fallthrough
		case opMulAdd, opMulAddShort:
			mulAdd(&acc, &slots[in.a], k)
		case opShr:
			shift(&acc, 0, uint(k))
		case opExtend:
			shift(&acc, uint(k), uint(k))
		case opLookup:
			for i, v := range &acc {
				acc[i] = data[in.b:][min(uint32(v), uint32(in.a))]
			}
		default:
			b := &splat
			if in.op&immediate == 0 {
				b = &slots[in.b]
			} else {
				for i := range b {
					b[i] = k
				}
			}
			if op == opPick {
				pick(&acc, &slots[in.a], b)
			} else {
				combine(op, &acc, b)
			}
		}
	}
}

func mulAdd[T word](acc, a *[Block]T, k T) {
	for i := 0; i < Block; i += 4 {
		acc[i] += a[i] * k
		acc[i+1] += a[i+1] * k
		acc[i+2] += a[i+2] * k
		acc[i+3] += a[i+3] * k
	}
}

func shift[T word](acc *[Block]T, left, right uint) {
	for i, v := range acc {
		acc[i] = v << (left % 64) >> (right % 64)
	}
}

func pick[T word](acc, cond, b *[Block]T) {
	for i, v := range acc {
		acc[i] = v ^ (v^b[i])&-cond[i]
	}
}

func bit[T word](set bool) T {
	if set {
		return 1
	}
	return 0
}

func combine[T word](op opcode, acc, b *[Block]T) {
	switch op {
	case opLoad:
		*acc = *b
	case opAdd:
		mulAdd(acc, b, 1)
	case opMul:
		for i, v := range b {
			acc[i] *= v
		}
	case opAnd:
		for i, v := range b {
			acc[i] &= v
		}
	case opOr:
		for i, v := range b {
			acc[i] |= v
		}
	case opXor:
		for i, v := range b {
			acc[i] ^= v
		}
	default:
		compare(op, acc, b)
	}
}

func compare[T word](op opcode, acc, b *[Block]T) {
	switch op {
	case opMin:
		for i, v := range b {
			acc[i] = min(acc[i], v)
		}
	case opMax:
		for i, v := range b {
			acc[i] = max(acc[i], v)
		}
	case opLess:
		for i, v := range b {
			acc[i] = bit[T](acc[i] < v)
		}
	case opGreater:
		for i, v := range b {
			acc[i] = bit[T](acc[i] > v)
		}
	case opEqual:
		for i, v := range b {
			acc[i] = bit[T](acc[i] == v)
		}
	}
}
