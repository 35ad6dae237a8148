package fold_test

import (
	"fmt"
	"os"
	"testing"

	"github.com/alkaid-build/alkaid/frontend"
	"github.com/alkaid-build/alkaid/frontend/kernel"
	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/graph/circuit"
	"github.com/alkaid-build/alkaid/graph/circuit/circuittest"
	"github.com/alkaid-build/alkaid/graph/lower"
	"github.com/alkaid-build/alkaid/graph/num"
	"github.com/alkaid-build/alkaid/graph/tensor"
	"github.com/alkaid-build/alkaid/internal/testenv"
	"github.com/alkaid-build/alkaid/optimize"
	"github.com/alkaid-build/alkaid/optimize/cmvm"
	"github.com/alkaid-build/alkaid/optimize/fold"
	"github.com/alkaid-build/alkaid/optimize/schedule"
	"github.com/alkaid-build/alkaid/perf"
	"github.com/alkaid-build/alkaid/perf/mapping"
	"github.com/alkaid-build/alkaid/targets"
)

// sample is a kernel of testdata. At its II it takes at most a share of its unrolled LUTs.
type sample struct {
	function string
	shape    []int
	ii       int
	share    float64
}

var samples = []sample{
	{"particles", []int{16, 4}, 16, 0.15},
	{"particles_in_a_loop", []int{16, 4}, 16, 0.15},
	{"particles_max", []int{16, 4}, 8, 0.2},
	{"particles_with_context", []int{16, 4}, 16, 0.2},
	{"same_convolutions", []int{10, 10, 2}, 100, 0.05},
	{"valid_convolutions", []int{10, 10, 2}, 100, 0.1},
	{"strided_convolutions", []int{12, 12, 1}, 144, 0.1},
	{"pooled_convolutions", []int{12, 12, 1}, 144, 0.1},
	{"residual", []int{12, 12, 1}, 200, 0.1},
	{"shifted_slices", []int{12, 12}, 144, 0.1},
	{"scalar_loops", []int{64}, 64, 0.15},
	{"bounds_checks", []int{12, 12}, 144, 0.1},
	{"sobel", []int{12, 12}, 144, 0.25},
	{"median", []int{10, 10}, 100, 0.15},
	{"filters", []int{64}, 68, 0.15},
	{"padded_pool", []int{8, 8, 1}, 64, 0.15},
	{"tables", []int{32}, 32, 0.2},
	{"products", []int{8, 3}, 8, 0.5},
	{"attention", []int{8, 3}, 8, 0.3},
	{"recurrent", []int{12, 2}, 12, 0.3},
	{"running_energy", []int{32}, 32, 0.25},
	{"quantisers_by_position", []int{16, 4}, 16, 0.4},
	{"cordic", []int{16, 2}, 16, 0.25},
	{"nothing_repeats", []int{8}, 4, 1.05},
}

func (s sample) trace() *tensor.Graph {
	traced, err := kernel.Trace(kernel.Request{
		Files: os.ReadFile, Source: "testdata/kernels.py", Function: s.function,
		Inputs: []frontend.Input{{Name: "x", Shape: s.shape, Format: num.Format{Signed: true, Bits: 8}}},
	})
	return testenv.Must(traced, err).Graph
}

func options(ii int) fold.Options {
	device := testenv.Must(perf.Builtin("ultrascale-plus"))
	return fold.Options{
		Options: optimize.Options{Device: device, Effort: cmvm.Fast}, II: ii,
		Estimate: func(c *circuit.Circuit) (perf.Estimate, error) {
			return mapping.Estimate(targets.Design{Device: device}.WithCircuit(c))
		},
	}
}

// exact folds a graph, checks it against the lowered one, and returns both.
func exact(t *testing.T, g *tensor.Graph, o fold.Options) (targets.Design, *graph.Graph) {
	t.Helper()
	lowered, err := lower.Lower(g, graph.AllRules)
	testenv.Check(t, err)
	c, _, err := fold.Fold(g, o)
	circuittest.Computes(t, testenv.Must(c, err), lowered)
	if c.II != o.II {
		t.Errorf("the II is %d", c.II)
	}
	return targets.Design{Name: "folded", Device: o.Device}.WithCircuit(c), lowered
}

