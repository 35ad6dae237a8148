package optimize

import (
	"fmt"
	"slices"

	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/graph/num"
	"github.com/alkaid-build/alkaid/optimize/cmvm"
)

// Finish replaces the sums of a prepared graph by adders. It asks solved, if
// given, for each of the graph's Problems, and solves here whatever that does
// not know. Every solution is proved against its weights before it is used.
func Finish(prepared *graph.Graph, o Options, solved func(*cmvm.Problem) *cmvm.Solution) (*graph.Graph, error) {
	f := finisher{Options: o, solved: solved, proved: map[string]proof{}}
	g, err := f.replace(prepared, func(id graph.ID) bool { return needsSolving(prepared, id) })
	if err == nil {
		g, err = runPasses(g, o, afterSolving)
	}
	// Rebuilding can fold an operand, and so turn a product into a new sum.
	unfinished := func(id graph.ID) bool { return g.Nodes[id].Op == graph.Sum && !g.IsAdder(id) }
	for id := graph.ID(0); err == nil && int(id) < len(g.Nodes); id++ {
		if unfinished(id) {
			g, err = f.replace(g, unfinished)
			id = 0
		}
	}
	return g, err
}

type finisher struct {
	Options
	solved func(*cmvm.Problem) *cmvm.Solution
	proved map[string]proof // by encoded problem
}

// proof is a verified solution, with the range of each adder.
type proof struct {
	*cmvm.Solution
	ranges []num.Range
}

func (f *finisher) solve(problem *cmvm.Problem, cached bool) (p proof, err error) {
	key := string(problem.Encode())
	if p, known := f.proved[key]; known {
		return p, nil
	}
	if cached && f.solved != nil {
		p.Solution = f.solved(problem)
	}
	if p.Solution == nil {
		p.Solution = cmvm.Solve(problem)
	}
	if p.ranges, err = cmvm.Verify(problem, p.Solution); err != nil {
		return p, fmt.Errorf("internal error: a solved matrix does not equal its weights: %w", err)
	}
	f.proved[key] = p
	return p, nil
}

// replace rebuilds g level by level, so that all inputs of a matrix exist before
// any of its adders.
func (f *finisher) replace(g *graph.Graph, wanted func(graph.ID) bool) (*graph.Graph, error) {
	matrices, levels := findMatrices(g, wanted)
	var others []graph.ID
	for id := range graph.ID(len(g.Nodes)) {
		if !wanted(id) {
			others = append(others, id)
		}
	}
	slices.SortStableFunc(others, func(a, b graph.ID) int { return int(levels[a] - levels[b]) })

	w, poser := adderRewriter(g, f.Options), newPoser(g, f.Options)
	for _, m := range matrices {
		for ; len(others) > 0 && levels[others[0]] < m.level; others = others[1:] {
			w.Visit(others[0], nil)
		}
		problem, inputs := poser.pose(m)
		p, err := f.solve(problem, countTerms(g, m.sums) >= cachedWeights)
		if err != nil {
			return nil, err
		}
		p.instantiate(w, inputs, m.sums)
	}
	for _, id := range others {
		w.Visit(id, nil)
	}
	return tidy(w.Finish(), "solve", f.Options)
}

// instantiate builds the adders, each with the origin of a sum that needs it.
func (p proof) instantiate(w *graph.Rewriter, inputs, sums []graph.ID) {
	nodes, origins := make([]graph.ID, len(inputs), len(inputs)+len(p.Adders)), make([]int32, len(inputs)+len(p.Adders))
	for i, id := range inputs {
		nodes[i] = w.New[id]
	}
	for i, out := range slices.Backward(p.Outputs) {
		origins[out.Node] = w.Old.Nodes[sums[i]].Origin
	}
	for i, adder := range slices.Backward(p.Adders) {
		for _, t := range adder {
			origins[t.Node] = origins[len(inputs)+i]
		}
	}
	term := func(t cmvm.Term) graph.Term {
		if t.Neg {
			return graph.Term{Coef: num.Pow2(int(t.Shift)).Neg(), Arg: nodes[t.Node]}
		}
		return graph.Term{Coef: num.Pow2(int(t.Shift)), Arg: nodes[t.Node]}
	}
	w.Group = 0
	for i, adder := range p.Adders {
		var terms [3]graph.Term
		for j, t := range adder {
			terms[j] = term(t)
		}
		w.Origin = origins[len(nodes)]
		nodes = append(nodes, w.Adder(terms[:len(adder)], num.Int{}, p.ranges[i]))
	}
	for i, id := range sums {
		w.Origin = w.Old.Nodes[id].Origin
		if out, offset := p.Outputs[i], w.Old.Offset(id); out.Neg || !offset.Is(0) {
			w.New[id] = w.Adder([]graph.Term{term(out)}, offset, w.Old.Range(id))
		} else {
			w.New[id] = w.Narrow(w.Shift(nodes[out.Node], int(out.Shift)), w.Old.Range(id))
		}
	}
}
