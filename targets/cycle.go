package targets

import (
	"fmt"
	"slices"

	"github.com/alkaid-build/alkaid/graph/circuit"
)

// TakesCycles reports whether a circuit has a handshake or a latency. A function
// that stands for it is called once a cycle, and not once a sample.
func (d Design) TakesCycles() bool {
	return d.Circuit != nil && (d.Interface != Plain || d.Circuit.Latency > 0)
}

// AsFunction returns the design as a language with no pins has it. If it takes
// cycles, its Controls follow its data ports, as more of those.
func (d Design) AsFunction() Design {
	if !d.TakesCycles() {
		return d
	}
	c := *d.Circuit
	c.Inputs = slices.DeleteFunc(slices.Concat(c.Inputs, []circuit.Source{c.Reset, c.InValid, c.OutReady}), func(s circuit.Source) bool { return s == circuit.Absent })
	c.Outputs = slices.DeleteFunc(slices.Concat(c.Outputs, []circuit.Sink{c.InReady, c.OutValid}), func(s circuit.Sink) bool { return s == circuit.Absent })
	return d.WithCircuit(&c)
}

// DescribeCall says in comment lines what one call of a design's function does.
func (d Design) DescribeCall() string {
	text := "// Computes one sample.\n"
	switch {
	case d.TakesCycles():
		text = fmt.Sprintf("// Computes one clock cycle of the RTL, and has its pins. The II is %d, and the latency %d.\n", d.II(), d.Latency())
	case d.Circuit != nil:
		text = "// Computes one iteration.\n"
	}
	if d.Unbound {
		text += "// Operators are plain arithmetic here. Only the RTL runs them on blocks.\n"
	}
	return text
}
