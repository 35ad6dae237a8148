package graph_test

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/graph/graphtest"
	"github.com/alkaid-build/alkaid/graph/num"
)

var seeds = flag.Uint64("seeds", 500, "random graphs for each property")

// forRandomGraphs fails the test for the first graph on which property returns an error.
func forRandomGraphs(t *testing.T, opts graphtest.Options, property func(g *graph.Graph, seed uint64) error) {
	t.Helper()
	for seed := range *seeds {
		opts.Rules = graph.Rules(seed) & graph.AllRules
		if err := property(graphtest.Random(seed, opts), seed); err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
	}
}

func outputs(g *graph.Graph, values []num.Int) []num.Int {
	var row []num.Int
	for id := range graph.Elements(g.Outputs) {
		row = append(row, values[id])
	}
	return row
}

// equivalent checks that made is valid, and gives what g does on some samples.
func equivalent(g, made *graph.Graph, seed uint64) error {
	if err := made.Verify(); err != nil {
		return err
	}
	for _, sample := range graphtest.Samples(g, seed, 12) {
		values := made.Values(sample)
		if got, want := outputs(made, values), outputs(g, g.Values(sample)); !slices.EqualFunc(got, want, num.Int.Equal) {
			return fmt.Errorf("inputs %v give %v, want %v", sample, got, want)
		}
		for id, v := range values {
			if r := made.Range(graph.ID(id)); !r.Contains(v) {
				return fmt.Errorf("inputs %v: node %d is %s, outside %s", sample, id, v, r)
			}
		}
	}
	return nil
}

func TestDecodeUndoesEncode(t *testing.T) {
	forRandomGraphs(t, graphtest.Options{}, func(g *graph.Graph, seed uint64) error {
		data := g.Encode()
		if _, err := graph.Decode(data[:int(seed)%len(data)]); err == nil {
			return errors.New("a truncated graph was accepted")
		}
		decoded, err := graph.Decode(data)
		if err != nil || !bytes.Equal(decoded.Encode(), data) {
			return fmt.Errorf("the bytes changed (%w)", err)
		}
		return equivalent(g, decoded, seed)
	})
}

func TestEncodeKeepsEveryFieldOfAPort(t *testing.T) {
	want := &graph.Graph{ErrorBound: 0.25, Inputs: []graph.Port{{
		Name: "x", Shape: []int{1, 1}, Format: num.KIF(true, 3, 2), Elems: []graph.ID{4}, Float32: true,
		Encoders: []graph.Encoder{{
			Float32: true, Steps: []graph.Step{{Op: graph.StepDiv, Operand: 0.1}}, Thresholds: []float64{-1, 0.3},
			Quantizer: num.Quantizer{Format: num.KIF(false, 2, 1), Rounding: num.HalfToEven, Overflow: num.Saturate},
		}},
	}}}
	if got, err := graph.Decode(want.Encode()); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestPruneLeavesOnlyWhatIsUsed(t *testing.T) {
	forRandomGraphs(t, graphtest.Options{}, func(g *graph.Graph, seed uint64) error {
		pruned, tables := g.Prune(), map[int32]bool{}
		for id, uses := range pruned.Uses() {
			switch n := pruned.Nodes[id]; {
			case uses == 0 && n.Op != graph.Input:
				return fmt.Errorf("node %d is dead", id)
			case n.Op == graph.Lookup:
				tables[n.Imm] = true
			}
		}
		if pruned != g && len(tables) != len(pruned.Tables) {
			return fmt.Errorf("%d of %d tables are used", len(tables), len(pruned.Tables))
		}
		return equivalent(g, pruned, seed)
	})
}

func rewrite(g *graph.Graph, rules graph.Rules, adders bool) *graph.Graph {
	w := graph.NewRewriter(g, rules)
	w.Adders = adders
	for id := range g.Nodes {
		w.Visit(graph.ID(id), nil)
	}
	return w.Finish()
}

func TestRewriterKeepsTheFunction(t *testing.T) {
	for _, adders := range []bool{false, true} {
		forRandomGraphs(t, graphtest.Options{Adders: adders}, func(g *graph.Graph, seed uint64) error {
			once := rewrite(g, graph.Rules(seed>>4)&graph.AllRules, adders)
			if err := equivalent(g, once, seed); err != nil {
				return err
			}
			return equivalent(g, rewrite(once, graph.AllRules, adders), seed)
		})
	}
}

// scrambled is Graph.Values with noise in every bit that Demand calls unneeded.
func scrambled(g *graph.Graph, sample []num.Int, r *rand.Rand) []num.Int {
	values := make([]num.Int, len(g.Nodes))
	for i, bits := range g.Demand() {
		id, v := graph.ID(i), graphtest.Value(r, g.Nodes[i].Range)
		switch n := g.Nodes[id]; {
		case n.Op == graph.Input:
			v = sample[n.Imm]
		case bits > 0:
			v = g.Apply(id, values)
		}
		values[id] = v.Add(num.I(r.Int64N(8)).Lsh(int(bits))).Wrap(g.Width(id), g.Range(id).Signed())
	}
	return values
}

func TestBitsAboveDemandDoNotMatter(t *testing.T) {
	forRandomGraphs(t, graphtest.Options{}, func(g *graph.Graph, seed uint64) error {
		r := rand.New(rand.NewPCG(seed, 0))
		for _, sample := range graphtest.Samples(g, seed, 12) {
			if got, want := outputs(g, scrambled(g, sample, r)), outputs(g, g.Values(sample)); !slices.EqualFunc(got, want, num.Int.Equal) {
				return fmt.Errorf("inputs %v give %v, want %v", sample, got, want)
			}
		}
		return nil
	})
}

func TestDemandStopsAtAWrap(t *testing.T) {
	b := graph.NewBuilder(graph.AllRules)
	x := b.AddInput(graph.Port{Name: "x", Shape: []int{3}, Format: num.Format{Bits: 16}}, 3)
	y := b.Field(b.Add(x[0], b.Shift(x[1], 3)), 2, 4)
	b.Outputs = []graph.Port{{Name: "y", Format: num.Format{Bits: 4}, Elems: []graph.ID{y}}}
	if got, want := b.Demand()[:3], []int32{6, 3, 0}; !slices.Equal(got, want) {
		t.Errorf("the inputs' demand is %v, want %v", got, want)
	}
}
