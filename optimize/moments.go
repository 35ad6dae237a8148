package optimize

import (
	"fmt"
	"math/bits"
	"slices"

	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/graph/num"
)

const (
	maxBinBits = 6
	// With fewer samples, the subtractions cost more than the decoders save.
	fewestSamples = 24
)

// countByMoments builds a histogram with no decoders. For each set of bit
// positions it counts the samples that have all of those bits set; a bin's count
// follows from these by inclusion and exclusion.
func countByMoments(g *graph.Graph, o Options) *graph.Graph {
	histograms, owner := map[string]*histogram{}, map[graph.ID]*histogram{}
	for id := range graph.ID(len(g.Nodes)) {
		if samples, bin, ok := binCount(g, id); ok {
			key := fmt.Sprint(samples)
			if histograms[key] == nil {
				histograms[key] = &histogram{samples: samples, width: g.IndexBits(samples[0].Arg), bins: map[graph.ID]int{}}
			}
			owner[id] = histograms[key]
			owner[id].bins[id] = int(bin.Wrap(owner[id].width, false).Low64())
		}
	}
	for id, h := range owner {
		if len(h.bins) < 1<<h.width-1 { // each set of bits needs a counter, used or not
			delete(owner, id)
		}
	}
	if len(owner) == 0 {
		return g
	}
	return rewrite(g, o, nil, func(w *graph.Rewriter, id graph.ID) graph.ID {
		h := owner[id]
		if h == nil {
			return graph.None
		}
		if h.counts == nil {
			h.build(w)
		}
		return w.Narrow(w.Affine(h.counts[h.bins[id]], num.I(1), g.Offset(id)), g.Range(id))
	})
}

// histogram is the sums that count the same samples, each in its own bin.
type histogram struct {
	samples []graph.Term // with their weights
	width   int          // of a bin's number
	bins    map[graph.ID]int
	counts  []graph.ID // by bin, once built
}

// binCount reports whether a node is a weighted count of the samples that equal
// one constant.
func binCount(g *graph.Graph, id graph.ID) (samples []graph.Term, bin num.Int, ok bool) {
	if g.Nodes[id].Op != graph.Sum || len(g.Terms(id)) < fewestSamples {
		return nil, bin, false
	}
	first := &g.Nodes[g.Terms(id)[0].Arg]
	for _, t := range g.Terms(id) {
		test := &g.Nodes[t.Arg]
		if test.Op != graph.Equal || test.Args[1] != first.Args[1] {
			return nil, bin, false
		}
		r := g.Range(test.Args[0])
		bin, ok = g.Constant(test.Args[1])
		if width := g.IndexBits(test.Args[0]); !ok || !r.Contains(bin) || width > maxBinBits || width != g.IndexBits(first.Args[0]) {
			return nil, bin, false
		}
		samples = append(samples, graph.Term{Coef: t.Coef, Arg: test.Args[0]})
	}
	samples = graph.Combine(samples)
	return samples, bin, len(samples) > 0
}

func (h *histogram) build(w *graph.Rewriter) {
	terms, reach := make([][]graph.Term, 1<<h.width), num.Range{}
	for _, sample := range h.samples {
		products := slices.Repeat([]graph.ID{w.Int(1)}, len(terms))
		for set := range terms {
			if set > 0 {
				bit := bits.TrailingZeros(uint(set))
				if products[set] = w.Field(w.New[sample.Arg], bit, 1); set != 1<<bit {
					products[set] = w.Bitwise(graph.And, products[set], products[set^1<<bit])
				}
			}
			terms[set] = append(terms[set], graph.Term{Coef: sample.Coef, Arg: products[set]})
		}
		reach = reach.Add(num.Span(0, 1).Scale(sample.Coef))
	}
	for _, t := range terms {
		h.counts = append(h.counts, w.Sum(t, num.Int{}))
	}
	// Each step takes out the samples that have one more bit set, so what is left
	// is still a count of samples.
	for bit := 1; bit < len(terms); bit <<= 1 {
		for set := range terms {
			if set&bit == 0 {
				h.counts[set] = w.Narrow(w.Sub(h.counts[set], h.counts[set|bit]), reach)
			}
		}
	}
}
