package mapping

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/graph/graphtest"
	"github.com/alkaid-build/alkaid/graph/text"
	"github.com/alkaid-build/alkaid/internal/testenv"
	"github.com/alkaid-build/alkaid/optimize/schedule"
	"github.com/alkaid-build/alkaid/perf"
	"github.com/alkaid-build/alkaid/targets"
	"github.com/alkaid-build/alkaid/targets/netlist"
)

func randomDesign(seed uint64, device *perf.Device) targets.Design {
	g := graphtest.Random(seed, graphtest.Options{Rules: graph.AllRules, MaxWidth: 24, Adders: true, NoGuard: true})
	s := testenv.Must(schedule.Pipeline(g, device, schedule.Goal{Stages: int(seed % 5)}))
	return targets.Design{Graph: g, Schedule: s, Device: device, Primitives: device.Family.HasAMDPrimitives() && seed%3 == 0}
}

func plainCount(g *graph.Graph, device *perf.Device) float64 {
	return perf.Weigh(Map(testenv.Must(netlist.Lower(targets.Design{Graph: g, Device: device})), device).Area.List(), plainArea.List())
}

// The counts are those of Yosys 0.69 for the emitted Verilog.
func TestCountsOfSmallCircuits(t *testing.T) {
	devices := []string{"ultrascale-plus-yosys", "ice40", "ecp5"}
	for body, want := range map[string][3]float64{
		"%y = sum %a %b":                    {7, 8, 10},
		"%y = sum %a -1*%b":                 {7, 17, 10},
		"%y = mux %s %a %b":                 {8, 8, 8},
		"%x = xor %a %b\n%y = mux %s %x %c": {8, 8, 8},
		"%d = sum %a %b\n%y = mux %s %d %a": {16, 9, 19},
		"%k = const 255\n%y = xor %a %k":    {8, 8, 8},
		"%p = and %a %b\n%y = sum %p %c":    {15, 16, 18},
	} {
		g := testenv.Must(text.Parse("g", []byte("input \"x\" [3] u8 = %a %b %c\ninput \"s\" [] u1 = %s\n"+body+"\noutput \"y\" [] s10 = %y")))
		for i, name := range devices {
			device := testenv.Must(perf.Builtin(name))
			got := plainCount(g, device)
			if math.Abs(got-want[i]) > 1 {
				t.Errorf("%q on %s: %v LUTs, want %v", body, name, got, want[i])
			}
		}
	}
}

func TestEqualLogicIsCountedOnce(t *testing.T) {
	device := testenv.Must(perf.Builtin("ultrascale-plus-yosys"))
	count := func(body string) float64 {
		g := testenv.Must(text.Parse("g", []byte("input \"x\" [3] u8 = %a %b %c\n"+body+"\noutput \"y\" [2] u8 = %p %q")))
		return plainCount(g, device)
	}
	const first = "%d = or %b %c\n%p = and %a %d\n%e = and %a %b\n%f = and %a %c\n"
	if equal, different := count(first+"%q = or %e %f"), count(first+"%q = xor %e %f"); equal != 8 || different != 16 {
		t.Errorf("%v LUTs for equal outputs and %v for different ones, want 8 and 16", equal, different)
	}
}

// evaluate returns every node's value. The inputs are the bits of a number, and
// a table's gate holds its own function.
func (w *network) evaluate(inputs int) []signal {
	values := make([]signal, len(w.nodes))
	for i := 1; i < len(values); i++ {
		n, at := &w.nodes[i], 0
		for j, s := range n.inputs() {
			at |= int(values[s.node()]^s&1) << j
		}
		if values[i] = signal(n.function >> at & 1); n.kind == source {
			values[i] = signal(inputs >> (i - 1) & 1)
		}
	}
	return values
}

func TestTablesKeepTheirFunction(t *testing.T) {
	const indexBits = 8
	r := rand.New(rand.NewPCG(1, 2))
	for round := range 60 {
		w, index := newNetwork(0), make([]signal, indexBits)
		for i := range index {
			index[i] = w.input() ^ signal(r.IntN(2))
		}
		index[r.IntN(indexBits)] = signal(r.IntN(2))
		// Some index bits do not matter.
		words, random, matter := make([]uint64, 4), r.Perm(1<<indexBits), r.Int()|r.Int()
		for i := range 1 << indexBits {
			words[i/64] |= uint64(random[i&matter]&1) << (i % 64)
		}
		out := w.table(words, index, 4+round%3)
		for inputs := range 1 << indexBits {
			values, at := w.evaluate(inputs), 0
			for j, s := range index {
				at |= int(values[s.node()]^s&1) << j
			}
			if values[out.node()]^out&1 != signal(words[at/64]>>(at%64)&1) {
				t.Fatalf("round %d: entry %d is wrong", round, at)
			}
		}
	}
}

