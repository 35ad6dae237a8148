package cmvm

import "slices"

// branch attaches a row to a spanning tree: the row is its parent, scaled,
// plus a difference.
type branch struct {
	parent int // or none
	by     scale
	digits int // of the difference, and for adding the parent
}

const parentDigits = 3

// spanningForm grows a minimum spanning tree over the rows by Prim's method.
// Every difference is a helper, and a row is the sum of those on its path to the
// root, so sharing decides how much of the path to add up in series. A path
// ends where it would become too deep.
func (m *matrix) spanningForm(g grid) (f form, ok bool) {
	const mostWork = 1 << 23
	if len(g)*len(g)*len(g[0]) > mostWork {
		return f, false
	}
	// A deeper tree must pay for its depth in digits.
	least := float64(m.digits)
	for allowed := int32(mostEarnedTicks); allowed >= 0; allowed -= 2 {
		tree := m.span(g, m.limit+allowed)
		if !m.worthwhile(tree.digits) {
			break
		}
		if price := m.delayed(float64(tree.digits), m.limit+allowed); price <= least && allowed <= m.earnedTicks(tree.digits) {
			tree.room = allowed
			f, least, ok = tree, price, true
		}
	}
	return f, ok
}

// span returns the form for a tree within a depth limit.
func (m *matrix) span(g grid, limit int32) (f form) {
	branches, waiting := make([]branch, len(g)), make([]int, len(g))
	for r, row := range g {
		branches[r], waiting[r] = branch{none, 0, digitsOf(row)}, r
	}
	f.rows = make([][]term, len(g))
	paths := make([][]Entry, len(g))
	loads, latest := make([]int64, len(g)), slices.Max(m.depths)
	for len(waiting) > 0 {
		r := slices.MinFunc(waiting, func(a, b int) int { return branches[a].digits - branches[b].digits })
		waiting = slices.DeleteFunc(waiting, func(w int) bool { return w == r })
		b, difference := branches[r], g[r]
		if f.digits += b.digits; b.parent != none {
			difference, loads[r] = less(g[r], int64(b.by.float()), g[b.parent]), loads[b.parent]
			for _, e := range paths[b.parent] {
				paths[r] = append(paths[r], Entry{e.Input, e.Weight.Mul(b.by.num())})
			}
		}
		own, load := f.addHelper(spellRow(difference), m)
		paths[r], loads[r] = canonical(append(paths[r], Entry{own.node, own.scale.num()})), loads[r]+load
		f.rows[r] = spell(paths[r])
		// A difference of n digits is ready about one tree's loss after n inputs.
		room := (loadAt(max(limit-2*treeTicks, 0)) - loads[r]) / loadAt(latest+2*treeTicks)
		g.offer(r, waiting, branches, int(room))
	}
	return f
}

// offer makes a row the parent of those waiting that it suits best so far.
func (g grid) offer(parent int, waiting []int, branches []branch, mostDigits int) {
	for _, r := range waiting {
		for by := range scaleOf(2, false) {
			if digits := digitsLess(g[r], int64(by.float()), g[parent]) + parentDigits; digits < min(branches[r].digits, mostDigits+parentDigits) {
				branches[r] = branch{parent, by, digits}
			}
		}
	}
}

// addHelper returns a term for a sum of inputs, and its load.
func (f *form) addHelper(terms []term, m *matrix) (term, int64) {
	depths := make([]int32, len(terms))
	for i, t := range terms {
		depths[i] = m.depths[t.node]
	}
	load := loadAt(sumDepth(depths, m.arity))
	if len(terms) == 1 {
		return terms[0], load
	}
	f.helpers = append(f.helpers, terms)
	return term{int32(len(m.Inputs) + len(f.helpers) - 1), normalize(terms)}, load
}
