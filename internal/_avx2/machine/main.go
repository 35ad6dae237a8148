// Command machine writes the AVX2 forms of package eval's runWords. It is in a
// module of its own so that the compiler does not depend on avo.
package main

import (
	"fmt"
	"math/bits"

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
	block      = 64
	vectorSize = 32
)

// machine is the registers that live across instructions.
type machine struct {
	*lane
	pc, end, slots, data reg.Register
	acc                  [8]reg.VecVirtual
}

func main() {
	ConstraintExpr("!purego")
	generate("runNarrow", &narrow)
	generate("runWide", &wide)
	Generate()
}

func generate(name string, l *lane) {
	TEXT(name, NOSPLIT, fmt.Sprintf("func(code *byte, n int, slots, data *int%d)", l.bits))
	m := &machine{
		lane:  l,
		pc:    Load(Param("code"), GP64()),
		end:   Load(Param("n"), GP64()),
		slots: Load(Param("slots"), GP64()),
		data:  Load(Param("data"), GP64()),
	}
	IMUL3Q(Imm(instrSize), m.end, m.end)
	ADDQ(m.pc, m.end)
	for i := range m.acc {
		m.acc[i] = zero()
	}
	m.loop()
	VZEROUPPER()
	RET()
}

// loop finds each instruction's code by comparisons, as Go's assembler has no
// jump tables. The multiply-add is by far the most common, and comes first.
func (m *machine) loop() {
	var opcodes []int
	for op, in := range m.instructions() {
		if !in.onlyConst {
			opcodes = append(opcodes, op)
		}
	}
	for op := 1; op < len(m.instructions()); op++ {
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
	in := m.instructions()[op&^immediate]
	Comment(in.name)
	in.emit(func() operand {
		if op&immediate == 0 {
			return m.slot(offsetOfB)
		}
		b := m.constant()
		return func(int) Op { return b }
	})
	ADDQ(Imm(instrSize), m.pc)
	CMPQ(m.pc, m.end)
	JB(LabelRef("next"))
	JMP(LabelRef("done"))
}

// operand gives the part of a block that goes with one accumulator register.
type operand func(i int) Op

func (m *machine) field(offset int) reg.GPVirtual {
	v := GP64()
	MOVL(Mem{Base: m.pc, Disp: offset}, v.As32())
	return v
}

func (m *machine) constant() reg.VecVirtual {
	v := YMM()
	if m.lane == &narrow {
		VPBROADCASTD(Mem{Base: m.pc, Disp: offsetOfB}, v)
	} else {
		VPBROADCASTQ(Mem{Base: m.data, Index: m.field(offsetOfB), Scale: 8}, v)
	}
	return v
}

func (m *machine) slot(offset int) operand {
	at := m.field(offset)
	SHLQ(Imm(uint64(bits.TrailingZeros(uint(block*m.bits/8)))), at)
	ADDQ(m.slots, at)
	return func(i int) Op { return Mem{Base: at, Disp: i * vectorSize} }
}
