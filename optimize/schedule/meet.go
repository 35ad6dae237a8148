package schedule

import (
	"fmt"
	"math"

	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/perf"
)

// Timer returns the nanoseconds that a pipelined design needs for a cycle. It sees
// what node delays cannot, such as carry chains that overlap.
type Timer func(*graph.Graph, *graph.Schedule) (float64, error)

const (
	mostAttempts = 10
	// closeEnough is the ratio of two planned periods that are not worth telling apart.
	closeEnough = 1.02
)

// Meet splits and pipelines a finished graph. Given a clock and a timer, it plans
// for several periods, and keeps the shortest pipeline that the timer accepts.
func Meet(whole *graph.Graph, device *perf.Device, goal Goal, timer Timer) (*graph.Graph, *graph.Schedule, error) {
	plan := func(periodNs float64) (*graph.Graph, *graph.Schedule, error) {
		goal := Goal{goal.Stages, periodNs}
		g := Split(whole, device, goal)
		s, err := Pipeline(g, device, goal)
		return g, s, err
	}
	if timer == nil || goal.PeriodNs == 0 {
		return plan(goal.PeriodNs)
	}
	var bestGraph *graph.Graph
	var best *graph.Schedule
	var refusal error
	search, fastest := periodSearch{next: goal.PeriodNs}, math.Inf(1)
	for i := 0; i < mostAttempts && !search.done() && (best == nil || best.Latency > 1); i++ {
		g, s, err := plan(search.next)
		if err != nil {
			if i == 0 { // only this one speaks of the clock that was asked for
				refusal = err
			}
			search.longer(1)
			continue
		}
		ns, err := timer(g, s)
		if err != nil {
			return nil, nil, err
		}
		if fastest = min(fastest, ns); ns > goal.PeriodNs {
			search.shorter(goal.PeriodNs / ns)
			continue
		}
		// Of equal latencies, the plan for the longer period splits less and has freer registers.
		if search.longer(goal.PeriodNs / ns); best == nil || s.Latency <= best.Latency {
			bestGraph, best = g, s
		}
	}
	switch {
	case best != nil:
		return bestGraph, best, nil
	case refusal != nil:
		return nil, nil, refusal
	}
	return nil, nil, fmt.Errorf("a clock of %.4g ns cannot be met on %s: the fastest pipeline found needs %.4g ns (%.0f MHz)",
		goal.PeriodNs, device.Name, fastest, math.Floor(1000/fastest))
}

// periodSearch closes in on the longest planned period that gives a fast enough design.
type periodSearch struct {
	low, high float64 // 0 until known
	next      float64
}

func (p *periodSearch) done() bool { return p.high > 0 && p.high < p.low*closeEnough }

// longer and shorter move on from next: by about ratio, or else into the middle
// of what is known.
func (p *periodSearch) longer(ratio float64) {
	const least, most = 1.15, 2
	p.low = p.next
	p.step(min(max(ratio, least), most))
}

func (p *periodSearch) shorter(ratio float64) {
	const most = 0.92
	p.high = p.next
	p.step(min(ratio, most))
}

func (p *periodSearch) step(ratio float64) {
	if p.next *= ratio; p.low > 0 && p.high > 0 {
		p.next = (p.low + p.high) / 2
	}
}
