// Package aig restructures logic made of and gates and inverters, as synthesis
// tools do before they map it. The methods are those of Mishchenko, Chatterjee and
// Brayton: rewriting on cuts, balancing, and keeping earlier forms as choices.
package aig

// Lit is a node's output, in bit 0 inverted or not. Node 0 is the constant 0, and
// the inputs follow it.
type Lit uint32

// The constants.
const (
	Zero Lit = iota
	One
)

// Node returns the number of the node.
func (l Lit) Node() int32 { return int32(l >> 1) }

// Not returns the complement.
func (l Lit) Not() Lit { return l ^ 1 }

func litOf(node int32) Lit { return Lit(2 * node) }

// through returns what a literal becomes, given what each node does.
func (l Lit) through(images []Lit) Lit { return images[l.Node()] ^ l&1 }

// gone stands for a node that has no counterpart.
const gone = ^Lit(0)

// gate is an and of two literals in ascending order, or for an input two zeros.
type gate struct {
	a, b  Lit
	level int32
}

// Graph holds each distinct gate once.
type Graph struct {
	Outputs []Lit

	inputs int32
	gates  []gate
	// slots is an open hash table of gates, of which filled are in use.
	slots  []int32
	filled int
}

// New returns a graph with so many inputs, and room for about so many gates.
func New(inputs, gates int) *Graph {
	return &Graph{inputs: int32(inputs), gates: make([]gate, 1+inputs, 1+inputs+gates), slots: make([]int32, 4*gates+4)}
}

// Input returns the input of that number, from 0.
func Input(i int) Lit { return litOf(int32(i) + 1) }

func (g *Graph) isGate(node int32) bool { return node > g.inputs }

func (g *Graph) level(l Lit) int32 { return g.gates[l.Node()].level }

// scatter mixes the bits of a hash.
const scatter = 0x9e3779b97f4a7c15

func (g *Graph) slotOf(a, b Lit) *int32 {
	hash := (uint64(a)<<32 | uint64(b)) * scatter
	for at := int(hash >> 32 * uint64(len(g.slots)) >> 32); ; at++ {
		if at == len(g.slots) {
			at = 0
		}
		if held := &g.gates[g.slots[at]]; g.slots[at] == 0 || held.a == a && held.b == b {
			return &g.slots[at]
		}
	}
}

// find returns a & b, or gone if that takes a new gate.
func (g *Graph) find(a, b Lit) Lit {
	switch a, b = min(a, b), max(a, b); {
	case a == Zero || a == b.Not():
		return Zero
	case a == One || a == b:
		return b
	}
	if node := *g.slotOf(a, b); node != 0 {
		return litOf(node)
	}
	return gone
}

// set makes a node the gate a & b, which the graph must not have.
func (g *Graph) set(node int32, a, b Lit) {
	if g.filled++; 2*g.filled > len(g.slots) {
		g.slots = make([]int32, 2*len(g.slots))
		for i, held := range g.gates {
			if held.a != Zero {
				*g.slotOf(held.a, held.b) = int32(i)
			}
		}
	}
	a, b = min(a, b), max(a, b)
	*g.slotOf(a, b), g.gates[node] = node, gate{a, b, max(g.level(a), g.level(b)) + 1}
}

// And returns a & b.
func (g *Graph) And(a, b Lit) Lit {
	if known := g.find(a, b); known != gone {
		return known
	}
	node := int32(len(g.gates))
	g.gates = append(g.gates, gate{})
	g.set(node, a, b)
	return litOf(node)
}

// readers counts the gates and outputs that read each node.
func (g *Graph) readers() []int32 {
	counts := make([]int32, len(g.gates))
	for _, l := range g.Outputs {
		counts[l.Node()]++
	}
	for _, n := range g.gates[g.inputs+1:] {
		counts[n.a.Node()]++
		counts[n.b.Node()]++
	}
	return counts
}
