package verilog_test

import (
	"bytes"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/graph/graphtest"
	"github.com/alkaid-build/alkaid/graph/num"
	"github.com/alkaid-build/alkaid/targets"
	"github.com/alkaid-build/alkaid/targets/verilog"
	"github.com/alkaid-build/alkaid/verify"
)

var s8, u8 = num.Format{Signed: true, Bits: 8}, num.Format{Bits: 8}

func input(b *graph.Builder, name string, format num.Format, size int) []graph.ID {
	return slices.Clone(b.AddInput(graph.Port{Name: name, Shape: []int{size}, Format: format}, size))
}

func output(b *graph.Builder, name string, elems ...graph.ID) *graph.Graph {
	var codes num.Range
	for _, id := range elems {
		codes = codes.Union(b.Range(id))
	}
	b.Outputs = append(b.Outputs, graph.Port{Name: name, Shape: []int{len(elems)}, Format: graph.FormatFor(codes, 0), Elems: elems})
	return b.Graph
}

func sampled(d targets.Design, count int) verify.Job {
	return verify.Job{Design: d, Inputs: graphtest.Samples(d.Graph, 1, count)}
}

// inEachStyle returns a job for each style.
func inEachStyle(t *testing.T, styles []style, g *graph.Graph, samples int) (jobs []verify.Job) {
	for i, s := range styles {
		jobs = append(jobs, sampled(s.design(t, fmt.Sprint("style", i), g), samples))
	}
	return jobs
}

func TestAwkwardNames(t *testing.T) {
	t.Parallel()
	b := graph.NewBuilder(graph.AllRules)
	total := b.Int(0)
	for _, name := range []string{"input", "input_", "logic", "signal", "clk", "y", "in_0", "sum_n20", "a\n*/ é`", "2x", "", "set", "module"} {
		total = b.Add(total, input(b, name, s8, 1)[0])
	}
	input(b, "nothing", s8, 0)
	output(b, "y", total)
	g := output(b, "reg", b.Relu(total))
	d := targets.Design{Name: "module", Graph: g, Schedule: &graph.Schedule{Latency: 1, Cycle: make([]int32, len(g.Nodes))}}
	want := targets.Names{
		Module:  "module_",
		Inputs:  []string{"input__", "input_", "logic_", "signal", "clk_", "y_", "in_0", "sum_n20", "a______", "_2x", "_", "set", "module__", "nothing"},
		Outputs: []string{"y", "reg_"},
	}
	if got := verilog.NamesOf(d); !reflect.DeepEqual(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	lint(t, sampled(d, 0))
	simulate(t, verify.Icarus, sampled(d, 8))
}

func TestText(t *testing.T) {
	b := graph.NewBuilder(graph.AllRules)
	x := input(b, "x", num.Format{Signed: true, Bits: 8, Frac: 2}, 2)
	sum := b.Add(x[0], b.Shift(x[1], 3))
	g := output(b, "y", b.Wrap(sum, 10, true), b.Shift(x[1], -6))
	schedule := &graph.Schedule{Latency: 1, Cycle: make([]int32, len(g.Nodes))}
	text := string(emit(t, targets.Design{Name: "k", Graph: g, Schedule: schedule})[0].Data)
	for _, want := range []string{
		"input  wire [15:0] x,            // fixed<8,6>[2], in steps of 2^-2",
		"sum_2 = {{2{in_0[7]}}, in_0[7:3]} + in_1[6:0];", // the low three bits are wired through, and only ten are demanded
		"reg [6:0] sum_2;", "reg [2:0] in_0_q1;", "reg [1:0] in_1_q1;",
	} {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in\n%s", want, text)
		}
	}
}

func TestBadDesignsAreRefused(t *testing.T) {
	b := graph.NewBuilder(graph.AllRules)
	x := input(b, "x", s8, 2)
	g := output(b, "y", b.Relu(b.Add(x[0], x[1])))
	for want, d := range map[string]targets.Design{
		"the schedule has 1 nodes": {Graph: g, Schedule: &graph.Schedule{Latency: 1, Cycle: []int32{0}}},
		"before an operand":        {Graph: g, Schedule: &graph.Schedule{Latency: 1, Cycle: []int32{0, 0, 1, 0}}},
		"primitives need a device": {Graph: g, Primitives: true},
	} {
		if _, err := verilog.Emit(d); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestLargeTables(t *testing.T) {
	t.Parallel()
	b := graph.NewBuilder(graph.AllRules)
	x := input(b, "x", num.Format{Signed: true, Bits: 10}, 2)
	index := b.Add(x[0], b.Shift(x[1], -1))
	g := output(b, "y", b.Lookup(index, graph.Tabulate(b.Range(index), func(i num.Int) num.Int { return i.Mul(i).Mul(i).Lsh(40).Add(i) })))
	job := sampled(targets.Design{Name: "cube", Graph: g}, 2000)
	simulate(t, verify.Icarus, job)
	lint(t, job)
}

// TestHeaps covers what random graphs seldom make: tall heaps, with shared sums,
// products and wide comparisons around them.
func TestHeaps(t *testing.T) {
	t.Parallel()
	b := graph.NewBuilder(graph.AllRules)
	x := append(input(b, "a", s8, 6), input(b, "b", num.Format{Bits: 1}, 30)...)
	x = append(x, b.Sub(x[0], b.Shift(x[1], 2)), b.Affine(x[2], num.I(-1), num.I(5)), b.Mul(x[3], x[4]), b.Mul(x[5], x[5]))
	var y []graph.ID
	for row := range 3 {
		total := b.Int(int64(77 * row))
		for i, id := range x {
			total = b.Add(total, b.Affine(id, num.I(int64((i*i*row+row)%9-3)), num.Int{}))
		}
		y = append(y, total, b.Relu(total), b.Less(total, b.Int(-1234)))
	}
	g := output(b, "y", append(y, b.Max(y[0], y[3]))...)
	simulate(t, verify.Icarus, inEachStyle(t, portable, g, 300)...)
	simulate(t, verify.Icarus, inEachStyle(t, primitive, g, 40)...)
}

// ladder returns a graph of about four nodes for each step, in lanes chains.
func ladder(lanes, steps int) *graph.Graph {
	b := graph.NewBuilder(graph.AllRules)
	x := input(b, "x", u8, lanes)
	for i := range steps {
		x[i%lanes] = b.Wrap(b.Add(x[i%lanes], b.Max(x[(i+1)%lanes], x[(i+2)%lanes])), 8, false)
	}
	return output(b, "y", x...)
}

func TestDeepDesignInScopes(t *testing.T) {
	t.Parallel()
	d := targets.Design{Name: "deep", Graph: ladder(4, 7000)}
	text := emit(t, d)[0].Data
	if !regexp.MustCompile(`part_\d+\.sum_`).Match(text) {
		t.Error("the design has no scopes")
	}
	if !bytes.Equal(text, emit(t, d)[0].Data) {
		t.Error("the text differs from run to run")
	}
	simulate(t, verify.Icarus, sampled(d, 4))
}

func BenchmarkEmit(b *testing.B) {
	g := ladder(64, 250_000)
	for _, s := range slices.Concat(portable, primitive) {
		d := s.design(b, "large", g)
		b.Run(fmt.Sprint(s), func(b *testing.B) {
			for b.Loop() {
				emit(b, d)
			}
		})
	}
}
