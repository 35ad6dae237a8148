package cmvm

import (
	"cmp"
	"slices"
)

// The search for pairs takes time with the square of a sum's length, and
// memory with the product of nodes, sums and shifts. So it works on pieces of
// sums, a tile of pieces at a time. Most problems are one tile of whole sums.
const (
	pieceShifts = 32
	tilePieces  = 1024
	tileTerms   = 1 << 17
	tileNodes   = 1 << 12
)

// piece is the part of a sum that lies in one group of nodes and one band of shifts.
type piece struct {
	sum   int32
	group int32
	base  scale // of the band
	room  int64 // how far the piece may raise the load of its sum
	terms []term
}

// share replaces pairs of terms that occur repeatedly by new nodes. It looks
// at no more than about the given number of pairs.
func (net *network) share(pairs int) {
	pieces := net.cut(pairs)
	if len(pieces) == 0 {
		return
	}
	slices.SortStableFunc(pieces, func(a, b piece) int { return cmp.Compare(a.group, b.group) })
	s := sharer{net: net, local: make([]int32, len(net.nodes))}
	for len(pieces) > 0 {
		pieces = pieces[s.run(pieces):]
	}
}

// cut moves the terms that might be shared out of their sums and into pieces.
func (net *network) cut(pairs int) (pieces []piece) {
	uses := make([]int32, len(net.nodes))
	for i := range net.nodes {
		for _, t := range net.nodes[i].terms {
			uses[t.node]++
		}
	}
	groupSize := net.groupSize(pairs)
	place := func(t term) (group int32, base scale) {
		return t.node / groupSize, scaleOf(t.scale.shift()/pieceShifts*pieceShifts, false)
	}
	for id := net.inputs; int(id) < len(net.nodes); id++ {
		n := &net.nodes[id]
		depth := n.depth
		if n.output {
			depth = net.limit
		}
		room := max(loadAt(depth-treeTicks)-net.loadOf(n.terms), 0)
		var loose []term
		n.terms = slices.DeleteFunc(n.terms, func(t term) bool {
			if uses[t.node] > 1 {
				loose = append(loose, t)
			}
			return uses[t.node] > 1
		})
		slices.SortStableFunc(loose, func(s, t term) int {
			sGroup, sBase := place(s)
			tGroup, tBase := place(t)
			return cmp.Or(cmp.Compare(sGroup, tGroup), cmp.Compare(sBase, tBase))
		})
		for len(loose) > 0 {
			p, size := piece{sum: id}, 0
			for p.group, p.base = place(loose[0]); size < len(loose); size++ {
				if group, base := place(loose[size]); group != p.group || base != p.base {
					break
				}
			}
			p.room = room / int64(len(loose)) * int64(size)
			p.room += room % int64(len(loose)) * int64(size) / int64(len(loose))
			p.terms, loose, room = loose[:size], loose[size:], room-p.room
			pieces = append(pieces, p)
		}
	}
	return pieces
}

// groupSize returns how many consecutive nodes can go in a group without the
// pieces holding too many pairs.
func (net *network) groupSize(pairs int) int32 {
	size := int32(len(net.nodes))
	for groups := int32(2); size > 1 && net.countPairs(size) > pairs; groups += (groups + 1) / 2 {
		size = (int32(len(net.nodes)) + groups - 1) / groups
	}
	return size
}

// countPairs relies on a fresh sum having its terms in order of node.
func (net *network) countPairs(groupSize int32) (pairs int) {
	for i := net.inputs; int(i) < len(net.nodes); i++ {
		terms, first := net.nodes[i].terms, 0
		for j, t := range terms {
			if t.node/groupSize != terms[first].node/groupSize {
				first = j
			}
			pairs += j - first
		}
	}
	return pairs
}
