package aig

import (
	"cmp"
	"slices"
)

// balance rebuilds each wide and as a tree that takes its latest inputs last.
func balance(g *Graph) version {
	c, readers := newCopying(g), g.readers()
	var gather func(inputs []Lit, node int32) []Lit
	gather = func(inputs []Lit, node int32) []Lit {
		for _, l := range [2]Lit{g.gates[node].a, g.gates[node].b} {
			if l&1 == 0 && g.isGate(l.Node()) && readers[l.Node()] == 1 {
				inputs = gather(inputs, l.Node())
			} else {
				inputs = append(inputs, c.image(l))
			}
		}
		return inputs
	}
	c.build = func(node int32) Lit { return c.to.andAll(gather(make([]Lit, 0, 4), node)) }
	return c.run().then(compact(c.to))
}

// andAll pairs the earliest inputs first, and among equally early ones prefers a
// pair that the graph has.
func (g *Graph) andAll(inputs []Lit) Lit {
	const mostTried = 16
	slices.SortFunc(inputs, func(a, b Lit) int { return cmp.Or(cmp.Compare(g.level(b), g.level(a)), cmp.Compare(a, b)) })
	for inputs = slices.Compact(inputs); len(inputs) > 1; {
		last := len(inputs) - 1
		for i := last - 1; i >= max(last-mostTried, 0) && g.level(inputs[i]) == g.level(inputs[last-1]); i-- {
			if g.find(inputs[i], inputs[last]) != gone {
				inputs[i], inputs[last-1] = inputs[last-1], inputs[i]
				break
			}
		}
		pair := g.And(inputs[last-1], inputs[last])
		inputs = inputs[:last-1]
		at, _ := slices.BinarySearchFunc(inputs, g.level(pair), func(l Lit, level int32) int { return cmp.Or(cmp.Compare(level, g.level(l)), -1) })
		inputs = slices.Insert(inputs, at, pair)
	}
	return inputs[0]
}
