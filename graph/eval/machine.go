package eval

import "github.com/alkaid-build/alkaid/graph/num"

// Column is the raw integers of one port element for a block of samples.
// Exactly one field is set, and it is wide enough for the element's range.
type Column struct {
	Int32 *[Block]int32
	Int64 *[Block]int64
	Exact *[Block]num.Int
}

// At returns the value for sample i.
func (c Column) At(i int) num.Int {
	switch {
	case c.Int32 != nil:
		return num.I(int64(c.Int32[i]))
	case c.Int64 != nil:
		return num.I(c.Int64[i])
	}
	return c.Exact[i]
}

// Set sets the value for sample i.
func (c Column) Set(i int, v num.Int) {
	switch {
	case c.Int32 != nil:
		c.Int32[i] = int32(v.Low64())
	case c.Int64 != nil:
		c.Int64[i] = v.Low64()
	default:
		c.Exact[i] = v
	}
}

// Row returns the values of columns for sample i.
func Row(columns []Column, i int) []num.Int {
	row := make([]num.Int, len(columns))
	for c, column := range columns {
		row[c] = column.At(i)
	}
	return row
}

// Machine is the memory for running a Program on one goroutine: fill Inputs,
// call Run, read Outputs, and repeat.
type Machine struct {
	Inputs, Outputs []Column

	program  *Program
	narrow   [][Block]int32
	wide     [][Block]int64
	exact    [][Block]num.Int
	portable bool // use no vector instructions
}

// NewMachine returns a machine for p.
func (p *Program) NewMachine() *Machine {
	m := &Machine{
		program:  p,
		narrow:   make([][Block]int32, p.slots[narrow]),
		wide:     make([][Block]int64, p.slots[wide]),
		exact:    make([][Block]num.Int, p.slots[exact]),
		portable: !hasVectors,
	}
	for _, at := range p.inputs {
		m.Inputs = append(m.Inputs, m.column(at))
	}
	for _, at := range p.outputs {
		m.Outputs = append(m.Outputs, m.column(at))
	}
	return m
}

func (m *Machine) column(at place) Column {
	switch at.lane {
	case narrow:
		return Column{Int32: &m.narrow[at.slot]}
	case wide:
		return Column{Int64: &m.wide[at.slot]}
	}
	return Column{Exact: &m.exact[at.slot]}
}

// Run evaluates the first n samples, and leaves Inputs as they are. Bit i of
// the result is set if sample i is undefined.
func (m *Machine) Run(n int) (undefined uint64) {
	p := m.program
	for _, s := range p.segments {
		switch {
		case s.lane <= wide && m.portable:
			m.runPortable(s)
		case s.lane <= wide:
			m.runVectors(s)
		case s.lane == exact:
			runExact(s.code, m.exact, p.exactData, n)
		default:
			for _, in := range s.code {
				m.convert(in, n)
			}
		}
	}
	if p.guards != nil {
		for i, bit := range m.narrow[p.undefined.slot][:n] {
			undefined |= uint64(bit) << i
		}
	}
	return undefined
}

func (m *Machine) runPortable(s segment) {
	if s.lane == narrow {
		runWords(s.code, m.narrow, m.program.narrowData)
	} else {
		runWords(s.code, m.wide, m.program.wideData)
	}
}

func (m *Machine) convert(in instr, n int) {
	switch to, from := m.column(place{in.lane, in.a}), m.column(place{in.from, in.b}); {
	case in.lane == wide && in.from == narrow:
		resize(to.Int64, from.Int32)
	case in.lane == narrow && in.from == wide:
		resize(to.Int32, from.Int64)
	default:
		for i := range n {
			to.Set(i, from.At(i))
		}
	}
}

func resize[To, From word](to *[Block]To, from *[Block]From) {
	for i := 0; i < Block; i += 4 {
		to[i], to[i+1], to[i+2], to[i+3] = To(from[i]), To(from[i+1]), To(from[i+2]), To(from[i+3])
	}
}
