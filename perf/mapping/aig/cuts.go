package aig

import (
	"math/bits"
	"slices"
)

// cut is nodes that between them decide another, in ascending order, and how they do.
type cut struct {
	leaves [cutInputs]int32
	// signature has a bit for each leaf; nodes take the 32 in turn.
	signature uint32
	size      uint8
	truth     truth
	// worth is high if the leaves have many readers, so that little of the cone is shared.
	worth int32
}

const keptCuts = 7

func (c *cut) nodes() []int32 { return c.leaves[:c.size] }

func alone(node int32) cut {
	return cut{leaves: [cutInputs]int32{node}, signature: 1 << (node % 32), size: 1, truth: variables[0]}
}

// findCuts returns the cuts of a gate, and last the gate alone.
func (r *rewriter) findCuts(node int32) []cut {
	n := r.gates[node]
	left, right := r.cutsOf(n.a.Node()), r.cutsOf(n.b.Node())
	first := len(r.cuts)
	for i := range left {
		for j := range right {
			var u cut
			if bits.OnesCount32(left[i].signature|right[j].signature) <= cutInputs && u.join(&left[i], &right[j]) {
				u.truth = (left[i].over(&u) ^ -truth(n.a&1)) & (right[j].over(&u) ^ -truth(n.b&1))
				u.dropIdle()
				r.keep(first, &u)
			}
		}
	}
	r.cuts = append(r.cuts, alone(node))
	return r.cuts[first:]
}

func (r *rewriter) cutsOf(node int32) []cut {
	state := &r.states[node]
	if state.cuts == nil && r.isGate(node) {
		state.cuts = r.findCuts(node)
	} else if state.cuts == nil {
		r.cuts = append(r.cuts, alone(node))
		state.cuts = r.cuts[len(r.cuts)-1:]
	}
	return state.cuts
}

// keep adds a cut to those from first on, unless one is within it or all are worth more.
func (r *rewriter) keep(first int, u *cut) {
	worst := first
	for i := first; i < len(r.cuts); i++ {
		if r.cuts[i].signature&^u.signature == 0 && r.cuts[i].within(u) {
			return
		}
		if r.cuts[i].worth < r.cuts[worst].worth {
			worst = i
		}
	}
	const trivial = 1 << 30
	if u.size < 2 {
		u.worth = trivial
	}
	for _, leaf := range u.nodes() {
		u.worth += min(r.states[leaf].readers, trivial>>8)
	}
	if len(r.cuts)-first < keptCuts {
		r.cuts = append(r.cuts, *u)
	} else if u.worth > r.cuts[worst].worth {
		r.cuts[worst] = *u
	}
}

func (c *cut) within(other *cut) bool {
	for _, leaf := range c.nodes() {
		if !slices.Contains(other.nodes(), leaf) {
			return false
		}
	}
	return true
}

// join sets an empty cut's leaves to those of two others, and reports whether they fit.
func (c *cut) join(a, b *cut) bool {
	for i, j := uint8(0), uint8(0); i < a.size || j < b.size; c.size++ {
		switch {
		case c.size == cutInputs:
			return false
		case j == b.size || i < a.size && a.leaves[i] < b.leaves[j]:
			c.leaves[c.size], i = a.leaves[i], i+1
		default:
			if c.leaves[c.size], j = b.leaves[j], j+1; i < a.size && a.leaves[i] == c.leaves[c.size] {
				i++
			}
		}
	}
	return true
}

// over returns a cut's function of the leaves of a wider one.
func (c *cut) over(wider *cut) truth {
	t, at := c.truth, int(wider.size)-1
	for i := int(c.size) - 1; i >= 0 && at > i; i-- {
		for wider.leaves[at] != c.leaves[i] {
			at--
		}
		t = t.moved(i, at)
	}
	return t
}

// dropIdle drops the leaves that do not matter, and signs the rest.
func (c *cut) dropIdle() {
	size := 0
	for i, leaf := range c.nodes() {
		if !c.truth.dependsOn(i) {
			continue
		}
		if size < i {
			c.leaves[size], c.truth = leaf, c.truth.moved(i, size)
		}
		c.signature, size = c.signature|1<<(leaf&31), size+1
	}
	c.size = uint8(size)
}
