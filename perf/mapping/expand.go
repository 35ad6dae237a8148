package mapping

import (
	"github.com/alkaid-build/alkaid/targets/netlist"
)

// expansion breaks a netlist's cells into gates and carry chains, as a synthesis
// tool's first steps do.
type expansion struct {
	*network
	fabric
	net *netlist.Netlist
	// results holds the signals of every cell, each from its entry in first.
	results []signal
	first   []int32
	readers []int32 // by bit of results
	// deferred holds the sums that are built as part of their one reader.
	deferred map[int][]addend
	tables   map[int32]*slicedTable
}

// slicedTable has a plane for each bit of a table's entries.
type slicedTable struct {
	planes [][]uint64
	random bool
}

// expand returns the network of a netlist, and its outputs.
func expand(net *netlist.Netlist, f fabric) (*network, []signal) {
	e := &expansion{fabric: f, net: net, first: make([]int32, len(net.Cells)+1), deferred: map[int][]addend{}, tables: map[int32]*slicedTable{}}
	for i, c := range net.Cells {
		e.first[i+1] = e.first[i] + c.Width
	}
	wires := int(e.first[len(net.Cells)])
	e.network, e.results, e.readers = newNetwork(3*wires), make([]signal, wires), make([]int32, wires)
	var ports netlist.Bits
	for _, port := range net.Outputs {
		for _, bits := range port {
			ports = append(ports, bits...)
		}
	}
	e.countReaders(ports)
	for i := range net.Cells {
		e.cell(i)
	}
	return e.network, e.signals(ports)
}

func (e *expansion) countReaders(ports netlist.Bits) {
	count := func(bits netlist.Bits) {
		for _, b := range trimmed(bits, true) {
			if !b.IsConstant() {
				cell, position := e.net.Source(b)
				e.readers[int(e.first[cell])+position]++
			}
		}
	}
	count(ports)
	for i := range e.net.Cells {
		for operand := range int(e.net.Cells[i].Arity) {
			count(e.net.Operand(&e.net.Cells[i], operand))
		}
	}
}

func (e *expansion) result(cell int) []signal { return e.results[e.first[cell]:e.first[cell+1]] }

func (e *expansion) signal(b netlist.Bit) signal {
	if b.IsConstant() {
		return signal(b)
	}
	cell, position := e.net.Source(b)
	if addends, waits := e.deferredSum(cell); waits {
		making := e.making
		e.sum(addends, e.result(cell))
		e.making = making
	}
	if b.Inverted() {
		return e.result(cell)[position].not()
	}
	return e.result(cell)[position]
}

func (e *expansion) signals(bits netlist.Bits) []signal {
	signals := make([]signal, len(bits))
	for i, b := range bits {
		signals[i] = e.signal(b)
	}
	return signals
}

func (e *expansion) cell(index int) {
	c, out := &e.net.Cells[index], e.result(index)
	switch c.Op {
	case netlist.Add, netlist.Mul:
		e.arithmetic(index)
		return
	case netlist.Register:
		for i, b := range e.net.Operand(c, 0) {
			out[i] = e.register(b)
		}
		return
	}
	var in [3][]signal
	for i := range int(c.Arity) {
		in[i] = e.signals(e.net.Operand(c, i))
	}
	switch a, b := in[0], in[1]; c.Op {
	case netlist.Less:
		out[0] = e.less(a, b)
	case netlist.Equal:
		e.making = compareGate
		out[0] = e.equal(a, b)
	case netlist.FullAdd:
		e.making = counterGate
		out[0], out[1] = e.fullAdd(a[0], b[0], in[2][0])
	case netlist.Lookup:
		table := e.sliced(c.Ref)
		e.random = table.random
		for i, plane := range table.planes {
			out[i] = e.table(plane, a, e.lutInputs)
		}
	case netlist.LUT: // one LUT has both outputs
		out[0] = e.add(fixedLUT, uint64(index), a...)
		out[1] = out[0]
	case netlist.Carry:
		below := in[2][0]
		for i := range a {
			e.place = uint8(i % placesInCell)
			out[i], below = e.selectPlace(below, b[i], a[i])
			out[len(a)+i] = below
		}
	default:
		for i := range out {
			out[i] = e.column(c.Op, &in, i)
		}
	}
}

// column returns one bit of a cell whose bits are independent.
func (e *expansion) column(op netlist.Op, in *[3][]signal, i int) signal {
	switch e.making = plainGate; op {
	case netlist.Mux:
		e.making = muxGate
		return e.mux(in[0][0], in[1][i], in[2][i])
	case netlist.And:
		return e.and(in[0][i], in[1][i])
	case netlist.Or:
		return e.or(in[0][i], in[1][i])
	case netlist.Xor:
		return e.xor(in[0][i], in[1][i])
	case netlist.Copy:
		return in[0][i]
	}
	return e.input()
}

// register returns a flip-flop. A multiplexer that only serves to load it with
// a constant becomes its reset.
func (e *expansion) register(data netlist.Bit) signal {
	if !data.IsConstant() && !data.Inverted() {
		cell, i := e.net.Source(data)
		if c := &e.net.Cells[cell]; c.Op == netlist.Mux && e.readers[int(e.first[cell])+i] == 1 {
			condition, set, unset := e.signal(e.net.Operand(c, 0)[0]), e.signal(e.net.Operand(c, 1)[i]), e.signal(e.net.Operand(c, 2)[i])
			if unset.isConstant() {
				condition, set, unset = condition.not(), unset, set
			}
			if set.isConstant() {
				return e.add(register, uint64(set), unset, condition)
			}
		}
	}
	s := e.signal(data)
	if s.isConstant() {
		return s
	}
	return e.add(register, 0, s)
}

func (e *expansion) sliced(table int32) *slicedTable {
	if e.tables[table] == nil {
		t, sliced := &e.net.Tables[table], &slicedTable{}
		for bit := range t.Width {
			plane := make([]uint64, (len(t.Entries)+63)/64)
			for i, v := range t.Entries {
				plane[i/64] |= uint64(v.Bit(bit)) << (i % 64)
			}
			sliced.planes = append(sliced.planes, plane)
		}
		sliced.random, e.tables[table] = t.IndexBits > e.lutInputs && isRandom(sliced.planes), sliced
	}
	return e.tables[table]
}
