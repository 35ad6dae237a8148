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

const unlimited = math.MaxInt32 / 2

type edge struct{ from, to, capacity int32 }

// arc is one direction of an edge, and back is the other.
type arc struct{ to, back, room int32 }

// flow finds minimum cuts by the push-relabel method, and keeps its memory
// between them.
type flow struct {
	vertices int32
	edges    []edge

	arcs []arc
	// By vertex. Height is at most the distance to the goal, and is vertices
	// where the goal is out of reach.
	first, untried, height, excess []int32
	active, next, queue            []int32
	sourceSide                     []bool
}

func (f *flow) reset() { f.vertices, f.edges = 2, f.edges[:0] }

func (f *flow) addVertex() int32 {
	f.vertices++
	return f.vertices - 1
}

// addEdge leaves out an edge that all cuts cross, or none.
func (f *flow) addEdge(from, to, capacity int32) {
	if from != sink && to != source && (from != source || to != sink) && from != to {
		f.edges = append(f.edges, edge{from, to, capacity})
	}
}

// minimumCut returns, by vertex, the source's side of a minimum cut: the
// smallest such side, or else the largest. It is valid until the next call.
func (f *flow) minimumCut(smallest bool) []bool {
	// What can still reach the goal is the smallest side that the goal can have.
	start, goal := source, sink
	if smallest {
		start, goal = sink, source
	}
	f.layOut(smallest)
	f.drain(start, goal)
	f.measure(goal)
	f.sourceSide = f.sourceSide[:0]
	for _, height := range f.height {
		f.sourceSide = append(f.sourceSide, (height < f.vertices) == smallest)
	}
	return f.sourceSide
}

func zeroed[T any](s []T, size int) []T {
	s = slices.Grow(s[:0], size)[:size]
	clear(s)
	return s
}

// layOut stores each vertex's arcs together.
func (f *flow) layOut(reversed bool) {
	n := int(f.vertices)
	f.first, f.height, f.excess = zeroed(f.first, n+1), zeroed(f.height, n), zeroed(f.excess, n)
	for _, e := range f.edges {
		f.first[e.from+1]++
		f.first[e.to+1]++
	}
	for v := range n {
		f.first[v+1] += f.first[v]
	}
	f.untried, f.arcs = append(f.untried[:0], f.first...), zeroed(f.arcs, 2*len(f.edges))
	for _, e := range f.edges {
		if reversed {
			e.from, e.to = e.to, e.from
		}
		forth, back := f.untried[e.from], f.untried[e.to]
		f.arcs[forth], f.arcs[back] = arc{e.to, back, e.capacity}, arc{e.from, forth, 0}
		f.untried[e.from]++
		f.untried[e.to]++
	}
}

func (f *flow) arcsOf(v int32) []arc { return f.arcs[f.first[v]:f.first[v+1]] }

// measure sets every height to the exact distance to the goal.
func (f *flow) measure(goal int32) {
	for v := range f.height {
		f.height[v] = f.vertices
	}
	copy(f.untried, f.first)
	f.height[goal], f.queue = 0, append(f.queue[:0], goal)
	for i := 0; i < len(f.queue); i++ {
		v := f.queue[i]
		for _, a := range f.arcsOf(v) {
			if f.height[a.to] == f.vertices && f.arcs[a.back].room > 0 {
				f.height[a.to], f.queue = f.height[v]+1, append(f.queue, a.to)
			}
		}
	}
}

// drain fills the arcs that leave start, and moves all of that flow that it can
// to the goal.
func (f *flow) drain(start, goal int32) {
	f.next = f.next[:0]
	f.excess[goal] = 1 // so that it never turns active
	for i, a := range f.arcsOf(start) {
		f.push(start, &f.arcsOf(start)[i], a.room)
	}
	for work := math.MaxInt; len(f.next) > 0; {
		if work > len(f.arcs)/2 {
			f.measure(goal)
			work = 0
		}
		f.active, f.next = f.next, f.active[:0]
		for _, v := range f.active {
			work += f.discharge(v)
		}
	}
}

func (f *flow) push(from int32, a *arc, amount int32) {
	if amount > 0 && f.excess[a.to] == 0 {
		f.next = append(f.next, a.to)
	}
	a.room, f.arcs[a.back].room = a.room-amount, f.arcs[a.back].room+amount
	f.excess[from], f.excess[a.to] = f.excess[from]-amount, f.excess[a.to]+amount
}

// discharge pushes a vertex's excess downhill, lifting the vertex as needed, and
// returns how many arcs the lifts looked at.
func (f *flow) discharge(v int32) (work int) {
	for f.excess[v] > 0 && f.height[v] < f.vertices {
		if f.untried[v] == f.first[v+1] {
			lowest := f.vertices - 1
			for _, a := range f.arcsOf(v) {
				if a.room > 0 {
					lowest = min(lowest, f.height[a.to])
				}
			}
			f.height[v], f.untried[v], work = lowest+1, f.first[v], work+len(f.arcsOf(v))
		} else if a := &f.arcs[f.untried[v]]; a.room > 0 && f.height[a.to] < f.height[v] {
			f.push(v, a, min(a.room, f.excess[v]))
		} else {
			f.untried[v]++
		}
	}
	return work
}
