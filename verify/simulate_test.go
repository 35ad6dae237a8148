package verify_test

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/graph/num"
	"github.com/alkaid-build/alkaid/internal/testenv"
	"github.com/alkaid-build/alkaid/targets"
	"github.com/alkaid-build/alkaid/targets/verilog"
	"github.com/alkaid-build/alkaid/toolchain"
	"github.com/alkaid-build/alkaid/verify"
)

// kernel returns the graph of f on an input x of size elements.
func kernel(format num.Format, size int, f func(b *graph.Builder, x []graph.ID) []graph.ID) *graph.Graph {
	b := graph.NewBuilder(graph.AllRules)
	y := f(b, b.AddInput(graph.Port{Name: "x", Shape: []int{size}, Format: format}, size))
	var codes num.Range
	for _, id := range y {
		codes = codes.Union(b.Range(id))
	}
	b.Outputs = []graph.Port{{Name: "y", Shape: []int{len(y)}, Format: graph.FormatFor(codes, format.Frac), Elems: y}}
	return b.Graph
}

func row(values ...int64) []num.Int {
	var r []num.Int
	for _, v := range values {
		r = append(r, num.I(v))
	}
	return r
}

// adder is x[0] + x[1] in halves, with a latency of 1.
func adder() verify.Job {
	g := kernel(num.Format{Signed: true, Bits: 4, Frac: 1}, 2, func(b *graph.Builder, x []graph.ID) []graph.ID {
		return []graph.ID{x[0], b.Add(x[0], x[1])}
	})
	schedule := &graph.Schedule{Latency: 1, Cycle: make([]int32, len(g.Nodes))}
	return verify.Job{
		Design: targets.Design{Name: "adder", Graph: g, Schedule: schedule},
		Inputs: [][]num.Int{row(1, 0), row(3, -8), row(7, 7)},
	}
}

func edited(t *testing.T, job verify.Job, old, replacement string) verify.Job {
	t.Helper()
	files, err := verilog.Emit(job.Design)
	if err != nil || !bytes.Contains(files[0].Data, []byte(old)) {
		t.Fatalf("no %q in the Verilog: %v", old, err)
	}
	files[0].Data = bytes.Replace(files[0].Data, []byte(old), []byte(replacement), 1)
	job.Files = files
	return job
}

func TestEnginesInAFolderWithSpaces(t *testing.T) {
	for engine, tool := range map[verify.Engine]string{verify.Icarus: toolchain.Icarus, verify.Verilator: toolchain.Verilator} {
		t.Run(tool, func(t *testing.T) {
			t.Parallel()
			testenv.Tool(t, tool)
			traces, err := verify.Simulate(t.Context(), verify.Options{Engine: engine, Dir: filepath.Join(t.TempDir(), "my work")}, adder())
			if err != nil {
				t.Fatal(err)
			}
			want := [][]num.Int{row(1, 1), row(3, -5), row(7, 14)}
			if got := traces[0].Outputs; !slices.EqualFunc(got, want, func(a, b []num.Int) bool { return slices.EqualFunc(a, b, num.Int.Equal) }) {
				t.Errorf("got %v, want %v", got, want)
			}
		})
	}
}

func TestFaultsAreMismatches(t *testing.T) {
	testenv.Tool(t, toolchain.Icarus)
	for _, c := range []struct{ name, old, replacement, want string }{
		{"operator", " + ", " - ", "on 2 of 3 samples; the first is sample 2\n    input x = [1.5, -4]\n    output y[1]: expected -2.5, got 5.5"},
		{"unknown", " + ", " + 1'bx + ", "output y[1]: expected 0.5, got X or Z"},
		{"latency", "posedge clk", "*", "the first is sample 1"},
	} {
		job := edited(t, adder(), c.old, c.replacement)
		_, err := verify.Check(t.Context(), verify.Options{Engine: verify.Icarus}, job.Design.Graph, job)
		if _, ok := errors.AsType[*verify.Mismatch](err); !ok || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", c.name, err, c.want)
		}
	}
}

func TestBrokenVerilogKeepsItsLog(t *testing.T) {
	testenv.Tool(t, toolchain.Icarus)
	t.Setenv("TMPDIR", t.TempDir())
	_, err := verify.Simulate(t.Context(), verify.Options{Engine: verify.Icarus}, edited(t, adder(), " + ", " + ;"))
	failure, ok := errors.AsType[*toolchain.RunError](err)
	if !ok {
		t.Fatalf("got %v", err)
	}
	if log, err := os.ReadFile(failure.Log); !bytes.Contains(log, []byte("syntax error")) {
		t.Errorf("log %q, %v", log, err)
	}
}

func TestUndefinedSamplesAreCounted(t *testing.T) {
	testenv.Tool(t, toolchain.Icarus)
	format := num.Format{Bits: 3}
	reference := kernel(format, 1, func(b *graph.Builder, x []graph.ID) []graph.ID {
		return []graph.ID{b.Guard(x[0], b.Less(x[0], b.Int(2)))}
	})
	built := kernel(format, 1, func(b *graph.Builder, x []graph.ID) []graph.ID { return []graph.ID{b.Max(x[0], b.Int(2))} })
	inputs, _ := verify.Stimulus(reference, 1, 0)
	report, err := verify.Check(t.Context(), verify.Options{}, reference, verify.Job{Design: targets.Design{Name: "k", Graph: built}, Inputs: inputs})
	if err != nil || report.Compared != 6 || report.Undefined != 2 {
		t.Errorf("got %+v, %v", report, err)
	}
}

func TestBadJobsAreRefused(t *testing.T) {
	testenv.Tool(t, toolchain.Icarus)
	short, large := adder(), adder()
	short.Inputs, large.Inputs = [][]num.Int{row(1)}, [][]num.Int{row(1, 8)}
	for want, jobs := range map[string][]verify.Job{
		"1 values for 2 inputs": {short}, "8 is no raw value of x": {large}, "are called adder": {adder(), adder()},
	} {
		if _, err := verify.Simulate(t.Context(), verify.Options{}, jobs...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestNoSimulator(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	if _, err := verify.Simulate(t.Context(), verify.Options{}, adder()); !toolchain.IsMissing(err) {
		t.Errorf("got %v", err)
	}
}
