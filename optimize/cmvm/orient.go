package cmvm

import (
	"math"

	"github.com/alkaid-build/alkaid/perf"
)

// signal describes a node of a solution.
type signal struct {
	span
	demand int32
}

// orienter chooses which adders of a solution make their value negated. That
// is free to their users, and can save negating an output or subtracting the
// lowest operand of an adder.
type orienter struct {
	*Problem
	solution *Solution
	signals  []signal
	users    [][]int32 // by adder: adders, then outputs numbered after them
}

// flipDepth is how long a chain of adders may be flipped at once.
const flipDepth = 4

// orient improves the solution, and returns its LUTs.
func orient(p *Problem, s *Solution, signals []signal) (lut float64) {
	o := orienter{Problem: p, solution: s, signals: signals}
	for i, out := range s.Outputs {
		if adder := int(out.Node) - len(p.Inputs); adder >= 0 && (s.Adders[adder][0].Neg || out.Neg && !p.Outputs[i].AnySign) {
			o.improve(out.Node)
		}
	}
	for user := range int32(len(s.Adders) + len(s.Outputs)) {
		lut += o.cost(user)
	}
	return lut
}

// terms returns what an adder or output reads.
func (o *orienter) terms(user int32) []Term {
	if out := int(user) - len(o.solution.Adders); out >= 0 {
		return o.solution.Outputs[out : out+1]
	}
	return o.solution.Adders[user]
}

func (o *orienter) listUsers() {
	o.users = make([][]int32, len(o.solution.Adders))
	for user := range int32(len(o.solution.Adders) + len(o.solution.Outputs)) {
		for _, t := range o.terms(user) {
			if adder := int(t.Node) - len(o.Inputs); adder >= 0 {
				if users := o.users[adder]; len(users) == 0 || users[len(users)-1] != user {
					o.users[adder] = append(users, user)
				}
			}
		}
	}
}

// improve tries flipping an adder, or else its lowest operand.
func (o *orienter) improve(node int32) {
	if o.users == nil {
		o.listUsers()
	}
	if !o.tryFlip(node, 0, flipDepth) {
		o.tryFlip(o.terms(node - int32(len(o.Inputs)))[0].Node, 0, flipDepth)
	}
}

// tryFlip flips a node, and perhaps a chain of those below it, if that more
// than makes up for an increase so far.
func (o *orienter) tryFlip(node int32, increase float64, depth int) bool {
	adder := node - int32(len(o.Inputs))
	if adder < 0 || depth == 0 {
		return false
	}
	increase -= o.costAround(adder)
	o.flip(adder)
	if increase += o.costAround(adder); increase < 0 {
		return true
	}
	for _, t := range o.terms(adder) {
		if t.Neg && o.tryFlip(t.Node, increase, depth-1) {
			return true
		}
	}
	o.flip(adder)
	return false
}

func (o *orienter) flip(adder int32) {
	node := adder + int32(len(o.Inputs))
	o.signals[node].span = o.signals[node].negated()
	own := o.terms(adder)
	for i := range own {
		own[i].Neg = !own[i].Neg
	}
	for _, user := range o.users[adder] {
		terms := o.terms(user)
		for i := range terms {
			terms[i].Neg = terms[i].Neg != (terms[i].Node == node)
		}
	}
}

func (o *orienter) costAround(adder int32) float64 {
	lut := o.cost(adder)
	for _, user := range o.users[adder] {
		lut += o.cost(user)
	}
	return lut
}

// cost returns the LUTs of an adder, or of negating an output.
func (o *orienter) cost(user int32) float64 {
	terms := o.terms(user)
	if out := int(user) - len(o.solution.Adders); out >= 0 {
		if !terms[0].Neg || o.Outputs[out].AnySign {
			return 0
		}
		w := &o.signals[terms[0].Node]
		return negationCost(&o.Adders, min(w.negated().width(), w.demand))
	}
	var operands [3]perf.Operand
	allNeg := true
	for i, t := range terms {
		w := &o.signals[t.Node]
		operands[i], allNeg = perf.Operand{Shift: int(t.Shift), Width: int(w.width()), Signed: w.lo < 0, Neg: t.Neg}, allNeg && t.Neg
	}
	if allNeg {
		return math.MaxInt32 // no carry chain does this
	}
	w := &o.signals[len(o.Inputs)+int(user)]
	return o.Adders.LUT(operands[:len(terms)], int(min(w.width(), w.demand)))
}
