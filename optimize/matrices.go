package optimize

import (
	"cmp"
	"slices"

	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/graph/num"
	"github.com/alkaid-build/alkaid/optimize/cmvm"
	"github.com/alkaid-build/alkaid/perf"
)

const (
	// Sums that share operands are solved together up to this many terms. Larger
	// sets split by matrix product, so that a convolution repeats one problem.
	jointTerms = 1 << 11
	// Sums that belong to no matrix product split at this many terms. Such parts
	// do not repeat, so at normal effort each gets only a quick search.
	looseTerms = 1 << 16
	// A problem with fewer weights is quicker to solve than to look up.
	cachedWeights = 16
)

// matrix is a set of sums that are solved together. None depends on another.
type matrix struct {
	level int32
	sums  []graph.ID
	loose bool
}

// needsSolving reports whether a node is a sum with any choice of adders.
func needsSolving(g *graph.Graph, id graph.ID) bool {
	return g.Nodes[id].Op == graph.Sum && !g.IsConcat(id) && (len(g.Terms(id)) > 1 || !g.IsAdder(id))
}

// findMatrices groups the wanted sums. It also returns each node's level: how
// many of them lie on the longest path to it, itself included.
func findMatrices(g *graph.Graph, wanted func(graph.ID) bool) (matrices []matrix, levels []int32) {
	levels = make([]int32, len(g.Nodes))
	var sums []graph.ID
	for id := range graph.ID(len(g.Nodes)) {
		for arg := range g.Operands(id) {
			levels[id] = max(levels[id], levels[arg])
		}
		if wanted(id) {
			levels[id]++
			sums = append(sums, id)
		}
	}
	slices.SortStableFunc(sums, func(a, b graph.ID) int { return int(levels[a] - levels[b]) })
	sets, lastReader := newDisjointSets(len(g.Nodes)), make([]graph.ID, len(g.Nodes))
	for _, id := range sums {
		for _, t := range g.Terms(id) {
			if other := lastReader[t.Arg]; levels[other] == levels[id] {
				sets.join(other, id)
			}
			lastReader[t.Arg] = id
		}
	}
	for _, joined := range sets.partition(sums) {
		parts := splitLarge(g, joined)
		for _, part := range parts {
			loose := len(parts) > 1 && g.Nodes[part[0]].Imm == 0 && g.Nodes[parts[1][0]].Imm == 0
			matrices = append(matrices, matrix{levels[part[0]], part, loose})
		}
	}
	return matrices, levels
}

func countTerms(g *graph.Graph, sums []graph.ID) (n int) {
	for _, id := range sums {
		n += len(g.Terms(id))
	}
	return n
}

func splitLarge(g *graph.Graph, sums []graph.ID) (parts [][]graph.ID) {
	if countTerms(g, sums) <= jointTerms {
		return [][]graph.ID{sums}
	}
	group := func(id graph.ID) int32 { return g.Nodes[id].Imm }
	slices.SortStableFunc(sums, func(a, b graph.ID) int { return cmp.Compare(group(a), group(b)) })
	start, terms := 0, 0
	for i, id := range sums {
		if group(id) != group(sums[start]) || group(id) == 0 && terms > looseTerms {
			parts, start, terms = append(parts, sums[start:i]), i, 0
		}
		terms += len(g.Terms(id))
	}
	return append(parts, sums[start:])
}

// poser writes matrices as problems for the solver.
type poser struct {
	*graph.Graph
	device     *perf.Device
	effort     cmvm.Effort
	costs      *perf.Costs
	arrivals   []float64
	adderDelay float64
	column     []int32 // by node, within the problem being written
}

func newPoser(g *graph.Graph, o Options) *poser {
	device := o.device()
	costs := device.Costs(g)
	typical := perf.Operand{Width: perf.FitWidth}
	operands := []perf.Operand{typical, typical}
	if device.Adders.Ternary {
		operands = append(operands, typical)
	}
	return &poser{
		Graph: g, device: device, effort: o.Effort, costs: costs, arrivals: costs.Arrivals(nil),
		adderDelay: device.Adder(operands, perf.FitWidth+2).Delay, column: make([]int32, len(g.Nodes)),
	}
}

// pose returns the problem for a matrix, and the nodes that are its inputs.
func (p *poser) pose(m matrix) (*cmvm.Problem, []graph.ID) {
	problem, inputs := p.poseAs(m.sums, p.Terms)
	if m.loose && problem.Effort == cmvm.Normal {
		problem.Effort = cmvm.Fast
	}
	return problem, inputs
}

// poseAs is pose for sums that are to have other terms than they have now.
func (p *poser) poseAs(sums []graph.ID, termsOf func(graph.ID) []graph.Term) (*cmvm.Problem, []graph.ID) {
	var inputs []graph.ID
	for _, id := range sums {
		for _, t := range termsOf(id) {
			if at := int(p.column[t.Arg]); at >= len(inputs) || inputs[at] != t.Arg {
				p.column[t.Arg], inputs = int32(len(inputs)), append(inputs, t.Arg)
			}
		}
	}
	slices.Sort(inputs)
	earliest := p.arrivals[inputs[0]]
	for _, id := range inputs {
		earliest = min(earliest, p.arrivals[id])
	}
	problem := &cmvm.Problem{Adders: p.device.Adders, Effort: p.effort, Inputs: make([]cmvm.Input, len(inputs))}
	for i, id := range inputs {
		p.column[id] = int32(i)
		problem.Inputs[i].Range = p.Range(id)
		if p.adderDelay > 0 {
			problem.Inputs[i].Arrival = int((p.arrivals[id]-earliest)/p.adderDelay + 0.5)
		}
	}
	for _, id := range sums {
		problem.Outputs = append(problem.Outputs, p.output(id, termsOf(id)))
	}
	return problem, inputs
}

func (p *poser) output(id graph.ID, terms []graph.Term) cmvm.Output {
	if len(terms) <= 3 { // an adder may read one node twice
		terms = graph.Combine(slices.Clone(terms))
	}
	out, reach := cmvm.Output{Entries: make([]cmvm.Entry, len(terms))}, num.Range{}
	for i, t := range terms {
		out.Entries[i] = cmvm.Entry{Input: p.column[t.Arg], Weight: t.Coef}
		reach = reach.Add(p.Range(t.Arg).Scale(t.Coef))
	}
	if demand := int(p.costs.Demand[id]); demand < min(reach.Width(), reach.Add(num.Point(p.Offset(id))).Width()) {
		out.Demand = max(demand, 1)
	}
	return out
}

// Problems returns the distinct matrices of a prepared graph that are worth
// solving apart from it, in parallel or from a cache.
func Problems(prepared *graph.Graph, o Options) (problems []*cmvm.Problem) {
	matrices, _ := findMatrices(prepared, func(id graph.ID) bool { return needsSolving(prepared, id) })
	poser, seen := newPoser(prepared, o), map[string]bool{}
	for _, m := range matrices {
		if countTerms(prepared, m.sums) < cachedWeights {
			continue
		}
		problem, _ := poser.pose(m)
		if key := string(problem.Encode()); !seen[key] {
			seen[key], problems = true, append(problems, problem)
		}
	}
	return problems
}
