package schedule

import "slices"

const (
	// spareStages is how many stages beyond the fewest are searched. Any more
	// only repeat the narrowest rank of registers.
	spareStages = 2
	// searchWork bounds the cells times the sweeps over them.
	searchWork = 200_000
	mostSweeps = 6
)

// place returns a stage for each cell. From the earliest and the latest schedule
// it moves one rank of registers at a time to a minimum cut, and keeps the better.
func (n *network) place(period ticks, latency int) []int32 {
	early, fewest := n.earliest(period)
	stages := min(latency, fewest+spareStages)
	sweeps := min(max(searchWork/2/max(len(n.node), 1), 1), mostSweeps)
	best := n.newPlacement(n.latest(period, stages), stages, period)
	best.improve(sweeps, false)
	if len(n.node) <= searchWork/2 {
		other := n.newPlacement(early, stages, period)
		if other.improve(sweeps, true); other.registers(latency) < best.registers(latency) {
			best = other
		}
	}
	ranks := best.ranks()
	narrowest := int32(slices.Index(ranks, slices.Min(ranks)))
	for c, stage := range best.stage {
		if stage > narrowest {
			best.stage[c] += int32(latency - stages)
		}
	}
	return best.stage
}

// placement is a schedule that meets its period, and is being improved.
type placement struct {
	*network
	period   ticks
	stage    []int32  // by cell
	members  [][]cell // by stage, in order
	lastRead []int32  // by bundle: a stage, or the number of stages for an output

	// Scratch space for one cut.
	both       []cell
	head, tail []ticks // by cell
	vertex     []int32 // by cell
	readers    []readers
	read       []int32 // bundles
	flow       flow
}

func (n *network) newPlacement(stage []int32, stages int, period ticks) *placement {
	cells := len(stage)
	p := &placement{network: n, period: period, stage: stage, members: make([][]cell, stages), lastRead: make([]int32, len(n.bundles)),
		head: make([]ticks, cells), tail: make([]ticks, cells), vertex: make([]int32, cells), readers: make([]readers, len(n.bundles))}
	for c, s := range stage {
		p.members[s] = append(p.members[s], cell(c))
		for _, b := range n.reads.of(cell(c)) {
			p.lastRead[b] = max(p.lastRead[b], s)
		}
	}
	for b := range n.bundles {
		if n.bundles[b].output {
			p.lastRead[b] = int32(stages)
		}
	}
	return p
}

// ranks returns the register bits that end each stage.
func (p *placement) ranks() []int {
	ranks := make([]int, len(p.members)+1)
	for i, b := range p.bundles {
		if born := p.stage[b.source]; p.lastRead[i] > born {
			ranks[born] += int(b.bits)
			ranks[p.lastRead[i]] -= int(b.bits)
		}
	}
	for s := 1; s < len(ranks); s++ {
		ranks[s] += ranks[s-1]
	}
	return ranks[:len(p.members)]
}

// registers returns the register bits once the placement is padded to a latency.
func (p *placement) registers(latency int) int {
	ranks := p.ranks()
	total := (latency - len(ranks)) * slices.Min(ranks)
	for _, bits := range ranks {
		total += bits
	}
	return total
}

// improve sweeps to and fro over the ranks until a round trip gains nothing.
// Ties move a rank the way that leaves the next one most room.
func (p *placement) improve(sweeps int, backwards bool) {
	ranks, idle := int32(len(p.members)-1), 0
	for ; sweeps > 0 && idle < 2; sweeps, backwards = sweeps-1, !backwards {
		before := p.registers(len(p.members))
		for i := range ranks {
			if backwards {
				i = ranks - 1 - i
			}
			p.recut(i, backwards)
		}
		if idle++; p.registers(len(p.members)) < before {
			idle = 0
		}
	}
}

// recut moves the registers between stage s and the next to where they are
// fewest. Among equals it takes the latest place, or else the earliest.
func (p *placement) recut(s int32, earliest bool) {
	p.both = append(append(p.both[:0], p.members[s]...), p.members[s+1]...)
	p.assignVertices(s)
	p.connect(s)
	early := p.flow.minimumCut(earliest)
	for _, b := range p.read {
		p.lastRead[b] = s
	}
	p.members[s], p.members[s+1] = p.members[s][:0], p.members[s+1][:0]
	for _, c := range p.both {
		if p.stage[c] = s; !early[p.vertex[c]] {
			p.stage[c] = s + 1
			for _, b := range p.reads.of(c) {
				p.lastRead[b] = max(p.lastRead[b], s+1)
			}
		}
		p.members[p.stage[c]] = append(p.members[p.stage[c]], c)
	}
}

// assignVertices ties the cells that the period holds in stage s to the source,
// those that it holds in the next to the sink, and gives the rest a vertex each.
func (p *placement) assignVertices(s int32) {
	for _, c := range p.both {
		p.head[c], p.tail[c] = p.delay[c], p.delay[c]
		for _, arg := range p.operands.of(c) {
			if p.stage[arg] >= s {
				p.head[c] = max(p.head[c], p.head[arg]+p.delay[c])
			}
		}
	}
	p.flow.reset()
	for _, c := range slices.Backward(p.both) {
		for _, arg := range p.operands.of(c) {
			p.tail[arg] = max(p.tail[arg], p.tail[c]+p.delay[arg])
		}
		switch {
		case p.isInput[c] || p.tail[c] > p.period:
			p.vertex[c] = source
		case p.head[c] > p.period:
			p.vertex[c] = sink
		default:
			p.vertex[c] = p.flow.addVertex()
		}
	}
}

// readers sums up the cells of two stages that read a bundle.
type readers struct {
	seen bool
	// vertex is late if any of them is. It is the source while none can be.
	vertex int32
	shared bool // whether the vertex is the bundle's own
}

// connect adds the edges for which a cut costs the registers after stage s.
func (p *placement) connect(s int32) {
	vertexOf := func(c cell) int32 {
		if p.stage[c] < s {
			return source
		}
		return p.vertex[c]
	}
	p.read = p.read[:0]
	for _, c := range p.both {
		for _, arg := range p.operands.of(c) {
			p.flow.addEdge(p.vertex[c], vertexOf(arg), unlimited)
		}
		for _, b := range p.reads.of(c) {
			if p.lastRead[b] <= s+1 {
				p.addReader(b, p.vertex[c])
			}
		}
	}
	for _, b := range p.read {
		p.flow.addEdge(vertexOf(p.bundles[b].source), p.readers[b].vertex, p.bundles[b].bits)
		p.readers[b] = readers{}
	}
	for _, c := range p.both {
		for b := p.firstBundle[c]; b < p.firstBundle[c+1]; b++ {
			if p.lastRead[b] > s+1 {
				p.flow.addEdge(p.vertex[c], sink, p.bundles[b].bits)
			}
		}
	}
}

func (p *placement) addReader(b, vertex int32) {
	r := &p.readers[b]
	if !r.seen {
		r.seen, p.read = true, append(p.read, b)
	}
	switch {
	case vertex == source || r.vertex == sink || r.vertex == vertex:
	case vertex == sink || r.vertex == source:
		r.vertex = vertex
	default:
		if !r.shared {
			own := p.flow.addVertex()
			p.flow.addEdge(own, r.vertex, unlimited)
			r.vertex, r.shared = own, true
		}
		p.flow.addEdge(r.vertex, vertex, unlimited)
	}
}
