package aig

// copying builds a new graph from the part of an old one that its outputs need.
type copying struct {
	from, to *Graph
	// images holds what each old node has become, or gone.
	images []Lit
	// build makes the image of an old gate.
	build func(node int32) Lit
}

func newCopying(from *Graph) *copying {
	c := &copying{from: from, to: New(int(from.inputs), len(from.gates)-int(from.inputs)), images: make([]Lit, len(from.gates))}
	for i := range int32(len(c.images)) {
		if c.images[i] = litOf(i); from.isGate(i) {
			c.images[i] = gone
		}
	}
	c.build = func(node int32) Lit { return c.to.And(c.image(from.gates[node].a), c.image(from.gates[node].b)) }
	return c
}

func (c *copying) image(l Lit) Lit {
	if c.images[l.Node()] == gone {
		c.images[l.Node()] = c.build(l.Node())
	}
	return l.through(c.images)
}

func (c *copying) run() version {
	for _, l := range c.from.Outputs {
		c.to.Outputs = append(c.to.Outputs, c.image(l))
	}
	return version{c.to, c.images}
}

// compact drops the gates that no output needs, and puts the rest in order.
func compact(g *Graph) version { return newCopying(g).run() }

// version is a graph, and what in it each node of an earlier one has become.
type version struct {
	*Graph
	images []Lit
}

// then returns a later version, with images of the same earlier graph.
func (v version) then(later version) version {
	images := make([]Lit, len(v.images))
	for i, l := range v.images {
		if images[i] = gone; l != gone && later.images[l.Node()] != gone {
			images[i] = l.through(later.images)
		}
	}
	return version{later.Graph, images}
}
