package report

import (
	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/perf"
)

// Iteration says what limits a processor's rate.
type Iteration struct {
	// II is the cycles that one takes.
	II int `json:"ii"`
	// Recurrence is nil if no state depends on itself through logic.
	Recurrence *Recurrence `json:"recurrence,omitempty"`
	// Obstacles is what would have to change for II 1 at the clock. Each has several lines.
	Obstacles []string `json:"obstacles"`
	// Lags are the outputs that inputs reach only through state.
	Lags []Lag `json:"lags,omitempty"`
}

// Lag is the quickest way from any input to an output.
type Lag struct {
	Input      string `json:"input"`
	Output     string `json:"output"`
	Iterations int    `json:"iterations"`
	// Through names the state on the way.
	Through string `json:"through"`
}

// Recurrence is the loop through state with the most delay for each iteration that it spans.
type Recurrence struct {
	// Through has a piece of state for each of those iterations.
	Through []string `json:"through"`
	// PeriodNs is the shortest clock that it allows at II 1.
	PeriodNs float64 `json:"period_ns"`
	Steps    []Step  `json:"steps"`
}

// NewRecurrence describes a loop of nodes of the graph that costs prices. The
// circuit only lends its sources.
func (c *Circuit) NewRecurrence(costs *perf.Costs, nsPerLevel float64, nodes []graph.ID, through []string, periodNs float64) *Recurrence {
	logic := *c
	logic.Graph, logic.Schedule = costs.Graph, &graph.Schedule{}
	return &Recurrence{through, round(periodNs, 1000), logic.steps(&scale{Costs: costs, nsPerLevel: nsPerLevel}, nodes)}
}
