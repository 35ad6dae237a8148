package lower

import "github.com/alkaid-build/alkaid/graph"

// raise notes that the source has no result where a bit is set.
func (l *lowering) raise(bit graph.ID) {
	if v, ok := l.Constant(bit); ok && v.Is(0) {
		return
	}
	if l.raised == graph.None {
		l.raised = l.Int(0)
	}
	l.raised = l.Guard(l.raised, bit)
}

// guardOutputs makes one output undefined wherever the source raises, which is
// enough to mark the sample. It prefers one that varies: a Guard widens a constant.
func (l *lowering) guardOutputs() {
	if l.raised == graph.None {
		return
	}
	for _, port := range l.Outputs {
		for i, id := range port.Elems {
			if !l.Range(id).IsPoint() {
				port.Elems[i] = l.Guard(id, l.raised)
				return
			}
		}
	}
	port := &l.Outputs[0]
	port.Elems[0] = l.Guard(port.Elems[0], l.raised)
	port.Format = graph.FormatFor(port.Format.Codes().Union(l.Range(port.Elems[0])), port.Format.Frac)
}
