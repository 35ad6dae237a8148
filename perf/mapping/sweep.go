package mapping

import "slices"

// sweep returns a network without the nodes that equal an earlier one, in which
// rebuild has made each gate. As in the tool, gates come just before the first
// cell that needs them.
func sweep(w *network, outputs []signal, rebuild func(*network, *node) signal, p *prover) (*network, []signal) {
	const unbuilt = ^signal(0)
	swept, images := newNetwork(len(w.nodes)), slices.Repeat([]signal{unbuilt}, len(w.nodes))
	swept.sweeper, images[0] = newSweeper(len(w.nodes), p), zero
	var image func(s signal) signal
	image = func(s signal) signal {
		if built := &images[s.node()]; *built == unbuilt {
			n := w.nodes[s.node()]
			for i, in := range n.inputs() {
				n.in[i] = image(in)
			}
			switch swept.making, swept.random, swept.place = n.kind, n.random, n.place; {
			case n.isGate():
				*built = rebuild(swept, &n)
			case n.kind == register: // the tool no longer merges these
				*built = swept.add(register, uint64(s.node()), n.inputs()...)
			default:
				*built = swept.add(n.kind, n.function, n.inputs()...)
			}
		}
		return images[s.node()] ^ s&1
	}
	for i, readers := range w.readers(outputs) {
		if readers > 0 && !w.nodes[i].isGate() {
			image(signal(2 * i))
		}
	}
	ports := make([]signal, len(outputs))
	for i, s := range outputs {
		ports[i] = image(s)
	}
	return swept, ports
}

// whole builds a gate as it was.
func (w *network) whole(n *node) signal {
	switch {
	case n.kind == tableGate:
		return w.leaf(n.function, n.inputs())
	case n.function == andFunction:
		return w.and(n.in[0], n.in[1])
	case n.function == xorFunction:
		return w.xor(n.in[0], n.in[1])
	}
	return w.mux(n.in[0], n.in[1], n.in[2])
}

// split builds a gate from ands, in the form that Yosys gives it.
func (w *network) split(n *node) signal {
	switch w.making = plainGate; {
	case n.kind == tableGate:
		return w.splitTable(n.function, n.inputs())
	case n.function == andFunction:
		return w.and(n.in[0], n.in[1])
	case n.function == xorFunction:
		return w.and(w.and(n.in[0], n.in[1]).not(), w.or(n.in[0], n.in[1]))
	}
	return w.splitMux(n.in[0], n.in[1], n.in[2])
}

func (w *network) splitMux(condition, set, unset signal) signal {
	if set.isConstant() || unset.isConstant() || set == unset {
		return w.mux(condition, set, unset)
	}
	return w.or(w.and(condition.not(), unset), w.and(condition, set))
}

func (w *network) splitTable(truth uint64, index []signal) signal {
	top := len(index) - 1
	if top < 0 {
		return signal(truth & 1)
	}
	return w.splitMux(index[top], w.splitTable(truth>>(1<<top), index[:top]), w.splitTable(truth, index[:top]))
}
