package report

import (
	"html/template"
	"io"
	"strings"

	"github.com/alkaid-build/alkaid/internal/diag"
)

// Design is all that a report says about one target.
type Design struct {
	Label   string
	Device  string
	ClockNs float64 // the period asked for, or 0
	Figures *Figures
	*Breakdown
	Measured *Measured // nil unless this very design was synthesised
	Change   *Change   // nil unless there is a saved report of it
	Error    string    // if set, only Label is too
}

// Measured is what a synthesis tool made of a design.
type Measured struct {
	Versions           []string // of the programs, as they print them
	LUT, FF, DSP, BRAM int
	DelayNs            float64 // 0 if nothing was timed
}

// Names returns the programs and their versions, less the details of their builds.
func (m *Measured) Names() string {
	names := make([]string, len(m.Versions))
	for i, version := range m.Versions {
		if name, details, _ := strings.Cut(version, " ("); strings.ContainsAny(name, "0123456789") && details != "" {
			version = name
		}
		names[i] = version
	}
	return strings.Join(names, " and ")
}

// Snapshot returns what to compare later reports with.
func (d *Design) Snapshot() Snapshot { return Snapshot{d.Label, d.Figures, d.Parts} }

// Headline is one figure of a design, beside what it can be compared with.
type Headline struct {
	Title, Value        string
	Measured, Deviation string // of the estimate from the measurement
	Before, Difference  string
}

// Headlines returns the figures to show first.
func (d *Design) Headlines() (lines []Headline) {
	all, measured, known := []*Figures{d.Figures}, &Figures{}, map[string]bool{}
	if m, e := d.Measured, &measured.Estimate; m != nil {
		e.LUT, e.FF, e.DSP, e.BRAM, e.DelayNs = m.LUT, m.FF, m.DSP, m.BRAM, m.DelayNs
		all, known = append(all, measured), map[string]bool{"lut": true, "ff": true, "dsp": true, "bram": true, "delay_ns": m.DelayNs > 0}
	}
	if d.Change != nil {
		all = append(all, d.Change.Before)
	}
	for _, m := range Used(all...) {
		line := Headline{Title: m.Title, Value: m.Format(d.Figures)}
		if known[m.Key] {
			line.Measured, line.Deviation = m.Format(measured), m.difference(measured, d.Figures)
		}
		if d.Change != nil {
			line.Before, line.Difference = m.Format(d.Change.Before), m.difference(d.Change.Before, d.Figures)
		}
		lines = append(lines, line)
	}
	return lines
}

// How much of a table a page holds.
const (
	openRows = 40  // the rest are folded away
	mostRows = 500 // the rest are only counted
)

// WriteHTML writes one page that needs no other file and runs no script.
func WriteHTML(w io.Writer, designs []*Design) error {
	var page struct {
		Designs []designView
		Saved   struct {
			Targets []Snapshot `json:"targets"`
		}
	}
	for _, d := range designs {
		view := designView{Design: d}
		if d.Error == "" {
			view.arrange()
			page.Saved.Targets = append(page.Saved.Targets, d.Snapshot())
		}
		page.Designs = append(page.Designs, view)
	}
	return render(w, "page.html", template.FuncMap{
		"whole": whole, "hundredths": hundredths, "percent": percent, "trend": trend, "short": Place.short,
		"plural": diag.Plural, "share": func(part, total int) float64 { return percent(float64(part), float64(total)) },
	}, page)
}

func percent(part, total float64) float64 {
	if total <= 0 {
		return 0
	}
	return min(round(100*part/total, 100), 100)
}

// trend names the style of a difference.
func trend(difference string) string {
	return map[byte]string{'+': "worse", '-': "better"}[difference[0]]
}

type designView struct {
	*Design
	ByLayer, ByLine partTable
	StageRows       capped[Stage]
	LatencyRows     capped[Spell]
	ChangeRows      capped[PartChange]
	PathRows        capped[colouredStep]
	Timeline        []colouredStep
	// These are the lengths of a full bar.
	PathNs, StageNs, StageLUT float64
}

// IsPipeline reports whether each piece of logic belongs to one cycle of a sample.
func (v designView) IsPipeline() bool {
	return v.Figures.LatencyCycles > 0 && v.Sharing == nil && v.Iteration == nil
}

// capped is the start of a list, and how much is left out.
type capped[T any] struct {
	Rows []T
	More int
}

func capRows[T any](rows []T) capped[T] {
	n := min(len(rows), mostRows)
	return capped[T]{rows[:n], len(rows) - n}
}

type colouredStep struct {
	Step
	Colour int
}

func (v *designView) arrange() {
	var layers []Part
	for _, part := range v.Parts {
		part.Place = Place{Name: part.Name}
		layers = append(layers, part)
	}
	if layers = mergeParts(layers); len(layers) > 1 || len(v.Lines) == 0 {
		v.ByLayer = newPartTable(layers, v.Figures)
	}
	v.ByLine = newPartTable(v.Lines, v.Figures)
	v.StageRows, v.StageNs = capRows(v.Stages), v.ClockNs
	for _, s := range v.Stages {
		v.StageNs, v.StageLUT = max(v.StageNs, s.DelayNs), max(v.StageLUT, s.LUT)
	}
	if v.Latency != nil {
		v.LatencyRows = capRows(v.Latency.Spent)
	}
	if v.Change != nil {
		v.ChangeRows = capRows(v.Change.Parts)
	}
	v.arrangePath()
}

// arrangePath colours the steps by place, and joins the runs of one place into a timeline.
func (v *designView) arrangePath() {
	const colours = 8
	var steps []colouredStep
	colourOf := map[Place]int{}
	for _, step := range v.CriticalPath {
		if _, known := colourOf[step.Place]; !known {
			colourOf[step.Place] = len(colourOf) % colours
		}
		steps, v.PathNs = append(steps, colouredStep{step, colourOf[step.Place]}), step.ArrivalNs
		if last := len(v.Timeline) - 1; last >= 0 && v.Timeline[last].Place == step.Place {
			v.Timeline[last].DelayNs += step.DelayNs
		} else {
			v.Timeline = append(v.Timeline, steps[len(steps)-1])
		}
	}
	if v.PathRows = capRows(steps); len(v.Timeline) > mostRows {
		v.Timeline = nil
	}
}

// partTable keeps the largest parts in view, and folds the rest.
type partTable struct {
	Open, Folded []partRow
	More         int
}

type partRow struct {
	Part
	Share, Bar float64 // in percent, of the design and of the largest part
}

func newPartTable(parts []Part, total *Figures) (t partTable) {
	largest := 0.0
	for _, part := range parts {
		largest = max(largest, part.LUT)
	}
	for rank, part := range ByCost(parts) {
		switch row := (partRow{part, percent(part.LUT, float64(total.Estimate.LUT)), percent(part.LUT, largest)}); {
		case rank < openRows:
			t.Open = append(t.Open, row)
		case rank < mostRows:
			t.Folded = append(t.Folded, row)
		default:
			t.More++
		}
	}
	return t
}
