package mapping

// placesInCell is how many places of a chain Yosys puts in one of AMD's carry cells.
const placesInCell = 4

// cellDelays holds the picoseconds to an output of such a cell.
type cellDelays struct {
	// selects and data are by place, and 0 where there is no path.
	selects, data [placesInCell]int32
	// A cell that starts a chain takes its carry in by a slower pin.
	below, start int32
}

// These are by the place of the output, from Yosys's models.
var (
	toSum = [placesInCell]cellDelays{
		{[...]int32{223, 0, 0, 0}, [...]int32{0, 0, 0, 0}, 222, 482},
		{[...]int32{400, 205, 0, 0}, [...]int32{407, 0, 0, 0}, 334, 598},
		{[...]int32{523, 558, 226, 0}, [...]int32{556, 537, 0, 0}, 239, 584},
		{[...]int32{582, 618, 330, 227}, [...]int32{615, 596, 438, 0}, 313, 642},
	}
	toCarry = [placesInCell]cellDelays{
		{[...]int32{340, 0, 0, 0}, [...]int32{379, 0, 0, 0}, 271, 536},
		{[...]int32{433, 469, 0, 0}, [...]int32{465, 445, 0, 0}, 157, 494},
		{[...]int32{512, 548, 292, 0}, [...]int32{540, 520, 356, 0}, 228, 592},
		{[...]int32{508, 528, 378, 380}, [...]int32{526, 507, 398, 385}, 114, 580},
	}
)

// pathsTo yields each signal that leads to a node that is no gate, with its delay.
func (c *covering) pathsTo(n *node, yield func(signal, int32)) {
	if !c.timesCells || n.kind != carry && n.kind != chainSum {
		for input, s := range n.inputs() {
			if !s.isConstant() {
				yield(s, c.delay(n, input))
			}
		}
		return
	}
	delays := &toCarry[n.place]
	if n.kind == chainSum {
		delays = &toSum[n.place]
	}
	for {
		yield(n.in[1], delays.selects[n.place])
		if ps := delays.data[n.place]; ps > 0 {
			yield(n.in[2], ps)
		}
		below := &c.nodes[n.in[0].node()]
		if below.kind != carry || below.place+1 != n.place {
			break
		}
		n = below
	}
	if n.in[0].isConstant() {
		yield(n.in[0], delays.start)
	} else {
		yield(n.in[0], delays.below)
	}
}

// delay returns the rough time from an input of a cell that is no gate to its output.
func (f *fabric) delay(n *node, input int) int32 {
	switch {
	case n.kind == carry && input == 0:
		return f.placePs
	case n.kind == carry || n.kind == chainSum:
		return chainPs
	}
	return lutPs
}
