package modulo_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/graph/circuit"
	"github.com/alkaid-build/alkaid/graph/circuit/circuittest"
	"github.com/alkaid-build/alkaid/graph/num"
	"github.com/alkaid-build/alkaid/optimize/modulo"
	"github.com/alkaid-build/alkaid/perf"
)

var byteFormat = num.Format{Bits: 8}

// design builds a problem, and beside it the function that the problem computes.
type design struct {
	modulo.Problem
	logic, whole *graph.Builder
	operands     []graph.ID
}

// value is a node of the logic and the same in the whole function.
type value struct{ logic, whole graph.ID }

func newDesign(inputs int) (*design, []value) {
	rules := graph.AllRules &^ graph.Canonicalize
	d := &design{logic: graph.NewBuilder(rules), whole: graph.NewBuilder(rules)}
	port, values := graph.Port{Name: "x", Shape: []int{inputs}, Format: byteFormat}, make([]value, inputs)
	whole := d.whole.AddInput(port, inputs)
	for i, id := range d.logic.AddInput(port, inputs) {
		values[i] = value{id, whole[i]}
	}
	return d, values
}

// mix tells all three operands apart.
func mix(b *graph.Builder, x ...graph.ID) graph.ID {
	return b.Wrap(b.Add(b.Bitwise(graph.Xor, x[0], b.Shift(x[1], -1)), b.Sub(x[2], x[1])), 8, false)
}

func (d *design) soft(x, y, z value) value {
	return value{mix(d.logic, x.logic, y.logic, z.logic), mix(d.whole, x.whole, y.whole, z.whole)}
}

func (d *design) constant(v int64) value { return value{d.logic.Int(v), d.whole.Int(v)} }

func (d *design) call(c modulo.Call, operands ...value) value {
	for _, v := range operands {
		// The module's one output goes first, so all others must be counted before finish.
		c.Operands, d.operands = append(c.Operands, int32(len(d.operands))), append(d.operands, v.logic)
	}
	c.Results = []int32{int32(graph.Columns(d.logic.Inputs))}
	d.Calls = append(d.Calls, c)
	result := d.logic.AddInput(graph.Port{Name: "result", Format: byteFormat}, 1)[0]
	return value{result, mix(d.whole, operands[0].whole, operands[1].whole, operands[2].whole)}
}

func (d *design) finish(outputs []value) {
	y := graph.Port{Name: "y", Shape: []int{len(outputs)}, Format: byteFormat}
	whole := y
	for _, v := range outputs {
		y.Elems, whole.Elems = append(y.Elems, v.logic), append(whole.Elems, v.whole)
	}
	for _, c := range d.Calls {
		for i := range c.Operands {
			c.Operands[i] += int32(len(outputs))
		}
	}
	d.logic.Outputs = []graph.Port{y, {Name: "operands", Shape: []int{len(d.operands)}, Format: byteFormat, Elems: d.operands}}
	d.whole.Outputs = []graph.Port{whole}
	d.Logic, d.Inputs, d.Outputs = d.logic.Graph, 1, 1
}

// addPipe adds a unit that takes its third operand a cycle late, if it has the time.
func (d *design) addPipe(latency, instances int, stalls bool) modulo.Call {
	late := min(latency, 1)
	d.Units = append(d.Units, modulo.Unit{
		Name: "pipe", Instances: instances, Stalls: stalls, Combinational: latency == late,
		Inputs: slices.Repeat([]modulo.Lane{{Format: byteFormat}}, 3), Outputs: []num.Format{byteFormat},
		Build: func(b *circuit.Builder, _ int, in []graph.ID, enable graph.ID) []graph.ID {
			y := mix(b.Builder, b.Delay("a", in[0], late, enable), b.Delay("b", in[1], late, enable), in[2])
			return []graph.ID{b.Delay("y", y, latency-late, enable)}
		},
	})
	return d.addOperator(1, []modulo.Slot{{0, 0}, {1, 0}, {2, late}}, latency)
}

// addSerial adds a unit that takes a start pulse and three beats, and keeps them until the next pulse.
func (d *design) addSerial(busy, instances int) modulo.Call {
	d.Units = append(d.Units, modulo.Unit{
		Name: "serial", Instances: instances, Outputs: []num.Format{byteFormat},
		Inputs: []modulo.Lane{{Format: byteFormat}, {Format: num.Format{Bits: 1}, Rests: true}},
		Build: func(b *circuit.Builder, _ int, in []graph.ID, _ graph.ID) []graph.ID {
			var beats []graph.ID
			for beat := range 3 {
				beats = append(beats, b.Delay("beat", in[0], 1, b.Delay("start", in[1], beat, graph.None)))
			}
			return []graph.ID{mix(b.Builder, beats...)}
		},
	})
	return d.addOperator(busy, []modulo.Slot{{0, 0}, {0, 1}, {0, 2}, {1, 0}}, busy)
}

func (d *design) addOperator(busy int, operands []modulo.Slot, latency int) modulo.Call {
	unit := len(d.Units) - 1
	d.Operators = append(d.Operators, modulo.Operator{Name: d.Units[unit].Name, Unit: unit, Busy: busy, Operands: operands, Results: []modulo.Slot{{0, latency}}})
	return modulo.Call{Operator: len(d.Operators) - 1}
}

