package optimize

import "github.com/alkaid-build/alkaid/graph"

// disjointSets holds each node's parent in a union-find forest.
type disjointSets []graph.ID

func newDisjointSets(size int) disjointSets {
	sets := make(disjointSets, size)
	for id := range sets {
		sets[id] = graph.ID(id)
	}
	return sets
}

func (s disjointSets) find(id graph.ID) graph.ID {
	for s[id] != id {
		s[id] = s[s[id]]
		id = s[id]
	}
	return id
}

func (s disjointSets) join(a, b graph.ID) { s[s.find(b)] = s.find(a) }

// partition splits ids by set, keeping their order within and between sets.
func (s disjointSets) partition(ids []graph.ID) (parts [][]graph.ID) {
	number := make([]int32, len(s)) // of a root's part, from 1
	for _, id := range ids {
		root := s.find(id)
		if number[root] == 0 {
			parts = append(parts, nil)
			number[root] = int32(len(parts))
		}
		parts[number[root]-1] = append(parts[number[root]-1], id)
	}
	return parts
}
