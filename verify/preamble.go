package verify

import (
	"slices"

	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/graph/num"
	"github.com/alkaid-build/alkaid/targets"
)

func (j *Job) preambleColumns() int {
	if len(j.Preamble) == 0 {
		return 0
	}
	return len(j.Preamble[0])
}

// sampled returns the design's graph without the ports of the preamble.
func (j *Job) sampled() *graph.Graph {
	g := *j.Design.Graph
	for graph.Columns(j.Design.Graph.Inputs[len(g.Inputs):]) < j.preambleColumns() {
		g.Inputs = g.Inputs[:len(g.Inputs)-1]
	}
	return &g
}

// preambleRows returns its digits on the data ports.
func (j *Job) preambleRows() (rows [][]byte) {
	idle := make([]num.Int, graph.Columns(j.sampled().Inputs))
	for _, row := range j.Preamble {
		rows = append(rows, targets.Row(j.Design.Graph.Inputs, slices.Concat(idle, row)))
	}
	return rows
}

// addPreamble plays the preamble while the circuit waits for its first sample.
func (s *script) addPreamble() {
	var cycles []cycle
	for _, row := range s.preambleRows() {
		cycles = append(cycles, cycle{inReady: true, outReady: true, offered: len(s.samples), shown: empty})
		s.samples = append(s.samples, row)
	}
	s.cycles = slices.Insert(s.cycles, 1, cycles...)
}
