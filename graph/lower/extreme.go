package lower

import (
	"slices"

	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/graph/num"
	"github.com/alkaid-build/alkaid/graph/tensor"
)

func (e *expr) isExtreme() bool { return e.op == tensor.Min || e.op == tensor.Max }

// roundedExtreme rounds the operands of a Min or a Max in place of its result,
// which is the same since rounding keeps order. A pool of float activations
// then needs each of them only as a function of its own sum.
func (l *lowering) roundedExtreme(e *expr) (value, bool) {
	inner := e.args[0]
	if e.op != rounding && e.op != tensor.Quantize || !inner.isExtreme() || !l.hasFiniteArms(inner, map[*expr]bool{}) {
		return value{}, false
	}
	var sides [2]value
	for i, arg := range inner.args {
		switch arg.op {
		case leaf:
			sides[i] = l.finish(e, arg.leaf)
		case literal:
			sides[i] = l.finish(e, l.operand(arg.literal))
		default:
			sides[i] = l.finish(e, value{lazy: arg})
		}
	}
	return l.extreme(inner.op, sides[0], sides[1]), true
}

// hasFiniteArms reports whether all that a tree of Min and Max chooses between
// is finite for sure: an infinity may lose, but cannot be rounded. It also
// rejects subtrees that are used twice, which would be rounded once per path.
func (l *lowering) hasFiniteArms(e *expr, seen map[*expr]bool) bool {
	if e.isExtreme() {
		again := seen[e]
		seen[e] = true
		return !again && l.hasFiniteArms(e.args[0], seen) && l.hasFiniteArms(e.args[1], seen)
	}
	p := compile(e)
	leaves, r := slices.Compact(p.leaves()), num.Range{}
	if len(leaves) > 1 {
		return false
	} else if len(leaves) == 1 {
		r = l.Range(leaves[0])
	}
	definedAt := func(x num.Int) bool {
		p.run(func(graph.ID) num.Int { return x })
		return p.isDefined()
	}
	if !definedAt(r.Lo) {
		return false
	}
	low := slices.Clone(p.results)
	return definedAt(r.Hi) && p.isMonotone(low, p.results)
}
