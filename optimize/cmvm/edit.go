package cmvm

import "slices"

// editor rewrites the sums of a network in steps that can be taken back.
type editor struct {
	*network
	journal []change
	touched []int32 // sums whose terms or load changed
	lonely  []int32 // nodes that may have too few users to be worth keeping
	free    []int32

	// The terms of one sum, the focus, are also held as a set of scales for
	// each node. Terms from markedScales up are left out.
	focus int32
	marks []uint64

	exposed []exposure
	steps   int // of work so far; a step is about one term looked at
}

const markedScales = 64

// exposure is a term that is new to a sum, and so may now match others.
type exposure struct {
	sum int32
	term
}

type change struct {
	kind changeKind
	sum  int32
	term term // for deepened, node holds the earlier depth
}

type changeKind uint8

const (
	linked changeKind = iota
	unlinked
	deepened
)

// newEditor fills in users, loads and costs, and inlines nodes with one user.
// Edits may not make the network deeper than it is now.
func newEditor(net *network) *editor {
	e := &editor{network: net, focus: -1, marks: make([]uint64, len(net.nodes))}
	e.reserveUsers()
	net.passDemandDown(net.sums())
	for id := net.inputs; int(id) < len(net.nodes); id++ {
		terms := net.nodes[id].terms
		net.nodes[id].terms = terms[:0]
		for _, t := range terms {
			e.attach(id, t)
		}
	}
	for id := net.inputs; int(id) < len(net.nodes); id++ {
		e.touch(id)
		e.lonely = append(e.lonely, id)
		e.prune()
		e.journal, e.exposed = e.journal[:0], e.exposed[:0]
	}
	var deepest int32
	for _, id := range net.sums() {
		n := &net.nodes[id]
		e.setDepth(n, net.depthOf(n.terms, n.load))
		deepest = max(deepest, n.depth)
	}
	net.limit = min(net.limit, deepest)
	e.commit()
	return e
}

// reserveUsers carves all the lists of users out of one allocation.
func (e *editor) reserveUsers() {
	const spare = 2
	counts, total := make([]int, len(e.nodes)), spare*len(e.nodes)
	for i := range e.nodes {
		for _, t := range e.nodes[i].terms {
			counts[t.node]++
			total++
		}
	}
	store := make([]term, total)
	for i, count := range counts {
		e.nodes[i].users, store = store[:0:count+spare], store[count+spare:]
	}
}

func (e *editor) setFocus(sum int32) {
	if sum == e.focus {
		return
	}
	if e.focus >= 0 {
		for _, t := range e.nodes[e.focus].terms {
			e.marks[t.node] = 0
		}
	}
	e.focus, e.steps = sum, e.steps+len(e.nodes[sum].terms)
	for _, t := range e.nodes[sum].terms {
		e.marks[t.node] |= 1 << uint32(t.scale)
	}
}

// marked reports whether t is known to be in the focus.
func (e *editor) marked(t term) bool { return e.marks[t.node]>>uint32(t.scale)&1 != 0 }

func (e *editor) attach(sum int32, t term) {
	n, arg := &e.nodes[sum], &e.nodes[t.node]
	n.terms, arg.users = append(n.terms, t), append(arg.users, term{sum, t.scale})
	n.load += loadAt(arg.depth)
	n.termBits += e.neededBits(t, n.demand)
	if sum == e.focus {
		e.marks[t.node] |= 1 << uint32(t.scale)
	}
}

func (e *editor) detach(sum int32, t term) {
	n, arg := &e.nodes[sum], &e.nodes[t.node]
	n.terms, arg.users = without(n.terms, t), without(arg.users, term{sum, t.scale})
	n.load -= loadAt(arg.depth)
	e.steps += (len(n.terms) + len(arg.users)) / 4
	n.termBits -= e.neededBits(t, n.demand)
	if sum == e.focus {
		e.marks[t.node] &^= 1 << uint32(t.scale)
	}
}

func (e *editor) touch(sum int32) {
	if n := &e.nodes[sum]; !n.touched {
		n.touched, e.touched = true, append(e.touched, sum)
	}
}

func (e *editor) link(sum int32, t term) {
	e.attach(sum, t)
	e.touch(sum)
	e.journal = append(e.journal, change{linked, sum, t})
}

func (e *editor) unlink(sum int32, t term) {
	e.detach(sum, t)
	e.touch(sum)
	e.journal = append(e.journal, change{unlinked, sum, t})
	if t.node >= e.inputs && len(e.nodes[t.node].users) < 2 {
		e.lonely = append(e.lonely, t.node)
	}
}

