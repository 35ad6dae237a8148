package alir

import (
	"crypto/sha256"
	"fmt"
	"math/bits"
	"strconv"

	"github.com/alkaid-build/alkaid/graph/num"
)

// encode returns the program as JSON, with a line for each record and table.
func (p *program) encode() []byte {
	const bytesPerRecord = 64
	out := make([]byte, 0, bytesPerRecord*len(p.records))
	out = fmt.Appendf(out, `{"meta":%q,"spec_version":%d,"model":[[%d,%d],`+"\n", metaName, specVersion, len(p.inputShifts), len(p.outputs))
	out = append(appendList(out, p.inputShifts, ",", appendInt), ",\n"...)
	out = append(appendList(out, p.outputs, ",", func(b []byte, o output) []byte { return appendInt(b, o.index) }), ",\n"...)
	out = append(appendList(out, p.outputs, ",", func(b []byte, o output) []byte { return appendInt(b, o.shift) }), ",\n"...)
	out = append(appendList(out, p.outputs, ",", func(b []byte, o output) []byte { return strconv.AppendBool(b, o.neg) }), ",\n"...)
	out = append(appendList(out, p.records, ",\n", appendRecord), ",\n1,1,\n"...) // carry_size, adder_size
	if len(p.tables) == 0 {
		return append(out, "null]}\n"...)
	}
	return append(appendList(out, p.tables, ",\n", appendTable), "]}\n"...)
}

func appendList[T any](out []byte, items []T, separator string, appendItem func([]byte, T) []byte) []byte {
	out = append(out, '[')
	for i, item := range items {
		if i > 0 {
			out = append(out, separator...)
		}
		out = appendItem(out, item)
	}
	return append(out, ']')
}

func appendInt[T ~int | ~int8 | ~int64](out []byte, v T) []byte {
	return strconv.AppendInt(out, int64(v), 10)
}

// appendReal writes code * 2^exp exactly, with a point so that Python reads a float.
func appendReal(out []byte, code num.Int, exp int) []byte {
	v := num.Fixed{Mant: code, Exp: exp}.Reduce()
	if v.Exp < 0 {
		return append(out, v.String()...)
	}
	whole := v.Mant.Lsh(v.Exp)
	if small, fits := whole.Int64(); fits {
		return append(appendInt(out, small), ".0"...)
	}
	return append(append(out, whole.String()...), ".0"...)
}

// appendRecord leaves latency and cost at 0; the Python compiler works them out.
func appendRecord(out []byte, r record) []byte {
	out = append(appendList(append(out, '['), r.addr, ",", appendInt), ',')
	out = append(appendInt(out, r.op), ',')
	out = append(appendList(out, r.data, ",", appendInt), ",["...)
	out = append(appendReal(out, r.codes.Lo, r.exp), ',')
	out = append(appendReal(out, r.codes.Hi, r.exp), ',')
	return append(appendReal(out, num.I(1), r.exp), "],0,0]"...)
}

func appendTable(out []byte, t table) []byte {
	out = fmt.Appendf(out, `{"spec":{"hash":%q,"out_qint":{"min":%s,"max":%s,"step":%s},"inp_width":%d},"table":`, t.hash(),
		appendReal(nil, t.codes.Lo, t.exp), appendReal(nil, t.codes.Hi, t.exp), appendReal(nil, num.I(1), t.exp), bits.Len(uint(len(t.entries)-1)))
	return append(appendList(out, t.entries, ",", appendInt), '}')
}

// hash names a table by its entries.
func (t *table) hash() string {
	return fmt.Sprintf("%x", sha256.Sum256(appendList(nil, t.entries, ",", appendInt)))
}
