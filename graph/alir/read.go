package alir

import (
	"fmt"
	"math/bits"
	"slices"

	"github.com/alkaid-build/alkaid/graph/num"
	"github.com/alkaid-build/alkaid/graph/tensor"
	"github.com/alkaid-build/alkaid/internal/diag"
)

// Read builds the program in an ALIR file, plain or in gzip, as a function from
// the real input x to the output y.
//
// Arithmetic is exact. A declared interval is used where it is part of an
// operation's meaning, and never as a promise about a value.
func Read(b *tensor.Builder, file string, data []byte) error {
	text, err := textOf(data)
	if err != nil {
		return diag.Errorf(diag.Pos{File: file}, "%v", err)
	}
	p, mistake := decode(text)
	if mistake != nil {
		return mistake.locate(file, text)
	}
	b.Site = b.At(tensor.Site{Pos: diag.Pos{File: file}, Name: "ALIR", Caller: tensor.NoSite})
	b.Graph.Nodes = slices.Grow(b.Graph.Nodes, 2*len(p.records))
	r := reader{Builder: b, program: p}
	err = tensor.Try(func() {
		x := b.RealInput("x", []int{len(p.inputShifts)}, tensor.Float64)
		b.Output("y", tensor.Vector(r.run(x.Flat())))
	})
	if at := len(r.values); err != nil && at < len(p.records) {
		return (&fault{p.records[at].offset, fmt.Sprintf("operation %d: %v", at, err)}).locate(file, text)
	} else if err != nil {
		return diag.Errorf(diag.Pos{File: file}, "%v", err)
	}
	return nil
}

type reader struct {
	*tensor.Builder
	*program
	inputs []tensor.Scalar
	// values holds each record's result, always a multiple of its declared step.
	values []tensor.Scalar
}

// run builds every record and returns the outputs.
func (r *reader) run(inputs []tensor.Scalar) []tensor.Scalar {
	r.inputs, r.values = inputs, make([]tensor.Scalar, 0, len(r.records))
	for i := range r.records {
		r.check(&r.records[i])
		value := r.operation(&r.records[i])
		if v, ok := value.Fixed(); ok && v.Mant.BitLen()+v.Exp > 2*maxShift {
			tensor.Failf("the constant result is too large")
		}
		r.values = append(r.values, value)
	}
	results := make([]tensor.Scalar, len(r.outputs))
	for i, out := range r.outputs {
		if out.index >= 0 {
			results[i] = r.scale(r.values[out.index], out.shift, out.neg)
		}
	}
	return results
}

// layouts gives each opcode's number of addresses, and a letter for each item of
// its data: a shift, a value, an input, a table or a sub-operation.
var layouts = map[opcode]struct {
	addrs int
	data  string
}{
	opNeg: {1, ""}, opInput: {0, "i"}, opAdd: {2, "s"}, opSub: {2, "s"}, opRelu: {1, ""}, opQuantize: {1, "s"},
	opAddConst: {1, "vs"}, opConst: {0, "v"}, opMux: {3, "s"}, opMul: {2, ""}, opLookup: {1, "t"},
	opUnary: {1, "o"}, opBitwise: {2, "so"},
	opSum: {1, "bs"}, // a sign bit and a shift, for each address
}

func (r *reader) check(rec *record) {
	layout, repeats := layouts[rec.op], 1
	if rec.op == opSum {
		repeats = max(len(rec.addr), 1)
	}
	if addrs, data := layout.addrs*repeats, len(layout.data)*repeats; len(rec.addr) != addrs || len(rec.data) != data {
		tensor.Failf("opcode %d takes %d addresses and %d data, not %d and %d", rec.op, addrs, data, len(rec.addr), len(rec.data))
	}
	for _, addr := range rec.addr {
		if addr >= len(r.values) {
			tensor.Failf("address %d is not that of an earlier operation", addr)
		}
	}
	for i, v := range rec.data {
		within := func(what string, lo, hi int) {
			if v < int64(lo) || v > int64(hi) {
				tensor.Failf("%s %d is not from %d to %d", what, v, lo, hi)
			}
		}
		switch layout.data[i%len(layout.data)] {
		case 's':
			within("shift", -maxShift, maxShift)
		case 'i':
			within("input", 0, len(r.inputs)-1)
		case 't':
			within("table", 0, len(r.tables)-1)
		case 'o':
			within("sub-operation", 0, 2)
		case 'b':
			within("sign", 0, 1)
		}
	}
}

func (r *reader) apply(op tensor.Op, args ...tensor.Scalar) tensor.Scalar {
	return r.Apply(op, tensor.Exact, args...)
}

func power(exp int) tensor.Scalar { return tensor.Fixed(num.Fixed{Mant: num.I(1), Exp: exp}) }

func (r *reader) scale(x tensor.Scalar, shift int, neg bool) tensor.Scalar {
	if shift != 0 {
		x = r.apply(tensor.Mul, x, power(shift))
	}
	if neg {
		x = r.apply(tensor.Neg, x)
	}
	return x
}

func (r *reader) quantize(x tensor.Scalar, to num.Format) tensor.Scalar {
	return r.apply(tensor.Quantize, x, tensor.Quantizer(num.Quantizer{Format: to, Rounding: num.Floor, Overflow: num.Wrap}))
}

// operand returns one of a record's operands and the exponent of its step.
func (r *reader) operand(rec *record, i int) (tensor.Scalar, int) {
	return r.values[rec.addr[i]], r.records[rec.addr[i]].exp
}

