package graph

// WithPortRegisters returns a schedule of g in which each input goes straight to a
// register, and each output comes straight from another. A nil s has no registers.
func (s *Schedule) WithPortRegisters(g *Graph) *Schedule {
	if s == nil {
		s = &Schedule{}
	}
	with := &Schedule{Latency: max(s.Latency, 1) + 1, Cycle: make([]int32, len(g.Nodes))}
	for id := range ID(len(g.Nodes)) {
		if g.Nodes[id].Op != Input {
			with.Cycle[id] = int32(s.CycleOf(id) + 1)
			with.Latency = max(with.Latency, s.CycleOf(id)+2)
		}
	}
	return with
}
