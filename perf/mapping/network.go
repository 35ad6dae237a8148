package mapping

import "slices"

// signal is a node's output, in bit 0 inverted or not. Node 0 is the constant 0.
type signal uint32

const (
	zero signal = iota
	one
)

func (s signal) node() int32      { return int32(s >> 1) }
func (s signal) inverted() bool   { return s&1 == 1 }
func (s signal) not() signal      { return s ^ 1 }
func (s signal) isConstant() bool { return s <= one }

// kind says what a node is. The gates, which may merge into LUTs, come last and
// differ only in what they were built for.
type kind uint8

const (
	source   kind = iota // a constant or an input
	register             // reads its data, and any reset
	carry                // reads the carry below, and then its place's inputs
	chainSum             // reads likewise, and ends in a LUT or the chain's own gate
	fixedLUT             // one that the netlist instantiates
	sumGate
	counterGate
	compareGate
	muxGate
	plainGate
	restructuredGate
	tableGate
	tableMuxGate
)

// mostInputs is the size of the largest LUT, and widestCut that of several joined by multiplexers.
const mostInputs, widestCut = 6, 8

// node is one bit of logic.
type node struct {
	// function tells apart nodes with the same inputs; a table's is its truth table.
	function uint64
	in       [widestCut]signal
	arity    uint8
	kind     kind
	// random marks a part of a table that has no pattern.
	random bool
	// place is that of a carry or a sum in its cell.
	place uint8
}

func (n *node) inputs() []signal { return n.in[:n.arity] }
func (n *node) isGate() bool     { return n.kind >= sumGate }

func (n *node) isTable() bool { return n.kind >= tableGate }

// The functions of gates that are not tables.
const (
	andFunction uint64 = 0x8888888888888888
	xorFunction uint64 = 0x6666666666666666
	muxFunction uint64 = 0xd8d8d8d8d8d8d8d8
)

// network holds each distinct node once, after those that it reads.
type network struct {
	nodes []node
	// slots is an open hash table of nodes; a map of them is several times slower.
	slots []int32
	// making is the kind of the gates built next.
	making kind
	// random and place are for the nodes built next.
	random bool
	place  uint8
	// sweeper, unless nil, merges nodes with equal values.
	sweeper *sweeper
	// equals holds other forms of some gates, which come earlier.
	equals map[int32][]int32
}

// readers counts the live readers of each node. A gate counts as one of each of its other forms.
func (w *network) readers(outputs []signal) []int32 {
	counts := make([]int32, len(w.nodes))
	for _, s := range outputs {
		counts[s.node()]++
	}
	for i := int32(len(w.nodes) - 1); i > 0; i-- {
		if counts[i] == 0 {
			continue
		}
		for _, s := range w.nodes[i].inputs() {
			counts[s.node()]++
		}
		for _, other := range w.equals[i] {
			counts[other]++
		}
	}
	return counts
}

func (w *network) push(n node) signal {
	w.nodes = append(w.nodes, n)
	return signal(2 * (len(w.nodes) - 1))
}

func newNetwork(size int) *network {
	return &network{nodes: make([]node, 1, size+1), slots: make([]int32, 2*size+2)}
}

// scatter mixes the bits of a hash.
const scatter = 0x9e3779b97f4a7c15

func (w *network) slotOf(n *node) *int32 {
	hash := n.function * scatter
	for _, s := range n.inputs() {
		hash = (hash ^ uint64(s)) * scatter
	}
	for at := int(hash >> 32 * uint64(len(w.slots)) >> 32); ; at++ {
		if at == len(w.slots) {
			at = 0
		}
		held := &w.nodes[w.slots[at]]
		if w.slots[at] == 0 || held.in == n.in && held.function == n.function && min(held.kind, sumGate) == min(n.kind, sumGate) {
			return &w.slots[at]
		}
	}
}

