package planner

import (
	"fmt"

	"github.com/alkaid-build/alkaid/cache"
	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/optimize"
	"github.com/alkaid-build/alkaid/perf/mapping"
	"github.com/alkaid-build/alkaid/targets"
	"github.com/alkaid-build/alkaid/targets/blackbox"
)

// isBlackbox reports whether a back end is to wrap the target's own RTL, which it
// does for hardware that a function alone does not describe.
func (t *target) isBlackbox(b backEnd) bool {
	return b.blackboxes && t.Processor == nil && len(t.Loadable) == 0 && (t.Operator != nil || len(t.Operators) > 0 || t.II > 1)
}

// implementStalling gives a blackbox its core: the target's own hardware if that
// takes back-pressure, and else another schedule that does.
func (t *target) implementStalling() error {
	d, err := t.design()
	if t.stalling = t; err != nil || d.Interface == targets.AXIS {
		return err
	}
	declared := *t.Target
	declared.Interface, declared.Timing.Stages = targets.AXIS, 0
	t.stalling = t.planner.newTarget(&declared)
	t.stalling.device, t.stalling.traced, t.stalling.lowered = t.device, t.traced, t.lowered
	return t.stalling.implement()
}

func (t *target) blackboxView() (cache.Key, func() (targets.Design, error)) {
	key := t.optimizeKey("blackbox", t.lowered).WithDigest(circuitBlob, t.stalling.assembled.digest(circuitBlob))
	return key.With("name", t.Label.Name).With("period", fmt.Sprint(t.Timing.PeriodNS)), t.stalling.design
}

// emitBlackbox makes the C model from the target's function, whose matrices need no solving for
// that. A large folded kernel is modelled by its circuit, which a compiler takes far sooner.
func (t *target) emitBlackbox(d targets.Design) ([]targets.File, error) {
	const mostOperands = 100_000
	function, err := t.reference()
	if err != nil {
		return nil, err
	}
	if len(d.Circuit.Blocks) == 0 && operands(function) > max(mostOperands, operands(d.Logic())) {
		d.Samples, function = benchSamples(function, d.II()), nil
	} else if function, err = optimize.Prepare(function, t.optimizeOptions()); err != nil {
		return nil, err
	} else {
		d.Samples = benchSamples(function, 1)
	}
	cost, err := mapping.Estimate(d)
	if err != nil {
		return nil, err
	}
	return blackbox.Emit(d, function, cost)
}

func operands(g *graph.Graph) (count int) {
	for id := range graph.ID(len(g.Nodes)) {
		for range g.Operands(id) {
			count++
		}
	}
	return count
}
