// Package eval runs scalar graphs exactly, on many samples at once.
//
// A graph compiles to code for a machine with one accumulator. The accumulator
// and each slot of memory hold one value for a block of samples, so on a CPU
// with vector instructions the accumulator stays in registers, and a chain such
// as sum, round, saturate never touches memory. Each node gets the narrowest
// lane that holds the bits which its users need.
package eval

import (
	"fmt"

	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/graph/num"
)

// Block is the number of samples that a Machine evaluates at once.
const Block = 64

// lane is how a value is stored. The two machine words wrap around.
type lane uint8

const (
	narrow lane = iota // int32
	wide               // int64
	exact              // num.Int
	numLanes
	// crossing marks code that moves a value between lanes.
	crossing = numLanes
)

type opcode uint8

// The instructions. A is the slot that instr.a names. B is the slot or, with
// the immediate flag, the constant that instr.b names. The generator of the
// vector code lists them in the same order.
const (
	opMulAddShort opcode = iota // opMulAdd where A and B fit 32 bits
	opMulAdd                    // acc += A * B, for a constant B
	opLoadMul                   // acc = A * B, for a constant B
	opStore                     // A = acc
	opLoad                      // acc = B
	opAdd                       // acc += B, and likewise up to opMax
	opMul
	opAnd
	opOr
	opXor
	opMin
	opMax
	opLess    // acc = 1 if acc < B, else 0
	opGreater // acc = 1 if acc > B, else 0
	opEqual   // acc = 1 if acc = B, else 0
	opPick    // acc = B where A is 1
	opShr     // acc >>= B, for a constant B
	opExtend  // acc = acc << B >> B; in the exact lane, its low B bits, signed
	opLookup  // acc = constants[b + min(uint32(acc), a)]
	opConvert // A = B, which is in lane instr.from

	immediate opcode = 1 << 5
)

// instr is one instruction. The vector code knows its layout.
type instr struct {
	op         opcode
	lane, from lane
	a, b       int32
}

// segment is a run of code in one lane. The accumulator does not outlive it.
type segment struct {
	lane lane
	code []instr
}

// place is a slot of one lane or, until slots are allocated, a register.
type place struct {
	lane lane
	slot int32
}

// Program is a compiled graph. It is safe for concurrent use.
type Program struct {
	graph    *graph.Graph
	guards   *guards
	segments []segment
	slots    [numLanes]int32

	// Constants and tables. Narrow code holds its constants in the instruction.
	narrowData []int32
	wideData   []int64
	exactData  []num.Int

	inputs, outputs []place
	undefined       place // if there are guards
}

// Graph returns the graph that p was compiled from.
func (p *Program) Graph() *graph.Graph { return p.graph }

// Rows returns the raw outputs for each row of raw inputs, which must fit their
// ports. The row of an undefined sample is nil.
func (p *Program) Rows(inputs [][]num.Int) [][]num.Int {
	m, outputs := p.NewMachine(), make([][]num.Int, len(inputs))
	for start := 0; start < len(inputs); start += Block {
		block := inputs[start:min(start+Block, len(inputs))]
		for i, row := range block {
			for c, v := range row {
				m.Inputs[c].Set(i, v)
			}
		}
		undefined := m.Run(len(block))
		for i := range block {
			if undefined>>i&1 == 0 {
				outputs[start+i] = Row(m.Outputs, i)
			}
		}
	}
	return outputs
}

// UndefinedError reports a sample for which the source has no value.
type UndefinedError struct {
	Row    int   // counted from 0
	Origin int32 // of the Guard node that is set
}

func (e *UndefinedError) Error() string {
	return fmt.Sprintf("row %d reaches a point where the source raises an error, or its result is infinite or not a number", e.Row+1)
}

// Explain returns the error for a row of raw inputs that is undefined.
func (p *Program) Explain(row int, inputs []num.Int) *UndefinedError {
	return &UndefinedError{Row: row, Origin: p.graph.Nodes[p.guards.cause(inputs)].Origin}
}

// Run is Compile and Rows. With the rows it returns an *UndefinedError for the
// first undefined sample, if there is one.
func Run(g *graph.Graph, inputs [][]num.Int) ([][]num.Int, error) {
	p := Compile(g)
	outputs := p.Rows(inputs)
	for i, row := range outputs {
		if row == nil {
			return outputs, p.Explain(i, inputs[i])
		}
	}
	return outputs, nil
}
