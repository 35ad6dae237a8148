// Command convert writes the AVX2 forms of package vectors' conversions between
// a column of floats and a block of 32-bit codes.
package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const block = 64

// The offsets of the fields of package vectors' narrowDecoder.
const (
	scale    = 0
	step     = 8
	roundsUp = 8 + 4*iota
	floor
	roof
	lo
	span
	wrapMask
	shift
	offStep
)

func main() {
	ConstraintExpr("!purego")
	decoder("decodeFloat32", loadFloat32)
	decoder("decodeFloat64", loadFloat64)
	decoder("decodeRounded", func(c column) reg.VecVirtual {
		v := loadFloat64(c)
		VCVTPD2PSY(v, v.AsX())
		VCVTPS2PD(v.AsX(), v)
		return v
	})
	encoder()
	Generate()
}

// column walks down rows that are stride bytes apart, four at a time.
type column struct{ at, stride, triple reg.Register }

func newColumn() column {
	c := column{Load(Param("values"), GP64()), Load(Param("stride"), GP64()), GP64()}
	LEAQ(Mem{Base: c.stride, Index: c.stride, Scale: 2}, c.triple)
	return c
}

func (c column) row(i int) Mem {
	return []Mem{
		{Base: c.at},
		{Base: c.at, Index: c.stride, Scale: 1},
		{Base: c.at, Index: c.stride, Scale: 2},
		{Base: c.at, Index: c.triple, Scale: 1},
	}[i]
}

func (c column) advance() { LEAQ(Mem{Base: c.at, Index: c.stride, Scale: 4}, c.at) }

func loadFloat32(c column) reg.VecVirtual {
	v := YMM()
	VMOVSS(c.row(0), v.AsX())
	for i := 1; i < 4; i++ {
		VINSERTPS(Imm(uint64(i<<4)), c.row(i), v.AsX(), v.AsX())
	}
	VCVTPS2PD(v.AsX(), v)
	return v
}

func loadFloat64(c column) reg.VecVirtual {
	v, upper := YMM(), XMM()
	VMOVSD(c.row(0), v.AsX())
	VMOVHPD(c.row(1), v.AsX(), v.AsX())
	VMOVSD(c.row(2), upper)
	VMOVHPD(c.row(3), upper, upper)
	VINSERTF128(Imm(1), upper, v, v)
	return v
}

// repeat emits a loop over a block of codes, each turn of which handles n.
func repeat(name string, codes reg.Register, n int, body func(at Mem)) {
	i := GP64()
	XORL(i.As32(), i.As32())
	Label(name)
	body(Mem{Base: codes, Index: i, Scale: 4})
	ADDQ(Imm(uint64(n)), i)
	CMPQ(i, Imm(block))
	JB(LabelRef(name))
}

func decoder(name string, load func(column) reg.VecVirtual) {
	TEXT(name, NOSPLIT, "func(codes *int32, values *byte, stride int, d *byte) (ok bool)")
	codes, d, bad := Load(Param("codes"), GP64()), Mem{Base: Load(Param("d"), GP64())}, YMM()
	VPXOR(bad, bad, bad)
	countQuarters(codes, d, bad, load)
	quantize(codes, d, bad)
	ok := GP8()
	VPTEST(bad, bad)
	SETEQ(ok)
	Store(ok, Return("ok"))
	VZEROUPPER()
	RET()
}

// countQuarters stores each value in quarter steps, rounded to odd. One that is
// too large becomes the least int32.
func countQuarters(codes reg.Register, d Mem, bad reg.VecVirtual, load func(column) reg.VecVirtual) {
	const down, up, notEqual = 9, 10, 4 // operands of VROUNDPD and VCMPPD
	c, toHalves, fromHalves := newColumn(), YMM(), YMM()
	VBROADCASTSD(d.Offset(scale), toHalves)
	VBROADCASTSD(d.Offset(step), fromHalves)
	repeat("count", codes, 4, func(at Mem) {
		x, halves, t := load(c), YMM(), YMM()
		c.advance()
		VMULPD(toHalves, x, halves)
		Comment("NaN and underflow do not scale back")
		VMULPD(fromHalves, halves, t)
		VCMPPD(Imm(notEqual), x, t, t)
		VPOR(t, bad, bad)
		VROUNDPD(Imm(down), halves, t)
		VROUNDPD(Imm(up), halves, halves)
		VADDPD(halves, t, t)
		VCVTTPD2DQY(t, t.AsX())
		VMOVDQU(t.AsX(), at)
	})
}

// quantize turns quarter steps into codes, in place.
func quantize(codes reg.Register, d Mem, bad reg.VecVirtual) {
	field := map[int]reg.VecVirtual{}
	for offset := roundsUp; offset <= offStep; offset += 4 {
		field[offset] = YMM()
		VPBROADCASTD(d.Offset(offset), field[offset])
	}
	repeat("quantize", codes, 8, func(at Mem) {
		q, t, u := YMM(), YMM(), YMM()
		VMOVDQU(at, q)
		Comment("only the least int32 has a negative size")
		VPABSD(q, t)
		VPSRLD(Imm(31), t, t)
		VPAND(field[offStep], q, u)
		VPOR(t, u, t)
		VPOR(t, bad, bad)

		Comment("look up 8*sign + quarters%8 in roundsUp")
		VPSLLD(Imm(29), q, t)
		VPSRLD(Imm(29), t, t)
		VPSRLD(Imm(31), q, u)
		VPSLLD(Imm(3), u, u)
		VPOR(t, u, t)
		VPSRLVD(t, field[roundsUp], t)
		VPSLLD(Imm(31), t, t)
		VPSRLD(Imm(31), t, t)
		VPSRAD(Imm(2), q, q)
		VPADDD(t, q, q)

		Comment("saturate, wrap, and check the range")
		VPMAXSD(field[floor], q, q)
		VPMINSD(field[roof], q, q)
		VPSUBD(field[lo], q, q)
		VPAND(field[wrapMask], q, q)
		VPMINUD(field[span], q, t)
		VPXOR(t, q, t)
		VPOR(t, bad, bad)
		VPADDD(field[lo], q, q)
		VPSLLVD(field[shift], q, q)
		VMOVDQU(q, at)
	})
}

func encoder() {
	TEXT("encodeFloat64", NOSPLIT, "func(values *byte, stride int, codes *int32, step float64)")
	c, size := newColumn(), YMM()
	VBROADCASTSD(NewParamAddr("step", 24), size)
	repeat("encode", Load(Param("codes"), GP64()), 4, func(at Mem) {
		v, upper := YMM(), XMM()
		VCVTDQ2PD(at, v)
		VMULPD(size, v, v)
		VEXTRACTF128(Imm(1), v, upper)
		VMOVSD(v.AsX(), c.row(0))
		VMOVHPD(v.AsX(), c.row(1))
		VMOVSD(upper, c.row(2))
		VMOVHPD(upper, c.row(3))
		c.advance()
	})
	VZEROUPPER()
	RET()
}
