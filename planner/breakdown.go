package planner

import (
	"cmp"
	"math"
	"slices"

	"github.com/alkaid-build/alkaid/graph/tensor"
	"github.com/alkaid-build/alkaid/perf"
	"github.com/alkaid-build/alkaid/schema"
)

// Breakdown says where a target's area and delay go.
type Breakdown struct {
	Label  schema.Label
	Report *Report
	Parts  []Part // in the order that data flows through them
	Err    error
}

// Part is the share of one layer of a model, or of one line of a source.
type Part struct {
	Name  string  `json:"name"`  // of the layer or function
	Where string  `json:"where"` // the file, and the line in a source
	LUT   float64 `json:"lut"`
	FF    int     `json:"ff"`
	// DelayNs is the time that the slowest path spends here.
	DelayNs float64 `json:"delay_ns"`
}

// Breakdowns estimates targets, whatever their budgets, and writes no outputs.
func (p *Planner) Breakdowns(kernels []*schema.Kernel) []Breakdown {
	results := make([]Breakdown, len(kernels))
	p.eachTarget(len(kernels), func(i int) error {
		r := &results[i]
		r.Label = kernels[i].Label
		r.Err = p.withTarget(kernels[i], func(t *target) (err error) {
			if _, r.Report, err = t.report(); err == nil {
				r.Parts, err = t.parts()
			}
			return err
		})
		return r.Err
	})
	return results
}

func (t *target) parts() ([]Part, error) {
	shares, err := take(t.estimated, sharesBlob, decodeJSON[[]perf.Share])
	if err != nil {
		return nil, err
	}
	origins, err := t.origins()
	if err != nil {
		return nil, err
	}
	parts, index := []Part{}, map[Part]int{}
	for _, share := range shares {
		part := partOf(origins, share.Origin)
		at, known := index[part]
		if !known {
			at, index[part] = len(parts), len(parts)
			parts = append(parts, part)
		}
		parts[at].LUT += share.LUT
		parts[at].FF += share.FF
		parts[at].DelayNs += share.DelayNs
	}
	for i := range parts {
		parts[i].LUT, parts[i].DelayNs = math.Round(parts[i].LUT*10)/10, math.Round(parts[i].DelayNs*1000)/1000
	}
	return slices.DeleteFunc(parts, func(p Part) bool { return p.LUT == 0 && p.FF == 0 && p.DelayNs == 0 }), nil
}

// partOf names the part that a tensor node belongs to: the nearest layer that
// it was built for, or else its own line.
func partOf(origins *tensor.Origins, node int32) Part {
	if node < 0 || int(node) >= len(origins.OfNode) || origins.OfNode[node] == tensor.NoSite {
		return Part{Name: "(ports)"}
	}
	site := origins.Sites[origins.OfNode[node]]
	for caller := site.Caller; caller != tensor.NoSite && !site.Layer; caller = origins.Sites[caller].Caller {
		if origins.Sites[caller].Layer {
			site = origins.Sites[caller]
		}
	}
	site.Pos.Col = 0
	return Part{Name: cmp.Or(site.Name, "(unnamed)"), Where: site.Pos.String()}
}
