package graph

// Demand returns, for each node, how many of its low bits can affect an output.
// That is at most its width, and 0 for a node that nothing depends on. Hardware
// need only compute those bits: carries travel upwards.
func (g *Graph) Demand() []int32 {
	demand := make([]int32, len(g.Nodes))
	need := func(id ID, bits int32) {
		if bits > demand[id] {
			demand[id] = min(bits, int32(g.Width(id)))
		}
	}
	const all = MaxWidth + 1
	for id := range Elements(g.Outputs) {
		need(id, all)
	}
	for id := ID(len(g.Nodes) - 1); id >= 0; id-- {
		n, bits := &g.Nodes[id], demand[id]
		if bits == 0 {
			continue
		}
		switch n.Op {
		case Sum:
			for _, t := range g.Terms(id) {
				need(t.Arg, bits-int32(t.Coef.TrailingZeros()))
			}
		case Shl:
			need(n.Args[0], bits-n.Imm)
		case Shr:
			need(n.Args[0], bits+n.Imm)
		case Wrap:
			need(n.Args[0], min(bits, n.Imm))
		case Mul, And, Or, Xor:
			need(n.Args[0], bits)
			need(n.Args[1], bits)
		case Mux:
			need(n.Args[0], all)
			need(n.Args[1], bits)
			need(n.Args[2], bits)
		default:
			for arg := range g.Operands(id) {
				need(arg, all)
			}
		}
	}
	return demand
}
