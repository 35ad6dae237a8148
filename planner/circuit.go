package planner

import (
	"encoding/json"

	"github.com/alkaid-build/alkaid/cache"
	"github.com/alkaid-build/alkaid/graph/circuit"
	"github.com/alkaid-build/alkaid/optimize/modulo"
	"github.com/alkaid-build/alkaid/perf"
	"github.com/alkaid-build/alkaid/perf/mapping"
	"github.com/alkaid-build/alkaid/schema"
	"github.com/alkaid-build/alkaid/targets"
)

// The outputs of an action that assembles a circuit.
const (
	circuitBlob = "circuit"
	callsBlob   = "calls.json" // a modulo.Schedule, if one shaped it
)

// assembler returns the kind of the action that makes a target's circuit, and the
// way to that action. A plain kernel has no circuit.
func assembler(k *schema.Target) (kind string, reach func(*target) error) {
	switch {
	case k.Processor != nil:
		return "assemble", (*target).assembleProcessor
	case k.Operator != nil:
		return "wrap", (*target).wrapOperator
	case len(k.Operators) > 0:
		return "bind", (*target).bindOperators
	case k.II > 1 || len(k.Loadable) > 0:
		return "fold", (*target).fold
	}
	return "", nil
}

// implement takes a lowered target to its hardware, which t.design then gives.
func (t *target) implement() error {
	if _, reach := assembler(t.Target); reach != nil {
		return reach(t)
	}
	return inOrder(t.optimize, t.schedule)
}

// assemble runs the action that makes the hardware of a target with state. Its
// other products are outputs of t.assembled too.
func (t *target) assemble(kind string, key cache.Key, run func() (*circuit.Circuit, []product, error)) (err error) {
	t.assembled, err = t.do(kind, key, func() ([]product, error) {
		c, others, err := run()
		if err != nil {
			return nil, err
		}
		return append(others, product{circuitBlob, c.Encode(), c}), nil
	})
	return err
}

func (t *target) loadCircuit(d targets.Design) (targets.Design, error) {
	c, err := take(t.assembled, circuitBlob, circuit.Decode)
	if err != nil {
		return d, err
	}
	return d.WithCircuit(c), nil
}

// isFunction reports whether a back end gets what a kernel computes in place of its circuit.
// Our own format holds nothing else, and the other untimed ones have no way to call a block.
func (t *target) isFunction(b backEnd) bool {
	hasBlocks := t.Operator != nil || len(t.Operators) > 0
	return b.native || b.reads == untimed && hasBlocks && t.Processor == nil && len(t.Loadable) == 0
}

// reachFunction optimises that function.
func (t *target) reachFunction(b backEnd) error {
	if t.assembled != nil && t.isFunction(b) {
		return t.optimize()
	}
	return nil
}

func (t *target) estimateCircuit(c *circuit.Circuit) (perf.Estimate, error) {
	return mapping.Estimate(targets.Design{Device: t.device.Device, Primitives: t.Primitives}.WithCircuit(c))
}

// withCalls returns what an action assembles by a modulo schedule.
func withCalls(c *circuit.Circuit, calls *modulo.Schedule, err error) (*circuit.Circuit, []product, error) {
	if err != nil {
		return nil, nil, err
	}
	text, err := json.Marshal(calls)
	return c, []product{{name: callsBlob, data: text}}, err
}

// calls returns nil unless a modulo schedule shaped the target's hardware.
func (t *target) calls() (*modulo.Schedule, error) {
	if t.assembled == nil || !t.assembled.has(callsBlob) {
		return nil, nil
	}
	return take(t.assembled, callsBlob, decodeJSON[*modulo.Schedule])
}
