package aig

import "slices"

// mostLeaves is how many inputs a factored cone may have.
const mostLeaves = 12

// tryFactoring offers the factored forms of the gates that only a node needs.
func (r *rewriter) tryFactoring(node, deadline int32, best *change) {
	leaves, gates := r.privateCone(node)
	if len(gates) < 3 {
		return
	}
	function := r.functionOf(gates, leaves)
	var shapes []shape
	for flip := range Lit(2) {
		s := &r.summing
		s.cubes, s.most = s.cubes[:0], 2*len(gates)
		if s.cover(function, function, s.newTable(len(function)), 0); len(s.cubes) <= s.most {
			factored := shape{inputs: len(leaves)}
			if factored.output = factored.factor(s.cubes) ^ flip; len(leaves)+len(factored.gates) < mostShapeNodes {
				shapes = append(shapes, factored)
			}
		}
		for i := range function {
			function[i] = ^function[i]
		}
	}
	r.try(node, leaves, shapes, deadline, best)
}

// privateCone returns gates that only a node needs, from the node down, and what they read.
func (r *rewriter) privateCone(node int32) (leaves, gates []int32) {
	const mostGates = 64
	leaves = append(r.leaves[:0], node)
	met := append(r.met[:0], r.states[node].readers) // how many of each leaf's readers are in the cone
	for gates = r.cone[:0]; len(gates) < mostGates; {
		next, least := -1, mostLeaves-len(leaves)+2
		for i, leaf := range leaves {
			if !r.isGate(leaf) || met[i] < r.states[leaf].readers {
				continue
			}
			added := 0
			for _, l := range [2]Lit{r.gates[leaf].a, r.gates[leaf].b} {
				if !slices.Contains(leaves, l.Node()) {
					added++
				}
			}
			if added < least {
				next, least = i, added
			}
		}
		if next < 0 {
			break
		}
		n := r.gates[leaves[next]]
		gates, leaves, met = append(gates, leaves[next]), slices.Delete(leaves, next, next+1), slices.Delete(met, next, next+1)
		for _, l := range [2]Lit{n.a, n.b} {
			if at := slices.Index(leaves, l.Node()); at >= 0 {
				met[at]++
			} else {
				leaves, met = append(leaves, l.Node()), append(met, 1)
			}
		}
	}
	r.leaves, r.met, r.cone = leaves, met, gates
	return leaves, gates
}

// functionOf returns the function of the first of some gates, each of which reads leaves or later ones.
func (r *rewriter) functionOf(gates, leaves []int32) table {
	words := 1 << max(len(leaves)-wordVariables, 0)
	nodes := slices.Concat(gates, leaves)
	tables := slices.Grow(r.tables[:0], words*len(nodes))[:words*len(nodes)]
	r.tables = tables
	for v := range leaves {
		for i := range words {
			if at := (len(gates)+v)*words + i; v < wordVariables {
				tables[at] = Variables[v]
			} else {
				tables[at] = -uint64(i >> (v - wordVariables) & 1)
			}
		}
	}
	for at := len(gates) - 1; at >= 0; at-- {
		n := r.gates[gates[at]]
		a, b := tables[slices.Index(nodes, n.a.Node())*words:], tables[slices.Index(nodes, n.b.Node())*words:]
		for i := range words {
			tables[at*words+i] = (a[i] ^ -uint64(n.a&1)) & (b[i] ^ -uint64(n.b&1))
		}
	}
	return tables[:words]
}
