// Package mapping estimates a design from its netlist, the way a synthesis tool
// would see it: as single bits of logic, covered with LUTs and carry chains. The
// device's `mapping` section turns counts of those into area and delay.
package mapping

import (
	"math/bits"
	"slices"

	"github.com/alkaid-build/alkaid/perf"
	"github.com/alkaid-build/alkaid/targets/netlist"
)

// Circuit is a netlist covered with a device's cells.
type Circuit struct {
	// Area counts them.
	Area perf.AreaTerms

	fabric
	nodes   []node
	outputs []signal
	readers []int32 // by node; 0 for one that is no cell
	// polarities has bit 0 set if a node is needed as it is, and bit 1 if a reader
	// that cannot invert needs its complement.
	polarities []uint8
	supports   []uint8 // see tableSupports
	cells      int
}

const plain, complement = 1, 2

// Map covers a netlist, as it is, with the cells of a device.
func Map(net *netlist.Netlist, device *perf.Device) *Circuit {
	f := fabricOf(device)
	w, outputs := expand(net, f)
	if f.sweeps && len(w.nodes) <= mostSwept {
		w, outputs = sweep(w, outputs, (*network).whole, nil)
	}
	return newCircuit(cover(w, outputs, f, quick(f)))
}

func newCircuit(luts *covering) *Circuit {
	c := &Circuit{fabric: luts.fabric, nodes: luts.nodes, outputs: luts.outputs, readers: luts.readers}
	c.findPolarities()
	c.supports = c.tableSupports()
	for i := range int32(len(c.nodes)) {
		if i > 0 && c.readers[i] > 0 {
			c.count(i)
		}
	}
	c.countDeep(func(i int) int32 { return luts.deadlines[i] - luts.arrivals[i] })
	if c.shiftRegisters {
		c.countShiftRegisters()
	}
	return c
}

func (c *Circuit) findPolarities() {
	c.polarities = make([]uint8, len(c.nodes))
	need := func(signals []signal) {
		for _, s := range signals {
			c.polarities[s.node()] |= plain << (s & 1)
		}
	}
	need(c.outputs)
	for i := range c.nodes {
		if n := &c.nodes[i]; c.readers[i] > 0 && !n.isGate() {
			need(n.inputs())
		}
	}
}

// needsInverter reports whether a node's complement takes a LUT of its own. One
// that ends in a LUT can give either polarity, but not both.
func (c *Circuit) needsInverter(i int32) bool {
	if n := &c.nodes[i]; n.isGate() || n.kind == chainSum && !c.selectChain && !c.pairedChain {
		return c.polarities[i] == plain|complement
	}
	return c.polarities[i]&complement != 0
}

func (c *Circuit) count(i int32) {
	n, area := &c.nodes[i], &c.Area
	luts := float64(int(1) << max(int(n.arity)-mostInputs, 0)) // a wider one is several, joined by the slice's multiplexers
	if c.needsInverter(i) {
		area.Inverter += luts
	}
	if c.absorbedBy(n) != nil {
		return
	}
	switch c.cells++; n.kind {
	case carry:
		area.Carry++
	case chainSum:
		if !c.selectChain && !c.pairedChain {
			area.Sum++
		}
	case fixedLUT, sumGate:
		area.Sum++
	case counterGate:
		area.Counter++
	case compareGate:
		area.Compare++
	case muxGate:
		area.Mux++
	case plainGate:
		area.Gate++
	case restructuredGate:
		area.Restructured += luts
	case tableGate:
		area.Table++
	case tableMuxGate:
		if c.joinedInputs > 0 && !c.joinsTables(n) {
			area.Table++
		} else if int(c.supports[i]) > c.joinedInputs {
			area.TableMux++
		}
	}
	if c.pairedChain && (n.kind == chainSum || n.kind == carry && !c.sharesPlace(i)) {
		area.Sum++
	}
}

