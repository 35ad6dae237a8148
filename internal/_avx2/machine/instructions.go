package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// emitter emits an instruction, and calls fetchB if it has that operand.
type emitter func(fetchB func() operand)

type instruction struct {
	name      string
	onlyConst bool // B is never a slot
	emit      emitter
}

// instructions is in the order of package eval's opcodes.
func (m *machine) instructions() []instruction {
	return []instruction{
		{"mulAddShort", true, m.mulAdd(m.mulShort)},
		{"mulAdd", true, m.mulAdd(m.mul)},
		{"loadMul", true, m.withA(func(a, b, acc Op) { m.mul(a, b, acc) })},
		{"store", true, m.store},
		{"load", false, m.lanewise(func(b, _, acc Op) { VMOVDQU(b, acc) })},
		{"add", false, m.lanewise(m.add)},
		{"mul", false, m.lanewise(m.mul)},
		{"and", false, m.lanewise(VPAND)},
		{"or", false, m.lanewise(VPOR)},
		{"xor", false, m.lanewise(VPXOR)},
		{"min", false, m.lanewise(m.min)},
		{"max", false, m.lanewise(m.max)},
		{"less", false, m.comparison(func(y, x, dst Op) { m.greater(x, inRegister(y), dst) })},
		{"greater", false, m.comparison(m.greater)},
		{"equal", false, m.comparison(m.equal)},
		{"pick", false, m.withA(m.pick)},
		{"shr", true, m.lanewise(m.shr)},
		{"extend", true, m.lanewise(m.extend)},
		{"lookup", true, m.lookup},
	}
}

func (m *machine) lanewise(op binary) emitter {
	return func(fetchB func() operand) {
		b := fetchB()
		for i, acc := range m.acc {
			op(b(i), acc, acc)
		}
	}
}

func (m *machine) withA(op func(a, b, acc Op)) emitter {
	return func(fetchB func() operand) {
		a, b := m.slot(offsetOfA), fetchB()
		for i, acc := range m.acc {
			op(a(i), b(i), acc)
		}
	}
}

func (m *machine) comparison(op binary) emitter {
	return m.lanewise(func(y, x, dst Op) {
		op(y, x, dst)
		m.shrUnsignedByConstant(Imm(uint64(m.bits-1)), dst, dst)
	})
}

func (m *machine) mulAdd(mul binary) emitter {
	return m.withA(func(a, b, acc Op) {
		product := YMM()
		mul(a, b, product)
		m.add(product, acc, acc)
	})
}

func (m *machine) store(func() operand) {
	a := m.slot(offsetOfA)
	for i, acc := range m.acc {
		VMOVDQU(acc, a(i))
	}
}

func (m *machine) pick(a, b, acc Op) {
	mask := zero()
	m.sub(a, mask, mask)
	m.blend(mask, b, acc, acc)
}

func (m *machine) extend(spare, x, dst Op) {
	m.shl(spare, x, dst)
	m.shr(spare, dst, dst)
}

func (m *machine) lookup(func() operand) {
	scale, table, last := uint8(m.bits/8), m.field(offsetOfB), YMM()
	LEAQ(Mem{Base: m.data, Index: table, Scale: scale}, table)
	VPBROADCASTD(Mem{Base: m.pc, Disp: offsetOfA}, last)
	if m.lane == &wide {
		VPSRLQ(Imm(32), last, last)
	}
	// Physical registers, since a gather faults if its operands share one.
	index, mask := reg.Y14, reg.Y13
	for _, acc := range m.acc {
		VPMINUD(last, acc, index)
		VPCMPEQD(mask, mask, mask)
		m.gather(mask, Mem{Base: table, Index: index, Scale: scale}, acc)
	}
}
