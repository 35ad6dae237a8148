package planner

import (
	"context"
	"fmt"

	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/graph/alir"
	"github.com/alkaid-build/alkaid/graph/eval"
	"github.com/alkaid-build/alkaid/graph/lower"
	"github.com/alkaid-build/alkaid/graph/tensor"
	"github.com/alkaid-build/alkaid/targets"
	"github.com/alkaid-build/alkaid/verify"
)

func emitALIR(d targets.Design) ([]targets.File, error) {
	data, err := alir.Export(d.Graph)
	return []targets.File{{Path: d.Name + ".alir.json", Data: data}}, err
}

// executeALIR reads a job's file back, and interprets it.
func executeALIR(_ context.Context, _ verify.Options, job verify.Job) (verify.Trace, error) {
	g, err := lowerALIR(job.Files[0], job.Design.Graph)
	if err != nil {
		return verify.Trace{}, fmt.Errorf("cannot read %s back: %s", job.Files[0].Path, err.Error()) // its nodes are not the source's
	}
	return verify.Trace{Engine: "the ALIR reader", Ports: g.Outputs, Outputs: eval.Compile(g).Rows(job.Inputs)}, nil
}

// lowerALIR returns the graph of an ALIR file, with the ports of another.
func lowerALIR(file targets.File, like *graph.Graph) (*graph.Graph, error) {
	inner, outer := tensor.NewBuilder(), tensor.NewBuilder()
	if err := alir.Read(inner, file.Path, file.Data); err != nil {
		return nil, err
	}
	err := tensor.Try(func() {
		var flat []tensor.Scalar
		for _, p := range like.Inputs {
			flat = append(flat, outer.Input(p.Name, p.Shape, p.Format).Flat()...)
		}
		flat = outer.Call(&inner.Graph, nil, tensor.Vector(flat))[0].Flat()
		if len(flat) != graph.Columns(like.Outputs) {
			tensor.Failf("it has %d outputs, not %d", len(flat), graph.Columns(like.Outputs))
		}
		for _, p := range like.Outputs {
			outer.Output(p.Name, tensor.New(p.Shape, flat[:len(p.Elems)]))
			flat = flat[len(p.Elems):]
		}
	})
	if err != nil {
		return nil, err
	}
	return lower.Lower(&outer.Graph, 0)
}
