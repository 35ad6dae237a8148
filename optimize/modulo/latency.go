package modulo

import (
	"math"

	"github.com/alkaid-build/alkaid/graph"
)

// Cause is a reason for cycles of latency.
type Cause int

// The causes.
const (
	InCall   Cause = iota // from a call's operand to its result
	Queueing              // behind other calls, or in step with them
	InLogic               // in soft logic that a clock divides
	AtPorts               // in registers before the logic or after it
)

// Leg is part of the chain that gives the last result. The legs add up to the latency.
type Leg struct {
	Cause  Cause `json:"cause"`
	Cycles int   `json:"cycles"`
	// Unit is set for InCall and Queueing, and Origin, a tensor node, for InLogic.
	Unit   int   `json:"unit"`
	Origin int32 `json:"origin"`
}

// chain follows a plan back from its last result, and says where each cycle went.
type chain struct {
	*plan
	// now is the earliest cycle that legs, which are latest first, account for.
	now  int
	legs []Leg
	// releases has, for an instance and a cycle, the call that held it until then.
	releases map[release]int
}

type release struct {
	unit int
	place
}

// criticalChain must come before build, which may postpone the soft logic.
// It returns the legs, latest first, and the cycle at which they end.
func (p *plan) criticalChain() (legs []Leg, done int) {
	c, last := &chain{plan: p, releases: map[release]int{}}, graph.None
	for call, at := range p.places {
		op := p.operator(call)
		c.releases[release{op.Unit, place{at.instance, at.start + op.Busy}}] = call
	}
	for _, id := range p.shown() {
		if cycle := p.readyCycle(id, 0); cycle > done {
			done, last = cycle, id
		}
	}
	for c.now = done; last != graph.None && c.now > 0; {
		last = c.before(last)
	}
	c.spend(Leg{Cause: AtPorts}, 0)
	return c.legs, done
}

// spend charges the cycles back to an earlier one.
func (c *chain) spend(leg Leg, since int) {
	if since >= c.now {
		return
	}
	if n := len(c.legs) - 1; n >= 0 && c.legs[n].Cause == leg.Cause && c.legs[n].Unit == leg.Unit && c.legs[n].Origin == leg.Origin {
		c.legs[n].Cycles += c.now - since
	} else {
		leg.Cycles = c.now - since
		c.legs = append(c.legs, leg)
	}
	c.now = since
}

// before returns the node that another waited for, or graph.None.
func (c *chain) before(id graph.ID) graph.ID {
	n := &c.g.Nodes[id]
	if n.Op == graph.Input {
		if call := c.results[n.Imm].call; call != noCall {
			return c.beforeCall(int(call))
		}
		return graph.None
	}
	c.spend(Leg{Cause: InLogic, Origin: n.Origin}, int(c.cycle[id]))
	latest := graph.None
	for arg := range c.g.Operands(id) {
		if latest == graph.None || c.cycle[arg] > c.cycle[latest] || c.cycle[arg] == c.cycle[latest] && c.level[arg] > c.level[latest] {
			latest = arg
		}
	}
	if latest != graph.None {
		c.spend(Leg{Cause: InLogic, Origin: n.Origin}, int(c.cycle[latest]))
	}
	return latest
}

// beforeCall returns the operand that a call waited for, or that those ahead of it did.
func (c *chain) beforeCall(call int) graph.ID {
	unit := c.operator(call).Unit
	for cause := InCall; ; cause = Queueing {
		at := c.places[call]
		id, sampled, ready := c.latestOperand(call)
		if ready >= at.start+sampled {
			c.spend(Leg{Cause: cause, Unit: unit}, ready)
			return id
		}
		ahead, abuts := c.releases[release{unit, at}]
		if !abuts {
			c.spend(Leg{Cause: cause, Unit: unit}, at.start+sampled)
			c.spend(Leg{Cause: Queueing, Unit: unit}, ready)
			return id
		}
		c.spend(Leg{Cause: cause, Unit: unit}, at.start)
		if call = ahead; c.places[call].start >= c.now {
			return graph.None
		}
	}
}

// latestOperand returns the operand that leaves a call the least time, the cycle of
// the call that samples it, and the cycle in which it is ready.
func (c *chain) latestOperand(call int) (latest graph.ID, sampled, ready int) {
	latest, start := graph.None, math.MinInt
	reserved := c.choiceLevels(c.operator(call).Unit)
	for slot, id := range c.operands(call) {
		if cycle := c.readyCycle(id, reserved); cycle-slot.Cycle > start {
			latest, start, sampled, ready = id, cycle-slot.Cycle, slot.Cycle, cycle
		}
	}
	if start < 0 { // nothing but the start of the sample holds it back
		return graph.None, 0, 0
	}
	return latest, sampled, ready
}