func (r *reader) operation(rec *record) tensor.Scalar {
	switch rec.op {
	case opInput:
		// Bind needs the quantiser first, so the scale moves behind it.
		format, shift := rec.format(), r.inputShifts[rec.data[0]]
		format.Frac += shift
		return r.scale(r.quantize(r.inputs[rec.data[0]], format), shift, false)
	case opConst:
		return tensor.Fixed(num.Fixed{Mant: num.I(rec.data[0]), Exp: rec.exp})
	case opRelu:
		return r.quantize(r.apply(tensor.Max, r.values[rec.addr[0]], tensor.Int(0)), rec.format())
	case opQuantize:
		return r.quantize(r.scale(r.values[rec.addr[0]], int(rec.data[0]), false), rec.format())
	case opMux:
		otherwise := r.scale(r.values[rec.addr[1]], int(rec.data[0]), false)
		return r.quantize(r.apply(tensor.Where, r.topBit(rec.addr[2]), r.values[rec.addr[0]], otherwise), rec.format())
	case opLookup:
		return r.lookup(rec)
	case opUnary:
		return r.scale(r.unary(rec), rec.exp, false)
	case opBitwise:
		return r.scale(r.bitwise(rec), rec.exp, false)
	}
	value, exp := r.arithmetic(rec)
	if exp < rec.exp {
		value = r.scale(r.apply(tensor.Floor, r.scale(value, -rec.exp, false)), rec.exp, false)
	}
	return value
}

// arithmetic returns an exact result and the exponent of its step.
func (r *reader) arithmetic(rec *record) (tensor.Scalar, int) {
	x, exp := r.operand(rec, 0)
	switch rec.op {
	case opNeg:
		return r.apply(tensor.Neg, x), exp
	case opMul:
		y, expY := r.operand(rec, 1)
		return r.apply(tensor.Mul, x, y), exp + expY
	case opAddConst:
		c := num.Fixed{Mant: num.I(rec.data[0]), Exp: -int(rec.data[1])}.Reduce()
		return r.apply(tensor.Add, x, tensor.Fixed(c)), min(exp, c.Exp)
	case opSum:
		terms := make([]tensor.Scalar, len(rec.addr))
		exp += int(rec.data[1])
		for i := range terms {
			term, termExp := r.operand(rec, i)
			shift := int(rec.data[2*i+1])
			terms[i], exp = r.scale(term, shift, rec.data[2*i] == 0), min(exp, termExp+shift)
		}
		return r.Sum(tensor.Exact, tensor.Vector(terms), 0).Item(), exp
	}
	y, expY := r.operand(rec, 1)
	op, shift := tensor.Add, int(rec.data[0])
	if rec.op == opSub {
		op = tensor.Sub
	}
	return r.apply(op, x, r.scale(y, shift, false)), min(exp, expY+shift)
}

// topBit returns a value that is not zero when the top bit of a record's type is set.
func (r *reader) topBit(addr int) tensor.Scalar {
	format := r.records[addr].format()
	switch {
	case format.Signed:
		return r.apply(tensor.Less, r.quantize(r.values[addr], format), tensor.Int(0))
	case format.Bits == 0:
		return tensor.Int(0)
	}
	return r.field(addr, format.Bits-1, 1)
}

// field returns some bits of a record's code as an unsigned integer.
func (r *reader) field(addr, low, width int) tensor.Scalar {
	return r.quantize(r.scale(r.values[addr], -r.records[addr].exp-low, false), num.Format{Bits: width})
}

// lookup indexes by the low bits of the operand's code, which needs no
// subtraction and cannot leave the table.
func (r *reader) lookup(rec *record) tensor.Scalar {
	entries, domain := r.tables[rec.data[0]].entries, r.records[rec.addr[0]].codes
	if !domain.Count().Is(int64(len(entries))) {
		tensor.Failf("table %d has %d entries, but its index takes %s values", rec.data[0], len(entries), domain.Count())
	}
	width := bits.Len(uint(len(entries) - 1))
	list := make([]tensor.Scalar, 1<<width)
	for i := range list {
		from := i
		if i >= len(entries) { // repeating the other half costs least
			from -= len(list) / 2
		}
		list[(int(domain.Lo.Low64())+i)&(len(list)-1)] = tensor.Fixed(num.Fixed{Mant: num.I(entries[from]), Exp: rec.exp})
	}
	return r.Take(list, tensor.Of(r.field(rec.addr[0], 0, width))).Item()
}

// unary returns the code of a unary bit operation's result.
func (r *reader) unary(rec *record) tensor.Scalar {
	source := rec.addr[0]
	format := r.records[source].format()
	if rec.data[0] == unaryNot && rec.codes.Signed() {
		return r.apply(tensor.Sub, tensor.Int(-1), r.scale(r.values[source], format.Frac, false))
	}
	code, ones := r.field(source, 0, format.Bits), tensor.Integer(num.Mask(format.Bits))
	switch rec.data[0] {
	case unaryNot:
		return r.apply(tensor.Xor, code, ones)
	case unaryAny:
		return r.apply(tensor.Less, tensor.Int(0), code)
	}
	return r.apply(tensor.Equal, code, ones)
}

// bitwise returns the code of a binary bit operation's result.
func (r *reader) bitwise(rec *record) tensor.Scalar {
	x, expX := r.operand(rec, 0)
	y, expY := r.operand(rec, 1)
	shift := int(rec.data[0])
	exp := min(expX, expY+shift)
	op := [...]tensor.Op{bitwiseAnd: tensor.And, bitwiseOr: tensor.Or, bitwiseXor: tensor.Xor}[rec.data[1]]
	return r.apply(op, r.scale(x, -exp, false), r.scale(y, shift-exp, false))
}
