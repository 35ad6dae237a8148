package hls_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/graph/num"
	"github.com/alkaid-build/alkaid/internal/testenv"
	"github.com/alkaid-build/alkaid/perf"
	"github.com/alkaid-build/alkaid/targets"
)

func addOutput(b *graph.Builder, name string, frac int, id graph.ID) {
	b.Outputs = append(b.Outputs, graph.Port{Name: name, Format: graph.FormatFor(b.Range(id), frac), Elems: []graph.ID{id}})
}

// awkward has scalar ports of one bit, ports of none, a constant, and hostile names.
func awkward(name string) targets.Design {
	b := graph.NewBuilder(0)
	b.AddInput(graph.Port{Name: "empty", Shape: []int{0}, Format: num.Format{Bits: 3}}, 0)
	names := []string{"int", "n0", "u", "2 words\\\n*/ é"}
	for i, format := range []num.Format{{Bits: 1}, {Bits: 1, Signed: true}, {Bits: 1, Frac: 70}, {Bits: 1, Signed: true, Frac: -70}} {
		x := b.AddInput(graph.Port{Name: names[i], Format: format}, 1)[0]
		addOutput(b, names[i], format.Frac, x)
		addOutput(b, "kernel", 0, b.Sub(b.Wrap(b.Neg(x), 1, true), b.Shift(x, 2)))
	}
	addOutput(b, name, 2, b.Int(-7))
	return design(name, b.Graph)
}

func withoutInputs() targets.Design {
	b := graph.NewBuilder(0)
	addOutput(b, "y", 0, b.Int(3))
	return design("[exit] $x", b.Graph)
}

func TestAwkwardPortsAndNames(t *testing.T) {
	eachDialect(t, func(t *testing.T, d dialect) {
		p := newProject(t, d, awkward("main"), awkward("abs"), awkward("run"), withoutInputs())
		b := graph.NewBuilder(0)
		for _, macro := range regexp.MustCompile(`(?m)^#define ([A-Za-z]\w*) `).FindAllStringSubmatch(p.compile("-dM", "-E"), -1) {
			b.AddInput(graph.Port{Name: macro[1], Format: num.Format{Bits: 2}}, 1)
		}
		p.mustPass()
		if len(b.Inputs) < 100 {
			t.Fatalf("found only %d macros", len(b.Inputs))
		}
		newProject(t, d, design("macros", b.Graph)).compile("-fsyntax-only")
	})
}

func TestTheBenchFailsAWrongDesign(t *testing.T) {
	t.Parallel()
	p := newProject(t, dialects["oneapi"], withoutInputs())
	source, err := os.ReadFile(filepath.Join(p.dir, "v_exit___x.cpp"))
	if err != nil {
		t.Fatal(err)
	}
	p.write("v_exit___x.cpp", strings.Replace(string(source), "3ull", "1ull", 1))
	if out, err := p.run(); err == nil || !strings.Contains(out, "sample 1: expected 11, got 01") {
		t.Errorf("%v\n%s", err, out)
	}
}

// The stand-in shows that samples reach the right pipes, not that oneAPI accepts the kernel.
func TestTheKernelWrapperOnAStandInForSYCL(t *testing.T) {
	t.Parallel()
	p := newProject(t, dialects["oneapi"], awkward("kernel"), random(1, 40, 12), randomCircuit(2))
	standIn, err := os.ReadFile("testdata/sycl.hpp")
	if err != nil {
		t.Fatal(err)
	}
	p.write("sycl/sycl.hpp", string(standIn))
	for _, header := range []string{"fpga_extensions", "ac_types/ac_int", "ac_types/ac_fixed"} {
		p.write("sycl/ext/intel/"+header+".hpp", "")
	}
	p.mustPass("-std=c++17", "-DSYCL_LANGUAGE_VERSION", "-I.", "-pthread")
}

func TestTheVitisScriptInTcl(t *testing.T) {
	t.Parallel()
	d := withoutInputs()
	d.PeriodNs, d.Device = 2.5, &perf.Device{Family: perf.UltraScalePlus, Part: "xcku5p-ffvb676-2-e"}
	p := newProject(t, dialects["vitis"], d)
	p.write("main.tcl", `proc unknown {args} {
  if {[lindex $args 0] eq "add_files" && ![file exists [lindex $args end-2]]} {error "no file in: $args"}
  puts [join $args]
}
source v_exit___x.tcl`)
	shell := exec.Command(testenv.Tool(t, "tclsh"), "main.tcl")
	shell.Dir = p.dir
	out, err := shell.CombinedOutput()
	for _, want := range []string{"set_top v_exit___x\n", "set_part xcku5p-ffvb676-2-e\n", "create_clock -period 2.5\n", "export_design"} {
		if err != nil || !strings.Contains(string(out), want) {
			t.Fatalf("%v: no %q in\n%s", err, want, out)
		}
	}
}
