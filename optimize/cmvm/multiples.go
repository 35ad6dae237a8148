package cmvm

import (
	"github.com/alkaid-build/alkaid/graph/num"
	"github.com/alkaid-build/alkaid/optimize/scm"
)

// multiplesForm first makes the multiples of each input that its weights ask
// for, and then adds those up. That can only beat sharing across
// inputs if no row has two weights with many digits.
func (m *matrix) multiplesForm(beam int) (f form, ok bool) {
	constants, longest, worthwhile := make([][]int64, len(m.Inputs)), 0, false
	for _, r := range m.rows {
		longest = max(longest, len(r.entries))
		heavy := 0
		for _, e := range r.entries {
			if num.CountDigits(e.Weight) > 2 {
				heavy++
			}
			if heavy > 1 || e.Weight.BitLen() > scm.MaxBits {
				return f, false
			}
			constants[e.Input] = append(constants[e.Input], e.Weight.Low64())
		}
		worthwhile = worthwhile || heavy > 0
	}
	if !worthwhile {
		return f, false
	}
	// Leave the depth that adding up the products will take.
	limit := m.limit - sumDepth(make([]int32, longest), m.arity)
	products := make([][]term, len(m.Inputs))
	for i, in := range m.Inputs {
		products[i] = f.addPlan(int32(i), int32(len(m.Inputs)), scm.Search(constants[i], scm.Options{
			Input: in.Range, Adders: &m.Adders, Limit: limit - m.depths[i], Beam: beam,
			Depth: func(depths []int32) int32 { return sumDepth(depths, m.arity) },
		}))
	}
	f.rows, f.digits, f.settled = make([][]term, len(m.rows)), m.digits, true
	for r := range m.rows {
		for _, e := range m.rows[r].entries {
			f.rows[r], products[e.Input] = append(f.rows[r], products[e.Input][0]), products[e.Input][1:]
		}
	}
	return f, true
}

// addPlan adds the sums of a plan for one input as helpers, and returns its products.
func (f *form) addPlan(input, inputs int32, plan scm.Plan) []term {
	before := inputs + int32(len(f.helpers)) - 1
	convert := func(from []scm.Term) []term {
		terms := make([]term, len(from))
		for i, t := range from {
			if terms[i] = (term{before + t.Multiple, scaleOf(t.Shift, t.Neg)}); t.Multiple == 0 {
				terms[i].node = input
			}
		}
		return terms
	}
	for _, sum := range plan.Sums {
		f.helpers = append(f.helpers, convert(sum))
	}
	return convert(plan.Products)
}
