package mapping

import (
	"slices"

	"github.com/alkaid-build/alkaid/perf/mapping/sat"
)

// prover settles whether a new node equals an earlier signal.
type prover struct {
	solver sat.Solver
	// steps is how many more it may spend on large problems.
	steps int
	// variables holds, by node, those of the present problem, and loaded lists their nodes, nearest first.
	variables []sat.Lit
	loaded    []int32
}

func newProver() *prover { return &prover{steps: proofSteps} }

// These bound the solver's steps on one small problem, on one large one, and on all large ones of a design.
const smallSteps, largeSteps, proofSteps = 2000, 100_000, 3_000_000

// provesEqual starts with the nodes nearest to the two, since most equalities are local.
func (p *prover) provesEqual(nodes []node, n *node, twin signal) bool {
	const smallWindow, largeWindow = 24, 3000
	whole := p.pose(nodes, n, twin, smallWindow)
	answer, _ := p.solver.Solve(smallSteps)
	if answer != sat.Unsatisfiable && (!whole || answer == sat.Unknown) && p.steps > 0 {
		p.pose(nodes, n, twin, largeWindow)
		var steps int
		answer, steps = p.solver.Solve(largeSteps)
		p.steps -= steps + len(p.loaded)
	}
	return answer == sat.Unsatisfiable
}

// pose asks whether the two can differ, taking what lies behind so many nodes to be free.
// It reports whether that was nothing.
func (p *prover) pose(nodes []node, n *node, from signal, window int) (whole bool) {
	for _, i := range p.loaded {
		p.variables[i] = 0
	}
	p.solver.Reset()
	p.variables, p.loaded = slices.Grow(p.variables, len(nodes)-len(p.variables))[:len(nodes)], p.loaded[:0]
	p.solver.Add(p.solver.NewVariable().Not()) // the constant
	own, other := p.solver.NewVariable(), p.literal(from)
	p.solver.Add(own, other)
	p.solver.Add(own.Not(), other.Not())
	p.define(own, n)
	next := 0
	for ; next < min(len(p.loaded), window); next++ {
		p.define(p.variables[p.loaded[next]], &nodes[p.loaded[next]])
	}
	return next == len(p.loaded)
}

func (p *prover) literal(s signal) sat.Lit {
	if i := s.node(); i != 0 && p.variables[i] == 0 {
		p.variables[i], p.loaded = p.solver.NewVariable(), append(p.loaded, i)
	}
	return p.variables[s.node()] ^ sat.Lit(s&1)
}

// define adds the clauses of a node, unless it is free.
func (p *prover) define(out sat.Lit, n *node) {
	if n.isFree() {
		return
	}
	condition, set, unset := n.asChoice()
	c, a, b := p.literal(condition), p.literal(set), p.literal(unset)
	p.solver.Add(c.Not(), a.Not(), out)
	p.solver.Add(c.Not(), a, out.Not())
	p.solver.Add(c, b.Not(), out)
	p.solver.Add(c, b, out.Not())
	p.solver.Add(a, b, out.Not())
	p.solver.Add(a.Not(), b.Not(), out)
}
