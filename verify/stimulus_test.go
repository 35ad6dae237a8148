package verify_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/graph/graphtest"
	"github.com/alkaid-build/alkaid/graph/num"
	"github.com/alkaid-build/alkaid/verify"
)

func TestSmallInputsAreExhausted(t *testing.T) {
	g := kernel(num.Format{Signed: true, Bits: 4}, 3, func(_ *graph.Builder, x []graph.ID) []graph.ID { return x })
	rows, exhaustive := verify.Stimulus(g, 1, 10)
	distinct := map[string]bool{}
	for _, r := range rows {
		distinct[fmt.Sprint(r)] = true
	}
	if !exhaustive || len(rows) != 1<<12 || len(distinct) != len(rows) {
		t.Errorf("%d rows, %d distinct", len(rows), len(distinct))
	}
}

func TestStimulusFitsAndRepeats(t *testing.T) {
	for seed := range uint64(100) {
		g := graphtest.Random(seed, graphtest.Options{})
		rows, exhaustive := verify.Stimulus(g, seed, 50)
		if exhaustive {
			continue
		}
		if again, _ := verify.Stimulus(g, seed, 50); len(rows) != 50 || fmt.Sprint(rows) != fmt.Sprint(again) {
			t.Fatalf("seed %d: %d rows, or they differ from run to run", seed, len(rows))
		}
		for id := range graph.Elements(g.Inputs) {
			for _, r := range rows {
				if v := r[g.Nodes[id].Imm]; !g.Range(id).Contains(v) {
					t.Fatalf("seed %d: %s is outside %s", seed, v, g.Range(id))
				}
			}
		}
	}
}

func wantReached(t *testing.T, g *graph.Graph, id graph.ID, values ...int64) {
	t.Helper()
	rows, _ := verify.Stimulus(g, 1, 100)
	seen := map[int64]bool{}
	for _, r := range rows {
		seen[g.Values(r)[id].Low64()] = true
	}
	for _, v := range values {
		if !seen[v] {
			t.Errorf("node %d never becomes %d", id, v)
		}
	}
}

func TestStimulusFindsExtremesAndThresholds(t *testing.T) {
	var sum graph.ID
	g := kernel(num.Format{Signed: true, Bits: 12}, 24, func(b *graph.Builder, x []graph.ID) []graph.ID {
		terms := make([]graph.Term, len(x))
		for i, id := range x {
			terms[i] = graph.Term{Coef: num.I(int64(i*i*(1-i%3) + 1)), Arg: id}
		}
		sum = b.Sum(terms, num.Int{})
		return []graph.ID{b.Less(sum, b.Int(12345)), b.Equal(x[5], b.Int(-777))}
	})
	wantReached(t, g, sum, g.Range(sum).Lo.Low64(), g.Range(sum).Hi.Low64(), 12344, 12345)
	wantReached(t, g, g.Inputs[0].Elems[5], -778, -777, -776)
}

func TestStimulusForFloats(t *testing.T) {
	threshold := int64(math.Float32bits(0.3))
	g := kernel(num.Format{Bits: 32}, 2, func(b *graph.Builder, x []graph.ID) []graph.ID {
		return []graph.ID{b.Less(b.Wrap(x[1], 31, false), b.Int(threshold))}
	})
	g.Inputs[0].Float32 = true
	wantReached(t, g, g.Inputs[0].Elems[1], threshold-1, threshold, 1<<31|threshold, 0x7fc00000, 0x7f800000, 0xff800000, 1<<31)
}