// insert adds t to a sum and exposes it, after applying t + t = 2t, t - t = 0
// and 2t - t = t. So no sum holds a node twice at one shift.
func (e *editor) insert(sum int32, t term) {
	for {
		other, ok := e.neighbour(sum, t)
		if !ok {
			e.link(sum, t)
			e.exposed = append(e.exposed, exposure{sum, t})
			return
		}
		e.unlink(sum, term{t.node, other})
		switch {
		case other == t.scale:
			t.scale += 2
		case other == t.scale^1:
			return
		case other > t.scale:
			t.scale ^= 1
		default:
			t.scale -= 2
		}
	}
}

// neighbour finds a term of the sum with which t adds up to at most one term.
func (e *editor) neighbour(sum int32, t term) (found scale, ok bool) {
	if sum == e.focus && t.scale < markedScales-4 && e.marks[t.node] == 0 {
		return 0, false
	}
	list, want := e.nodes[sum].terms, t.node
	if users := e.nodes[t.node].users; len(users) < len(list) {
		list, want = users, sum
	}
	for _, u := range list {
		switch {
		case u.node != want:
		case u.scale|1 == t.scale|1:
			return u.scale, true
		case u.scale == t.scale^1+2 || u.scale == t.scale^1-2:
			found, ok = u.scale, true
		}
	}
	return found, ok
}

// expand replaces a term of a sum by the terms of its node.
func (e *editor) expand(sum int32, t term) {
	e.unlink(sum, t)
	for _, inner := range e.nodes[t.node].terms {
		e.insert(sum, inner.times(t.scale))
	}
}

// create returns a new node with the given terms and no users.
func (e *editor) create(terms []term, demand int32) int32 {
	if len(e.free) == 0 {
		e.free = append(e.free, int32(len(e.nodes)))
		e.nodes, e.marks = append(e.nodes, node{}), append(e.marks, 0)
	}
	id := e.free[len(e.free)-1]
	e.free = e.free[:len(e.free)-1]
	e.describe(&e.nodes[id], terms)
	e.nodes[id].demand = demand
	for _, t := range terms {
		e.link(id, t)
	}
	return id
}

// prune inlines the nodes left with one user, and empties those with none.
func (e *editor) prune() {
	for len(e.lonely) > 0 {
		id := e.lonely[len(e.lonely)-1]
		e.lonely = e.lonely[:len(e.lonely)-1]
		n := &e.nodes[id]
		if n.output || len(n.users) > 1 {
			continue
		}
		if len(n.users) == 1 {
			e.expand(n.users[0].node, term{id, n.users[0].scale})
		}
		for len(n.terms) > 0 {
			e.unlink(id, n.terms[len(n.terms)-1])
		}
	}
}

// increase returns how much the cost has risen since the last commit.
func (e *editor) increase() (delta float32) {
	for _, id := range e.touched {
		n := &e.nodes[id]
		delta += e.sumCost(n) - n.cost
	}
	return delta
}

// fitDepths brings depths up to date, and reports whether the network is
// sound: within its limit, and with no sum in use that has cancelled to nothing.
func (e *editor) fitDepths() bool {
	return !slices.ContainsFunc(e.touched, func(id int32) bool {
		n := &e.nodes[id]
		return len(n.terms) == 0 && len(n.users) > 0 || !e.fitDepth(id)
	})
}

func (e *editor) fitDepth(id int32) bool {
	n := &e.nodes[id]
	depth := e.depthOf(n.terms, n.load)
	if depth > max(e.limit, n.depth) {
		return false
	}
	if depth == n.depth {
		return true
	}
	e.journal = append(e.journal, change{deepened, id, term{node: n.depth}})
	e.setDepth(n, depth)
	return !slices.ContainsFunc(n.users, func(u term) bool { return !e.fitDepth(u.node) })
}

func (e *editor) setDepth(n *node, depth int32) {
	growth := loadAt(depth) - loadAt(n.depth)
	n.depth = depth
	for _, u := range n.users {
		e.nodes[u.node].load += growth
	}
}

func (e *editor) commit() {
	for _, id := range e.touched {
		e.nodes[id].cost = e.sumCost(&e.nodes[id])
	}
	e.finish()
}

func (e *editor) rollBack() {
	for _, c := range slices.Backward(e.journal) {
		switch c.kind {
		case linked:
			e.detach(c.sum, c.term)
		case unlinked:
			e.attach(c.sum, c.term)
		case deepened:
			e.setDepth(&e.nodes[c.sum], c.term.node)
		}
	}
	e.finish()
}

func (e *editor) finish() {
	for _, id := range e.touched {
		n := &e.nodes[id]
		if n.touched = false; len(n.terms) == 0 {
			e.free = append(e.free, id)
		}
	}
	e.journal, e.touched, e.lonely, e.exposed = e.journal[:0], e.touched[:0], e.lonely[:0], e.exposed[:0]
}
