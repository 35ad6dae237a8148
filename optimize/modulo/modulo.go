package modulo

import (
	"fmt"
	"math"

	"github.com/alkaid-build/alkaid/graph/circuit"
	"github.com/alkaid-build/alkaid/perf"
)

// Build schedules the calls and returns the circuit that runs them.
func Build(p *Problem) (*circuit.Circuit, *Schedule, error) {
	if p.II < 0 || p.II > MaxII {
		return nil, nil, fmt.Errorf("an II is from 1 to %d cycles", MaxII)
	}
	f, err := newFlow(p)
	if err != nil {
		return nil, nil, err
	}
	placed, bound, err := f.search()
	if err != nil {
		return nil, nil, err
	}
	legs, done := placed.criticalChain()
	c, err := placed.build()
	if err != nil {
		return nil, nil, err
	}
	s := placed.describe(bound, c.Latency)
	s.Legs = append(legs, Leg{Cause: AtPorts, Cycles: c.Latency - done})
	return c, s, nil
}

// StagesError says that the calls take longer than Stages allows.
type StagesError struct {
	II, Stages int
	// Latency is what Stages comes to, and Least what the calls need.
	Latency, Least int
}

func (e *StagesError) Error() string {
	return fmt.Sprintf("at an II of %d the latency is at least %d cycles, not %d; raise stages to %d, or leave it out",
		e.II, e.Least, e.Latency, e.Stages+e.Least-e.Latency)
}

// Estimator judges the delay and the area of a circuit.
type Estimator func(*circuit.Circuit) (perf.Estimate, error)

// ClockError says that no circuit was fast enough for the clock.
type ClockError struct {
	PeriodNs, FastestNs float64
	Device              string
}

func (e *ClockError) Error() string {
	return fmt.Sprintf("a clock of %.4g ns cannot be met on %s: the fastest schedule found needs %.4g ns (%.0f MHz)",
		e.PeriodNs, e.Device, e.FastestNs, math.Floor(1000/e.FastestNs))
}

// Meet is Build, but has the circuit timed, and plans the soft logic for shorter
// periods for as long as the clock is missed. The estimator may be nil.
func Meet(p *Problem, estimate Estimator) (*circuit.Circuit, *Schedule, error) {
	if estimate == nil || p.PeriodNs == 0 {
		return Build(p)
	}
	const attempts, tighter = 3, 0.85
	planned, missed := *p, &ClockError{p.PeriodNs, math.Inf(1), p.Device.Name}
	for attempt := range attempts {
		c, s, err := Build(&planned)
		if err != nil && attempt > 0 {
			break // it would speak of a clock that was not asked for
		} else if err != nil {
			return nil, nil, err
		}
		cost, err := estimate(c)
		if err != nil || cost.DelayNs <= p.PeriodNs {
			return c, s, err
		}
		missed.FastestNs, planned.PeriodNs = min(missed.FastestNs, cost.DelayNs), planned.PeriodNs*tighter
	}
	return nil, nil, missed
}

func (p *plan) describe(bound string, latency int) *Schedule {
	s := &Schedule{II: p.ii, Latency: latency, Bound: bound, Units: make([]UnitUse, len(p.Units))}
	for u, unit := range p.Units {
		s.Units[u] = UnitUse{Name: unit.Name, Origin: NoOrigin}
	}
	for c, at := range p.places {
		op := p.operator(c)
		use, end := &s.Units[op.Unit], at.start
		use.Instances, use.Calls, use.Busy = max(use.Instances, at.instance+1), use.Calls+1, use.Busy+op.Busy
		for _, slot := range op.Results {
			end = max(end, at.start+slot.Cycle)
		}
		s.Calls = append(s.Calls, Placement{op.Name, op.Unit, at.instance, at.start, end})
	}
	return s
}
