package schedule

import (
	"math/rand/v2"
	"testing"

	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/graph/num"
	"github.com/alkaid-build/alkaid/targets"
	"github.com/alkaid-build/alkaid/targets/netlist"
)

// layers returns a network of shifted adders and ReLUs, width values across.
func layers(seed uint64, width, depth int) *graph.Graph {
	r, b := rand.New(rand.NewPCG(seed, 0)), graph.NewBuilder(graph.AllRules)
	row := b.AddInput(graph.Port{Name: "x", Shape: []int{width}, Format: num.Format{Signed: true, Bits: 8}}, width)
	for level := range depth {
		next := make([]graph.ID, width)
		for i := range next {
			other := row[(i+1+r.IntN(width-1))%width]
			next[i] = b.Sum([]graph.Term{{Coef: one, Arg: row[i]}, {Coef: num.I(-1 << r.IntN(3)), Arg: other}}, zero)
			if level%4 == 3 {
				next[i] = b.Shift(b.Relu(next[i]), -6)
			}
		}
		row = next
	}
	b.Outputs = []graph.Port{{Name: "y", Shape: []int{width}, Format: num.Format{Signed: true, Bits: 64}, Elems: row}}
	return b.Graph
}

func flipFlops(t *testing.T, g *graph.Graph, stages int) (estimated, held int) {
	t.Helper()
	d := device(t)
	s := pipeline(t, g, d, Goal{Stages: stages})
	net, err := netlist.Lower(targets.Design{Graph: g, Schedule: s})
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range net.Cells {
		if c.Op == netlist.Register {
			held += int(c.Width)
		}
	}
	return d.Estimate(g, s).FF, held
}

func TestRegisterEstimateEqualsNetlist(t *testing.T) {
	for seed := range uint64(40) {
		if estimated, held := flipFlops(t, layers(seed, 16, 8), 1+int(seed%8)); estimated != held {
			t.Errorf("seed %d: %d flip-flops estimated, and %d in the netlist", seed, estimated, held)
		}
	}
}

// A netlist drops the single bits that it finds to be constant or repeated, of
// which random graphs have many.
func TestRegisterEstimateBoundsNetlist(t *testing.T) {
	allEstimated, allHeld := 0, 0
	for seed := range uint64(200) {
		estimated, held := flipFlops(t, random(3*seed, 40, 0), 1+int(seed%5))
		allEstimated, allHeld = allEstimated+estimated, allHeld+held
	}
	if allEstimated < allHeld || allEstimated > allHeld*130/100 {
		t.Errorf("%d flip-flops estimated, and %d in the netlists", allEstimated, allHeld)
	}
}

func BenchmarkMillionNodes(b *testing.B) {
	d, g := device(b), layers(1, 25_000, 28)
	for b.Loop() {
		if _, err := Pipeline(g, d, Goal{Stages: 3}); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64(len(g.Nodes)), "nodes")
}