func (w *network) add(k kind, function uint64, inputs ...signal) signal {
	n := node{function: function, arity: uint8(len(inputs)), kind: k, random: w.random, place: w.place}
	copy(n.in[:], inputs)
	if 2*len(w.nodes) > len(w.slots) {
		w.slots = make([]int32, 2*len(w.slots))
		for i := 1; i < len(w.nodes); i++ {
			*w.slotOf(&w.nodes[i]) = int32(i)
		}
	}
	slot := w.slotOf(&n)
	if *slot == 0 && w.sweeper != nil {
		if earlier, ok := w.sweeper.twin(w.nodes, &n); ok {
			return earlier
		}
	}
	if *slot == 0 {
		*slot = w.push(n).node()
	}
	return signal(2 * *slot)
}

func (w *network) input() signal { return w.add(source, uint64(len(w.nodes))) }

func (w *network) and(a, b signal) signal {
	switch a, b = min(a, b), max(a, b); {
	case a == zero || a == b.not():
		return zero
	case a == one || a == b:
		return b
	}
	return w.add(w.making, andFunction, a, b)
}

func (w *network) or(a, b signal) signal { return w.and(a.not(), b.not()).not() }

func (w *network) xor(a, b signal) signal {
	if a.isConstant() || b.isConstant() || a.node() == b.node() {
		return a ^ b
	}
	return w.add(w.making, xorFunction, min(a, b)&^1, max(a, b)&^1) ^ (a^b)&1
}

func (w *network) mux(condition, set, unset signal) signal {
	if condition.inverted() {
		condition, set, unset = condition.not(), unset, set
	}
	switch {
	case condition == zero || set == unset:
		return unset
	case set == unset.not():
		return w.xor(condition, unset)
	case set == one || set == condition:
		return w.or(condition, unset)
	case set == zero || set == condition.not():
		return w.and(condition.not(), unset)
	case unset == zero || unset == condition:
		return w.and(condition, set)
	case unset == one || unset == condition.not():
		return w.or(condition.not(), set)
	}
	flip := unset & 1
	return w.add(w.making, muxFunction, condition, set^flip, unset^flip) ^ flip
}

// fullAdd returns the two bits of a + b + c.
func (w *network) fullAdd(a, b, c signal) (sum, carry signal) {
	bits := [3]signal{a, b, c}
	slices.Sort(bits[:])
	differ := w.xor(bits[0], bits[1])
	return w.xor(differ, bits[2]), w.mux(differ, bits[2], bits[0])
}

// table returns the function of index whose values are the bits of words, as a
// tree of multiplexers over tables of leafBits inputs.
func (w *network) table(words []uint64, index []signal, leafBits int) signal {
	if len(index) <= leafBits {
		return w.leaf(words[0], index)
	}
	top := len(index) - 1
	low, high := words[:len(words)/2], words[len(words)/2:]
	if len(words) == 1 {
		low, high = words, []uint64{words[0] >> (1 << top)}
	}
	unset, set := w.table(low, index[:top], leafBits), w.table(high, index[:top], leafBits)
	w.making = tableMuxGate
	return w.mux(index[top], set, unset)
}

// reduce drops the inputs of a truth table that are constant or do not matter.
func reduce(truth uint64, index []signal) (uint64, []signal) {
	inputs := make([]signal, 0, mostInputs)
	for i, s := range index {
		// Positions count the inputs that are kept below this one, and all above.
		step, size := 1<<len(inputs), 1<<(len(inputs)+len(index)-i-1)
		var halves [2]uint64
		for at := 0; at < size; at += step {
			halves[0] |= truth >> (2 * at) & (1<<step - 1) << at
			halves[1] |= truth >> (2*at + step) & (1<<step - 1) << at
		}
		if s.isConstant() || halves[0] == halves[1] {
			truth = halves[s&1]
		} else {
			inputs = append(inputs, s)
		}
	}
	return truth, inputs
}

// leaf returns one gate for a truth table.
func (w *network) leaf(truth uint64, index []signal) signal {
	truth, inputs := reduce(truth, index)
	if len(inputs) < len(index) { // a constant may have left an earlier input idle
		truth, inputs = reduce(truth, inputs)
	}
	flip := signal(truth & 1)
	switch len(inputs) {
	case 0:
		return flip
	case 1:
		return inputs[0] ^ flip
	}
	return w.add(tableGate, (truth^-uint64(flip))&(1<<(1<<len(inputs))-1), inputs...) ^ flip
}
