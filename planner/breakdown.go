package planner

import (
	"cmp"
	"strings"

	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/internal/textfile"
	"github.com/alkaid-build/alkaid/perf"
	"github.com/alkaid-build/alkaid/report"
	"github.com/alkaid-build/alkaid/schema"
	"github.com/alkaid-build/alkaid/synth"
)

// Breakdown says where a target's area and delay go.
type Breakdown struct {
	Label    schema.Label
	Report   *Report
	Measured *synth.Measurement // nil unless the cache has one of this very design
	Design   *report.Design     // never nil
	Err      error
}

// Breakdowns estimates targets, whatever their budgets, and writes no outputs.
func (p *Planner) Breakdowns(selected []*schema.Target) []Breakdown {
	results := make([]Breakdown, len(selected))
	p.eachTarget(len(selected), func(i int) error {
		r := &results[i]
		r.Label = selected[i].Label
		if r.Err = p.withTarget(selected[i], func(t *target) error { return t.breakDown(r) }); r.Err != nil {
			r.Design = &report.Design{Label: r.Label.String(), Error: r.Err.Error()}
		}
		return r.Err
	})
	return results
}

func (t *target) breakDown(r *Breakdown) (err error) {
	if _, r.Report, err = t.report(); err != nil {
		return err
	}
	estimate := r.Report.Estimate
	if estimate.ByOrigin, err = take(t.estimated, sharesBlob, decodeJSON[[]perf.Share]); err != nil {
		return err
	}
	circuit, err := t.circuit()
	if err != nil {
		return err
	}
	r.Design = &report.Design{
		Label: circuit.Label, Device: cmp.Or(t.Device, t.DeviceFile.Path), ClockNs: t.Timing.PeriodNS,
		Figures: r.Report.figures(), Breakdown: circuit.Breakdown(estimate),
	}
	if t.Processor != nil {
		err = t.explainIteration(r.Design.Breakdown, circuit, r.Report.II)
	} else {
		err = t.explainSchedule(r.Design.Breakdown, circuit, estimate)
	}
	if err != nil {
		return err
	}
	if m := t.lastMeasured(); m != nil {
		r.Measured = m
		r.Design.Measured = &report.Measured{Versions: m.Versions, LUT: m.LUT, FF: m.FF, DSP: m.DSP, BRAM: m.BRAM, DelayNs: m.DelayNs}
	}
	return nil
}

// explainSchedule adds to a kernel's breakdown what limits its rate and its latency.
func (t *target) explainSchedule(b *report.Breakdown, circuit *report.Circuit, estimate perf.Estimate) error {
	goal := report.Goal{Stages: t.Timing.Stages, PeriodNs: t.Timing.PeriodNS, PortRegisters: t.PortRegisters}
	calls, err := t.calls()
	if calls != nil {
		b.Sharing = circuit.Share(calls)
	}
	if calls != nil && calls.Latency > 0 {
		b.Latency = circuit.SharedLatency(calls, goal)
	} else {
		b.Latency = circuit.PipelineLatency(estimate, goal)
	}
	return err
}

// circuit returns the design of a target that has been scheduled.
func (t *target) circuit() (*report.Circuit, error) {
	design, err := t.design()
	if err != nil {
		return nil, err
	}
	origins, err := t.origins()
	return &report.Circuit{
		Label: t.Label.String(), Graph: design.Logic(), Schedule: cmp.Or(design.Schedule, &graph.Schedule{}),
		Device: t.costs(), Origins: origins, Lines: t.planner.lineReader(),
	}, err
}

// lineReader returns a function that splits each source once. A file that cannot
// be read has no lines, since they only illustrate a report.
func (p *Planner) lineReader() func(path string) []string {
	known := map[string][]string{}
	return func(path string) []string {
		if known[path] == nil {
			file, _ := p.source(path)
			text, _ := textfile.Decode(file.data)
			known[path] = strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text)), "\n")
		}
		return known[path]
	}
}
