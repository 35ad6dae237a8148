package mapping

import (
	"slices"

	"github.com/alkaid-build/alkaid/perf"
	"github.com/alkaid-build/alkaid/perf/mapping/aig"
	"github.com/alkaid-build/alkaid/targets/netlist"
)

// These limits keep the work within a few seconds. Larger designs are mostly
// sums, which restructuring leaves as they are.
const mostFollowedWires, mostFollowedAnds, mostShrunkAnds, mostVariedAnds = 40_000, 200_000, 40_000, 15_000

// tableShare is the part of a wide table's extra LUTs that following does not find.
const tableShare = 0.3

// followTool covers a netlist after restructuring it. It returns nil for one that is too large for that.
func followTool(net *netlist.Netlist, device *perf.Device) *Circuit {
	f := fabricOf(device)
	if !f.restructures || wires(net) > mostFollowedWires {
		return nil
	}
	w, outputs := expand(net, f)
	size := conesOf(w, outputs, f.lutInputs)
	if size.ands > mostFollowedAnds || size.deepAnds > mostShrunkAnds {
		return nil
	}
	if f.followsClosely {
		c := followClosely(deepGraphOf(w, outputs, f, newProver()), f, size.deepAnds)
		c.Area.DeepTable = tableShare * Map(net, device).Area.DeepTable
		return c
	}
	const fewSteps = 100_000 // pipelining for a clock covers a design up to ten times
	deep := deepGraphOf(w, outputs, f, &prover{steps: fewSteps})
	w, outputs, _ = deep.restructure(aig.Shrink(deep.graph))
	return newCircuit(cover(w, outputs, f, thorough(f, 0)))
}

func deepGraphOf(w *network, outputs []signal, f fabric, p *prover) *deepGraph {
	w, outputs = sweep(w, outputs, (*network).split, p)
	return conesOf(w, outputs, f.lutInputs).deepGraph()
}

// followClosely also takes the tool's second step, and trims its LUTs. How many come out can
// turn on as little as the order of the gates, so the area is the mean of three unlike covers:
// one after the first step, which may be somewhat slow, one after the second alone, and one
// after both. A large design gets only the first.
func followClosely(deep *deepGraph, f fabric, ands int) *Circuit {
	const shrunkSparePs, variedSparePs = 150, 60
	trimmed := func(choices *aig.Choices, sparePs int32) *Circuit {
		w, outputs, values := deep.restructure(choices)
		logic := slices.Clone(w.nodes)
		luts := cover(w, outputs, f, thorough(f, sparePs))
		substitute(luts, logic, values)
		return newCircuit(luts)
	}
	shrunk := aig.Shrink(deep.graph)
	c := trimmed(shrunk, shrunkSparePs)
	if ands > 0 && ands <= mostVariedAnds {
		varied, both := trimmed(aig.Vary(deep.graph), variedSparePs), trimmed(aig.Vary(shrunk.Graph), variedSparePs)
		for i, mean := range c.Area.List() {
			*mean = (*mean + *varied.Area.List()[i] + *both.Area.List()[i]) / 3
		}
	}
	return c
}

func wires(net *netlist.Netlist) (count int) {
	for i := range net.Cells {
		count += int(net.Cells[i].Width)
	}
	return count
}
