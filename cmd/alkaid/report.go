package main

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/alkaid-build/alkaid/planner"
)

func (a *app) reportCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "report [LABEL...]",
		Short: "Show area and delay by layer, or by source line",
		RunE: func(_ *cobra.Command, labels []string) error {
			selection, err := a.open(labels)
			if err != nil {
				return err
			}
			var results []planner.Breakdown
			a.withProgress(func() { results = a.planner.Breakdowns(selection.Targets) })
			out := a.text()
			for _, b := range results {
				if a.record(b.Label, b.Err, targetResult{Report: b.Report, Parts: b.Parts}); b.Err == nil {
					printBreakdown(out, b)
				}
			}
			return a.outcome(out.Flush())
		},
	}
	a.targetsFlags(command)
	return command
}

func printBreakdown(out io.Writer, b planner.Breakdown) {
	e := b.Report.Estimate
	fmt.Fprintf(out, "%s, latency %d", b.Label, b.Report.LatencyCycles)
	if b.Report.ErrorBound != 0 {
		fmt.Fprintf(out, ", error at most %g", b.Report.ErrorBound)
	}
	fmt.Fprintf(out, "\n  part\twhere\t%8s\tshare\t%8s\tdelay ns\n", "LUT", "FF")
	total := planner.Part{Name: "total", LUT: float64(e.LUT), FF: e.FF, DelayNs: e.DelayNs}
	for _, part := range append(b.Parts, total) {
		share := min(100*part.LUT/max(total.LUT, 1), 100)
		fmt.Fprintf(out, "  %s\t%s\t%8.0f\t%4.0f%%\t%8d\t%8.2f\n", part.Name, part.Where, part.LUT, share, part.FF, part.DelayNs)
	}
}
