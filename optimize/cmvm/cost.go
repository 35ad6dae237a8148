package cmvm

import "github.com/alkaid-build/alkaid/perf"

// Products in this package are converted before they are added, which keeps
// the compiler from fusing the two and rounding differently on some machines.

// needed returns how many bits of n, once scaled, a sum with the given demand needs.
func (n *node) needed(by scale, demand int32) float32 {
	if room := float32(demand - by.shift()); room < n.bits {
		return float32(max(demand-by.shift(), 0))
	}
	return n.bits
}

func (net *network) neededBits(t term, demand int32) float32 {
	return net.nodes[t.node].needed(t.scale, demand)
}

func (net *network) allNeededBits(terms []term, demand int32) (bits float32) {
	for _, t := range terms {
		bits += net.neededBits(t, demand)
	}
	return bits
}

// sumCost returns the LUTs for n as it stands.
func (net *network) sumCost(n *node) float32 {
	if len(n.terms) <= net.arity {
		return net.adderCost(n, n.terms)
	}
	return net.treeCost(n, len(n.terms), n.termBits)
}

// termsCost returns the LUTs for the value of n, were it made of these terms.
func (net *network) termsCost(n *node, terms []term) float32 {
	if len(terms) <= net.arity {
		return net.adderCost(n, terms)
	}
	return net.treeCost(n, len(terms), net.allNeededBits(terms, n.demand))
}

// longSum is the most terms in a sum whose price is never blurred.
const longSum = 7

// treeCost estimates a sum that takes several adders.
func (net *network) treeCost(n *node, terms int, termBits float32) float32 {
	fit := &net.adders.Tree
	cost := fit.LUT(terms, float64(termBits), int(min(n.width, n.demand)))
	if net.blurred && terms > longSum {
		cost += float64(fit.Even * (float64(terms%2) - 0.5))
	}
	return float32(cost)
}

// adderCost prices a sum that takes at most one adder.
func (net *network) adderCost(n *node, terms []term) float32 {
	var operands [3]operand
	for i, t := range terms {
		operands[i] = operand{&net.nodes[t.node], t.scale}
	}
	return net.operandsCost(n, operands[:len(terms)])
}

// operand is a term whose node need not be in the network.
type operand struct {
	*node
	scale scale
}

func (net *network) operandsCost(n *node, terms []operand) float32 {
	if len(terms) < 2 {
		return 0
	}
	lowest, allNeg := terms[0].scale, terms[0].scale
	for _, t := range terms[1:] {
		lowest, allNeg = min(lowest, t.scale), allNeg&t.scale
	}
	flip := lowest.neg() && (!n.keepSign || allNeg.neg())
	var operands [3]perf.Operand
	for i, t := range terms {
		operands[i] = perf.Operand{Shift: int(t.scale.shift()), Width: int(t.width), Signed: t.lo < 0, Neg: t.scale.neg() != flip}
	}
	width := n.width
	if flip {
		width = n.negated().width()
	}
	cost := net.adders.LUT(operands[:len(terms)], int(min(width, n.demand)))
	if flip && n.keepSign {
		cost += negationCost(net.adders, min(n.width, n.demand))
	}
	return float32(cost)
}

func negationCost(adders *perf.Adders, width int32) float64 {
	return adders.LUT([]perf.Operand{{Width: int(width), Neg: true}}, int(width))
}

// cost returns the estimate for the whole network.
func (net *network) cost() (total float64) {
	for i := range net.nodes[net.inputs:] {
		total += float64(net.nodes[int(net.inputs)+i].cost)
	}
	return total
}
