package report

import (
	"cmp"
	"embed"
	"fmt"
	"html/template"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
)

//go:embed templates
var templates embed.FS

// render fills in a template. Parsing waits until now to keep other commands' start quick.
func render(w io.Writer, name string, funcs template.FuncMap, data any) error {
	t, err := template.New(name).Funcs(funcs).ParseFS(templates, "templates/"+name)
	if err != nil {
		return err
	}
	return t.Execute(w, data)
}

// The layout of a plot, in pixels.
const (
	panelWidth, panelHeight = 440, 320
	plotWidth, plotHeight   = 340, 240 // inside a panel's axes
	panelsAcross            = 2
	headingHeight           = 64
	legendLine              = 18
	mostLabels              = 30 // a larger front is told apart by tooltips alone
)

type plot struct {
	Title                 string
	Width, Height         int
	PlotWidth, PlotHeight int
	Panels                []panel
	Legend                []legendEntry
}

type legendEntry struct {
	Y, Number int
	Text      string
}

// panel plots one metric against another.
type panel struct {
	Left, Top int
	X, Y      axis
	Marks     []mark
	Steps     string // the path that bounds the best points in these two metrics
}

type mark struct {
	X, Y    float64
	Class   string
	Numbers string
	Tip     string
}

// WriteSVG plots the first metric that varies against each other one that does.
func (s *Sweep) WriteSVG(w io.Writer, metrics []Metric) error {
	metrics = s.plotted(metrics)
	across := min(len(metrics)-1, panelsAcross)
	p := plot{Title: s.Label, Width: max(across*panelWidth, 640), PlotWidth: plotWidth, PlotHeight: plotHeight}
	front := slices.DeleteFunc(slices.Clone(s.Points), func(p Point) bool { return !p.Pareto })
	labelled := len(front) <= mostLabels
	for i, x := range metrics[1:] {
		next := s.panel(x, metrics[0], labelled)
		next.Left, next.Top = i%across*panelWidth, headingHeight+i/across*panelHeight
		p.Panels, p.Height = append(p.Panels, next), next.Top+panelHeight+legendLine
	}
	for i, point := range s.Points {
		if point.Pareto && labelled {
			p.Legend = append(p.Legend, legendEntry{p.Height, i + 1, shorten(s.describe(point, metrics), p.Width/7)})
			p.Height += legendLine
		}
	}
	return render(w, "plot.svg", nil, p)
}

// plotted returns the metrics that vary, made up to two with others.
func (s *Sweep) plotted(metrics []Metric) []Metric {
	varying := slices.DeleteFunc(slices.Clone(metrics), func(m Metric) bool { return len(slices.Compact(s.column(m))) < 2 })
	for _, m := range slices.Concat(metrics, Metrics) {
		if len(varying) < 2 && !slices.ContainsFunc(varying, func(v Metric) bool { return v.Key == m.Key }) {
			varying = append(varying, m)
		}
	}
	return varying
}

func (s *Sweep) column(m Metric) (values []float64) {
	for _, f := range s.Designs() {
		values = append(values, m.Of(f))
	}
	return values
}

func (s *Sweep) describe(p Point, metrics []Metric) string {
	var figures []string
	for _, m := range metrics {
		figures = append(figures, m.Key+" "+m.Format(p.Figures))
	}
	return Printable(s.Settings(p)) + ":  " + strings.Join(figures, ", ")
}

func (s *Sweep) panel(x, y Metric, labelled bool) panel {
	p := panel{X: newAxis(x.Title, s.column(x), 0, plotWidth), Y: newAxis(y.Title, s.column(y), plotHeight, 0)}
	var front []mark
	used := Used(s.Designs()...)
	for i, point := range s.Points {
		if point.Figures == nil {
			continue
		}
		m := mark{X: p.X.place(x.Of(point.Figures)), Y: p.Y.place(y.Of(point.Figures)), Class: "beaten"}
		m.Tip = fmt.Sprintf("%d. %s", i+1, s.describe(point, used))
		switch {
		case point.Pareto:
			if m.Class = "front"; labelled {
				m.Numbers = strconv.Itoa(i + 1)
			}
			front = append(front, m)
			continue
		case point.Error != "":
			m.Class = "over"
		}
		p.Marks = append(p.Marks, m)
	}
	p.Marks, p.Steps = append(p.Marks, shareLabels(front)...), steps(front)
	return p
}

// shareLabels gives marks that overlap one label between them.
func shareLabels(marks []mark) []mark {
	const near = 10
	for i := range marks {
		m := &marks[i]
		first := slices.IndexFunc(marks[:i], func(other mark) bool {
			return other.Numbers != "" && math.Abs(other.X-m.X) < near && math.Abs(other.Y-m.Y) < near
		})
		if first >= 0 {
			marks[first].Numbers, m.Numbers = marks[first].Numbers+","+m.Numbers, ""
		}
	}
	return marks
}

// steps returns a staircase through the marks that have none below and left of them.
func steps(marks []mark) (path string) {
	lowest := math.Inf(-1)
	for _, m := range slices.SortedFunc(slices.Values(marks), func(a, b mark) int { return cmp.Or(cmp.Compare(a.X, b.X), cmp.Compare(b.Y, a.Y)) }) {
		if path == "" {
			path = fmt.Sprintf("M%g %g", m.X, m.Y)
		} else if m.Y > lowest {
			path += fmt.Sprintf("H%gV%g", m.X, m.Y)
		}
		lowest = max(lowest, m.Y)
	}
	return path
}
