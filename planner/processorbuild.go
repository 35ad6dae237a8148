package planner

import (
	"cmp"
	"fmt"

	"github.com/alkaid-build/alkaid/cache"
	"github.com/alkaid-build/alkaid/graph/circuit"
	"github.com/alkaid-build/alkaid/operators"
	"github.com/alkaid-build/alkaid/processors"
	"github.com/alkaid-build/alkaid/report"
	"github.com/alkaid-build/alkaid/targets"
)

// processorLogic takes a processor as far as its optimised iteration, which is only
// loaded when asked for. The key covers all that it depends on.
func (t *target) processorLogic() (cache.Key, func() (processors.Logic, error), error) {
	key, optimised, err := t.optimisedIteration()
	key = key.WithDigest("lowered", t.lowered.digest(graphBlob)).WithDigest("machine", t.traced.digest(machineBlob))
	return key, func() (logic processors.Logic, err error) {
		err = inOrder(
			func() error { return optimised(&logic) },
			func() (err error) { logic.Machine, err = t.machine(""); return err },
			func() (err error) { logic.Lowered, err = t.reference(); return err },
			func() (err error) { logic.Origins, err = t.origins(); return err },
		)
		return logic, err
	}, err
}

func (t *target) optimisedIteration() (key cache.Key, load func(*processors.Logic) error, err error) {
	if len(t.Operators) == 0 {
		if err := t.optimize(); err != nil {
			return key, nil, err
		}
		return t.costKey("assemble", t.optimized), func(logic *processors.Logic) (err error) { logic.Optimised, err = t.graph(); return err }, nil
	}
	key, uses, err := t.operatorUses(t.optimizeKey("assemble", t.lowered).WithDigest("traced", t.traced.digest(graphBlob)))
	return key, func(logic *processors.Logic) error {
		all, err := uses()
		if err != nil {
			return err
		}
		for i := range all {
			all[i].Chaining = operators.NeverChain
		}
		if logic.Calls, err = t.bindTraced(all, operators.Options{Rules: t.optimizeOptions().Rules(), Finish: t.finishLogic}); err == nil {
			logic.Optimised = logic.Calls.Logic
		}
		return err
	}, err
}

func (t *target) processorGoal() processors.Goal {
	return processors.Goal{II: t.Processor.II, PeriodNs: t.Timing.PeriodNS, Device: t.costs(), Time: func(c *circuit.Circuit) (float64, error) {
		estimate, err := t.estimateCircuit(c)
		return estimate.DelayNs, err
	}}
}

func (t *target) assembleProcessor() error {
	key, load, err := t.processorLogic()
	if err != nil {
		return err
	}
	if key = key.With("ii", fmt.Sprint(t.Processor.II)); t.Processor.II > 1 {
		key = key.With("period", fmt.Sprint(t.Timing.PeriodNS))
	}
	return t.assemble("assemble", key, func() (*circuit.Circuit, []product, error) {
		logic, err := load()
		if err != nil {
			return nil, nil, err
		}
		c, err := processors.Assemble(logic, t.processorGoal())
		return c, nil, err
	})
}

// isIteration reports whether a back end is to schedule a processor's cycles itself.
func (t *target) isIteration(b backEnd) bool {
	return t.Processor != nil && b.reads != scheduled && !b.native && (len(t.Operators) > 0 || t.Processor.II > 1)
}

// iterationView gives an HLS tool a whole iteration to schedule, and the II that it may take.
func (t *target) iterationView(kind string) (cache.Key, func() (targets.Design, error)) {
	key := t.optimizeKey(kind, t.lowered).With("name", t.Label.Name).With("goal", fmt.Sprint(t.Processor.II, t.Timing, len(t.Operators) > 0))
	for _, blob := range []string{meaningPrefix + graphBlob, meaningPrefix + machineBlob} {
		key = key.WithDigest(blob, t.traced.digest(blob))
	}
	return key, func() (d targets.Design, err error) {
		m, err := t.meaningAfter(t.finishLogic)
		if err != nil {
			return d, err
		}
		d = targets.Design{Name: t.Label.Name, Device: t.device.Device, PeriodNs: t.Timing.PeriodNS, AskedII: t.Processor.II, Unbound: len(t.Operators) > 0}
		return d.WithCircuit(m.Circuit), nil
	}
}

func (t *target) analyseProcessor() (*processors.Timing, error) {
	_, load, err := t.processorLogic()
	if err != nil {
		return nil, err
	}
	logic, err := load()
	if err != nil {
		return nil, err
	}
	timing, err := processors.Analyse(logic, t.processorGoal())
	if err != nil {
		return nil, err
	}
	for _, obstacle := range timing.Obstacles {
		obstacle.Pos = cmp.Or(obstacle.Pos, t.Pos)
	}
	return timing, nil
}

// checkProcessorBuild refuses hardware that misses its clock, and back ends that hold no state.
func (t *target) checkProcessorBuild(r *Report) error {
	if t.Processor == nil {
		return nil
	}
	for _, b := range emitted(t.Target) {
		if b.native {
			return fmt.Errorf("the %s back end has no state, so it cannot hold a processor; give this target an `emit` without it", b.name)
		}
	}
	if t.Timing.PeriodNS == 0 || r.Estimate.DelayNs <= t.Timing.PeriodNS {
		return nil
	}
	t.planner.tally.count("clock", Counts{Failed: 1})
	timing, err := t.analyseProcessor()
	if err != nil {
		return err
	}
	return timing.Obstacles[len(timing.Obstacles)-1]
}

// explainIteration adds to a processor's breakdown what limits its rate and its latency.
func (t *target) explainIteration(b *report.Breakdown, sources *report.Circuit, ii int) error {
	timing, err := t.analyseProcessor()
	if err != nil {
		return err
	}
	it := &report.Iteration{II: ii, Obstacles: []string{}}
	for _, lag := range timing.Lags {
		it.Lags = append(it.Lags, report.Lag{Input: lag.Input, Output: lag.Output, Iterations: len(lag.Through), Through: processors.NameState(lag.Through)})
	}
	if loop := timing.Recurrence; loop.Nodes != nil {
		it.Recurrence = sources.NewRecurrence(timing.Costs, timing.NsPerLevel, loop.Nodes, loop.Through, timing.PeriodNs)
	}
	for _, obstacle := range timing.Obstacles {
		it.Obstacles = append(it.Obstacles, obstacle.Error())
	}
	b.Iteration, b.Latency = it, &report.Latency{Bound: timing.LatencyBound(ii, t.Timing.PeriodNS)}
	return nil
}
