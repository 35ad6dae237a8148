package mapping

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/alkaid-build/alkaid/graph/text"
	"github.com/alkaid-build/alkaid/internal/testenv"
	"github.com/alkaid-build/alkaid/perf"
	"github.com/alkaid-build/alkaid/perf/mapping/aig"
	"github.com/alkaid-build/alkaid/targets"
	"github.com/alkaid-build/alkaid/targets/netlist"
)

// Random patterns never set these products, so only a proof tells them from 0 and from each other.
func TestProofsMergeRareSignals(t *testing.T) {
	w, inputs := newNetwork(0), make([]signal, 60)
	for i := range inputs {
		inputs[i] = w.input() ^ signal(i&1)
	}
	all := func(signals []signal) signal {
		w.making = plainGate
		product := one
		for _, s := range signals {
			product = w.and(product, s)
		}
		return product
	}
	forwards, fewer := all(inputs), all(inputs[1:])
	slices.Reverse(inputs)
	_, out := sweep(w, []signal{forwards, fewer, w.and(forwards, all(inputs).not())}, (*network).split, newProver())
	if out[0].isConstant() || out[1].isConstant() || out[0] == out[1] || out[2] != zero {
		t.Errorf("the outputs are %v; want two distinct gates and 0", out)
	}
}

// The oracle is a simulation on patterns that the trimming has not seen.
func TestTrimmedLUTsKeepTheInputsThatTheyNeed(t *testing.T) {
	device, trimmed := testenv.Must(perf.Builtin("ultrascale-plus-yosys")), 0
	f := fabricOf(device)
	for seed := range uint64(40) {
		w, outputs := expand(testenv.Must(netlist.Lower(randomDesign(seed, device))), f)
		deep := deepGraphOf(w, outputs, f, newProver())
		w, outputs, values := deep.restructure(aig.Shrink(deep.graph))
		logic := slices.Clone(w.nodes)
		luts := cover(w, outputs, f, thorough(f, 0))
		covered := slices.Clone(luts.nodes)
		substitute(luts, logic, values)

		oracle := substitution{patterns: &patterns{signatures: make([]signature, len(logic)), random: rand.NewPCG(seed, 2)}}
		for i := 1; i < len(logic); i++ {
			if oracle.signatures[i] = oracle.free(); !logic[i].isFree() {
				oracle.signatures[i] = oracle.simulate(&logic[i])
			}
			if n := &luts.nodes[i]; n.isGate() && luts.readers[i] > 0 {
				if oracle.findOpen(everyPattern, n.inputs(), &oracle.signatures[i]); len(oracle.open) > 0 {
					t.Fatalf("seed %d: node %d is no function of %v", seed, i, n.inputs())
				}
				if *n != covered[i] {
					trimmed++
				}
			}
		}
	}
	if trimmed < 20 {
		t.Errorf("only %d LUTs were trimmed", trimmed)
	}
}

// chainOf applies a step, with %p for the value so far and # for its number, to each of the bytes %x# in turn.
func chainOf(step string, steps int) string {
	var bytes, bits, body strings.Builder
	for i := 1; i <= steps; i++ {
		fmt.Fprintf(&bytes, " %%x%d", i)
		fmt.Fprintf(&bits, " %%s%d", i)
		body.WriteString(strings.NewReplacer("%p", fmt.Sprint("%y", i-1), "#", fmt.Sprint(i)).Replace(step) + "\n")
	}
	return fmt.Sprintf("input \"x\" [%d] u8 = %%y0%s\ninput \"s\" [%d] u1 =%s\n%soutput \"y\" [] u8 = %%y%d", steps+1, &bytes, steps, &bits, &body, steps)
}

// The counts are those of Yosys 0.69 for the emitted Verilog. It spends up to three times the LUTs to make such chains fast.
func TestRestructuringCutsTheErrorOnDeepLogic(t *testing.T) {
	device := testenv.Must(perf.Builtin("ultrascale-plus-yosys"))
	var asWritten, restructured float64
	for step, want := range map[string]float64{
		"%y# = mux %s# %x# %p":                                      128,
		"%d# = xor %p %x#\n%y# = mux %s# %d# %p":                    58,
		"%h# = shr %p 1\n%d# = xor %h# %x#\n%y# = mux %s# %d# %p":   126,
		"%e# = equal %p %x#\n%h# = shr %p 1\n%y# = mux %e# %h# %x#": 209,
		"%a# = and %p %x#\n%o# = or %p %x#\n%y# = mux %s# %a# %o#":  136,
	} {
		g := testenv.Must(text.Parse("g", []byte(chainOf(step, 12))))
		asWritten += math.Abs(plainCount(g, device) - want)
		restructured += math.Abs(float64(testenv.Must(Estimate(targets.Design{Graph: g, Device: device})).LUT) - want)
	}
	if restructured > asWritten*0.6 {
		t.Errorf("the estimates are off by %v LUTs in all, and by %v without restructuring", restructured, asWritten)
	}
}

// The bounds are a LUT for each six inputs, and one for each operation on a bit.
func TestLongChainsGetPlausibleCounts(t *testing.T) {
	device := testenv.Must(perf.Builtin("ultrascale-plus-yosys"))
	for step, bounds := range map[string][2]int{
		"%e# = equal %p %x#\n%h# = shr %p 1\n%y# = mux %e# %h# %x#": {80 * 8 / 6, 80 * 8 * 3},
		"%y# = and %p %x#": {80 * 8 / 6, 80 * 8},
	} {
		g := testenv.Must(text.Parse("g", []byte(chainOf(step, 80))))
		if e := testenv.Must(Estimate(targets.Design{Graph: g, Device: device})); e.LUT < bounds[0] || e.LUT > bounds[1] {
			t.Errorf("a chain of %q: %d LUTs, want %d to %d", step, e.LUT, bounds[0], bounds[1])
		}
	}
}