func TestEstimatesOfRandomDesigns(t *testing.T) {
	for _, name := range perf.Names() {
		device := testenv.Must(perf.Builtin(name))
		for seed := range uint64(60) {
			d := randomDesign(seed, device)
			e, registers, shared := testenv.Must(Estimate(d)), 0, 0
			for _, c := range testenv.Must(netlist.Lower(d)).Cells {
				if c.Op == netlist.Register {
					registers += int(c.Width)
				}
			}
			for _, share := range e.ByOrigin {
				shared += share.FF
			}
			if e.FF != registers || shared != registers || e.LUT < 0 || !(e.DelayNs >= 0) {
				t.Fatalf("%s, seed %d: %+v for %d registers", name, seed, e, registers)
			}
		}
	}
}

func TestFitFindsTheWeightsOfItsSamples(t *testing.T) {
	base := testenv.Must(perf.Builtin("ice40"))
	truth := *base
	truth.Mapping.Area.Sum, truth.Mapping.Area.Counter, truth.Mapping.Area.Inverter = 1.5, 0.7, 0
	truth.Mapping.Delay = perf.DelayTerms{Register: 0.5, LUT: 0.6, Chain: 1.1, Carry: 0.05}
	var samples []Sample
	for seed := range uint64(80) {
		d := randomDesign(seed, &truth)
		if e := testenv.Must(Estimate(d)); e.LUT > 50 {
			samples = append(samples, Sample{d, e.LUT, e.DelayNs})
		}
	}
	fitted := testenv.Must(Fit(base, samples[:len(samples)/2]))
	if _, err := perf.Parse("fitted", fitted.Encode()); err != nil || fitted.Adders != base.Adders || fitted.Logic != base.Logic {
		t.Errorf("the fitted device is %+v: %v", fitted, err)
	}
	area, delay := 0.0, 0.0
	unseen := samples[len(samples)/2:]
	for _, s := range unseen {
		s.Design.Device = fitted
		e := testenv.Must(Estimate(s.Design))
		area, delay = area+math.Abs(float64(e.LUT)/float64(s.LUT)-1), delay+math.Abs(e.DelayNs/s.DelayNs-1)
	}
	if n := float64(len(unseen)); n < 10 || area/n > 0.03 || delay/n > 0.03 {
		t.Errorf("the mean errors on %v designs are %.3f and %.3f", n, area/n, delay/n)
	}
}

// Random patterns almost never set a product of so many bits, which must not pass for a constant.
func TestRareProductsAreKeptWithoutProofs(t *testing.T) {
	body := "input \"x\" [] u16 = %x\n%k = const 12345\n%y = equal %x %k\noutput \"y\" [] u1 = %y"
	if got := plainCount(testenv.Must(text.Parse("g", []byte(body))), testenv.Must(perf.Builtin("ultrascale-plus-yosys"))); got < 3 {
		t.Errorf("%v LUTs for a function of 16 inputs", got)
	}
}

// Merging and trimming take the functions of a chain's nodes on trust.
func TestChainsAddAndSubtract(t *testing.T) {
	const width = 6
	for _, name := range []string{"ultrascale-plus-yosys", "ice40", "ecp5"} {
		for _, minus := range []bool{false, true} {
			e := &expansion{network: newNetwork(0), fabric: fabricOf(testenv.Must(perf.Builtin(name)))}
			e.sweeper = newSweeper(0, newProver())
			var a, b, out [width]signal
			for i := range width {
				a[i], b[i] = e.input(), e.input()
			}
			e.chain(addend{bits: a[:]}, addend{bits: b[:], minus: minus}, out[:])
			for pattern := range 64 {
				number := func(bits [width]signal) (n int) {
					for i, s := range bits {
						n |= int(e.sweeper.word(s, 0)>>pattern&1) << i
					}
					return n
				}
				want := number(a) + number(b)
				if minus {
					want = number(a) - number(b)
				}
				if got := number(out); got != want&(1<<width-1) {
					t.Fatalf("%s: %d and %d give %d, with minus %v", name, number(a), number(b), got, minus)
				}
			}
		}
	}
}
