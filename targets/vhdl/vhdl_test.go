package vhdl_test

import (
	"flag"
	"reflect"
	"strings"
	"testing"

	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/graph/num"
	"github.com/alkaid-build/alkaid/targets"
	"github.com/alkaid-build/alkaid/targets/netlist"
	"github.com/alkaid-build/alkaid/targets/rtl/rtltest"
	"github.com/alkaid-build/alkaid/targets/vhdl"
	"github.com/alkaid-build/alkaid/toolchain"
	"github.com/alkaid-build/alkaid/verify"
)

var seeds = flag.Uint64("seeds", 60, "how many random designs to simulate")

// lint has GHDL analyse and synthesise designs, about which it must say nothing.
func lint(t *testing.T, jobs ...verify.Job) {
	t.Helper()
	for _, job := range jobs {
		files, err := vhdl.Emit(job.Design)
		if err != nil {
			t.Fatal(err)
		}
		out, err := rtltest.Run(t, rtltest.Write(t, files), toolchain.GHDL,
			"--synth", "--std=08", "--out=none", files[0].Path, "-e", vhdl.NamesOf(job.Design).Module)
		for line := range strings.Lines(out) {
			if err != nil || strings.Contains(line, "warning") {
				t.Fatalf("%s: %v\n%.3000s", job.Design.Name, err, out)
			}
		}
	}
}

func TestRandomGraphs(t *testing.T) {
	t.Parallel()
	jobs := append(rtltest.RandomJobs(t, rtltest.Portable, 0, *seeds), rtltest.RandomJobs(t, rtltest.Primitive, 3000, *seeds/10)...)
	rtltest.Simulate(t, verify.GHDL, jobs...)

	var printed [netlist.NumOps]bool
	for _, job := range jobs {
		net, err := netlist.Lower(job.Design)
		if err != nil {
			t.Fatal(err)
		}
		for _, c := range net.Cells {
			printed[c.Op] = true
		}
	}
	for op, covered := range printed {
		if !covered {
			t.Errorf("no design has a cell of kind %d", op)
		}
	}
}

func TestRandomGraphsSynthesise(t *testing.T) {
	t.Parallel()
	lint(t, rtltest.RandomJobs(t, rtltest.Portable, 2000, *seeds/4)...)
}

func TestAwkwardNames(t *testing.T) {
	t.Parallel()
	renamed := [][2]string{
		{"in", "in_v_v"}, {"in_v", "in_v"}, {"Signal", "Signal_v"}, {"CLK", "CLK_v"}, {"Y", "Y_v"}, {"a", "a"}, {"A", "A_v"}, {"_x__y_", "x_y"},
		{"2x", "v2x"}, {"", "v"}, {"b\n-- é", "b"}, {"SUM_30", "SUM_30"}, {"in_n0", "in_n0"}, {"resize", "resize_v"}, {"entity", "entity_v_v"},
		{"Rst", "Rst_v"}, {"in_valid", "in_valid_v"}, {"O", "O"}, {"S", "S"}, {"I0", "I0"}, {"INIT", "INIT"}, {"natural", "natural"}, {"logic", "logic"},
	}
	b, want := graph.NewBuilder(graph.AllRules), targets.Names{Module: "entity_v", Outputs: []string{"y", "out_v"}}
	total := b.Int(0)
	for _, names := range renamed {
		total = b.Add(total, rtltest.Input(b, names[0], num.Format{Signed: true, Bits: 4}, 1)[0])
		want.Inputs = append(want.Inputs, names[1])
	}
	rtltest.Output(b, "y", total)
	g := rtltest.Output(b, "out", b.Lookup(total, graph.Tabulate(b.Range(total), func(i num.Int) num.Int { return i.Mul(i) })))
	for _, style := range []rtltest.Style{rtltest.Primitive[0], rtltest.Portable[0]} {
		d := style.Design(t, "entity", g)
		d.Schedule, d.Interface = d.Schedule.WithPortRegisters(g), targets.AXIS
		if got := vhdl.NamesOf(d); !reflect.DeepEqual(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
		if rtltest.Simulate(t, verify.GHDL, rtltest.Sampled(d, 8)); !d.Primitives {
			lint(t, rtltest.Sampled(d, 0))
		}
	}
}

func TestLargeTablesAndWideValues(t *testing.T) {
	t.Parallel()
	b := graph.NewBuilder(graph.AllRules)
	index, wide := rtltest.Input(b, "i", num.Format{Signed: true, Bits: 12}, 1)[0], rtltest.Input(b, "w", num.Format{Signed: true, Bits: 700}, 1)[0]
	entry := b.Lookup(index, graph.Tabulate(b.Range(index), func(i num.Int) num.Int { return i.Mul(i).Mul(i).Mul(i).Mul(i).Mul(i).Mul(i) }))
	g := rtltest.Output(b, "y", entry, b.Mul(entry, wide), b.Add(wide, b.Const(num.Pow2(650).Sub(num.I(77)))))
	rtltest.Simulate(t, verify.GHDL, rtltest.Sampled(targets.Design{Name: "wide", Graph: g}, 20))
}

func TestDeepDesignInManyProcesses(t *testing.T) {
	t.Parallel()
	rtltest.Simulate(t, verify.GHDL, rtltest.Sampled(targets.Design{Name: "deep", Graph: rtltest.Ladder(4, 3000)}, 4))
}
