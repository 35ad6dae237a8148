package graph

import "github.com/alkaid-build/alkaid/internal/wire"

// Schedule places a graph's nodes in clock cycles. The zero value means no
// registers at all.
type Schedule struct {
	// Latency is the number of registers between any input and any output.
	Latency int
	// Cycle holds, for each node, the cycle in which it is computed: 0 for inputs,
	// and never before an operand. A value is registered until its last user, and
	// outputs until cycle Latency. Constants need no registers.
	Cycle []int32
}

// CycleOf returns the cycle in which a node is computed.
func (s *Schedule) CycleOf(id ID) int {
	if s.Latency == 0 {
		return 0
	}
	return int(s.Cycle[id])
}

// Code passes the schedule through a codec.
func (s *Schedule) Code(c *wire.Codec) {
	wire.Int(c, &s.Latency)
	wire.Slice(c, &s.Cycle, wire.Int)
}
