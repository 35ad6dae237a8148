package lower

import "github.com/alkaid-build/alkaid/graph"

// isMarked reports whether a node depends on a Guard, and so may have no value.
func (l *lowering) isMarked(id graph.ID) bool {
	for next := graph.ID(len(l.marked)); next <= id; next++ {
		marked := l.Nodes[next].Op == graph.Guard
		for arg := range l.Operands(next) {
			marked = marked || l.marked[arg]
		}
		l.marked = append(l.marked, marked)
	}
	return l.marked[id]
}

// verdict returns the bit of a test as a value. Ranges leave out infinities and
// NaN, so a test that they decide still has no value where an operand has none.
func (l *lowering) verdict(bit graph.ID, operands ...value) value {
	if l.Range(bit).IsPoint() {
		for _, v := range operands {
			if v.id != graph.None && l.isMarked(v.id) {
				bit = l.Guard(bit, l.Mark(v.id))
			}
		}
	}
	return l.exact(bit, 0)
}
