package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/internal/diag"
	"github.com/alkaid-build/alkaid/optimize/modulo"
	"github.com/alkaid-build/alkaid/perf"
)

// Latency says what keeps a design from giving its results sooner.
type Latency struct {
	// Bound is a phrase.
	Bound string `json:"bound"`
	// Spent divides up the cycles of a kernel, the most first.
	Spent []Spell `json:"spent,omitempty"`
}

// Spell is the cycles that the last result loses to one cause in one place.
type Spell struct {
	Cause string `json:"cause"`
	Place
	Cycles int `json:"cycles"`
	// LogicNs is the delay of the longest path here, in a pipeline.
	LogicNs float64 `json:"logic_ns,omitempty"`
}

// Goal is the timing that a kernel asks for.
type Goal struct {
	Stages        int
	PeriodNs      float64
	PortRegisters bool
}

// The causes that are no unit's.
const inLogic, inRegisters = "logic", "registers at the ports"

// PipelineLatency follows the longest path of a kernel that shares no hardware.
func (c *Circuit) PipelineLatency(e perf.Estimate, goal Goal) *Latency {
	if c.Schedule.Latency == 0 {
		return &Latency{Bound: fmt.Sprintf("logic alone, whose longest path takes %.2f ns", e.DelayNs)}
	}
	costs := c.newScale(e)
	path := slices.DeleteFunc(costs.SlowestPath(nil), func(id graph.ID) bool { return costs.Node[id].Delay == 0 })
	spent, now, logicNs := []Spell{}, c.Schedule.Latency, 0.0
	idle := Spell{Cause: "registers with no logic between"}
	for _, id := range path { // the latest first
		cycle, ns := c.Schedule.CycleOf(id), costs.Node[id].Delay*costs.nsPerLevel
		own := min(now-cycle, 1)
		spent = append(spent, Spell{inLogic, c.place(c.Graph.Nodes[id].Origin), own, ns})
		idle.Cycles, now, logicNs = idle.Cycles+now-cycle-own, cycle, logicNs+ns
	}
	if goal.PortRegisters {
		spent, now = append(spent, Spell{Cause: inRegisters, Cycles: 1}), now-1
	}
	idle.Cycles += now
	longest := fmt.Sprintf("the longest path has %.2f ns of logic", logicNs)
	l := &Latency{Bound: "the " + inRegisters, Spent: mergeSpells(append(spent, idle))}
	if goal.Stages > 0 {
		l.Bound = goal.askedStages() + "; " + longest
	} else if goal.PeriodNs > 0 {
		l.Bound = fmt.Sprintf("the clock of %.2f ns: %s", goal.PeriodNs, longest)
	}
	return l
}

func (g Goal) askedStages() string { return "the " + diag.Plural(g.Stages, "stage") + " asked for" }

// SharedLatency follows the calls that give the last result of a schedule, which must take some cycles.
func (c *Circuit) SharedLatency(s *modulo.Schedule, goal Goal) *Latency {
	var spent []Spell
	for _, leg := range s.Legs {
		spell := Spell{Cause: inRegisters, Cycles: leg.Cycles}
		switch leg.Cause {
		case modulo.InLogic:
			spell.Cause, spell.Place = inLogic, c.place(leg.Origin)
		case modulo.InCall:
			spell.Cause, spell.Place = "calls of "+s.Units[leg.Unit].Name, c.unitPlace(s.Units[leg.Unit])
		case modulo.Queueing:
			spell.Cause, spell.Place = "waiting for a turn on "+s.Units[leg.Unit].Name, c.unitPlace(s.Units[leg.Unit])
		}
		spent = append(spent, spell)
	}
	l := &Latency{Bound: goal.askedStages(), Spent: mergeSpells(spent)}
	if goal.Stages == 0 {
		most := l.Spent[0]
		if l.Bound = most.Cause; most.Place != (Place{}) {
			l.Bound += " in " + most.short()
		}
		l.Bound += fmt.Sprintf(", for %d of them", most.Cycles)
	}
	return l
}

// mergeSpells adds up those of each cause and place, and puts the longest first.
func mergeSpells(spells []Spell) (merged []Spell) {
	index := map[Spell]int{}
	for _, s := range spells {
		key := Spell{Cause: s.Cause, Place: s.Place}
		if _, known := index[key]; !known {
			index[key], merged = len(merged), append(merged, key)
		}
		total := &merged[index[key]]
		total.Cycles, total.LogicNs = total.Cycles+s.Cycles, total.LogicNs+s.LogicNs
	}
	for i := range merged {
		merged[i].LogicNs = round(merged[i].LogicNs, 1000)
	}
	slices.SortStableFunc(merged, func(a, b Spell) int { return cmp.Or(b.Cycles-a.Cycles, cmp.Compare(b.LogicNs, a.LogicNs)) })
	return slices.DeleteFunc(merged, func(s Spell) bool { return s.Cycles == 0 && s.LogicNs == 0 })
}
