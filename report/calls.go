package report

import (
	"math"
	"slices"

	"github.com/alkaid-build/alkaid/optimize/modulo"
)

// Sharing says how calls share operators, or the units of a folded kernel.
type Sharing struct {
	II int `json:"ii"`
	// Bound says what keeps the II from being less.
	Bound string       `json:"bound"`
	Units []SharedUnit `json:"units"`
	Calls []Call       `json:"calls"`
}

// SharedUnit sums up the units of one name and place.
type SharedUnit struct {
	Unit string `json:"unit"`
	Place
	Instances int `json:"instances"`
	Calls     int `json:"calls"`
	// Use is the percentage of cycles for which the instances are busy.
	Use float64 `json:"use_percent"`
	// First is the cycle in which the first call starts, and Last that of the last result.
	First int `json:"first_cycle"`
	Last  int `json:"last_cycle"`
}

// Call is where and when a call runs. Its Unit is an index into Sharing.Units.
type Call = modulo.Placement

// Share names the parts of a schedule.
func (c *Circuit) Share(s *modulo.Schedule) *Sharing {
	type key struct {
		unit string
		Place
	}
	sharing := &Sharing{II: s.II, Bound: s.Bound, Units: []SharedUnit{}, Calls: append([]Call{}, s.Calls...)}
	rowOf, rows, firstInstance := map[key]int{}, make([]int, len(s.Units)), make([]int, len(s.Units))
	for u, use := range s.Units {
		k := key{use.Name, c.unitPlace(use)}
		if _, ok := rowOf[k]; !ok && use.Calls > 0 {
			rowOf[k], sharing.Units = len(sharing.Units), append(sharing.Units, SharedUnit{Unit: k.unit, Place: k.Place, First: math.MaxInt})
		}
		if use.Calls > 0 {
			row := &sharing.Units[rowOf[k]]
			rows[u], firstInstance[u] = rowOf[k], row.Instances
			row.Instances, row.Calls, row.Use = row.Instances+use.Instances, row.Calls+use.Calls, row.Use+float64(use.Busy)
		}
	}
	for i := range sharing.Units {
		row := &sharing.Units[i]
		row.Use = round(100*row.Use/float64(row.Instances*s.II), 10)
	}
	for i := range sharing.Calls {
		call := &sharing.Calls[i]
		call.Unit, call.Instance = rows[call.Unit], call.Instance+firstInstance[call.Unit]
		row := &sharing.Units[call.Unit]
		row.First, row.Last = min(row.First, call.Start), max(row.Last, call.End)
	}
	slices.SortStableFunc(sharing.Calls, func(a, b Call) int { return a.Start - b.Start })
	return sharing
}

func (c *Circuit) unitPlace(use modulo.UnitUse) Place {
	if use.Origin == modulo.NoOrigin {
		return Place{}
	}
	return c.place(use.Origin)
}

// FirstCalls returns as many calls as are worth showing in a table.
func (s *Sharing) FirstCalls() []Call {
	const most = 32
	return s.Calls[:min(len(s.Calls), most)]
}

// MoreCalls counts the calls that FirstCalls leaves out.
func (s *Sharing) MoreCalls() int { return len(s.Calls) - len(s.FirstCalls()) }
