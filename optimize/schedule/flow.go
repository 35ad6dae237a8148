package schedule

import (
	"math"
	"slices"
)

// The two vertices that every flow network has.
const (
	source int32 = iota
	sink
)

const (
	unlimited = math.MaxInt32 / 2
	none      = -1
)

// edge is one direction of a connection; edge i^1 is the other.
type edge struct{ to, next, room int32 }

// flow finds minimum cuts by Dinic's algorithm, and keeps its memory between them.
type flow struct {
	first []int32 // edge, by vertex
	edges []edge

	level, untried, queue, path []int32
	sourceSide                  []bool
}

func (f *flow) reset() { f.first, f.edges = append(f.first[:0], none, none), f.edges[:0] }

func (f *flow) addVertex() int32 {
	f.first = append(f.first, none)
	return int32(len(f.first) - 1)
}

// addEdge leaves out an edge that all cuts cross, or none.
func (f *flow) addEdge(from, to, capacity int32) {
	if from == sink || to == source || from == source && to == sink || from == to {
		return
	}
	at := int32(len(f.edges))
	f.edges = append(f.edges, edge{to, f.first[from], capacity}, edge{from, f.first[to], 0})
	f.first[from], f.first[to] = at, at+1
}

// minimumCut returns, by vertex, the source's side of a minimum cut: the
// smallest such side, or else the largest. It is valid until the next call.
func (f *flow) minimumCut(smallest bool) []bool {
	for f.search(sink); f.level[source] != none; f.search(sink) {
		f.saturate()
	}
	if smallest {
		f.search(source)
	}
	f.sourceSide = f.sourceSide[:0]
	for _, level := range f.level {
		f.sourceSide = append(f.sourceSide, (level != none) == smallest)
	}
	return f.sourceSide
}

// search sets level to the distance, along edges with room, from the source or
// to the sink.
func (f *flow) search(end int32) {
	f.level = slices.Grow(f.level[:0], len(f.first))[:len(f.first)]
	for v := range f.level {
		f.level[v] = none
	}
	var reverse int32
	if end == sink {
		reverse = 1
	}
	f.level[end], f.queue = 0, append(f.queue[:0], end)
	for i := 0; i < len(f.queue); i++ {
		v := f.queue[i]
		for e := f.first[v]; e != none; e = f.edges[e].next {
			if to := f.edges[e].to; f.level[to] == none && f.edges[e^reverse].room > 0 {
				if f.level[to] = f.level[v] + 1; to != source {
					f.queue = append(f.queue, to)
				}
			}
		}
	}
}

// saturate fills the shortest path to the sink from each of the source's
// neighbours, however far that neighbour is, which saves most of the rounds.
func (f *flow) saturate() {
	f.untried, f.path = append(f.untried[:0], f.first...), f.path[:0]
	for v := source; ; {
		if v == sink {
			v = f.augment()
		}
		e := f.untried[v]
		for ; e != none; e = f.edges[e].next {
			to := f.edges[e].to
			if f.edges[e].room > 0 && to != source && f.level[to] != none && (v == source || f.level[to] == f.level[v]-1) {
				break
			}
		}
		switch f.untried[v] = e; {
		case e != none:
			f.path, v = append(f.path, e), f.edges[e].to
		case v == source:
			return
		default:
			last := len(f.path) - 1
			f.level[v], v, f.path = none, f.edges[f.path[last]^1].to, f.path[:last]
		}
	}
}

// augment fills the path, shortens it to before its first full edge, and
// returns the vertex there.
func (f *flow) augment() int32 {
	narrowest := 0
	for i, e := range f.path {
		if f.edges[e].room < f.edges[f.path[narrowest]].room {
			narrowest = i
		}
	}
	full := f.path[narrowest]
	amount := f.edges[full].room
	for _, e := range f.path {
		f.edges[e].room -= amount
		f.edges[e^1].room += amount
	}
	f.path = f.path[:narrowest]
	return f.edges[full^1].to
}
