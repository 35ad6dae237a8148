package graphtest

import (
	"math/rand/v2"

	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/graph/num"
)

// Samples returns count rows of raw integers for the inputs of g. The first two
// are all lowest and all highest, and the rest favour corners.
func Samples(g *graph.Graph, seed uint64, count int) [][]num.Int {
	r := rand.New(rand.NewPCG(seed, 2))
	rows := make([][]num.Int, count)
	for i := range rows {
		for id := range graph.Elements(g.Inputs) {
			codes := g.Range(id)
			v := Value(r, codes)
			switch {
			case i == 0:
				v = codes.Lo
			case i == 1:
				v = codes.Hi
			case len(rows[i]) > 0 && r.IntN(8) == 0: // ties between inputs
				v = codes.Clamp(pick(r, rows[i]...))
			}
			rows[i] = append(rows[i], v)
		}
	}
	return rows
}

// Value returns a member of within: uniform half of the time, and otherwise at
// or next to an end, zero or a power of two.
func Value(r *rand.Rand, within num.Range) num.Int {
	var near num.Int
	switch r.IntN(8) {
	case 0:
		near = within.Lo
	case 1:
		near = within.Hi
	case 2:
	case 3:
		if near = num.Pow2(r.IntN(within.Width())); within.Signed() && r.IntN(2) == 0 {
			near = near.Neg()
		}
	default:
		for range within.Width()/32 + 2 {
			near = near.Lsh(32).Add(num.I(int64(r.Uint32())))
		}
		_, offset := near.DivMod(within.Count())
		return within.Lo.Add(offset)
	}
	return within.Clamp(near.Add(num.I(pick[int64](r, -1, 0, 0, 1))))
}
