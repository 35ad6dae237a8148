package netlist

// Run is a stretch of a vector that one term of a concatenation can spell: a
// constant, one bit over and over, or neighbours in one cell's result.
type Run struct {
	Bits    Bits
	Repeats bool
}

// AppendRuns appends the runs of a vector, lowest first.
func (n *Netlist) AppendRuns(runs []Run, v Bits) []Run {
	for len(v) > 0 {
		r := n.firstRun(v)
		runs, v = append(runs, r), v[len(r.Bits):]
	}
	return runs
}

func (n *Netlist) firstRun(v Bits) Run {
	const longestConstant = 62
	width := 1
	switch {
	case v[0].IsConstant():
		for width < min(len(v), longestConstant) && v[width].IsConstant() {
			width++
		}
		return Run{Bits: v[:width]}
	case len(v) > 1 && v[1] == v[0]:
		for width < len(v) && v[width] == v[0] {
			width++
		}
		return Run{Bits: v[:width], Repeats: true}
	}
	return Run{Bits: v[:n.Neighbours(v)]}
}

// Constant returns the value of a run of constants.
func (r Run) Constant() (value int64) {
	for i, b := range r.Bits {
		value |= int64(b) << i
	}
	return value
}
