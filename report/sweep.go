package report

import (
	"encoding/csv"
	"io"
	"slices"
	"strconv"
	"strings"
)

// Sweep is a target built with every combination of some keys' values.
type Sweep struct {
	Label  string   `json:"-"`
	Keys   []string `json:"keys"`
	Points []Point  `json:"points"`
}

// Point is one design of a sweep. One with an Error is never on the front, and
// has Figures only if it merely exceeds its budget.
type Point struct {
	Values map[string]string `json:"values"`
	*Figures
	Pareto bool   `json:"pareto"`
	Error  string `json:"error,omitempty"`
}

// MarkFront marks the points that no other beats in one metric while matching
// it in the rest.
func (s *Sweep) MarkFront(metrics []Metric) {
	for i := range s.Points {
		p := &s.Points[i]
		p.Pareto = p.Error == "" && !slices.ContainsFunc(s.Points, func(other Point) bool {
			return other.Error == "" && other.dominates(p.Figures, metrics)
		})
	}
}

func (f *Figures) dominates(other *Figures, metrics []Metric) (better bool) {
	for _, m := range metrics {
		if m.Of(f) > m.Of(other) {
			return false
		}
		better = better || m.Of(f) < m.Of(other)
	}
	return better
}

// Settings spells out the values of a point, as KEY=VALUE words.
func (s *Sweep) Settings(p Point) string {
	var words []string
	for _, key := range s.Keys {
		if value, ok := p.Values[key]; ok {
			words = append(words, key+"="+value)
		}
	}
	return strings.Join(words, " ")
}

// Designs returns the figures of the points that have them.
func (s *Sweep) Designs() (designs []*Figures) {
	for _, p := range s.Points {
		if p.Figures != nil {
			designs = append(designs, p.Figures)
		}
	}
	return designs
}

// WriteCSV writes a header, and then a row for each point.
func (s *Sweep) WriteCSV(w io.Writer) error {
	header := []string{"point"}
	for _, key := range s.Keys {
		header = append(header, csvText(key))
	}
	for _, m := range Metrics {
		header = append(header, m.Key)
	}
	rows := [][]string{append(header, "pareto", "error")}
	for i, p := range s.Points {
		row := []string{strconv.Itoa(i + 1)}
		for _, key := range s.Keys {
			row = append(row, csvText(p.Values[key]))
		}
		for _, m := range Metrics {
			if row = append(row, ""); p.Figures != nil {
				row[len(row)-1] = strconv.FormatFloat(m.Of(p.Figures), 'f', -1, 64)
			}
		}
		rows = append(rows, append(row, strconv.FormatBool(p.Pareto), csvText(p.Error)))
	}
	return csv.NewWriter(w).WriteAll(rows)
}

// csvText keeps a spreadsheet from taking text for a formula.
func csvText(text string) string {
	if _, err := strconv.ParseFloat(text, 64); err != nil && strings.IndexAny(text, "=+-@\t\r") == 0 {
		return "'" + text
	}
	return text
}
