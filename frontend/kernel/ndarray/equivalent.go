package ndarray

import (
	"slices"
	"sort"

	"github.com/alkaid-build/alkaid/graph/tensor"
)

// Equivalent reports whether x and y are one value, or the same few elementwise
// operations on one value, as when x > 0 is written twice.
func (o *Ops) Equivalent(x, y tensor.Scalar) bool {
	const deepest = 6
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
