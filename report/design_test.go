package report

import (
	"bytes"
	"fmt"
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/graph/graphtest"
	"github.com/alkaid-build/alkaid/graph/tensor"
	"github.com/alkaid-build/alkaid/internal/diag"
	"github.com/alkaid-build/alkaid/optimize"
	"github.com/alkaid-build/alkaid/optimize/schedule"
	"github.com/alkaid-build/alkaid/perf"
	"github.com/alkaid-build/alkaid/perf/mapping"
	"github.com/alkaid-build/alkaid/targets"
)

// randomCircuit spreads a graph's nodes over a line, and a layer that it calls.
func randomCircuit(t *testing.T, seed uint64, stages int) *Circuit {
	device, err := perf.Builtin(perf.Names()[int(seed/3)%len(perf.Names())])
	check(t, err)
	g, err := optimize.Run(graphtest.Random(seed, graphtest.Options{}), optimize.Options{Device: device})
	check(t, err)
	for i := range g.Nodes {
		g.Nodes[i].Origin = int32(i % 2)
	}
	s := &graph.Schedule{}
	if stages > 0 {
		s, err = schedule.Pipeline(g, device, schedule.Goal{Stages: stages})
		check(t, err)
	}
	origins := &tensor.Origins{OfNode: []tensor.SiteID{0, 1}, Sites: []tensor.Site{
		{Pos: diag.Pos{File: "k.py", Line: 1}, Name: "f", Caller: tensor.NoSite},
		{Pos: diag.Pos{File: "m.h5"}, Name: "dense", Layer: true, Caller: 0},
	}}
	return &Circuit{"//:f", g, s, device, origins, func(string) []string { return []string{"  y = m(x)"} }}
}

func TestEveryViewAddsUpToTheEstimate(t *testing.T) {
	for seed := range uint64(30) {
		c := randomCircuit(t, seed, int(seed%3))
		e, err := mapping.Estimate(targets.Design{Name: "f", Graph: c.Graph, Schedule: c.Schedule, Device: c.Device})
		check(t, err)
		b := c.Breakdown(e)
		var stages Part
		for _, s := range b.Stages {
			stages = Part{LUT: stages.LUT + s.LUT, FF: stages.FF + s.FF, DelayNs: max(stages.DelayNs, s.DelayNs)}
		}
		for view, parts := range map[string][]Part{"parts": b.Parts, "lines": b.Lines, "stages": {stages}} {
			var total Part
			for _, p := range parts {
				total.add(p)
			}
			if math.Abs(total.LUT-float64(e.LUT)) > 1 || total.FF != e.FF {
				t.Errorf("seed %d: the %s add up to %+v, not %+v", seed, view, total, e)
			}
		}
		if math.Abs(stages.DelayNs-e.DelayNs) > 0.002 {
			t.Errorf("seed %d: the slowest stage takes %v ns, not %v", seed, stages.DelayNs, e.DelayNs)
		}
		if n := len(b.CriticalPath); n > 0 && c.Schedule.Latency == 0 && math.Abs(b.CriticalPath[n-1].ArrivalNs-e.DelayNs) > 0.002 {
			t.Errorf("seed %d: the path ends at %+v, not at %v ns", seed, b.CriticalPath[n-1], e.DelayNs)
		}
		left := c.Schedule.Latency
		for _, s := range c.PipelineLatency(e, Goal{Stages: left}).Spent {
			left -= max(s.Cycles, 0)
		}
		if left != 0 {
			t.Errorf("seed %d: %d cycles of the latency are not explained", seed, left)
		}
		if d := c.Draw(1); len(d.nodes) > len(c.Graph.Inputs)+2 || len(c.Draw(math.MaxInt).nodes) < graph.Columns(c.Graph.Outputs) {
			t.Errorf("seed %d: the drawings have the wrong sizes", seed)
		}
	}
}

func line(number int, text string, lut float64) Part {
	return Part{Place: Place{"f", fmt.Sprint("k.py:", number), text}, LUT: lut}
}

func TestTheCostliestPartsComeFirst(t *testing.T) {
	rest, registers := Part{Place: theRest, LUT: 9}, Part{FF: 3}
	got := ByCost([]Part{line(1, "free", 0), rest, registers, line(2, "small", 1), line(3, "large", 5)})
	if want := []Part{line(3, "large", 5), line(2, "small", 1), registers, line(1, "free", 0), rest}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestPartsAreFollowedThroughEdits(t *testing.T) {
	before := []Part{line(1, "moved", 5), line(2, "edited", 7), line(3, "gone", 1), {Place: Place{Name: "dense", Where: "old.h5"}, LUT: 50}}
	after := []Part{line(1, "added", 3), line(2, "edited again", 9), line(9, "moved", 5), {Place: Place{Name: "dense", Where: "new.h5"}, LUT: 40}}
	var got []string
	for _, p := range Compare(Snapshot{Parts: before}, Snapshot{Parts: after}).Parts {
		got = append(got, fmt.Sprint(p.Where, " ", p.Status, " ", p.LUTDifference()))
	}
	want := []string{"new.h5 changed -10 (-20.0%)", "k.py:1 new +3", "k.py:2 changed +2 (+28.6%)", "k.py:3 gone -1 (-100.0%)"}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAPageIsBoundedAndReadsBack(t *testing.T) {
	const hostile = `</script><b x="'>` + snapshotTag
	d := &Design{Label: "//:f", Figures: figures(3, 4, 0.25), Breakdown: &Breakdown{}, Measured: &Measured{Versions: []string{"Yosys 0.23 (sha)"}, LUT: 4}}
	for i := range 3 * mostRows {
		part := line(i, hostile, float64(i))
		d.Parts, d.CriticalPath = append(d.Parts, part), append(d.CriticalPath, Step{Place: part.Place, DelayNs: 1})
	}
	d.Lines = d.Parts
	var page bytes.Buffer
	check(t, WriteHTML(&page, []*Design{d, {Label: "//:g", Error: hostile}}))
	for text, want := range map[string]int{"<b x=": 0, "<script": 1, "And 1000 more": 2, "with Yosys 0.23.": 1, "estimate -1 (-25.0%)": 1} {
		if got := strings.Count(page.String(), text); got != want {
			t.Errorf("the page has %q %d times, want %d", text, got, want)
		}
	}
	saved, err := ReadSnapshots(append([]byte("\ufeff"), page.Bytes()...))
	if check(t, err); !reflect.DeepEqual(saved, []Snapshot{d.Snapshot()}) {
		t.Error("the page does not give its snapshot back")
	}
	if _, err := ReadSnapshots(page.Bytes()[:page.Len()-100]); err == nil {
		t.Error("a page that is cut short is accepted")
	}
}
