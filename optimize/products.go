package optimize

import (
	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/graph/num"
	"github.com/alkaid-build/alkaid/perf"
)

// expandProducts writes a product as a sum of partial products where the device
// builds that smaller. A square needs only half of them.
func expandProducts(g *graph.Graph, o Options) *graph.Graph {
	var costs *perf.Costs
	device, expand := o.device(), map[graph.ID]bool{}
	for id, n := range g.Nodes {
		if n.Op != graph.Mul {
			continue
		}
		if costs == nil {
			costs = device.Costs(g)
		}
		x, y := byWidth(g, n.Args[0], n.Args[1])
		rows, bits := g.Width(x), g.Width(x)*g.Width(y)
		if bits <= maxTableEntryProducts || o.heaps() && bits <= perf.LargestHeapProduct {
			continue
		}
		if x == y {
			bits = (bits + rows) / 2
		}
		if device.Mux(bits, 0.5).LUT+device.AdderTree(rows, bits, int(costs.Demand[id])).LUT < costs.Node[id].LUT {
			expand[graph.ID(id)] = true
		}
	}
	if len(expand) == 0 {
		return g
	}
	return rewrite(g, o, nil, func(w *graph.Rewriter, id graph.ID) graph.ID {
		if !expand[id] {
			return graph.None
		}
		x, y := byWidth(w.Graph, w.New[g.Nodes[id].Args[0]], w.New[g.Nodes[id].Args[1]])
		if x == y {
			return w.SumWithin(squareRows(w.Builder, x), num.Int{}, g.Range(id))
		}
		return w.SumWithin(productRows(w.Builder, x, y), num.Int{}, g.Range(id))
	})
}

// A product with so few partial products is left for collapseCones.
const maxTableEntryProducts = 9

func byWidth(g *graph.Graph, x, y graph.ID) (narrow, wide graph.ID) {
	if g.Width(y) < g.Width(x) {
		return y, x
	}
	return x, y
}

// productRows returns y times each bit of x.
func productRows(b *graph.Builder, x, y graph.ID) (rows []graph.Term) {
	for i := range b.Width(x) {
		weight := num.Pow2(i)
		if i == b.Width(x)-1 && b.Range(x).Signed() {
			weight = weight.Neg()
		}
		rows = append(rows, graph.Term{Coef: weight, Arg: b.Mux(b.Field(x, i, 1), y, b.Int(0))})
	}
	return rows
}

// squareRows peels off the low bit again and again: (2h + l)^2 = 4h^2 + l*(4h + 1).
func squareRows(b *graph.Builder, x graph.ID) (rows []graph.Term) {
	width := b.Width(x)
	for i := range width {
		row := b.Field(x, i, 1)
		if i < width-1 {
			row = b.Mux(row, b.Affine(b.Shift(x, -i-1), num.I(4), num.I(1)), b.Int(0))
		}
		rows = append(rows, graph.Term{Coef: num.Pow2(2 * i), Arg: row})
	}
	return rows
}
