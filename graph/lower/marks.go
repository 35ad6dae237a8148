package lower

import (
	"slices"

	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/graph/tensor"
)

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

// chooses reports whether a program on a cone may pass over a value, and so have
// a result where that has none. A table's index reads all values regardless.
func (l *lowering) chooses(p *program, cone graph.Cone) bool {
	return slices.ContainsFunc(p.steps, func(e *expr) bool { return e.op == tensor.Where }) ||
		slices.ContainsFunc(cone.Inner, func(id graph.ID) bool {
			op := l.Nodes[id].Op
			return op == graph.Mux || op == graph.And || op == graph.Or
		})
}

// markOf returns a bit that is never set, and has no value wherever a program
// uses an operand that has none.
func (l *lowering) markOf(p *program) graph.ID {
	marks := make([]graph.ID, len(p.steps))
	for i, e := range p.steps {
		marks[i] = l.Int(0)
		switch args := p.args[i]; {
		case e.op == leaf && l.isMarked(e.leaf.id):
			marks[i] = l.Mark(e.leaf.id)
		case e.op == tensor.Where && e.args[0].op == leaf:
			marks[i] = l.Bitwise(graph.Or, marks[args[0]], l.Mux(e.args[0].leaf.id, marks[args[1]], marks[args[2]]))
		default:
			for _, arg := range args {
				marks[i] = l.Bitwise(graph.Or, marks[i], marks[arg])
			}
		}
	}
	return marks[len(marks)-1]
}