// sharesPlace reports whether a carry's sum is needed too. The two are neighbours, and share one LUT.
func (c *Circuit) sharesPlace(i int32) bool {
	before := &c.nodes[i-1]
	return before.kind == chainSum && before.in == c.nodes[i].in && c.readers[i-1] > 0
}

// absorbedBy returns the sum whose LUT has room for a gate that alone reads it, or nil.
func (c *Circuit) absorbedBy(gate *node) *node {
	if !gate.isGate() || c.selectChain || c.pairedChain {
		return nil
	}
	for _, s := range gate.inputs() {
		sum := &c.nodes[s.node()]
		if sum.kind != chainSum || c.readers[s.node()] != 1 {
			continue
		}
		extra := -1 // for the sum itself
		for _, other := range gate.inputs() {
			if !slices.ContainsFunc(sum.inputs(), func(in signal) bool { return in == other }) {
				extra++
			}
		}
		if extra+int(sum.arity) <= c.lutInputs {
			return sum
		}
	}
	return nil
}

// countShiftRegisters finds the runs of flip-flops that nothing else reads.
func (c *Circuit) countShiftRegisters() {
	const shortest, longest = 3, 32
	lengths := make([]int32, len(c.nodes))
	for i := range c.nodes {
		if n := &c.nodes[i]; n.kind == register && n.arity == 1 && c.readers[i] > 0 {
			if lengths[i] = 1; c.readers[n.in[0].node()] == 1 {
				lengths[i] += lengths[n.in[0].node()]
			}
			if lengths[i]%longest == shortest {
				c.Area.Shift++
			}
		}
	}
}

// doublings is about the binary logarithm of n, by arithmetic that every machine does alike.
func doublings(n int) float64 {
	whole := bits.Len(uint(n)) - 1
	return float64(whole-1) + float64(n)/float64(int(1)<<whole)
}

// path is the steps that lead to a node.
type path struct {
	steps perf.DelayTerms
	ns    float64
}

// SlowestPath counts the steps on the path that is slowest under some weights.
func (c *Circuit) SlowestPath(weights perf.DelayTerms) perf.DelayTerms {
	paths, prices := make([]path, len(c.nodes)), weights.List()
	var slowest, next path
	counts := next.steps.List()
	consider := func(best *path, s signal, reader *node, input int) {
		if !s.isConstant() {
			next.steps = paths[s.node()].steps
			c.step(&next.steps, s, reader, input)
			if next.ns = perf.Weigh(counts, prices); next.ns > best.ns {
				*best = next
			}
		}
	}
	for i := range c.nodes {
		n, best := &c.nodes[i], &paths[i]
		if n.kind == register {
			best = &slowest
		}
		for input := 0; input < int(n.arity) && c.readers[i] > 0; input++ {
			consider(best, n.in[input], n, input)
		}
	}
	for _, s := range c.outputs {
		consider(&slowest, s, &node{kind: register}, 0)
	}
	slowest.steps.Register = 1
	return slowest.steps
}

// step adds the way from a signal through its reader.
func (c *Circuit) step(steps *perf.DelayTerms, s signal, reader *node, input int) {
	from, wires := &c.nodes[s.node()], 1.0
	onChain := reader.kind == carry || reader.kind == chainSum
	switch {
	case onChain && input == 0 && from.kind == carry:
		steps.Carry++
		return
	case from.kind == chainSum && c.absorbedBy(reader) == from:
		return
	case reader.kind == carry:
		steps.Chain++
	case reader.kind == register && from.kind != carry && c.readers[s.node()] == 1:
		wires = 0 // it shares its cell with the logic
	default:
		steps.LUT++
	}
	if s.inverted() && !from.isGate() && c.needsInverter(s.node()) {
		steps.LUT++
		wires++
	}
	const smallDesign = 64
	steps.Fanout += doublings(int(c.readers[s.node()]))
	steps.Spread += float64(wires * doublings(max(c.cells/smallDesign, 1)))
}
