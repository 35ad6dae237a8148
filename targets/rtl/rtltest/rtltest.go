// Package rtltest makes designs for the tests of each hardware language, and simulates them.
package rtltest

import (
	"fmt"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/graph/graphtest"
	"github.com/alkaid-build/alkaid/graph/num"
	"github.com/alkaid-build/alkaid/internal/atomicfile"
	"github.com/alkaid-build/alkaid/internal/testenv"
	"github.com/alkaid-build/alkaid/perf"
	"github.com/alkaid-build/alkaid/targets"
	"github.com/alkaid-build/alkaid/toolchain"
	"github.com/alkaid-build/alkaid/verify"
)

// Style is one way of writing a graph.
type Style struct {
	device     string
	primitives bool
}

// The styles.
var (
	Portable  = []Style{{device: "ultrascale-plus"}, {device: "ultrascale-plus-yosys"}}
	Primitive = []Style{{"ultrascale-plus", true}}
)

// Design returns a graph in this style.
func (s Style) Design(t testing.TB, name string, g *graph.Graph) targets.Design {
	t.Helper()
	device, err := perf.Builtin(s.device)
	if err != nil {
		t.Fatal(err)
	}
	return targets.Design{Name: name, Graph: g, Device: device, Primitives: s.primitives}
}

func randomSchedule(g *graph.Graph, r *rand.Rand) *graph.Schedule {
	s := &graph.Schedule{Latency: r.IntN(4), Cycle: make([]int32, len(g.Nodes))}
	for id := range graph.ID(len(g.Nodes)) {
		for arg := range g.Operands(id) {
			s.Cycle[id] = max(s.Cycle[id], s.Cycle[arg])
		}
		if g.Nodes[id].Op != graph.Input && r.IntN(4) == 0 {
			s.Cycle[id] = min(s.Cycle[id]+1+r.Int32N(2), int32(s.Latency))
		}
	}
	return s
}

// RandomJobs returns the designs for count seeds from first, in turn in each style.
func RandomJobs(t *testing.T, styles []Style, first, count uint64) []verify.Job {
	var jobs []verify.Job
	for seed := first; seed < first+count; seed++ {
		r := rand.New(rand.NewPCG(seed, 1))
		opts := graphtest.Options{Adders: r.IntN(3) > 0, MaxWidth: []int{0, 6, 12, 24}[r.IntN(4)]}
		if r.IntN(3) > 0 {
			opts.Rules = graph.AllRules
		}
		g := graphtest.Random(seed, opts)
		d := styles[seed%uint64(len(styles))].Design(t, fmt.Sprint("seed", seed), g)
		d.Schedule, d.Interface = randomSchedule(g, r), targets.Interface(r.IntN(len(targets.InterfaceNames)))
		if r.IntN(4) == 0 {
			d.Schedule = d.Schedule.WithPortRegisters(g)
		}
		jobs = append(jobs, verify.Job{Design: d, Inputs: graphtest.Samples(g, seed, 24)})
	}
	return jobs
}

// Simulate checks jobs against the plain reference interpreter.
func Simulate(t *testing.T, engine verify.Engine, jobs ...verify.Job) {
	t.Helper()
	traces := trace(t, engine, jobs)
	for i, job := range jobs {
		for sample, inputs := range job.Inputs {
			values, column := job.Design.Graph.Values(inputs), 0
			for id := range graph.Elements(job.Design.Graph.Outputs) {
				got, unknown := traces[i].Outputs[sample][column], traces[i].Unknown[verify.Position{Sample: sample, Column: column}]
				if unknown || !got.Equal(values[id]) {
					t.Fatalf("%s: inputs %v: output %d (node %d) is %s (unknown: %t), want %s", job.Design.Name, inputs, column, id, got, unknown, values[id])
				}
				column++
			}
		}
	}
}

// Input adds an array to the inputs.
func Input(b *graph.Builder, name string, format num.Format, size int) []graph.ID {
	return slices.Clone(b.AddInput(graph.Port{Name: name, Shape: []int{size}, Format: format}, size))
}

// Output adds an array to the outputs.
func Output(b *graph.Builder, name string, elems ...graph.ID) *graph.Graph {
	var codes num.Range
	for _, id := range elems {
		codes = codes.Union(b.Range(id))
	}
	b.Outputs = append(b.Outputs, graph.Port{Name: name, Shape: []int{len(elems)}, Format: graph.FormatFor(codes, 0), Elems: elems})
	return b.Graph
}

// Sampled returns a job with seeded samples.
func Sampled(d targets.Design, count int) verify.Job {
	return verify.Job{Design: d, Inputs: graphtest.Samples(d.Graph, 1, count)}
}

// InEachStyle returns a job for each style.
func InEachStyle(t *testing.T, styles []Style, g *graph.Graph, samples int) (jobs []verify.Job) {
	for i, s := range styles {
		jobs = append(jobs, Sampled(s.Design(t, fmt.Sprint("style", i), g), samples))
	}
	return jobs
}

// Ladder returns a graph of about four nodes for each step, in lanes chains.
func Ladder(lanes, steps int) *graph.Graph {
	b := graph.NewBuilder(graph.AllRules)
	x := Input(b, "x", num.Format{Bits: 8}, lanes)
	for i := range steps {
		x[i%lanes] = b.Wrap(b.Add(x[i%lanes], b.Max(x[(i+1)%lanes], x[(i+2)%lanes])), 8, false)
	}
	return Output(b, "y", x...)
}

func trace(t *testing.T, engine verify.Engine, jobs []verify.Job) (traces []verify.Trace) {
	t.Helper()
	if engine == verify.GHDL {
		testenv.Tool(t, toolchain.GHDL)
		for _, job := range jobs {
			trace, err := verify.VHDL(t.Context(), verify.Options{}, job)
			if err != nil {
				t.Fatalf("%s: %v", job.Design.Name, err)
			}
			traces = append(traces, trace)
		}
		return traces
	}
	testenv.Tool(t, map[verify.Engine]string{verify.Icarus: toolchain.Icarus, verify.Verilator: toolchain.Verilator}[engine])
	if slices.ContainsFunc(jobs, func(job verify.Job) bool { return job.Design.Primitives }) {
		testenv.Tool(t, toolchain.Yosys)
	}
	traces, err := verify.Simulate(t.Context(), verify.Options{Engine: engine}, jobs...)
	if err != nil {
		t.Fatal(err)
	}
	return traces
}

// Write puts files into a new folder, and returns it.
func Write(t *testing.T, files []targets.File) string {
	t.Helper()
	dir := t.TempDir()
	for _, f := range files {
		if err := atomicfile.Write(filepath.Join(dir, f.Path), f.Data); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// Run runs a tool in a folder, and returns all that it printed.
func Run(t *testing.T, dir, tool string, args ...string) (string, error) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), testenv.Tool(t, tool), args...)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	return string(out), err
}
