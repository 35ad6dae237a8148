package report

import (
	"fmt"
	"slices"

	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/perf"
)

// Stage is the logic of one clock cycle.
type Stage struct {
	Cycle int     `json:"cycle"`
	LUT   float64 `json:"lut"`
	// FF counts the registers that hold the stage's results until their last use.
	FF      int     `json:"ff"`
	DelayNs float64 `json:"delay_ns"`
	// Mostly names the layer or function with the most logic here.
	Mostly string `json:"mostly,omitempty"`
}

// SlackNs returns the time that the stage leaves of a clock period.
func (s Stage) SlackNs(periodNs float64) float64 { return round(periodNs, 1000) - s.DelayNs }

// Step is one operation on the critical path.
type Step struct {
	Place
	Operation string  `json:"operation"`
	Bits      int     `json:"bits"`
	Cycle     int     `json:"cycle"`
	DelayNs   float64 `json:"delay_ns"`
	ArrivalNs float64 `json:"arrival_ns"`
}

func (c *Circuit) stages(costs *perf.Costs) []Stage {
	type key struct {
		cycle int
		name  string
	}
	stages, lutOf := make([]Stage, c.Schedule.Latency+1), map[key]float64{}
	arrivals, registers := costs.Arrivals(c.Schedule), costs.Registers(c.Schedule)
	for id, cost := range costs.Node {
		cycle := c.Schedule.CycleOf(graph.ID(id))
		s := &stages[cycle]
		s.LUT, s.FF, s.DelayNs = s.LUT+cost.LUT, s.FF+registers[id], max(s.DelayNs, c.stageNs(arrivals[id]))
		if cost.LUT > 0 {
			here := key{cycle, c.place(c.Graph.Nodes[id].Origin).Name}
			if lutOf[here] += cost.LUT; lutOf[here] > lutOf[key{cycle, s.Mostly}] {
				s.Mostly = here.name
			}
		}
	}
	for i := range stages {
		stages[i].Cycle, stages[i].LUT = i, round(stages[i].LUT, 10)
	}
	if last := len(stages) - 1; last > 0 && stages[last].LUT == 0 { // the outputs come straight from registers
		return stages[:last]
	}
	return stages
}

// stageNs returns the time that a stage with some levels of logic takes.
func (c *Circuit) stageNs(levels float64) float64 {
	if c.Schedule.Latency > 0 {
		return round(c.Device.Timing.Period(levels), 1000)
	}
	return c.logicNs(levels)
}

func (c *Circuit) logicNs(levels float64) float64 {
	return round(levels*c.Device.Timing.NsPerLevel, 1000)
}

func (c *Circuit) criticalPath(costs *perf.Costs) []Step {
	steps, levels := []Step{}, 0.0
	for _, id := range slices.Backward(costs.SlowestPath(c.Schedule)) {
		if delay := costs.Node[id].Delay; delay > 0 {
			levels += delay
			steps = append(steps, Step{
				Place: c.place(c.Graph.Nodes[id].Origin), Operation: operation(c.Graph, id), Bits: int(costs.Demand[id]),
				Cycle: c.Schedule.CycleOf(id), DelayNs: c.logicNs(delay), ArrivalNs: c.logicNs(levels),
			})
		}
	}
	return steps
}

// operation says what a node does, in the words of hardware.
func operation(g *graph.Graph, id graph.ID) string {
	switch n := &g.Nodes[id]; n.Op {
	case graph.Sum:
		if terms := len(g.Terms(id)); terms > 2 {
			return fmt.Sprintf("add %d values", terms)
		}
		return "add"
	case graph.Mul:
		return "multiply"
	case graph.Lookup:
		return fmt.Sprintf("table of %d", len(g.Tables[n.Imm].Values))
	case graph.Shl:
		return fmt.Sprintf("<< %d", n.Imm)
	case graph.Shr:
		return fmt.Sprintf(">> %d", n.Imm)
	default:
		return n.Op.String()
	}
}
