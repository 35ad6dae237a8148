package verilog_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/graph/graphtest"
	"github.com/alkaid-build/alkaid/internal/testenv"
	"github.com/alkaid-build/alkaid/perf"
	"github.com/alkaid-build/alkaid/targets"
	"github.com/alkaid-build/alkaid/targets/verilog"
	"github.com/alkaid-build/alkaid/toolchain"
	"github.com/alkaid-build/alkaid/verify"
)

// style is one way of writing a graph.
type style struct {
	device     string
	primitives bool
}

var (
	portable  = []style{{device: "ultrascale-plus"}, {device: "ultrascale-plus-yosys"}}
	primitive = []style{{"ultrascale-plus", true}}
)

func (s style) design(t testing.TB, name string, g *graph.Graph) targets.Design {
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

// randomJobs returns the designs for count seeds from first, in turn in each style.
func randomJobs(t *testing.T, styles []style, first, count uint64) []verify.Job {
	var jobs []verify.Job
	for seed := first; seed < first+count; seed++ {
		r := rand.New(rand.NewPCG(seed, 1))
		opts := graphtest.Options{Adders: r.IntN(3) > 0, MaxWidth: []int{0, 6, 12, 24}[r.IntN(4)]}
		if r.IntN(3) > 0 {
			opts.Rules = graph.AllRules
		}
		g := graphtest.Random(seed, opts)
		d := styles[seed%uint64(len(styles))].design(t, fmt.Sprint("seed", seed), g)
		d.Schedule = randomSchedule(g, r)
		jobs = append(jobs, verify.Job{Design: d, Inputs: graphtest.Samples(g, seed, 24)})
	}
	return jobs
}

// simulate checks jobs against the plain reference interpreter.
func simulate(t *testing.T, engine verify.Engine, jobs ...verify.Job) {
	t.Helper()
	testenv.Tool(t, map[verify.Engine]string{verify.Icarus: toolchain.Icarus, verify.Verilator: toolchain.Verilator}[engine])
	if jobs[len(jobs)-1].Design.Primitives {
		testenv.Tool(t, toolchain.Yosys)
	}
	traces, err := verify.Simulate(t.Context(), verify.Options{Engine: engine}, jobs...)
	if err != nil {
		t.Fatal(err)
	}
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

// lint puts the files of all jobs together through each tool, which must say nothing.
func lint(t *testing.T, jobs ...verify.Job) {
	t.Helper()
	dir := t.TempDir()
	var paths []string
	for _, job := range jobs {
		for _, f := range emit(t, job.Design) {
			if err := os.WriteFile(filepath.Join(dir, f.Path), f.Data, 0o666); err != nil {
				t.Fatal(err)
			}
			paths = append(paths, f.Path)
		}
	}
	for _, command := range [][]string{
		{toolchain.Verilator, "--lint-only", "-Wall", "-Wno-MULTITOP"},
		{toolchain.Icarus, "-g2005", "-Wall", "-t", "null"},
		{toolchain.Yosys, "-q", "-p", "hierarchy -check; proc; check -assert"},
	} {
		cmd := exec.Command(testenv.Tool(t, command[0]), append(command[1:], paths...)...)
		cmd.Dir = dir
		if out, err := cmd.CombinedOutput(); err != nil || len(out) > 0 {
			t.Errorf("%s: %v\n%.3000s", command[0], err, out)
		}
	}
}

func emit(t testing.TB, d targets.Design) []targets.File {
	t.Helper()
	files, err := verilog.Emit(d)
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func TestRandomGraphsInIcarus(t *testing.T) {
	t.Parallel()
	jobs := randomJobs(t, portable, 0, 400)
	simulate(t, verify.Icarus, jobs...)

	var live [graph.NumOps]bool
	for _, job := range jobs {
		for id, bits := range job.Design.Graph.Demand() {
			n := job.Design.Graph.Nodes[id]
			live[n.Op] = live[n.Op] || bits > 0
		}
	}
	for op, covered := range live {
		if !covered {
			t.Errorf("no design has a %s", graph.Op(op))
		}
	}
}

func TestRandomGraphsInVerilator(t *testing.T) {
	t.Parallel()
	jobs := randomJobs(t, portable, 1000, 12)
	g := graphtest.Random(1, graphtest.Options{Rules: graph.AllRules, MaxWidth: 12})
	simulate(t, verify.Verilator, append(jobs, sampled(primitive[0].design(t, "cells", g), 100))...)
}

func TestRandomGraphsLint(t *testing.T) {
	t.Parallel()
	lint(t, randomJobs(t, portable, 2000, 60)...)
}

func TestRandomGraphsWithPrimitives(t *testing.T) {
	t.Parallel()
	simulate(t, verify.Icarus, randomJobs(t, primitive, 3000, 24)...)
}

// TestRandomGraphsInYosys proves each style equal to the plain one as Yosys reads them.
func TestRandomGraphsInYosys(t *testing.T) {
	t.Parallel()
	testenv.Tool(t, toolchain.Yosys)
	for seed, s := range []style{portable[1], portable[1], primitive[0]} {
		g := graphtest.Random(uint64(seed), graphtest.Options{Rules: graph.AllRules, MaxWidth: 10, InputBits: 5})
		proofs, err := verify.Formal(t.Context(), verify.FormalOptions{}, g, s.design(t, "k", g))
		if err != nil {
			t.Fatal(err)
		}
		for _, p := range proofs {
			if p.Verdict != verify.Proved {
				t.Errorf("seed %d: %s is %s by %v", seed, p.Output, p.Verdict, p.Inputs)
			}
		}
	}
}
