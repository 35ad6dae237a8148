package graphtest_test

import (
	"bytes"
	"flag"
	"fmt"
	"testing"

	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/graph/graphtest"
)

var seeds = flag.Uint64("seeds", 100, "random graphs for each set of rules")

func TestBuilderGivesWhatWasAskedFor(t *testing.T) {
	for rules := range graph.AllRules + 1 {
		t.Run(fmt.Sprintf("rules %04b", rules), func(t *testing.T) {
			for seed := range *seeds {
				seed += uint64(rules) << 32
				checkBuilder(t, seed, graphtest.Options{Rules: rules, Adders: seed%4 == 0})
			}
		})
	}
}

func checkBuilder(t *testing.T, seed uint64, opts graphtest.Options) {
	g, steps := graphtest.RandomWithSteps(seed, opts)
	if err := g.Verify(); err != nil {
		t.Fatalf("seed %d: %v", seed, err)
	}
	for _, sample := range graphtest.Samples(g, seed, 24) {
		values := g.Values(sample)
		for i, want := range meanings(steps, sample) {
			if got := values[steps[i].Node]; got.Big().Cmp(want) != 0 {
				t.Fatalf("seed %d, inputs %v: step %d gives %s, want %s", seed, sample, i, got, want)
			}
		}
		for id, v := range values {
			if n := g.Nodes[id]; !n.Range.Contains(v) {
				t.Fatalf("seed %d, inputs %v: node %d (%s) is %s, outside %s", seed, sample, id, n.Op, v, n.Range)
			}
		}
	}
}

func TestOptionsHold(t *testing.T) {
	for seed := range 10 * *seeds {
		opts := graphtest.Options{Rules: graph.Rules(seed) & graph.AllRules, Adders: true, NoGuard: true, MaxWidth: 4 + int(seed%67)}
		g := graphtest.Random(seed, opts)
		for id, n := range g.Nodes {
			if n.Op == graph.Guard || n.Op == graph.Sum && !g.IsAdder(graph.ID(id)) || n.Range.Width() > opts.MaxWidth {
				t.Fatalf("seed %d: node %d (%s, %s) breaks %+v", seed, id, n.Op, n.Range, opts)
			}
		}
		if !bytes.Equal(g.Encode(), graphtest.Random(seed, opts).Encode()) {
			t.Fatalf("seed %d gives two graphs", seed)
		}
	}
}

func TestEveryOperationIsLiveNarrowAndWide(t *testing.T) {
	var narrow, wide [graph.NumOps]bool
	for seed := range uint64(200) {
		g := graphtest.Random(seed, graphtest.Options{Rules: graph.AllRules})
		for id, uses := range g.Uses() {
			if n := g.Nodes[id]; uses > 0 {
				narrow[n.Op] = narrow[n.Op] || n.Range.Width() < 8
				wide[n.Op] = wide[n.Op] || n.Range.Width() > 64 || n.Op == graph.Less || n.Op == graph.Equal
			}
		}
	}
	for op := range graph.NumOps {
		if !narrow[op] || !wide[op] {
			t.Errorf("%s: narrow %t, wide %t", op, narrow[op], wide[op])
		}
	}
}
