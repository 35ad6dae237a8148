package planner

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/alkaid-build/alkaid/cache"
	"github.com/alkaid-build/alkaid/internal/timeline"
	"github.com/alkaid-build/alkaid/schema"
)

// Built is the outcome of building one target.
type Built struct {
	Label schema.Label
	Dir   string // its output folder
	// Report is nil for a rule, or if Err is set. A target that a Plan found up to date has ReportJSON instead.
	Report     *Report
	ReportJSON json.RawMessage
	// Figures sums up the report in four columns, with tabs between them.
	Figures string
	Err     error
}

// Build brings the output folders of the selected targets up to date. A target
// that fails, or is not built, is left with no outputs rather than stale ones.
// The error is about removing the outputs of targets that no longer exist.
func (p *Planner) Build(s *schema.Selection) ([]Built, error) {
	results, jobs, labels := make([]Built, len(s.Targets)), make([]pending, len(s.Targets)), make([]schema.Label, len(s.Targets))
	for i, k := range s.Targets {
		jobs[i].Target, labels[i] = k, k.Label
	}
	p.eachLongestFirst(jobs, func(i int) error {
		results[i] = p.buildInPlace(s.Targets[i], nil)
		return results[i].Err
	})
	return results, p.sweepAllBut(nil, s.Patterns, append(labels, s.Skipped...))
}

func (p *Planner) buildInPlace(k *schema.Target, then func(*target)) Built {
	defer p.options.Timeline.Start(timeline.Targets, "target", k.Label.String())()
	if k.Rule != nil {
		return p.buildRule(k)
	}
	return p.build(k, p.outputDir(k.Label), &k.Label, then)
}

// build writes a target's outputs to dir, noting their owner if they have one.
// If that works, it calls then.
func (p *Planner) build(k *schema.Target, dir string, owner *schema.Label, then func(*target)) Built {
	result := Built{Label: k.Label, Dir: dir}
	result.Err = p.withTarget(k, func(t *target) error {
		report, err := t.publish(dir, owner)
		if err == nil {
			p.remember(k)
		}
		if result.Report = report; err == nil && then != nil {
			then(t)
		}
		return err
	})
	if result.Err != nil {
		result.Report = nil
		if err := p.withdraw(dir, owner); err != nil {
			result.Err = errors.Join(result.Err, err)
		}
	} else if result.Report != nil {
		result.Figures = result.Report.columns(k)
	}
	return result
}

func (r *Report) columns(k *schema.Target) string {
	timing := fmt.Sprint("latency ", r.LatencyCycles)
	if r.II > 1 {
		timing += fmt.Sprint(", II ", r.II)
	}
	for _, module := range slices.Sorted(maps.Keys(r.Blocks)) {
		timing += fmt.Sprintf(", on %d %s", r.Blocks[module], module)
	}
	if k.Operator != nil {
		timing += " with a handshake"
	} else if len(k.Operators) > 0 && len(r.Blocks) == 0 {
		timing += ", with no operator used (call one by name)"
	}
	return fmt.Sprintf("%d LUT\t%d FF\t%s\t%.2f ns", r.Estimate.LUT, r.Estimate.FF, timing, r.Estimate.DelayNs)
}

func (t *target) publish(dir string, owner *schema.Label) (*Report, error) {
	if err := t.checkPortKeys(); err != nil {
		return nil, err
	}
	text, report, err := t.report()
	if err != nil {
		return nil, err
	}
	if err := t.checkProcessorBuild(report); err != nil {
		return nil, err
	}
	if err := report.overBudget(t.Budget); err != nil {
		t.planner.tally.count("budget", Counts{Failed: 1})
		return nil, err
	}
	files := t.weightFiles()
	for _, b := range emitted(t.Target) {
		made, err := t.emit(b)
		if err != nil {
			return nil, err
		}
		files = append(files, made.files()...)
	}
	// The report goes last, so that whoever waits for it finds the rest.
	files = append(files, outputFile{cache.Output{Name: reportFile, Digest: t.estimated.digest(reportFile)}, func() ([]byte, error) { return text, nil }})
	for i := 0; owner == nil && i < len(files); i++ { // the user's own folder
		if err := t.planner.spareInputs(t.Target, dir, files[i].Name); err != nil {
			return nil, err
		}
	}
	return report, t.planner.publish(dir, owner, files)
}

// report takes a lowered target as far as its estimate.
func (t *target) report() (text []byte, report *Report, err error) {
	if err = inOrder(t.implement, t.estimate); err != nil {
		return nil, nil, err
	}
	if text, err = t.estimated.bytes(reportFile); err == nil {
		report, err = decodeJSON[*Report](text)
	}
	return text, report, err
}
