package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// binary emits dst = x op y. As in Go's assembler y comes first, and only it may be in memory.
type binary func(y, x, dst Op)

func plain(op func(...Op)) binary { return func(y, x, dst Op) { op(y, x, dst) } }

// lane is the arithmetic on words of one size. Comparisons give masks.
type lane struct {
	bits                            int
	add, sub, mul, mulShort         binary
	min, max, greater, equal        binary
	shl, shr, shrUnsignedByConstant binary
	blend                           func(mask, set, clear, dst Op)
	gather                          func(mask, from, dst Op)
}

var narrow = lane{
	bits: 32,
	add:  plain(VPADDD), sub: plain(VPSUBD), mul: plain(VPMULLD), mulShort: plain(VPMULLD),
	min: plain(VPMINSD), max: plain(VPMAXSD), greater: plain(VPCMPGTD), equal: plain(VPCMPEQD),
	shl: plain(VPSLLVD), shr: plain(VPSRAVD), shrUnsignedByConstant: plain(VPSRLD),
	blend: VBLENDVPS, gather: VPGATHERDD,
}

// wide makes up for the 64-bit instructions that AVX2 lacks.
var wide = lane{
	bits: 64,
	add:  plain(VPADDQ), sub: plain(VPSUBQ), mul: mul64, mulShort: plain(VPMULDQ),
	min: min64, max: max64, greater: plain(VPCMPGTQ), equal: plain(VPCMPEQQ),
	shl: plain(VPSLLVQ), shr: shr64, shrUnsignedByConstant: plain(VPSRLQ),
	blend: VBLENDVPD, gather: VPGATHERQQ,
}

func zero() reg.VecVirtual {
	v := YMM()
	VPXOR(v, v, v)
	return v
}

func inRegister(x Op) Op {
	if !IsMem(x) {
		return x
	}
	v := YMM()
	VMOVDQU(x, v)
	return v
}

func mul64(y, x, dst Op) {
	const swapHalves = 0b10110001
	y = inRegister(y)
	cross, other := YMM(), YMM()
	VPSHUFD(Imm(swapHalves), y, cross)
	VPMULLD(x, cross, cross)
	VPSHUFD(Imm(swapHalves), cross, other)
	VPADDD(other, cross, cross)
	VPSLLQ(Imm(32), cross, cross)
	VPMULUDQ(y, x, dst)
	VPADDQ(cross, dst, dst)
}

func min64(y, x, dst Op) {
	mask := YMM()
	VPCMPGTQ(y, x, mask)
	VBLENDVPD(mask, y, x, dst)
}

func max64(y, x, dst Op) {
	y = inRegister(y)
	mask := YMM()
	VPCMPGTQ(x, y, mask)
	VBLENDVPD(mask, y, x, dst)
}

func shr64(count, x, dst Op) {
	sign := zero()
	VPCMPGTQ(x, sign, sign)
	VPXOR(sign, x, dst)
	VPSRLVQ(count, dst, dst)
	VPXOR(sign, dst, dst)
}
