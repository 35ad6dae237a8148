package mapping

import (
	"github.com/alkaid-build/alkaid/perf"
	"github.com/alkaid-build/alkaid/perf/mapping/aig"
	"github.com/alkaid-build/alkaid/targets/netlist"
)

// Yosys restructures logic and then maps it for speed. How many LUTs come out can
// turn on as little as the order of the gates, so the best guess is the mean of
// two unlike tries at the same.
var trials = [...]struct {
	aig.Way
	// sparePs is how much slower than its best the cover may be.
	sparePs int32
	// mostAnds keeps all trials of a design within about half a second.
	mostAnds int
}{
	{aig.Way{Shapes: 2}, 200, 40_000},
	{aig.Way{Shapes: 5, Backwards: true, KeepsForms: true}, 30, 15_000},
}

// mostTriedWires spares large designs, which are mostly sums and gain nothing, the cost of a look.
const mostTriedWires = 40_000

// restructuredArea counts the cells of a netlist after restructuring, if it is small enough for that.
func restructuredArea(net *netlist.Netlist, f fabric) (mean perf.AreaTerms, ok bool) {
	if !f.restructures || wires(net) > mostTriedWires {
		return mean, false
	}
	w, outputs := expand(net, f)
	ands := conesOf(w, outputs).deepAnds
	if ands > trials[0].mostAnds {
		return mean, false
	}
	deep, totals, tried := conesOf(sweep(w, outputs, (*network).split)).deepGraph(), mean.List(), 0.0
	for i, t := range trials {
		if i > 0 && (ands == 0 || ands > t.mostAnds) {
			break
		}
		w, outputs := deep.restructure(t.Way)
		for j, count := range newCircuit(cover(w, outputs, f, thorough(t.sparePs))).Area.List() {
			*totals[j] += *count
		}
		tried++
	}
	for _, total := range totals {
		*total /= tried
	}
	return mean, true
}

func wires(net *netlist.Netlist) (count int) {
	for i := range net.Cells {
		count += int(net.Cells[i].Width)
	}
	return count
}
