// Package report shows designs to people: where area and delay go, what changed,
// the trade-offs of a sweep, and drawings of graphs. It only arranges figures
// that perf has estimated.
package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/alkaid-build/alkaid/internal/diag"
	"github.com/alkaid-build/alkaid/perf"
)

// Figures are the numbers by which designs are compared. Less is better in each.
type Figures struct {
	Estimate      perf.Estimate `json:"estimate"`
	LatencyCycles int           `json:"latency_cycles"`
	ErrorBound    float64       `json:"error_bound"`
}

// Metric is one of the Figures.
type Metric struct {
	Key   string // as in files and flags
	Title string
	Of    func(*Figures) float64

	format func(float64) string
	rare   bool // left out where it is 0
}

// Metrics lists all that a sweep can minimise.
var Metrics = []Metric{
	{"lut", "LUT", func(f *Figures) float64 { return float64(f.Estimate.LUT) }, whole, false},
	{"ff", "FF", func(f *Figures) float64 { return float64(f.Estimate.FF) }, whole, false},
	{"dsp", "DSP", func(f *Figures) float64 { return float64(f.Estimate.DSP) }, whole, true},
	{"bram", "BRAM", func(f *Figures) float64 { return float64(f.Estimate.BRAM) }, whole, true},
	{"latency_cycles", "cycles", func(f *Figures) float64 { return float64(f.LatencyCycles) }, whole, false},
	{"delay_ns", "delay ns", func(f *Figures) float64 { return f.Estimate.DelayNs }, hundredths, false},
	{"latency_ns", "latency ns", (*Figures).latencyNs, hundredths, false},
	{"error_bound", "error bound", func(f *Figures) float64 { return f.ErrorBound }, Bound, true},
}

// latencyNs is the time from input to output at the fastest clock.
func (f *Figures) latencyNs() float64 {
	return round(f.Estimate.DelayNs*float64(max(f.LatencyCycles, 1)), 1000)
}

// Format returns the metric's value for people.
func (m Metric) Format(f *Figures) string { return m.format(m.Of(f)) }

// Used returns the metrics worth showing for some designs: the rare ones only if
// they are not 0 in all.
func Used(designs ...*Figures) []Metric {
	return slices.DeleteFunc(slices.Clone(Metrics), func(m Metric) bool {
		return m.rare && !slices.ContainsFunc(designs, func(f *Figures) bool { return m.Of(f) != 0 })
	})
}

// ChooseMetrics returns the metrics with some keys, or all of them for no keys.
func ChooseMetrics(keys []string) (chosen []Metric, err error) {
	if len(keys) == 0 {
		return Metrics, nil
	}
	var known []string
	byKey := map[string]Metric{}
	for _, m := range Metrics {
		known, byKey[m.Key] = append(known, m.Key), m
	}
	for _, key := range keys {
		m, ok := byKey[strings.ToLower(strings.TrimSpace(key))]
		if !ok {
			return nil, fmt.Errorf("unknown figure %.80q (there are %s)%s", key, strings.Join(known, ", "), diag.Suggest(key, known))
		}
		chosen = append(chosen, m)
	}
	return chosen, nil
}