func (d *design) check(t *testing.T) (*circuit.Circuit, *modulo.Schedule) {
	t.Helper()
	c, s, err := modulo.Build(&d.Problem)
	if err != nil {
		t.Fatal(err)
	}
	circuittest.Computes(t, c, d.whole.Graph)
	left := c.Latency
	for _, leg := range s.Legs {
		left -= max(leg.Cycles, 0)
	}
	if left != 0 {
		t.Errorf("the legs %v do not add up to the latency of %d", s.Legs, c.Latency)
	}
	return c, s
}

func TestRandomCallsAreExactUnderStalls(t *testing.T) {
	device, err := perf.Builtin("ultrascale-plus")
	if err != nil {
		t.Fatal(err)
	}
	for seed := range uint64(150) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			r := rand.New(rand.NewPCG(seed, 0))
			d, values := newDesign(4)
			kinds := []modulo.Call{d.addPipe(r.IntN(5), r.IntN(4), r.IntN(3) > 0), d.addPipe(r.IntN(3), r.IntN(3), true)}
			if r.IntN(3) == 0 {
				kinds = append(kinds, d.addSerial(3+r.IntN(4), r.IntN(4)))
			}
			pick := func() value { return values[r.IntN(len(values))] }
			for range 1 + r.IntN(30) {
				if kind := r.IntN(len(kinds) + 1); kind < len(kinds) {
					operands := []value{pick(), pick(), pick(), d.constant(1)}
					values = append(values, d.call(kinds[kind], operands[:len(d.Operators[kind].Operands)]...))
				} else {
					values = append(values, d.soft(pick(), pick(), pick()))
				}
			}
			d.finish([]value{values[len(values)-1], pick(), pick()})
			d.Valid, d.Ready = seed%3 > 0, seed%3 > 1
			d.PortRegisters = seed%5 == 0
			if seed%7 == 0 {
				d.Stages = 300
			}
			if r.IntN(2) == 0 {
				d.Device, d.PeriodNs = device, 1.5
			}
			_, s := d.check(t)
			least := 1
			for u, use := range s.Units {
				if use.Calls > 0 {
					instances := d.Units[u].Instances
					if instances == 0 {
						instances = use.Calls
					}
					least = max(least, (use.Calls+instances-1)/instances*d.Operators[u].Busy)
				}
			}
			if s.II != least {
				t.Errorf("the II is %d, where the units allow %d", s.II, least)
			}
		})
	}
}

func TestABlockThatCannotStallAddsAtMostTwoCycles(t *testing.T) {
	for _, instances := range []int{1, 2} {
		d, x := newDesign(3)
		serial := d.addSerial(25, instances)
		d.finish([]value{d.call(serial, x[0], x[1], x[2], d.constant(1))})
		if c, s := d.check(t); c.II != 25 || c.Latency > 27 || !strings.Contains(s.Bound, "25 cycles") {
			t.Errorf("got II %d, latency %d, bound by %s", c.II, c.Latency, s.Bound)
		}
	}
}

func TestAnIIThatTheInstancesMiss(t *testing.T) {
	d, x := newDesign(12)
	pipe := d.addPipe(2, 6, false)
	var results []value
	for _, v := range x {
		results = append(results, d.call(pipe, v, x[0], d.constant(0)))
	}
	d.finish(results)
	if _, s := d.check(t); s.II != 2 {
		t.Errorf("got an II of %d, want 2", s.II)
	}
	d.II = 1
	if _, _, err := modulo.Build(&d.Problem); err == nil || !strings.Contains(err.Error(), "12 calls share 6 instances of pipe") {
		t.Errorf("got %v", err)
	}
}

// The second stream reads a picture that the first makes in bursts. Any wrong
// step at its edges would show as multiplexers or a ring.
func TestWindowsComeFromFixedTaps(t *testing.T) {
	const side = 20
	for _, ii := range []int{side * side, 1000} {
		d, x := newDesign(side * side)
		stream := func(stalls bool) modulo.Call {
			c := d.addPipe(0, 0, stalls)
			unit := &d.Units[len(d.Units)-1]
			unit.Streams, unit.Rings, unit.Setup, unit.Combinational = true, true, 2, false
			d.Operators[c.Operator].Results[0].Cycle = 2
			return c
		}
		copies, strided, windows := stream(true), stream(true), stream(true)
		var picture, half, y []value
		for _, v := range x {
			picture = append(picture, d.call(copies, v, d.constant(0), d.constant(0)))
		}
		for i := 0; i < len(picture); i += 2 {
			half = append(half, d.call(strided, picture[i], picture[i+1], picture[i]))
		}
		for i := range half {
			padded := slices.Concat(slices.Repeat([]value{d.constant(0)}, side), half, slices.Repeat([]value{d.constant(0)}, side))
			y = append(y, d.call(windows, padded[i], padded[i+side], padded[i+2*side]))
		}
		d.finish(y)
		d.II = ii
		c, _ := d.check(t)
		muxes := 0
		for _, n := range c.Logic.Nodes {
			if n.Op == graph.Mux && !n.Range.IsBit() {
				muxes++
			}
		}
		lines := slices.DeleteFunc(slices.Clone(c.Memories), func(m circuit.Memory) bool { return !strings.HasPrefix(m.Name, "line") })
		if muxes > side*side+10 || len(lines) == 0 || len(lines) != len(c.Memories) {
			t.Errorf("II %d: got %d multiplexers, and %d lines among %d memories", ii, muxes, len(lines), len(c.Memories))
		}
	}
}
