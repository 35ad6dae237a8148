package verilog_test

import (
	"testing"

	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/graph/graphtest"
	"github.com/alkaid-build/alkaid/internal/testenv"
	"github.com/alkaid-build/alkaid/targets"
	"github.com/alkaid-build/alkaid/targets/rtl/rtltest"
	"github.com/alkaid-build/alkaid/targets/verilog"
	"github.com/alkaid-build/alkaid/toolchain"
	"github.com/alkaid-build/alkaid/verify"
)

// lint puts the files of all jobs together through each tool, which must say nothing.
func lint(t *testing.T, jobs ...verify.Job) {
	t.Helper()
	var files []targets.File
	var paths []string
	for _, job := range jobs {
		f := emit(t, job.Design)[0]
		files, paths = append(files, f), append(paths, f.Path)
	}
	dir := rtltest.Write(t, files)
	for _, command := range [][]string{
		{toolchain.Verilator, "--lint-only", "-Wall", "-Wno-MULTITOP"},
		{toolchain.Icarus, "-g2005", "-Wall", "-t", "null"},
		{toolchain.Yosys, "-q", "-p", "hierarchy -check; proc; check -assert"},
	} {
		if out, err := rtltest.Run(t, dir, command[0], append(command[1:], paths...)...); err != nil || len(out) > 0 {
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
	jobs := rtltest.RandomJobs(t, rtltest.Portable, 0, 400)
	rtltest.Simulate(t, verify.Icarus, jobs...)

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
	jobs := rtltest.RandomJobs(t, rtltest.Portable, 1000, 12)
	g := graphtest.Random(1, graphtest.Options{Rules: graph.AllRules, MaxWidth: 12})
	rtltest.Simulate(t, verify.Verilator, append(jobs, rtltest.Sampled(rtltest.Primitive[0].Design(t, "cells", g), 100))...)
}

func TestRandomGraphsLint(t *testing.T) {
	t.Parallel()
	lint(t, rtltest.RandomJobs(t, rtltest.Portable, 2000, 60)...)
}

func TestRandomGraphsWithPrimitives(t *testing.T) {
	t.Parallel()
	rtltest.Simulate(t, verify.Icarus, rtltest.RandomJobs(t, rtltest.Primitive, 3000, 24)...)
}

// TestRandomGraphsInYosys proves each style equal to the plain one as Yosys reads them.
func TestRandomGraphsInYosys(t *testing.T) {
	t.Parallel()
	testenv.Tool(t, toolchain.Yosys)
	for seed, s := range []rtltest.Style{rtltest.Portable[1], rtltest.Portable[1], rtltest.Primitive[0]} {
		g := graphtest.Random(uint64(seed), graphtest.Options{Rules: graph.AllRules, MaxWidth: 10, InputBits: 5})
		proofs, err := verify.Formal(t.Context(), verify.FormalOptions{}, g, s.Design(t, "k", g))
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
