// Package schedule pipelines a graph: it picks the cycle of every node so that a
// latency or a clock is met with few registers.
package schedule

import (
	"fmt"
	"math"
	"slices"
	"sort"

	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/graph/tensor"
	"github.com/alkaid-build/alkaid/perf"
)

// MaxStages is the longest latency, in cycles.
const MaxStages = 100_000

// Goal says how to pipeline. The zero value asks for no registers.
type Goal struct {
	// Stages, unless 0, is the exact latency. The slowest stage is made as
	// short as it can be.
	Stages int
	// PeriodNs, unless 0, is a clock period to meet. Without Stages the latency
	// is the least that does.
	PeriodNs float64
}

// ticks is a delay in units of perf.Tick.
type ticks = int64

// budget returns the logic delay that fits the goal's clock; it is negative if
// the registers alone take longer.
func (goal Goal) budget(device *perf.Device) ticks {
	const longest = 1 << 50
	return ticks(min(math.Floor(device.Timing.Levels(goal.PeriodNs)/perf.Tick), longest))
}

func delayOf(cost perf.Cost) ticks { return ticks(cost.Delay / perf.Tick) }

func periodOf(device *perf.Device, delay ticks) float64 {
	return math.Ceil(device.Timing.Period(float64(delay)*perf.Tick)*1000) / 1000
}

// Pipeline schedules a finished graph. Outputs are registered in the last stage.
// A node that misses the clock on its own is a *tensor.NodeError; Split first
// divides those that can be.
func Pipeline(g *graph.Graph, device *perf.Device, goal Goal) (*graph.Schedule, error) {
	if goal.Stages < 0 || goal.Stages > MaxStages || !(goal.PeriodNs >= 0) {
		return nil, fmt.Errorf("a pipeline has from 1 to %d stages and a positive clock period", MaxStages)
	}
	if goal == (Goal{}) {
		return &graph.Schedule{}, nil
	}
	costs := device.Costs(g)
	n := newNetwork(costs)
	latency := goal.Stages
	if goal.PeriodNs > 0 {
		if err := n.checkClock(g, device, goal); err != nil {
			return nil, err
		}
		_, fewest := n.earliest(goal.budget(device))
		switch {
		case fewest > MaxStages:
			return nil, fmt.Errorf("a clock of %.4g ns needs %d stages, past the limit of %d", goal.PeriodNs, fewest, MaxStages)
		case latency == 0:
			return n.schedule(costs, goal.budget(device), fewest), nil
		case latency < fewest:
			return nil, fmt.Errorf("a clock of %.4g ns needs %d stages, not %d", goal.PeriodNs, fewest, latency)
		}
	}
	return n.schedule(costs, n.shortestPeriod(latency), latency), nil
}

var cellNames = [graph.NumOps]string{
	graph.Sum: "an adder", graph.Mul: "a multiplier", graph.Relu: "a ReLU", graph.Less: "a comparison", graph.Equal: "a comparison",
	graph.Mux: "a multiplexer", graph.And: "a gate", graph.Or: "a gate", graph.Xor: "a gate", graph.Lookup: "a table",
}

func (n *network) checkClock(g *graph.Graph, device *perf.Device, goal Goal) error {
	slowest := n.slowestCell()
	if slowest <= goal.budget(device) {
		return nil
	}
	what, origin := "a register", int32(-1)
	if slowest > 0 {
		node := &g.Nodes[n.node[slices.Index(n.delay, slowest)]]
		what, origin = cellNames[node.Op], node.Origin
	}
	need := periodOf(device, slowest)
	return &tensor.NodeError{Node: origin, Message: fmt.Sprintf(
		"a clock of %.4g ns cannot be met: %s, which no register can divide, needs %.4g ns (%.0f MHz) on %s",
		goal.PeriodNs, what, need, math.Floor(1000/need), device.Name)}
}

func (n *network) slowestCell() (delay ticks) {
	for _, d := range n.delay {
		delay = max(delay, d)
	}
	return delay
}

// shortestPeriod returns the least delay per stage that so many stages allow.
func (n *network) shortestPeriod(stages int) ticks {
	// Every stage but the last comes within one cell of being full.
	path, cell := n.longestPath(), n.slowestCell()
	least := max(cell, path/ticks(stages))
	return least + ticks(sort.Search(int(cell)+1, func(extra int) bool {
		_, needed := n.earliest(least + ticks(extra))
		return needed <= stages
	}))
}

// schedule places the cells, and gives wiring the cycle of what it reads.
func (n *network) schedule(costs *perf.Costs, period ticks, latency int) *graph.Schedule {
	g := costs.Graph
	s := &graph.Schedule{Latency: latency, Cycle: make([]int32, len(g.Nodes))}
	for c, stage := range n.place(period, latency) {
		s.Cycle[n.node[c]] = stage
	}
	for id := range graph.ID(len(g.Nodes)) {
		for arg := range g.Operands(id) {
			s.Cycle[id] = max(s.Cycle[id], s.Cycle[arg])
		}
	}
	return s
}
