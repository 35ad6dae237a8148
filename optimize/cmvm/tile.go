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
	tileTerms   = 1 << 18
	tileNodes   = 1 << 14
)

// piece is the part of a sum that lies in one group of nodes and one band of shifts.
type piece struct {
	sum   int32
	group int32
	base  scale // of the band
	room  int64 // how far the piece may raise the load of its sum
	terms []term
}

const mostPasses = 2

// share replaces pairs of terms that occur repeatedly by new nodes. A pass looks
// at no more than about the given number of pairs. If that means cutting the
// sums, they come out much shorter, and another pass can cut them less.
func (net *network) share(pairs int) {
	end := int32(len(net.nodes))
	for range mostPasses {
		groupSize := net.groupSize(end, pairs)
		whole := int(groupSize) == len(net.nodes)
		net.sharePass(end, groupSize)
		if whole {
			break
		}
	}
	net.inlineSingles(end)
}

// sharePass works on the sums before end.
func (net *network) sharePass(end, groupSize int32) {
	// The sums keep their old terms meanwhile, since spans are worked out from them.
	uses, sums := net.countUses(), make([][]term, end-net.inputs)
	var pieces []piece
	for i := range sums {
		id := net.inputs + int32(i)
		loose := make([]term, 0, len(net.nodes[id].terms))
		for _, t := range net.nodes[id].terms {
			if uses[t.node] > 1 {
				loose = append(loose, t)
			} else {
				sums[i] = append(sums[i], t)
			}
		}
		pieces = cut(pieces, id, loose, groupSize, net.room(id))
	}
	slices.SortStableFunc(pieces, func(a, b piece) int { return cmp.Compare(a.group, b.group) })
	s := sharer{net: net, local: make([]int32, len(net.nodes))}
	for len(pieces) > 0 {
		size := s.run(pieces)
		for _, p := range pieces[:size] {
			for _, t := range p.terms {
				sums[p.sum-net.inputs] = append(sums[p.sum-net.inputs], term{s.global[t.node], t.scale.times(p.base)})
			}
		}
		pieces = pieces[size:]
	}
	for i, terms := range sums {
		net.nodes[int(net.inputs)+i].terms = terms
	}
}

func (net *network) countUses() []int32 {
	uses := make([]int32, len(net.nodes))
	for i := range net.nodes {
		for _, t := range net.nodes[i].terms {
			uses[t.node]++
		}
	}
	return uses
}

// room returns how far the load of a sum may rise.
func (net *network) room(id int32) int64 {
	n := &net.nodes[id]
	depth := n.depth
	if n.output {
		depth = net.limit
	}
	return max(loadAt(max(depth-treeTicks, 0))-net.loadOf(n.terms), 0)
}

// cut appends the pieces that terms of a sum fall into, and divides the room
// among them by length.
func cut(pieces []piece, sum int32, terms []term, groupSize int32, room int64) []piece {
	place := func(t term) int64 { return int64(t.node/groupSize)<<32 | int64(t.scale.shift()/pieceShifts) }
	slices.SortStableFunc(terms, func(s, t term) int { return cmp.Compare(place(s), place(t)) })
	for len(terms) > 0 {
		first, left, size := terms[0], int64(len(terms)), int64(1)
		for size < left && place(terms[size]) == place(first) {
			size++
		}
		p := piece{
			sum: sum, group: first.node / groupSize, base: scaleOf(first.scale.shift()/pieceShifts*pieceShifts, false),
			room: room/left*size + room%left*size/left, terms: terms[:size],
		}
		pieces, terms, room = append(pieces, p), terms[size:], room-p.room
	}
	return pieces
}

// groupSize returns how many consecutive nodes can go in a group without the
// pieces of the sums before end holding too many pairs.
func (net *network) groupSize(end int32, pairs int) int32 {
	sums, size := net.nodes[net.inputs:end], int32(len(net.nodes))
	for groups := int32(2); size > 1 && countPairs(sums, size, len(net.nodes)) > pairs; groups += (groups + 1) / 2 {
		size = (int32(len(net.nodes)) + groups - 1) / groups
	}
	return size
}

func countPairs(sums []node, groupSize int32, nodes int) (pairs int) {
	counts := make([]int, nodes/int(groupSize)+1)
	for i := range sums {
		for _, t := range sums[i].terms {
			pairs += counts[t.node/groupSize]
			counts[t.node/groupSize]++
		}
		for _, t := range sums[i].terms {
			counts[t.node/groupSize] = 0
		}
	}
	return pairs
}

// inlineSingles merges each node from first on that has one user into that
// user, which is how sums of three and more terms come to be shared.
func (net *network) inlineSingles(first int32) {
	uses := net.countUses()
	for id := int32(len(net.nodes)) - 1; id >= first; id-- {
		n := &net.nodes[id]
		for i := 0; uses[id] > 1 && i < len(n.terms); {
			t := n.terms[i]
			if t.node < first || uses[t.node] > 1 {
				i++
				continue
			}
			pair := net.nodes[t.node].terms
			n.terms[i] = pair[0].times(t.scale)
			n.terms = append(n.terms, pair[1].times(t.scale))
			net.nodes[t.node].terms = nil
		}
	}
}
