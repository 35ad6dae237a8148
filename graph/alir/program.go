// Package alir reads and writes ALIR version 4, the JSON form in which the
// Python compiler saves combinational logic.
package alir

import "github.com/alkaid-build/alkaid/graph/num"

const (
	metaName    = "ALIRModel"
	specVersion = 4
)

type opcode int8

// The operations, numbered as in the file. Below, a, b and c are a record's addr.
const (
	opNeg      opcode = iota - 2 // -a
	opInput                      // input data[0], quantised
	opAdd                        // a + b * 2^data[0]
	opSub                        // a - b * 2^data[0]
	opRelu                       // max(a, 0), quantised
	opQuantize                   // a * 2^data[0], quantised
	opAddConst                   // a + data[0] * 2^-data[1]
	opConst                      // data[0] steps
	opMux                        // a if the top bit of c is set, else b * 2^data[0]; quantised
	opMul                        // a * b
	opLookup                     // the entry for a in table data[0]
	opUnary                      // on the bits of a; data[0] says what
	opBitwise                    // on a and b * 2^data[0]; data[1] says what
	opSum                        // of any number of terms; data holds a sign and a shift for each
)

// The sub-operations of opUnary, and of opBitwise.
const (
	unaryNot, bitwiseAnd = iota, iota
	unaryAny, bitwiseOr
	unaryAll, bitwiseXor
)

// interval is the values codes * 2^exp. To quantise to it is to drop the bits
// below its step and above its width.
type interval struct {
	codes num.Range
	exp   int
}

func (q interval) format() num.Format {
	if q.codes.IsPoint() && q.codes.Lo.Is(0) {
		return num.Format{Frac: -q.exp}
	}
	return num.Format{Signed: q.codes.Signed(), Bits: q.codes.Width(), Frac: -q.exp}
}

// record is one operation.
type record struct {
	op   opcode
	addr []int
	data []int64
	interval
	offset int // in the text that it was read from
}

// table holds an entry, in steps of the result, for each code of its index from
// the lowest up.
type table struct {
	entries []int64
	interval
}

// output is record index times 2^shift, perhaps negated. Index -1 means zero.
type output struct {
	index, shift int
	neg          bool
}

// program is the content of a file.
type program struct {
	inputShifts []int
	outputs     []output
	records     []record
	tables      []table
}
