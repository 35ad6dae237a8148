// Package targets holds what all back ends share: the design that goes in and
// the files that come out.
package targets

import (
	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/graph/num"
	"github.com/alkaid-build/alkaid/perf"
)

// Design is a graph with the choices that shape its hardware.
type Design struct {
	Name  string
	Graph *graph.Graph
	// Schedule places the registers; nil means none.
	Schedule *graph.Schedule
	// PeriodNs is the clock period that was asked for, or 0.
	PeriodNs float64
	// Stages is the latency that was asked of a tool that places the registers, or 0.
	Stages int
	// Samples holds rows of raw inputs for a self-checking test bench.
	Samples [][]num.Int
	// Device is what the hardware is tuned for; nil means no device in particular.
	Device *perf.Device
	// Primitives asks for the device's own LUT and carry cells.
	Primitives bool
	// Interface asks RTL for a handshake.
	Interface Interface
}

// Latency returns the number of registers between any input and any output.
func (d Design) Latency() int {
	if d.Schedule == nil {
		return 0
	}
	return d.Schedule.Latency
}

// File is one emitted file. Path is slash-separated, and relative to the back
// end's own folder.
type File struct {
	Path string
	Data []byte
}
