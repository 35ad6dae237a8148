package netlist_test

import (
	"testing"

	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/graph/num"
	"github.com/alkaid-build/alkaid/perf"
	"github.com/alkaid-build/alkaid/targets"
	"github.com/alkaid-build/alkaid/targets/netlist"
)

// These tests count what is built. Package verilog's simulate it.

var s8, u8 = num.Format{Signed: true, Bits: 8}, num.Format{Bits: 8}

func design(format num.Format, size int, f func(b *graph.Builder, x []graph.ID) graph.ID) targets.Design {
	b := graph.NewBuilder(graph.AllRules)
	y := f(b, b.AddInput(graph.Port{Name: "x", Shape: []int{size}, Format: format}, size))
	b.Outputs = []graph.Port{{Name: "y", Format: graph.FormatFor(b.Range(y), 0), Elems: []graph.ID{y}}}
	return targets.Design{Name: "k", Graph: b.Graph}
}

// bitsByOp returns the total width of each kind of cell.
func bitsByOp(t *testing.T, d targets.Design) (bits [netlist.NumOps]int) {
	t.Helper()
	net, err := netlist.Lower(d)
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range net.Cells {
		bits[c.Op] += int(c.Width)
	}
	return bits
}

func TestOnlyNeededBitsAreBuilt(t *testing.T) {
	type build = func(b *graph.Builder, x []graph.ID) graph.ID
	for name, c := range map[string]struct {
		format num.Format
		op     netlist.Op
		bits   int
		build  build
	}{
		"low bits are wired": {s8, netlist.Add, 9, func(b *graph.Builder, x []graph.ID) graph.ID { return b.Add(x[0], b.Shift(x[1], 5)) }},
		"no overlap":         {u8, netlist.Add, 0, func(b *graph.Builder, x []graph.ID) graph.ID { return b.Add(x[0], b.Shift(x[1], 8)) }},
		"wrapped":            {s8, netlist.Add, 3, func(b *graph.Builder, x []graph.ID) graph.ID { return b.Wrap(b.Add(x[0], x[1]), 3, false) }},
		"relu has no sign":   {s8, netlist.And, 7, func(b *graph.Builder, x []graph.ID) graph.ID { return b.Relu(x[0]) }},
		"a sign is free":     {s8, netlist.Less, 0, func(b *graph.Builder, x []graph.ID) graph.ID { return b.Negative(x[0]) }},
		"equal table bits": {u8, netlist.Lookup, 1, func(b *graph.Builder, x []graph.ID) graph.ID {
			return b.Lookup(x[0], graph.Tabulate(b.Range(x[0]), func(i num.Int) num.Int {
				return num.I([]int64{0b10110, 0b11001, 0b11001}[i.Low64()%3])
			}))
		}},
	} {
		if got := bitsByOp(t, design(c.format, 2, c.build))[c.op]; got != c.bits {
			t.Errorf("%s: %d bits, want %d", name, got, c.bits)
		}
	}
}

func TestEachBitIsRegisteredOnce(t *testing.T) {
	d := design(s8, 1, func(b *graph.Builder, x []graph.ID) graph.ID { return b.Wrap(b.Shift(b.Shift(x[0], -5), 2), 12, false) })
	d.Schedule = &graph.Schedule{Latency: 4, Cycle: make([]int32, len(d.Graph.Nodes))}
	if got := bitsByOp(t, d)[netlist.Register]; got != 3*4 {
		t.Errorf("%d registers for 3 bits and 4 cycles", got)
	}
}

func TestPrimitivesRemoveNearlyTwoBitsPerLUT(t *testing.T) {
	const terms = 27
	d := design(s8, terms, func(b *graph.Builder, x []graph.ID) graph.ID {
		for len(x) > 1 {
			x = append(x[3:], b.Sub(b.Add(x[0], x[1]), x[2]))
		}
		return x[0]
	})
	var err error
	if d.Device, err = perf.Builtin(perf.Default); err != nil {
		t.Fatal(err)
	}
	d.Primitives = true
	removed := terms*8 - d.Graph.Outputs[0].Format.Bits
	if luts := bitsByOp(t, d)[netlist.LUT] / 2; luts < removed/2 || luts > removed*6/10 {
		t.Errorf("%d LUTs remove %d bits", luts, removed)
	}
}
