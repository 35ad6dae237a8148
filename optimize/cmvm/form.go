package cmvm

// form is one way to write the rows of a matrix. Its terms may refer to
// helper sums, which are numbered after the inputs.
type form struct {
	helpers [][]term
	rows    [][]term
	digits  int   // a measure of its size
	room    int32 // ticks worth having for sharing, beyond the depth it needs
	settled bool  // a search made it, which annealing must not undo
}

// twoStageRoom is the room for a form with one layer of helpers.
const twoStageRoom = 2

// worthwhile reports whether a form of that many digits might beat the direct one.
func (m *matrix) worthwhile(digits int) bool { return digits < m.digits-m.digits/10 }

func (m *matrix) directForm() form {
	f := form{rows: make([][]term, len(m.rows)), digits: m.digits}
	for r := range m.rows {
		f.rows[r] = spell(m.rows[r].entries)
	}
	return f
}

// newNetwork returns a network of just the inputs.
func (m *matrix) newNetwork(sums int) *network {
	net := &network{adders: &m.Adders, arity: m.arity, inputs: int32(len(m.Inputs)), limit: m.limit + mostEarnedTicks + 1}
	net.nodes = make([]node, len(m.Inputs), len(m.Inputs)+sums)
	for i, in := range m.Inputs {
		n := &net.nodes[i]
		n.setSpan(spanOf(in.Range))
		n.depth, n.support = m.depths[i], 1<<(i%64)
	}
	for _, r := range m.rows {
		net.demand = max(net.demand, r.demand)
	}
	return net
}

// network returns f as a network, or nil if it is too deep.
func (m *matrix) network(f form) *network {
	net := m.newNetwork(len(f.helpers) + len(f.rows))
	for _, terms := range f.helpers {
		net.add(terms)
	}
	var needed int32
	for _, terms := range f.rows {
		needed = max(needed, net.depthOf(terms, net.loadOf(terms)))
	}
	if needed > m.limit+m.earnedTicks(f.digits) {
		return nil
	}
	net.limit = min(max(m.limit, needed+f.room), m.limit+m.earnedTicks(f.digits))
	if !f.settled {
		// The helpers get half of the spare depth, as room for sharing within them.
		for i := range f.helpers {
			net.nodes[int(net.inputs)+i].depth += (net.limit - needed + 1) / 2
		}
	}
	m.addRows(net, f.rows)
	return net
}

func (m *matrix) addRows(net *network, rows [][]term) {
	first := int32(len(net.nodes))
	for r, terms := range rows {
		n := node{terms: terms, output: true, keepSign: m.rows[r].keepSign, demand: m.rows[r].demand}
		n.depth = net.depthOf(terms, net.loadOf(terms))
		var s span
		for _, e := range m.rows[r].entries {
			s = s.plus(net.nodes[e.Input].times(toFloat(e.Weight)).clamped())
			n.support |= net.nodes[e.Input].support
		}
		n.setSpan(s)
		net.nodes = append(net.nodes, n)
	}
	net.outputs = make([]term, len(m.outputs))
	for o, t := range m.outputs {
		net.outputs[o] = term{first + t.node, t.scale}
	}
}
