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
	"github.com/alkaid-build/alkaid/graph/num"
	"github.com/alkaid-build/alkaid/targets"
	"github.com/alkaid-build/alkaid/targets/rtl/rtltest"
	"github.com/alkaid-build/alkaid/targets/verilog"
	"github.com/alkaid-build/alkaid/verify"
)

var s8 = num.Format{Signed: true, Bits: 8}

func TestAwkwardNames(t *testing.T) {
	t.Parallel()
	b := graph.NewBuilder(graph.AllRules)
	total := b.Int(0)
	for _, name := range []string{"input", "input_", "logic", "signal", "clk", "y", "in_0", "sum_n20", "a\n*/ é`", "2x", "", "set", "module"} {
		total = b.Add(total, rtltest.Input(b, name, s8, 1)[0])
	}
	rtltest.Input(b, "nothing", s8, 0)
	rtltest.Output(b, "y", total)
	g := rtltest.Output(b, "reg", b.Relu(total))
	d := targets.Design{Name: "module", Graph: g, Schedule: &graph.Schedule{Latency: 1, Cycle: make([]int32, len(g.Nodes))}}
	want := targets.Names{
		Module:  "module_",
		Inputs:  []string{"input__", "input_", "logic_", "signal", "clk_", "y_", "in_0", "sum_n20", "a______", "_2x", "_", "set", "module__", "nothing"},
		Outputs: []string{"y", "reg_"},
	}
	if got := verilog.NamesOf(d); !reflect.DeepEqual(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	lint(t, rtltest.Sampled(d, 0))
	rtltest.Simulate(t, verify.Icarus, rtltest.Sampled(d, 8))
}

func TestText(t *testing.T) {
	b := graph.NewBuilder(graph.AllRules)
	x := rtltest.Input(b, "x", num.Format{Signed: true, Bits: 8, Frac: 2}, 2)
	sum := b.Add(x[0], b.Shift(x[1], 3))
	g := rtltest.Output(b, "y", b.Wrap(sum, 10, true), b.Shift(x[1], -6))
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
	x := rtltest.Input(b, "x", s8, 2)
	g := rtltest.Output(b, "y", b.Relu(b.Add(x[0], x[1])))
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
	x := rtltest.Input(b, "x", num.Format{Signed: true, Bits: 10}, 2)
	index := b.Add(x[0], b.Shift(x[1], -1))
	g := rtltest.Output(b, "y", b.Lookup(index, graph.Tabulate(b.Range(index), func(i num.Int) num.Int { return i.Mul(i).Mul(i).Lsh(40).Add(i) })))
	job := rtltest.Sampled(targets.Design{Name: "cube", Graph: g}, 2000)
	rtltest.Simulate(t, verify.Icarus, job)
	lint(t, job)
}

// TestHeaps covers what random graphs seldom make: tall heaps, with shared sums,
// products and wide comparisons around them.
func TestHeaps(t *testing.T) {
	t.Parallel()
	b := graph.NewBuilder(graph.AllRules)
	x := append(rtltest.Input(b, "a", s8, 6), rtltest.Input(b, "b", num.Format{Bits: 1}, 30)...)
	x = append(x, b.Sub(x[0], b.Shift(x[1], 2)), b.Affine(x[2], num.I(-1), num.I(5)), b.Mul(x[3], x[4]), b.Mul(x[5], x[5]))
	var y []graph.ID
	for row := range 3 {
		total := b.Int(int64(77 * row))
		for i, id := range x {
			total = b.Add(total, b.Affine(id, num.I(int64((i*i*row+row)%9-3)), num.Int{}))
		}
		y = append(y, total, b.Relu(total), b.Less(total, b.Int(-1234)))
	}
	g := rtltest.Output(b, "y", append(y, b.Max(y[0], y[3]))...)
	rtltest.Simulate(t, verify.Icarus, rtltest.InEachStyle(t, rtltest.Portable, g, 300)...)
	rtltest.Simulate(t, verify.Icarus, rtltest.InEachStyle(t, rtltest.Primitive, g, 40)...)
}

func TestDeepDesignInScopes(t *testing.T) {
	t.Parallel()
	d := targets.Design{Name: "deep", Graph: rtltest.Ladder(4, 7000), Interface: targets.AXIS}
	d.Schedule = d.Schedule.WithPortRegisters(d.Graph)
	text := emit(t, d)[0].Data
	if !regexp.MustCompile(`part_\d+\.sum_`).Match(text) {
		t.Error("the design has no scopes")
	}
	if !bytes.Equal(text, emit(t, d)[0].Data) {
		t.Error("the text differs from run to run")
	}
	rtltest.Simulate(t, verify.Icarus, rtltest.Sampled(d, 4))
}

func BenchmarkEmit(b *testing.B) {
	g := rtltest.Ladder(64, 250_000)
	for _, s := range slices.Concat(rtltest.Portable, rtltest.Primitive) {
		d := s.Design(b, "large", g)
		b.Run(fmt.Sprint(s), func(b *testing.B) {
			for b.Loop() {
				emit(b, d)
			}
		})
	}
}
