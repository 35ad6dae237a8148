package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/alkaid-build/alkaid/internal/diag"
	"github.com/alkaid-build/alkaid/planner"
	"github.com/alkaid-build/alkaid/report"
)

func (a *app) reportCommand() *cobra.Command {
	var html, markdown, since string
	command := &cobra.Command{
		Use:     "report [LABEL...]",
		Short:   "Show area and delay by layer, or by source line",
		Example: "  alkaid report :tagger --html before.html\n  alkaid report :tagger --since before.html\n  alkaid report --since origin/main --markdown summary.md",
		RunE:    func(_ *cobra.Command, labels []string) error { return a.report(labels, html, markdown, since) },
	}
	a.targetsFlags(command)
	command.Flags().StringVar(&html, "html", "", "also write a self-contained page to `FILE`, with the stages and the critical path")
	command.Flags().StringVar(&since, "since", "", "show the change since `BASE`: a git revision, a file from --html or --json, or a build's report.json")
	command.Flags().StringVar(&markdown, "markdown", "", "also write a summary for a pull request to `FILE`")
	return command
}

func (a *app) report(labels []string, html, markdown, since string) error {
	if err := cmp.Or(checkExtension("--html", html, ".html", ".htm"), checkExtension("--markdown", markdown, ".md", ".markdown")); err != nil {
		return err
	}
	selection, err := a.open(labels)
	if err != nil {
		return err
	}
	base, fromFile, err := a.baseline(selection, since)
	if err != nil {
		return err
	}
	saved := map[string]report.Snapshot{}
	for _, s := range base.Designs {
		saved[s.Label] = s
	}
	var results []planner.Breakdown
	a.withProgress(func() { results = a.planner.Breakdowns(selection.Targets) })
	out := a.text()
	var designs []*report.Design
	for _, b := range results {
		d := b.Design
		if designs = append(designs, d); b.Err == nil {
			d.Change = changeSince(saved, d, fromFile && len(results) == 1)
			printBreakdown(out, d)
			printLatency(out, d)
			printIteration(out, d.Iteration)
			printSharing(out, d.Sharing)
			printComparisons(out, d, since)
		}
		a.record(b.Label, b.Err, targetResult{Report: b.Report, Measured: b.Measured, Breakdown: d.Breakdown, Change: d.Change})
	}
	if a.count("ok") < len(results) && (!a.options.KeepGoing || a.count("ok") == 0) {
		html = "" // the page may be the only copy of an earlier report
	}
	return a.outcome(errors.Join(out.Flush(),
		save(html, func(w io.Writer) error { return report.WriteHTML(w, designs) }),
		save(markdown, func(w io.Writer) error { return report.WriteMarkdown(w, designs, base) })))
}

func printBreakdown(out io.Writer, d *report.Design) {
	e := d.Figures.Estimate
	fmt.Fprintf(out, "%s, latency %d", d.Label, d.Figures.LatencyCycles)
	if d.Figures.ErrorBound != 0 {
		fmt.Fprintf(out, ", error at most %s", report.Bound(d.Figures.ErrorBound))
	}
	fmt.Fprintf(out, "\n  part\twhere\t%8s\tshare\t%8s\tdelay ns\n", "LUT", "FF")
	total := report.Part{Place: report.Place{Name: "total"}, LUT: float64(e.LUT), FF: e.FF, DelayNs: e.DelayNs}
	for _, part := range append(report.ByCost(d.Parts), total) {
		share := min(100*part.LUT/max(total.LUT, 1), 100)
		fmt.Fprintf(out, "  %s\t%s\t%8.0f\t%4.0f%%\t%8d\t%8.2f", report.Printable(part.Name), part.Where, part.LUT, share, part.FF, part.DelayNs)
		if part.Source != "" {
			fmt.Fprintf(out, "\t%.60s", report.Printable(part.Source))
		}
		fmt.Fprintln(out)
	}
}

func printLatency(out io.Writer, d *report.Design) {
	const mostRows = 12
	fmt.Fprintf(out, "Latency: %s, bound by %s\n", diag.Plural(d.Figures.LatencyCycles, "cycle"), report.Printable(d.Latency.Bound))
	spent := d.Latency.Spent
	if len(spent) > 0 {
		fmt.Fprintln(out, "  cycles\tspent on\tpart\twhere")
	}
	for _, s := range spent[:min(len(spent), mostRows)] {
		if s.LogicNs > 0 {
			s.Cause = fmt.Sprintf("%.2f ns of %s", s.LogicNs, s.Cause)
		}
		fmt.Fprintf(out, "  %6d\t%s\t%s\t%s\n", s.Cycles, s.Cause, report.Printable(s.Name), s.Where)
	}
	if len(spent) > mostRows {
		fmt.Fprintf(out, "  and %d more, which --json lists\n", len(spent)-mostRows)
	}
}

func printSharing(out io.Writer, s *report.Sharing) {
	if s == nil {
		return
	}
	fmt.Fprintf(out, "Schedule: II %d, bound by %s\n  unit\tpart\twhere\tinstances\tcalls\tbusy\tcycles\n", s.II, s.Bound)
	for _, u := range s.Units {
		fmt.Fprintf(out, "  %s\t%s\t%s\t%9d\t%5d\t%3.0f%%\t%d-%d\n", u.Unit, report.Printable(u.Name), u.Where, u.Instances, u.Calls, u.Use, u.First, u.Last)
	}
	if s.MoreCalls() > 0 {
		fmt.Fprintf(out, "The first %d of %d calls; --json lists all\n", len(s.FirstCalls()), len(s.Calls))
	} else {
		fmt.Fprintln(out, "Calls")
	}
	fmt.Fprintln(out, "  start\tend\toperator\tinstance")
	for _, c := range s.FirstCalls() {
		u := s.Units[c.Unit]
		fmt.Fprintf(out, "  %5d\t%3d\t%s\t%s %d\n", c.Start, c.End, c.Operator, cmp.Or(report.Printable(u.Name), u.Unit), c.Instance)
	}
}

func printComparisons(out io.Writer, d *report.Design, since string) {
	if d.Measured != nil {
		fmt.Fprintf(out, "Measured with %s\n", d.Measured.Names())
		for _, h := range d.Headlines() {
			if h.Measured != "" {
				fmt.Fprintf(out, "  %s\t%8s\testimate %s\n", h.Title, h.Measured, h.Deviation)
			}
		}
	}
	if d.Change == nil {
		if since != "" {
			fmt.Fprintf(out, "%s is not in %s\n", d.Label, since)
		}
		return
	}
	fmt.Fprintf(out, "Since %s in %s\n", report.Printable(d.Change.Label), since)
	for _, h := range d.Headlines() {
		fmt.Fprintf(out, "  %s\t%8s -> %s\t%s\n", h.Title, h.Before, h.Value, h.Difference)
	}
	if len(d.Change.Parts) > 0 {
		fmt.Fprintf(out, "Parts that changed\n  part\twhere\tLUT\tFF\tstatus\n")
	}
	for _, p := range d.Change.Parts {
		fmt.Fprintf(out, "  %s\t%s\t%s\t%s\t%s\n", report.Printable(p.Name), report.Printable(p.Where), p.LUTDifference(), p.FFDifference(), p.Status)
	}
}
