package fold

import (
	"cmp"
	"slices"

	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/optimize/modulo"
	"github.com/alkaid-build/alkaid/perf"
)

const (
	// A LUT chooses among about three bits, and a unit's control takes a few more.
	lutsPerChoice, controlLUTs = 1.0 / 3, 4
	// savingShare discounts a saving: logic that is not folded is optimised together with its neighbours.
	savingShare = 0.75
	// ringChoices is how many taps cost as much as a ring.
	ringChoices = 8
)

// choose keeps the units that save more logic than their multiplexers take. It
// returns the LUTs that they are expected to save, and those of all the logic unrolled.
func (g *grouping) choose(o *Options) (saved, all float64) {
	unrolled, kept := g.unrolledLUTs(o.costs()), g.units[:0]
	for _, luts := range unrolled {
		all += luts
	}
	for _, u := range g.units {
		slices.SortStableFunc(u.calls, func(a, b *call) int { return cmp.Compare(a.first, b.first) })
		saving := 0.0
		if g.nameUnit(u); len(u.calls) > u.instances(g.ii) && g.lowerBody(u, o.Rules()) {
			saving = g.saving(u, o.costs(), unrolled)
		}
		if saving <= 0 {
			u.body = nil
			continue
		}
		kept, saved = append(kept, u), saved+saving
		g.markMade(u)
	}
	g.units = kept
	return saved, all
}

// unrolledLUTs charges each node of the lowered graph to the element that it was built for.
func (s *source) unrolledLUTs(device *perf.Device) []float64 {
	costs, luts, next := device.Costs(s.lowered), make([]float64, len(s.elements)), graph.ID(0)
	for e, element := range s.elements {
		for ; next <= element.ID && !s.lowered.Range(element.ID).IsPoint(); next++ {
			luts[e] += costs.Node[next].LUT
		}
	}
	return luts
}

func (g *grouping) markMade(u *unit) {
	for turn, c := range u.calls {
		c.turn = turn
	}
	for e, t := range u.elements {
		if id := g.elements[e].ID; id != graph.None && id > g.elements[max(t.call.latest, 0)].ID {
			g.made[id] = t
		}
	}
}

// maker returns the tree of a folded unit that gives an element, but for wiring.
func (g *grouping) maker(e ref) (owned, bool) {
	if o, ok := g.owner[e]; ok && o.call.unit.body != nil {
		return o, true
	}
	for id := g.elements[e].ID; ; id = g.lowered.Nodes[id].Args[0] {
		if o, ok := g.made[id]; ok || !modulo.IsWiring(g.lowered.Nodes[id].Op) {
			return o, ok
		}
	}
}

// saving estimates how many fewer LUTs a unit takes than its calls do unrolled.
func (g *grouping) saving(u *unit, device *perf.Device, unrolled []float64) float64 {
	instances := u.instances(g.ii)
	saved := -float64(float64(instances) * device.Costs(u.body).LUT())
	for e := range u.elements {
		saved += unrolled[e]
	}
	choices := g.tapChoices(u)
	for _, w := range g.windows(u, func(e ref) bool { _, made := g.maker(e); return !made }) {
		choices += w.choices(instances) * w.format.Bits
	}
	return float64(savingShare*saved) - float64(float64(choices)*lutsPerChoice) - controlLUTs
}

// tapChoices estimates the bits among which a unit's lanes choose the results of
// other units. A tap serves the calls that find a value equally far behind the
// newest that they read, so long as they follow the other unit's order.
func (g *grouping) tapChoices(u *unit) (choices int) {
	type line struct {
		unit             *unit
		member, instance int
	}
	used, instances := u.body.Uses(), u.instances(g.ii)
	newest := g.newestReads(u)
	for i, p := range u.ports {
		for instance := 0; instance < instances && used[u.body.Inputs[i].Elems[0]] > 0; instance++ {
			depths, reached := map[line]map[int]bool{}, map[*unit]int{}
			for turn := instance; turn < len(u.calls); turn += instances {
				e := u.calls[turn].operands[p.lane]
				if e < 0 {
					continue
				}
				if o, ok := g.maker(e); ok {
					from, width := o.call.unit, o.call.unit.instances(g.ii)
					l := line{from, o.member, o.call.turn % width}
					if reached[from] = max(reached[from], newest[turn][from]); depths[l] == nil {
						depths[l] = map[int]bool{}
					}
					depths[l][reached[from]/width-o.call.turn/width] = true
				}
			}
			for _, taps := range depths {
				choices += min(len(taps), ringChoices) * p.format.Bits
			}
		}
	}
	return choices
}

// newestReads returns, for each call, the last turn of each other unit that it reads.
func (g *grouping) newestReads(u *unit) []map[*unit]int {
	newest := make([]map[*unit]int, len(u.calls))
	for turn, c := range u.calls {
		newest[turn] = map[*unit]int{}
		for _, e := range c.operands {
			if e >= 0 {
				if o, ok := g.maker(e); ok {
					newest[turn][o.call.unit] = max(newest[turn][o.call.unit], o.call.turn)
				}
			}
		}
	}
	return newest
}
