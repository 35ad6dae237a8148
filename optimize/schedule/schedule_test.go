package schedule

import (
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/graph/graphtest"
	"github.com/alkaid-build/alkaid/graph/num"
	"github.com/alkaid-build/alkaid/graph/tensor"
	"github.com/alkaid-build/alkaid/perf"
)

func device(t testing.TB) *perf.Device {
	t.Helper()
	d, err := perf.Builtin(perf.Default)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func random(seed uint64, size, maxWidth int) *graph.Graph {
	rules := []graph.Rules{graph.AllRules, graph.AllRules, 0}[seed%3]
	return graphtest.Random(seed, graphtest.Options{Rules: rules, Size: size, MaxWidth: maxWidth, Adders: true, NoGuard: true})
}

// pipeline schedules g and checks the invariants of a schedule.
func pipeline(t *testing.T, g *graph.Graph, d *perf.Device, goal Goal) *graph.Schedule {
	t.Helper()
	s, err := Pipeline(g, d, goal)
	if err != nil {
		t.Fatal(err)
	}
	if !valid(g, s) {
		t.Fatalf("%v: the schedule %v is not valid", goal, s)
	}
	return s
}

func valid(g *graph.Graph, s *graph.Schedule) bool {
	for id := range graph.ID(len(g.Nodes)) {
		if s.CycleOf(id) >= s.Latency || g.Nodes[id].Op == graph.Input && s.CycleOf(id) != 0 {
			return false
		}
		for arg := range g.Operands(id) {
			if s.CycleOf(arg) > s.CycleOf(id) {
				return false
			}
		}
	}
	return true
}

// everySchedule visits each valid schedule of a small graph, with wiring as early as it can be.
func everySchedule(costs *perf.Costs, s *graph.Schedule, id graph.ID, visit func()) {
	g := costs.Graph
	if int(id) == len(g.Nodes) {
		visit()
		return
	}
	var first int32
	for arg := range g.Operands(id) {
		first = max(first, s.Cycle[arg])
	}
	last := first
	if costs.IsCell(id) && g.Nodes[id].Op != graph.Input {
		last = int32(s.Latency - 1)
	}
	for s.Cycle[id] = first; s.Cycle[id] <= last; s.Cycle[id]++ {
		everySchedule(costs, s, id+1, visit)
	}
}

func TestAgainstExhaustiveSearch(t *testing.T) {
	d := device(t)
	for stages := 2; stages <= 3; stages++ {
		total, leastTotal := 0, 0
		for seed := range uint64(300) {
			g := random(3*seed, 10, 24).Prune()
			best := perf.Estimate{DelayNs: math.Inf(1)}
			trial := &graph.Schedule{Latency: stages, Cycle: make([]int32, len(g.Nodes))}
			everySchedule(d.Costs(g), trial, 0, func() {
				if e := d.Estimate(g, trial); e.DelayNs < best.DelayNs || e.DelayNs == best.DelayNs && e.FF < best.FF {
					best = e
				}
			})
			got := d.Estimate(g, pipeline(t, g, d, Goal{Stages: stages}))
			// One rank of registers is placed exactly; several are a local search.
			if got.DelayNs != best.DelayNs || stages == 2 && got.FF != best.FF {
				t.Errorf("seed %d, %d stages: %v ns and %d FF, but %v ns and %d FF are possible", seed, stages, got.DelayNs, got.FF, best.DelayNs, best.FF)
			}
			total, leastTotal = total+got.FF, leastTotal+best.FF
		}
		if total > leastTotal*101/100 {
			t.Errorf("%d stages: %d FF in all, against a least of %d", stages, total, leastTotal)
		}
	}
}

func TestClockIsMetWithFewestStages(t *testing.T) {
	d := device(t)
	for seed := range uint64(300) {
		goal := Goal{PeriodNs: 1.3 + float64(seed%20)/10}
		whole := random(seed, 40, 0)
		g := Split(whole, d, goal)
		checkSameFunction(t, seed, whole, g)
		s := pipeline(t, g, d, goal)
		if got := d.Estimate(g, s).DelayNs; got > goal.PeriodNs+1e-9 {
			t.Fatalf("seed %d: %v ns for a clock of %v", seed, got, goal.PeriodNs)
		}
		if s.Latency > 1 && d.Estimate(g, pipeline(t, g, d, Goal{Stages: s.Latency - 1})).DelayNs < goal.PeriodNs-1e-9 {
			t.Fatalf("seed %d: fewer than %d stages would do", seed, s.Latency)
		}
	}
}

func checkSameFunction(t *testing.T, seed uint64, whole, split *graph.Graph) {
	t.Helper()
	if err := split.Verify(); err != nil {
		t.Fatalf("seed %d: %v", seed, err)
	}
	for id, n := range split.Nodes {
		if n.Op == graph.Sum && !split.IsAdder(graph.ID(id)) {
			t.Fatalf("seed %d: node %d is not an adder", seed, id)
		}
	}
	for _, row := range graphtest.Samples(whole, seed, 8) {
		want, got := whole.Values(row), split.Values(row)
		for p, port := range whole.Outputs {
			for i, id := range port.Elems {
				if v := got[split.Outputs[p].Elems[i]]; !v.Equal(want[id]) {
					t.Fatalf("seed %d on %v: got %v, want %v", seed, row, v, want[id])
				}
			}
		}
	}
}

// chain returns depth steps of x = (x + 2y) mod 2^16.
func chain(depth int) *graph.Graph {
	b := graph.NewBuilder(graph.AllRules)
	in := b.AddInput(graph.Port{Name: "x", Shape: []int{2}, Format: num.Format{Bits: 16}}, 2)
	x := in[0]
	for b.Origin = 1; int(b.Origin) <= depth; b.Origin++ {
		x = b.Wrap(b.Add(x, b.Shift(in[1], 1)), 16, false)
	}
	b.Outputs = []graph.Port{{Name: "y", Format: num.Format{Bits: 16}, Elems: []graph.ID{x}}}
	return b.Graph
}

func TestSpareStagesGoWhereRegistersAreFewest(t *testing.T) {
	d, g := device(t), chain(3)
	s := pipeline(t, g, d, Goal{Stages: 1000})
	// Two ranks must also hold the 15 bits of y that matter.
	if got, want := d.Estimate(g, s).FF, 1000*16+2*15; s.Latency != 1000 || got != want {
		t.Errorf("latency %d with %d FF, want %d", s.Latency, got, want)
	}
}

func TestImpossibleGoals(t *testing.T) {
	d, g := device(t), chain(1)
	goal := Goal{PeriodNs: 0.9}
	_, err := Pipeline(Split(g, d, goal), d, goal)
	if at := (*tensor.NodeError)(nil); !errors.As(err, &at) || at.Node != 1 || !strings.Contains(at.Message, "an adder, which no register can divide, needs 1.") {
		t.Errorf("got %v", err)
	}
	for _, goal := range []Goal{{Stages: -1}, {Stages: MaxStages + 1}, {PeriodNs: math.NaN()}, {Stages: 1, PeriodNs: 2}} {
		if _, err := Pipeline(chain(5), d, goal); err == nil {
			t.Errorf("%v was accepted", goal)
		}
	}
}

func BenchmarkDeepChain(b *testing.B) {
	d, g := device(b), chain(10_000)
	for b.Loop() {
		if _, err := Pipeline(g, d, Goal{PeriodNs: 2}); err != nil {
			b.Fatal(err)
		}
	}
}
