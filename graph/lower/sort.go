package lower

import (
	"slices"

	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/graph/num"
	"github.com/alkaid-build/alkaid/graph/tensor"
)

// rank remembers what an index from ArgSort points at, so that using it on the
// same row needs no multiplexer.
type rank struct {
	row   []tensor.Scalar
	value value
}

func (l *lowering) sort(n *tensor.Node, row []tensor.Scalar, out []value, needed []bool) {
	first := slices.Index(needed, true)
	if first < 0 {
		return
	}
	values := l.operands(row)
	order := l.ordering(values...)
	keys, indexBits := make([]graph.ID, len(row)), 0
	if n.Op == tensor.ArgSort {
		indexBits = num.I(int64(len(row) - 1)).BitLen()
	}
	for i, key := range order.keys {
		// The index below the value breaks ties as a stable sort does.
		if keys[i] = key; indexBits > 0 {
			keys[i] = l.Affine(key, num.Pow2(indexBits), num.I(int64(i)))
		}
	}
	last := len(needed) - 1
	for !needed[last] {
		last--
	}
	sorted := sortWith(n.Network, keys, first, last, func(x, y graph.ID) (graph.ID, graph.ID) { return l.Min(x, y), l.Max(x, y) })
	for i := first; i <= last; i++ {
		if out[i] = order.restore(l.Shift(sorted[i], -indexBits)); n.Op == tensor.ArgSort {
			index := l.Narrow(l.Wrap(sorted[i], indexBits, false), num.Span(0, int64(len(row)-1)))
			l.ranks[index] = rank{row, out[i]}
			out[i] = l.exact(index, 0)
		}
	}
}