func luts(d targets.Design) float64 {
	return float64(testenv.Must(mapping.Estimate(d)).LUT)
}

func TestFoldingIsExactAndSavesLogic(t *testing.T) {
	for _, s := range samples {
		t.Run(s.function, func(t *testing.T) {
			o := options(s.ii)
			folded, lowered := exact(t, s.trace(), o)
			unrolled, err := optimize.Run(lowered, o.Options)
			got, whole := luts(folded), luts(targets.Design{Name: "unrolled", Device: o.Device, Graph: testenv.Must(unrolled, err)})
			if t.Logf("%.0f of %.0f LUTs", got, whole); got > s.share*whole {
				t.Errorf("that is more than %.0f%%", 100*s.share)
			}
		})
	}
}

func TestALongRecurrenceIsNoLargerFolded(t *testing.T) {
	s, o := sample{function: "every_step", shape: []int{300}}, options(3)
	folded, lowered := exact(t, s.trace(), o)
	unrolled := targets.Design{Name: "unrolled", Device: o.Device, Graph: testenv.Must(optimize.Run(lowered, o.Options))}
	if got, whole := luts(folded), luts(unrolled); got > 1.01*whole { // the handshake takes a few
		t.Errorf("it takes %.0f LUTs, and %.0f unrolled", got, whole)
	}
}

func TestAnyIIAndClockIsExact(t *testing.T) {
	for i, s := range append(samples, sample{"only_wires", []int{3}, 2, 0}, sample{"one_rounded_product", []int{12}, 12, 0}) {
		for k, ii := range []int{s.ii/(2+i%5) + 1, 2*s.ii + 1} {
			t.Run(fmt.Sprint(s.function, ii), func(t *testing.T) {
				o := options(ii)
				if (i+k)%2 == 0 {
					o.Goal = schedule.Goal{PeriodNs: 2.5}
				}
				o.PortRegisters = (i+k)%5 == 0
				exact(t, s.trace(), o)
			})
		}
	}
}

// At this clock an accumulator is too slow.
func TestCautionMeetsAFastClock(t *testing.T) {
	const periodNs = 1.5
	for _, s := range []sample{samples[0], samples[2]} {
		o := options(s.ii)
		o.Goal.PeriodNs = periodNs
		folded, _ := exact(t, s.trace(), o)
		if estimate := testenv.Must(mapping.Estimate(folded)); estimate.DelayNs > periodNs {
			t.Errorf("%s takes %v ns", s.function, estimate.DelayNs)
		}
	}
}

func TestSpareStagesShortenTheClock(t *testing.T) {
	s := sample{function: "particles", shape: []int{8, 4}, ii: 4}
	o := options(s.ii)
	least, _ := exact(t, s.trace(), o)
	o.Goal.Stages = least.Latency() + 8
	staged, _ := exact(t, s.trace(), o)
	before, after := testenv.Must(mapping.Estimate(least)), testenv.Must(mapping.Estimate(staged))
	if staged.Latency() != o.Goal.Stages || after.DelayNs > before.DelayNs/2 || after.LUT > 2*before.LUT {
		t.Errorf("%d stages give a latency of %d and %+v, from %+v", o.Goal.Stages, staged.Latency(), after, before)
	}
}

func TestPortRegistersAddOneCycle(t *testing.T) {
	for _, s := range []sample{{"particles", []int{8, 4}, 4, 0}, {"nothing_repeats", []int{8}, 4, 0}} {
		for _, goal := range []schedule.Goal{{Stages: 12}, {PeriodNs: 3}} {
			o := options(s.ii)
			o.Goal = goal
			without, _ := exact(t, s.trace(), o)
			o.PortRegisters = true
			with, _ := exact(t, s.trace(), o)
			if added := with.Latency() - without.Latency(); added != 1 {
				t.Errorf("%s at %+v takes %d cycles more", s.function, goal, added)
			}
		}
	}
}
