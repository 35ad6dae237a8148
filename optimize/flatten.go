package optimize

import (
	"slices"

	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/graph/num"
	"github.com/alkaid-build/alkaid/optimize/cmvm"
	"github.com/alkaid-build/alkaid/perf"
)

const (
	// A region whose sums have at most this many digits each is a network of
	// adders, such as one that another compiler has solved.
	adderDigits = 8
	// A region may grow by this factor when written out as a matrix. Beyond it,
	// as for an FFT, its structure is worth more than the solver will find.
	flatGrowth = 4
	// The work, in terms, that all trials together may take.
	flattenBudget = 1 << 20
)

// flattenRegions writes networks of small sums out as matrices, wherever a quick
// solve of the matrix beats the network.
func flattenRegions(g *graph.Graph, o Options) *graph.Graph {
	regions, f := findRegions(g)
	if len(regions) == 0 {
		return g
	}
	o.Effort = cmvm.Fast
	f.poser, f.budget = newPoser(g, o), flattenBudget
	chosen, inner := map[graph.ID]form{}, make([]bool, len(g.Nodes))
	for _, region := range regions {
		if forms := f.flatten(region); forms != nil && f.pays(region, forms) {
			for _, id := range region {
				if inner[id] = !f.exposed[id]; f.exposed[id] {
					chosen[id] = forms[id]
				}
			}
		}
	}
	if len(chosen) == 0 {
		return g
	}
	return rewrite(g, o, inner, func(w *graph.Rewriter, id graph.ID) graph.ID {
		flat, ok := chosen[id]
		if !ok {
			return graph.None
		}
		w.Group, w.Origin = 0, g.Nodes[flat.largest].Origin
		return w.SumWithin(w.MapTerms(flat.terms), flat.offset, g.Range(id))
	})
}

// form is a sum written out over the nodes that its region reads.
type form struct {
	terms  []graph.Term
	offset num.Int
	// largest is the sum in it with the most digits, whose layer or line is charged for it.
	largest graph.ID
}

type flattener struct {
	*poser
	exposed []bool // whether something outside its region reads a sum
	budget  int
}

// findRegions returns the sets of sums that read each other.
func findRegions(g *graph.Graph) ([][]graph.ID, *flattener) {
	f := &flattener{exposed: make([]bool, len(g.Nodes))}
	linear := func(id graph.ID) bool { return g.Nodes[id].Op == graph.Sum && !g.IsConcat(id) }
	for id := range graph.Elements(g.Outputs) {
		f.exposed[id] = true
	}
	sets, linked := newDisjointSets(len(g.Nodes)), make([]bool, len(g.Nodes))
	for id := range graph.ID(len(g.Nodes)) {
		inRegion := linear(id)
		for arg := range g.Operands(id) {
			if inRegion && linear(arg) {
				sets.join(arg, id)
				linked[arg], linked[id] = true, true
			} else {
				f.exposed[arg] = true
			}
		}
	}
	var sums []graph.ID
	for id := range graph.ID(len(g.Nodes)) {
		if linked[id] {
			sums = append(sums, id)
		}
	}
	return sets.partition(sums), f
}

func totalDigits(terms []graph.Term) (n int) {
	for _, t := range terms {
		n += num.CountDigits(t.Coef)
	}
	return n
}

// flatten returns the form of each sum, or nil if the region is not worth a trial.
func (f *flattener) flatten(region []graph.ID) map[graph.ID]form {
	size := 0
	for _, id := range region {
		size += totalDigits(f.Terms(id))
	}
	if size > adderDigits*len(region) || size > f.budget {
		return nil
	}
	forms, room := make(map[graph.ID]form, len(region)), flatGrowth*size
	for _, id := range region {
		flat := form{offset: f.Offset(id), largest: id}
		for _, t := range f.Terms(id) {
			inner, within := forms[t.Arg]
			if !within {
				inner.terms = []graph.Term{{Coef: num.I(1), Arg: t.Arg}}
			} else if totalDigits(f.Terms(inner.largest)) > totalDigits(f.Terms(flat.largest)) {
				flat.largest = inner.largest
			}
			flat.offset = flat.offset.Add(t.Coef.Mul(inner.offset))
			for _, u := range inner.terms {
				flat.terms = append(flat.terms, graph.Term{Coef: u.Coef.Mul(t.Coef), Arg: u.Arg})
			}
		}
		f.budget -= len(flat.terms)
		if flat.terms = graph.Combine(flat.terms); f.exposed[id] {
			room -= totalDigits(flat.terms)
		}
		if forms[id] = flat; room < 0 || f.budget < 0 {
			return nil
		}
	}
	return forms
}

// pays reports whether the solver beats the region's own adders.
func (f *flattener) pays(region []graph.ID, forms map[graph.ID]form) bool {
	before, first := 0.0, slices.IndexFunc(region, func(id graph.ID) bool { return f.exposed[id] })
	var outputs []graph.ID
	for _, id := range region {
		if before += f.costs.Node[id].LUT; f.exposed[id] && len(forms[id].terms) > 0 {
			outputs = append(outputs, id)
		}
	}
	if len(outputs) == 0 {
		return first >= 0
	}
	problem, inputs := f.poseAs(outputs, func(id graph.ID) []graph.Term { return forms[id].terms })
	if f.feedsBack(region, inputs) {
		return false
	}
	solution := cmvm.Solve(problem)
	ranges, err := cmvm.Verify(problem, solution)
	return err == nil && solutionLUTs(problem, solution, ranges) < before
}

// feedsBack reports whether a region's inputs may depend on its own sums, which
// could then share no adders with the later ones.
func (f *flattener) feedsBack(region, inputs []graph.ID) bool {
	seen, pending := map[graph.ID]bool{}, slices.Clone(inputs)
	for len(pending) > 0 {
		id := pending[len(pending)-1]
		if pending = pending[:len(pending)-1]; id < region[0] || seen[id] {
			continue
		}
		if _, own := slices.BinarySearch(region, id); own || f.budget < 0 {
			return true
		}
		seen[id], pending = true, slices.AppendSeq(pending, f.Operands(id))
		f.budget--
	}
	return false
}

func solutionLUTs(p *cmvm.Problem, s *cmvm.Solution, ranges []num.Range) (total float64) {
	for i, adder := range s.Adders {
		var operands [3]perf.Operand
		for j, t := range adder {
			var r num.Range
			if int(t.Node) < len(p.Inputs) {
				r = p.Inputs[t.Node].Range
			} else {
				r = ranges[int(t.Node)-len(p.Inputs)]
			}
			operands[j] = perf.Operand{Shift: int(t.Shift), Width: r.Width(), Signed: r.Signed(), Neg: t.Neg}
		}
		total += p.Adders.LUT(operands[:len(adder)], ranges[i].Width())
	}
	return total
}
