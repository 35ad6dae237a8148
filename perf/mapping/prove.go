package mapping

import "github.com/alkaid-build/alkaid/perf/mapping/sat"

// prover settles what the patterns suggest about a network's nodes.
type prover struct {
	solver sat.Solver
	// steps is how many more it may spend on large problems.
	steps int
	// variables holds, by node, those of the logic last loaded, and loaded lists their nodes, nearest first.
	variables []sat.Lit
	loaded    []int32
}

func newProver() *prover { return &prover{steps: proofSteps} }

// These bound the solver's steps on one small problem, on one large one, and on all large ones of a prover.
const smallSteps, largeSteps, proofSteps = 2000, 100_000, 3_000_000

// canDiffer asks whether a new node can differ from an earlier signal.
func (p *prover) canDiffer(nodes []node, n *node, twin signal) sat.Answer {
	return p.solve(func(window int) bool {
		p.forget(nodes)
		own := p.solver.NewVariable()
		p.equate(own.Not(), p.literal(twin))
		p.define(own, n)
		return p.load(nodes, window)
	})
}

// determine reports whether some signals fix the value of another: if two copies of the logic agree on them, they agree on it.
func (p *prover) determine(nodes []node, given []signal, result signal) bool {
	return sat.Unsatisfiable == p.solve(func(window int) (whole bool) {
		var copies [2][]sat.Lit
		for k := range copies {
			p.forget(nodes)
			copies[k] = append(copies[k], p.literal(result^signal(k)))
			for _, s := range given {
				copies[k] = append(copies[k], p.literal(s))
			}
			whole = p.load(nodes, 3*window)
		}
		for i, l := range copies[0] {
			p.equate(l, copies[1][i])
		}
		return whole
	})
}

// solve poses a problem on the nearest few nodes first, since most causes are local. Pose
// takes what lies behind so many nodes to be free, and reports whether that was nothing.
func (p *prover) solve(pose func(window int) (whole bool)) sat.Answer {
	const smallWindow, largeWindow = 24, 3000
	p.reset()
	whole := pose(smallWindow)
	answer, _ := p.solver.Solve(smallSteps)
	if answer == sat.Unsatisfiable || answer == sat.Satisfiable && whole {
		return answer
	}
	if p.steps <= 0 {
		return sat.Unknown
	}
	p.reset()
	pose(largeWindow)
	answer, steps := p.solver.Solve(largeSteps)
	p.steps -= steps + len(p.loaded)
	return answer
}

func (p *prover) reset() {
	p.solver.Reset()
	p.solver.Add(p.solver.NewVariable().Not()) // the constant
}

// forget makes the next logic that is loaded a copy of its own.
func (p *prover) forget(nodes []node) {
	for _, i := range p.loaded {
		p.variables[i] = 0
	}
	p.variables, p.loaded = append(p.variables, make([]sat.Lit, max(len(nodes)-len(p.variables), 0))...), p.loaded[:0]
}

// load defines up to so many of the nodes that have a variable, and those that they read. It reports whether that was all.
func (p *prover) load(nodes []node, window int) (whole bool) {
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

func (p *prover) equate(a, b sat.Lit) {
	p.solver.Add(a, b.Not())
	p.solver.Add(a.Not(), b)
}

// define adds the clauses of a node, unless it is free.
func (p *prover) define(out sat.Lit, n *node) {
	switch {
	case n.isFree():
	case n.isChoice():
		condition, set, unset := n.asChoice()
		p.choose(out, p.literal(condition), p.literal(set), p.literal(unset))
	default:
		p.equate(out, p.lookUp(n.function, n.inputs()))
	}
}

func (p *prover) lookUp(truth uint64, index []signal) sat.Lit {
	top := len(index) - 1
	if top < 0 {
		return sat.Lit(truth & 1)
	}
	low, high := truth&(1<<(1<<top)-1), truth>>(1<<top)&(1<<(1<<top)-1)
	if low == high {
		return p.lookUp(low, index[:top])
	}
	out := p.solver.NewVariable()
	p.choose(out, p.literal(index[top]), p.lookUp(high, index[:top]), p.lookUp(low, index[:top]))
	return out
}

// choose makes out equal to a if c holds, and to b otherwise.
func (p *prover) choose(out, c, a, b sat.Lit) {
	p.solver.Add(c.Not(), a.Not(), out)
	p.solver.Add(c.Not(), a, out.Not())
	p.solver.Add(c, b.Not(), out)
	p.solver.Add(c, b, out.Not())
	p.solver.Add(a, b, out.Not())
	p.solver.Add(a.Not(), b.Not(), out)
}
