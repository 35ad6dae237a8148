package report

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/graph/tensor"
	"github.com/alkaid-build/alkaid/internal/diag"
	"github.com/alkaid-build/alkaid/perf"
)

// Circuit is a finished design, with the means to price it and to name its parts.
type Circuit struct {
	Label    string
	Graph    *graph.Graph
	Schedule *graph.Schedule // never nil
	Device   *perf.Device
	Origins  *tensor.Origins
	// Lines returns the text of a source file, or nil.
	Lines func(file string) []string
}

// Breakdown says where a design's area and delay go.
type Breakdown struct {
	// Parts are the layers of models and the other lines of sources, in the order
	// that data flows through them.
	Parts []Part `json:"parts"`
	// Lines charges a model's layers to the lines that call or define them.
	Lines        []Part   `json:"lines,omitempty"`
	Stages       []Stage  `json:"stages"`
	CriticalPath []Step   `json:"critical_path"`
	Latency      *Latency `json:"latency,omitempty"`
	// Iteration is set for a processor.
	Iteration *Iteration `json:"iteration,omitempty"`
	// Sharing is nil unless the design has operators or is folded.
	Sharing *Sharing `json:"schedule,omitempty"`
}

// Place is a layer of a model, or a line of a source.
type Place struct {
	Name   string `json:"name"`             // of the layer or function
	Where  string `json:"where"`            // the file, and the line in a source
	Source string `json:"source,omitempty"` // the text of that line
}

// Part is the share of one place.
type Part struct {
	Place
	LUT float64 `json:"lut"`
	FF  int     `json:"ff"`
	// DelayNs is the time that the slowest path spends here.
	DelayNs float64 `json:"delay_ns"`
}

// Breakdown divides up the circuit's estimate.
func (c *Circuit) Breakdown(e perf.Estimate) *Breakdown {
	var parts, lines []Part
	for _, share := range e.ByOrigin {
		parts = append(parts, Part{c.place(share.Origin), share.LUT, share.FF, share.DelayNs})
		if site, ok := c.nearestSite(share.Origin, isLine); ok {
			lines = append(lines, Part{c.describe(site), share.LUT, share.FF, share.DelayNs})
		}
	}
	parts = append(parts, remainder(e, parts))
	costs := c.newScale(e)
	return &Breakdown{Parts: mergeParts(parts), Lines: mergeParts(lines), Stages: c.stages(costs), CriticalPath: c.criticalPath(costs)}
}

var theRest = Place{Name: "(the rest)"}

// ByCost returns parts with the most LUTs first, and then the most flip-flops and
// delay. What no place accounts for comes last.
func ByCost(parts []Part) []Part {
	sorted := slices.SortedStableFunc(slices.Values(parts), func(a, b Part) int {
		return cmp.Or(cmp.Compare(b.LUT, a.LUT), b.FF-a.FF, cmp.Compare(b.DelayNs, a.DelayNs))
	})
	if at := slices.IndexFunc(sorted, func(p Part) bool { return p.Place == theRest }); at >= 0 {
		return slices.Concat(sorted[:at], sorted[at+1:], sorted[at:at+1])
	}
	return sorted
}

// remainder is what no node accounts for, so that the parts add up to the estimate.
func remainder(e perf.Estimate, parts []Part) Part {
	var counted Part
	for _, part := range parts {
		counted.add(part)
	}
	return Part{theRest, max(math.Round(float64(e.LUT)-counted.LUT), 0), max(e.FF-counted.FF, 0), max(round(e.DelayNs-counted.DelayNs, 100), 0)}
}

// mergeParts adds up the parts of each place, and drops those that cost nothing.
func mergeParts(parts []Part) []Part {
	merged, index := []Part{}, map[Place]int{}
	for _, part := range parts {
		at, known := index[part.Place]
		if !known {
			at, index[part.Place] = len(merged), len(merged)
			merged = append(merged, Part{Place: part.Place})
		}
		merged[at].add(part)
	}
	for i := range merged {
		merged[i].LUT, merged[i].DelayNs = round(merged[i].LUT, 10), round(merged[i].DelayNs, 1000)
	}
	return slices.DeleteFunc(merged, func(p Part) bool { return p == Part{Place: p.Place} })
}

func (p *Part) add(other Part) {
	p.LUT, p.FF, p.DelayNs = p.LUT+other.LUT, p.FF+other.FF, p.DelayNs+other.DelayNs
}

func isLayer(site tensor.Site) bool { return site.Layer }
func isLine(site tensor.Site) bool  { return !site.Layer && site.Pos.Line > 0 }

// place names the nearest layer that a tensor node was built for, or else its own line.
func (c *Circuit) place(origin int32) Place {
	site, ok := c.nearestSite(origin, isLayer)
	if !ok {
		site, ok = c.nearestSite(origin, isLine)
	}
	if !ok {
		return Place{Name: "(ports, state and control)"}
	}
	return c.describe(site)
}

// nearestSite searches from a tensor node's site up through its callers.
func (c *Circuit) nearestSite(origin int32, wanted func(tensor.Site) bool) (tensor.Site, bool) {
	if origin >= 0 && int(origin) < len(c.Origins.OfNode) {
		for id := c.Origins.OfNode[origin]; id != tensor.NoSite; id = c.Origins.Sites[id].Caller {
			if site := c.Origins.Sites[id]; wanted(site) {
				return site, true
			}
		}
	}
	return tensor.Site{}, false
}

func (c *Circuit) describe(site tensor.Site) Place {
	const longestLine = 200
	place := Place{Name: cmp.Or(site.Name, "(unnamed)"), Where: diag.Pos{File: site.Pos.File, Line: site.Pos.Line}.String()}
	if isLine(site) {
		if lines := c.Lines(site.Pos.File); site.Pos.Line <= len(lines) {
			line := strings.TrimSpace(lines[site.Pos.Line-1])
			place.Source = shorten(line[:min(len(line), 5*longestLine)], longestLine)
		}
	}
	return place
}
