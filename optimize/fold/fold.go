// Package fold finds the hardware that a tensor graph repeats across positions,
// builds it once, and has package modulo take the positions through it in turn.
//
// The elements are divided into trees (shapes.go, trees.go), trees that work on
// the same position are gathered into units (units.go), and the units that pay
// (choose.go) are cut out of the lowered graph (cut.go). What is left is soft logic.
// The pieces are optimised (compile.go) and scheduled (problem.go, assemble.go).
package fold

import (
	"sync"

	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/graph/circuit"
	"github.com/alkaid-build/alkaid/graph/tensor"
	"github.com/alkaid-build/alkaid/optimize"
	"github.com/alkaid-build/alkaid/optimize/cmvm"
	"github.com/alkaid-build/alkaid/optimize/modulo"
	"github.com/alkaid-build/alkaid/optimize/schedule"
)

// Options says how to fold. Only Device and II must be set.
type Options struct {
	optimize.Options
	// II is the interval between samples, in cycles.
	II int
	// Goal may give a clock, or an exact latency.
	Goal schedule.Goal
	// Timer, if set, judges whether a piece meets the clock.
	Timer schedule.Timer
	// Estimate, if set, judges the delay and the area of a whole circuit.
	Estimate      modulo.Estimator
	PortRegisters bool
	// Valid and Ready ask for a handshake at an II of 1, as in modulo.Problem.
	Valid, Ready bool
	// Weights is how many input ports, the last ones, are written at run time instead.
	Weights int
	// Solve, if set, solves constant matrices and returns a function that finds their solutions.
	Solve func([]*cmvm.Problem) (func(*cmvm.Problem) *cmvm.Solution, error)
}

// design is soft logic with calls cut out of it, as in modulo.Problem. A call's
// operator is the number of a piece.
type design struct {
	soft            *graph.Graph
	inputs, outputs int
	pieces          []*piece
	calls           []modulo.Call
}

// Fold returns a circuit that computes g, whose inputs must all have formats.
func Fold(g *tensor.Graph, o Options) (*circuit.Circuit, *modulo.Schedule, error) {
	s, err := newSource(g, o.Rules())
	if err != nil {
		return nil, nil, err
	}
	f := newForest(s, o.II)
	units := f.group(f.findTrees())
	saved, all := units.choose(&o)
	d := units.cut(o.Rules())
	if len(d.calls) == 0 {
		return whole(s.lowered.Prune()).assemble(&o)
	}
	c, calls, err := d.assembleFolded(&o)
	// A small saving may be none, once the optimiser has had all the logic in one piece.
	// So may a large one, if the delays of a long recurrence take it back.
	const sureShare = 0.3
	foldedLUTs := sync.OnceValue(func() int { return o.luts(c) })
	if o.Estimate == nil || saved >= sureShare*all && (err != nil || float64(foldedLUTs()) <= (1-sureShare)*all) {
		return c, calls, err
	}
	plain, plainCalls, plainErr := whole(s.lowered.Prune()).assemble(&o)
	if plainErr == nil && (err != nil || o.luts(plain) <= foldedLUTs()) {
		return plain, plainCalls, nil
	}
	return c, calls, err
}

// luts returns the estimate for a circuit. If there is none, the report will say why.
func (o *Options) luts(c *circuit.Circuit) int {
	estimate, _ := o.Estimate(c)
	return estimate.LUT
}

// whole returns the design in which nothing repeats: one call of the whole graph,
// so that it is pipelined as any other is.
func whole(g *graph.Graph) *design {
	b := graph.NewBuilder(0)
	b.ErrorBound, b.Origin = g.ErrorBound, modulo.NoOrigin
	var inputs []graph.ID
	for _, port := range g.Inputs {
		inputs = append(inputs, b.AddInput(port, len(port.Elems))...)
	}
	var c modulo.Call
	for _, port := range g.Outputs {
		port.Elems = b.AddInput(graph.Port{Name: port.Name, Shape: port.Shape, Format: port.Format}, len(port.Elems))
		for _, id := range port.Elems {
			c.Results = append(c.Results, b.Nodes[id].Imm)
		}
		b.Outputs = append(b.Outputs, port)
	}
	operands := newOperandPort(b)
	for _, id := range inputs {
		c.Operands = append(c.Operands, operands.add(id))
	}
	operands.close()
	all := &piece{name: "whole design", origin: modulo.NoOrigin, graph: g, whole: true}
	return &design{soft: b.Graph, inputs: len(g.Inputs), outputs: len(g.Outputs), pieces: []*piece{all}, calls: []modulo.Call{c}}
}
