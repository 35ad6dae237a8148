package aig

import "slices"

// Choices is a graph in which a gate may have others that are equal to it or to
// its complement, and that nothing reads.
type Choices struct {
	*Graph
	equals map[int32][]int32
}

// Size returns the number of nodes.
func (c *Choices) Size() int { return len(c.gates) }

// Operands returns what a gate reads, or false for the constant and the inputs.
func (c *Choices) Operands(node int32) (a, b Lit, isGate bool) {
	return c.gates[node].a, c.gates[node].b, c.isGate(node)
}

// Equals returns the other forms of a gate. One may read what reads the gate.
func (c *Choices) Equals(node int32) []int32 { return c.equals[node] }

// These passes, and their order below, are those that Yosys asks of ABC.
var (
	shrink     = policy{deeper: true}.rewrite
	rewrite    = policy{}.rewrite
	vary       = policy{sideways: true}.rewrite
	factor     = policy{factors: true}.rewrite
	varyFactor = policy{factors: true, sideways: true}.rewrite
)

// Shrink returns a smaller graph with the same outputs, and no choices.
func Shrink(g *Graph) *Choices {
	return &Choices{Graph: run(g, compact, shrink, factor, balance, rewrite, vary, balance, varyFactor, vary, balance).Graph}
}

// Vary restructures a graph twice more, and returns the last form with the other two as choices.
func Vary(first *Graph) *Choices {
	second := run(first, rewrite, factor, balance, vary)
	third := run(second.Graph, balance, vary, varyFactor, balance)
	c := &Choices{third.Graph, map[int32][]int32{}}
	images := c.include(second.Graph, third.images)
	c.include(first, second.then(version{images: images}).images)
	return c
}

func run(g *Graph, passes ...func(*Graph) version) version {
	v := passes[0](g)
	for _, pass := range passes[1:] {
		v = v.then(pass(v.Graph))
	}
	return v
}

// include adds an earlier form of the graph, given some of its nodes' images, and returns all of them.
func (c *Choices) include(g *Graph, known []Lit) []Lit {
	images := slices.Clone(known)
	for node := int(g.inputs) + 1; node < len(g.gates); node++ {
		size, n := len(c.gates), g.gates[node]
		own := c.And(n.a.through(images), n.b.through(images))
		if image := images[node]; image == gone {
			images[node] = own
		} else if len(c.gates) > size && c.isGate(image.Node()) {
			c.equals[image.Node()] = append(c.equals[image.Node()], own.Node())
		}
	}
	return images
}
