package ndarray

import (
	"slices"
	"sort"

	"github.com/alkaid-build/alkaid/graph/tensor"
)

// deepest is how many operations back these shallow proofs look.
const deepest = 6

// Equivalent reports whether x and y are one value, or the same few elementwise
// operations on one value, as when x > 0 is written twice.
func (o *Ops) Equivalent(x, y tensor.Scalar) bool {
	return o.equivalent(x, y, deepest)
}

func (o *Ops) equivalent(x, y tensor.Scalar, depth int) bool {
	if x.Same(y) || x.IsConst() || y.IsConst() || depth == 0 {
		return x.Same(y)
	}
	o.Spend(1)
	a, b := o.nodeOf(x), o.nodeOf(y)
	return a.Op == b.Op && a.Op.Arity() > 0 && a.Precision == b.Precision &&
		slices.EqualFunc(a.Row(x.Element()-int(a.First)), b.Row(y.Element()-int(b.First)),
			func(p, q tensor.Scalar) bool { return o.equivalent(p, q, depth-1) })
}

func (o *Ops) nodeOf(s tensor.Scalar) *tensor.Node {
	nodes := o.Builder.Graph.Nodes
	return &nodes[sort.Search(len(nodes), func(i int) bool { return int(nodes[i].First) > s.Element() })-1]
}

// Refutes reports whether knowing the truth of fact plainly shows that claim is false.
func (o *Ops) Refutes(fact tensor.Scalar, holds bool, claim tensor.Scalar) bool {
	return o.refutes(fact, holds, claim, deepest)
}

func (o *Ops) refutes(fact tensor.Scalar, holds bool, claim tensor.Scalar, depth int) bool {
	if fact.IsConst() || depth == 0 {
		return false
	} else if fact.Same(claim) {
		return !holds
	}
	o.Spend(1)
	n := o.nodeOf(fact)
	if n.Op != tensor.Xor && n.Op != tensor.And && n.Op != tensor.Or {
		return false
	}
	operands := n.Row(fact.Element() - int(n.First))
	if n.Op == tensor.Xor {
		return operands[1].Same(tensor.Int(1)) && o.refutes(operands[0], !holds, claim, depth-1)
	}
	return (n.Op == tensor.And) == holds && (o.refutes(operands[1], holds, claim, depth-1) || o.refutes(operands[0], holds, claim, depth-1))
}
