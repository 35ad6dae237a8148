// Package targets holds what all back ends share: the design that goes in and
// the files that come out.
package targets

import (
	"slices"

	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/graph/circuit"
	"github.com/alkaid-build/alkaid/graph/num"
	"github.com/alkaid-build/alkaid/perf"
)

// Design is a graph with the choices that shape its hardware.
type Design struct {
	Name  string
	Graph *graph.Graph
	// Circuit, if set, is the hardware, and Graph has only its data ports, with no nodes
	// behind the outputs; see WithCircuit.
	Circuit *circuit.Circuit
	// Schedule places the registers; nil means none.
	Schedule *graph.Schedule
	// PeriodNs is the clock period that was asked for, or 0.
	PeriodNs float64
	// Stages and AskedII are what was asked of a tool that places the registers, or 0.
	Stages, AskedII int
	// Samples holds rows of raw inputs for a self-checking test bench.
	Samples [][]num.Int
	// Device is what the hardware is tuned for; nil means no device in particular.
	Device *perf.Device
	// Primitives asks for the device's own LUT and carry cells.
	Primitives bool
	// Interface asks RTL for a handshake.
	Interface Interface
	// Unbound says that the target has operators, which are plain arithmetic in this design.
	Unbound bool
}

// WithCircuit returns a design whose hardware, ports and timing are a circuit's.
func (d Design) WithCircuit(c *circuit.Circuit) Design {
	inputs, outputs := c.Ports()
	ports := graph.NewBuilder(0)
	for _, port := range inputs {
		ports.AddInput(port, len(port.Elems))
	}
	for _, port := range outputs {
		port.Elems = slices.Repeat([]graph.ID{graph.None}, len(port.Elems))
		ports.Outputs = append(ports.Outputs, port)
	}
	d.Circuit, d.Schedule, d.Graph, ports.ErrorBound = c, nil, ports.Graph, c.Logic.ErrorBound
	switch {
	case c.OutReady != circuit.Absent:
		d.Interface = AXIS
	case c.InValid != circuit.Absent:
		d.Interface = Valid
	default:
		d.Interface = Plain
	}
	return d
}

// Logic returns the graph that holds the design's nodes.
func (d Design) Logic() *graph.Graph {
	if d.Circuit != nil {
		return d.Circuit.Logic
	}
	return d.Graph
}

// Latency returns the cycles from a sample to its result.
func (d Design) Latency() int {
	switch {
	case d.Circuit != nil:
		return d.Circuit.Latency
	case d.Schedule != nil:
		return d.Schedule.Latency
	}
	return 0
}

// II returns the fewest cycles from one sample to the next.
func (d Design) II() int {
	if d.Circuit != nil {
		return d.Circuit.II
	}
	return 1
}

// Blocks counts the instances of each module that is defined elsewhere.
func (d Design) Blocks() map[string]int {
	counts := map[string]int{}
	if d.Circuit != nil {
		for _, b := range d.Circuit.Blocks {
			counts[b.Module]++
		}
	}
	return counts
}

// Clocked reports whether the module has a clock.
func (d Design) Clocked() bool {
	if d.Circuit != nil {
		return d.Circuit.Clocked()
	}
	return d.Latency() > 0
}

// File is one emitted file. Path is slash-separated, and relative to the back
// end's own folder.
type File struct {
	Path string
	Data []byte
	// Simulation marks a source that synthesis must not be given.
	Simulation bool
}
