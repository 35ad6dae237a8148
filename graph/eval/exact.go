package eval

import "github.com/alkaid-build/alkaid/graph/num"

// runExact is the machine for values beyond 64 bits, on the first n samples.
func runExact(code []instr, slots [][Block]num.Int, data []num.Int, n int) {
	var acc [Block]num.Int
	for _, in := range code {
		op := in.op &^ immediate
		for i, v := range acc[:n] {
			switch {
			case op == opStore:
				slots[in.a][i] = v
			case op == opLookup:
				acc[i] = data[in.b:][min(uint32(v.Low64()), uint32(in.a))]
			case op == opMulAdd || op == opMulAddShort:
				acc[i] = v.Add(slots[in.a][i].Mul(data[in.b]))
			case op == opLoadMul:
				acc[i] = slots[in.a][i].Mul(data[in.b])
			case op == opPick && slots[in.a][i].Is(0):
			case in.op&immediate != 0:
				acc[i] = exactOps[op](v, data[in.b])
			default:
				acc[i] = exactOps[op](v, slots[in.b][i])
			}
		}
	}
}

var exactOps = [...]func(acc, b num.Int) num.Int{
	opLoad:    func(_, b num.Int) num.Int { return b },
	opPick:    func(_, b num.Int) num.Int { return b },
	opAdd:     num.Int.Add,
	opMul:     num.Int.Mul,
	opAnd:     num.Int.And,
	opOr:      num.Int.Or,
	opXor:     num.Int.Xor,
	opMin:     num.Min,
	opMax:     num.Max,
	opLess:    func(acc, b num.Int) num.Int { return num.I(bit[int64](acc.Less(b))) },
	opGreater: func(acc, b num.Int) num.Int { return num.I(bit[int64](b.Less(acc))) },
	opEqual:   func(acc, b num.Int) num.Int { return num.I(bit[int64](acc.Equal(b))) },
	opShr:     func(acc, b num.Int) num.Int { return acc.Rsh(int(b.Low64())) },
	opExtend:  func(acc, b num.Int) num.Int { return acc.Wrap(int(b.Low64()), true) },
}
