// Command machine writes the AVX2 form of runWords for the narrow lane. It is in a
// module of its own so that the compiler does not depend on avo.
package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The layout of package eval's instructions and slots.
const (
	instrSize  = 12
	offsetOfA  = 4
	offsetOfB  = 8
	immediate  = 1 << 5
	slotShift  = 8 // a slot has 2^8 bytes
	vectorSize = 32
)

// operand gives the part of a block that goes with one accumulator register.
type operand func(i int) Op

type instruction struct {
	name      string
	onlyConst bool // B is always a constant
	emit      func(m *machine, b operand)
}

// instructions is in the order of package eval's opcodes.
var instructions = []instruction{
	{"mulAdd", true, (*machine).mulAdd},
	{"loadMul", true, (*machine).loadMul},
	{"store", true, (*machine).store},
	{"load", false, (*machine).load},
	{"add", false, lanewise(VPADDD)},
	{"mul", false, lanewise(VPMULLD)},
	{"and", false, lanewise(func(ops ...Op) { VPAND(ops[0], ops[1], ops[2]) })},
	{"or", false, lanewise(func(ops ...Op) { VPOR(ops[0], ops[1], ops[2]) })},
	{"xor", false, lanewise(func(ops ...Op) { VPXOR(ops[0], ops[1], ops[2]) })},
	{"min", false, lanewise(VPMINSD)},
	{"max", false, lanewise(VPMAXSD)},
	{"less", false, comparison(less)},
	{"greater", false, comparison(VPCMPGTD)},
	{"equal", false, comparison(VPCMPEQD)},
	{"pick", false, (*machine).pick},
	{"shr", true, lanewise(VPSRAVD)},
	{"extend", true, (*machine).extend},
	{"lookup", true, (*machine).lookup},
}

// machine is the registers that live across instructions.
type machine struct {
	pc, end, slots, data reg.Register
	acc                  [1 << slotShift / vectorSize]reg.VecVirtual
}

func main() {
	ConstraintExpr("!purego")
	TEXT("runAVX2", NOSPLIT, "func(code *byte, n int, slots, data *int32)")
	m := &machine{
		pc:    Load(Param("code"), GP64()),
		end:   Load(Param("n"), GP64()),
		slots: Load(Param("slots"), GP64()),
		data:  Load(Param("data"), GP64()),
	}
	IMUL3Q(Imm(instrSize), m.end, m.end)
	ADDQ(m.pc, m.end)
	for i := range m.acc {
		m.acc[i] = YMM()
		VPXOR(m.acc[i], m.acc[i], m.acc[i])
	}
	m.loop()
	VZEROUPPER()
	RET()
	Generate()
}

// loop finds each instruction's code by comparisons, as Go's assembler has no
// jump tables. The multiply-add is by far the most common, and comes first.
func (m *machine) loop() {
	var opcodes []int
	for op, in := range instructions {
		if !in.onlyConst {
			opcodes = append(opcodes, op)
		}
	}
	for op := 1; op < len(instructions); op++ {
		opcodes = append(opcodes, op|immediate)
	}
	Label("next")
	op := GP32()
	MOVBLZX(Mem{Base: m.pc}, op)
	CMPL(op, Imm(immediate))
	JNE(LabelRef("other"))
	m.execute(immediate)
	Label("other")
	m.search(op, opcodes)
	Label("done")
}

func (m *machine) search(op reg.Register, opcodes []int) {
	if len(opcodes) == 1 {
		m.execute(opcodes[0])
		return
	}
	half := len(opcodes) / 2
	upper := fmt.Sprintf("from%d", opcodes[half])
	CMPL(op, Imm(uint64(opcodes[half])))
	JAE(LabelRef(upper))
	m.search(op, opcodes[:half])
	Label(upper)
	m.search(op, opcodes[half:])
}

func (m *machine) execute(op int) {
	in := instructions[op&^immediate]
	if op&immediate == 0 {
		Comment(in.name + " slot")
		in.emit(m, m.slot(offsetOfB))
	} else {
		Comment(in.name + " constant")
		b := m.broadcast(offsetOfB)
		in.emit(m, func(int) Op { return b })
	}
	ADDQ(Imm(instrSize), m.pc)
	CMPQ(m.pc, m.end)
	JB(LabelRef("next"))
	JMP(LabelRef("done"))
}

func (m *machine) field(offset int) reg.GPVirtual {
	v := GP64()
	MOVL(Mem{Base: m.pc, Disp: offset}, v.As32())
	return v
}

func (m *machine) broadcast(offset int) reg.VecVirtual {
	v := YMM()
	VPBROADCASTD(Mem{Base: m.pc, Disp: offset}, v)
	return v
}

func (m *machine) slot(offset int) operand {
	at := m.field(offset)
	SHLQ(Imm(slotShift), at)
	ADDQ(m.slots, at)
	return func(i int) Op { return Mem{Base: at, Disp: i * vectorSize} }
}

func lanewise(op func(...Op)) func(*machine, operand) {
	return func(m *machine, b operand) {
		for i, acc := range m.acc {
			op(b(i), acc, acc)
		}
	}
}

func comparison(op func(...Op)) func(*machine, operand) {
	return lanewise(func(ops ...Op) {
		op(ops...)
		VPSRLD(Imm(31), ops[2], ops[2])
	})
}

func less(ops ...Op) {
	b := YMM()
	VMOVDQU(ops[0], b)
	VPCMPGTD(ops[1], b, ops[2])
}

func (m *machine) mulAdd(b operand) {
	a := m.slot(offsetOfA)
	for i, acc := range m.acc {
		product := YMM()
		VPMULLD(a(i), b(i), product)
		VPADDD(product, acc, acc)
	}
}

func (m *machine) loadMul(b operand) {
	a := m.slot(offsetOfA)
	for i, acc := range m.acc {
		VPMULLD(a(i), b(i), acc)
	}
}

func (m *machine) store(operand) {
	a := m.slot(offsetOfA)
	for i, acc := range m.acc {
		VMOVDQU(acc, a(i))
	}
}

func (m *machine) load(b operand) {
	for i, acc := range m.acc {
		VMOVDQU(b(i), acc)
	}
}

func (m *machine) pick(b operand) {
	a, zero := m.slot(offsetOfA), YMM()
	VPXOR(zero, zero, zero)
	for i, acc := range m.acc {
		mask := YMM()
		VPSUBD(a(i), zero, mask)
		VBLENDVPS(mask, b(i), acc, acc)
	}
}

func (m *machine) extend(b operand) {
	spare, bits := YMM(), GP32()
	MOVL(U32(32), bits)
	VMOVD(bits, spare.AsX())
	VPBROADCASTD(spare.AsX(), spare)
	VPSUBD(b(0), spare, spare)
	for _, acc := range m.acc {
		VPSLLVD(spare, acc, acc)
		VPSRAVD(spare, acc, acc)
	}
}

func (m *machine) lookup(operand) {
	last, table := m.broadcast(offsetOfA), m.field(offsetOfB)
	LEAQ(Mem{Base: m.data, Index: table, Scale: 4}, table)
	// Physical registers, since a gather faults if its operands share one.
	index, mask := reg.Y14, reg.Y13
	for _, acc := range m.acc {
		VPMINUD(last, acc, index)
		VPCMPEQD(mask, mask, mask)
		VPGATHERDD(mask, Mem{Base: table, Index: index, Scale: 4}, acc)
	}
}
