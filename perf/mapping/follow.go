package mapping

import (
	"slices"

	"github.com/alkaid-build/alkaid/perf"
	"github.com/alkaid-build/alkaid/perf/mapping/aig"
	"github.com/alkaid-build/alkaid/targets/netlist"
)

// Yosys restructures logic and then maps it for speed. How many LUTs come out can
// turn on as little as the order of the gates, so the best guess is the mean of
// three unlike covers: one after its first step, which may be somewhat slow, one
// after its second alone, and one after both. A large design gets only the first.
const shrunkSparePs, variedSparePs = 150, 60

// These limits keep the work within a few seconds. Larger designs are mostly
// sums, which restructuring leaves as they are.
const mostFollowedWires, mostFollowedAnds, mostShrunkAnds, mostVariedAnds = 40_000, 200_000, 40_000, 15_000

// tableShare is the part of a wide table's extra LUTs that following does not find.
const tableShare = 0.3

// followTool counts the cells of a netlist after restructuring it, if it is small enough for that.
func followTool(net *netlist.Netlist, asWritten *Circuit) (area perf.AreaTerms, ok bool) {
	f := asWritten.fabric
	if !f.restructures || wires(net) > mostFollowedWires {
		return area, false
	}
	w, outputs := expand(net, f)
	size := conesOf(w, outputs)
	if size.ands > mostFollowedAnds || size.deepAnds > mostShrunkAnds {
		return area, false
	}
	deep := conesOf(sweep(w, outputs, (*network).split, newProver())).deepGraph()
	count := func(choices *aig.Choices, sparePs int32) perf.AreaTerms {
		w, outputs, values := deep.restructure(choices)
		logic := slices.Clone(w.nodes)
		luts := cover(w, outputs, f, thorough(sparePs))
		substitute(luts, logic, values, newProver())
		return newCircuit(luts).Area
	}
	shrunk := aig.Shrink(deep.graph)
	if area = count(shrunk, shrunkSparePs); size.deepAnds > 0 && size.deepAnds <= mostVariedAnds {
		varied, both := count(aig.Vary(deep.graph), variedSparePs), count(aig.Vary(shrunk.Graph), variedSparePs)
		for i, mean := range area.List() {
			*mean = (*mean + *varied.List()[i] + *both.List()[i]) / 3
		}
	}
	area.DeepTable = tableShare * asWritten.Area.DeepTable
	return area, true
}

func wires(net *netlist.Netlist) (count int) {
	for i := range net.Cells {
		count += int(net.Cells[i].Width)
	}
	return count
}
