package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/alkaid-build/alkaid/internal/diag"
	"github.com/alkaid-build/alkaid/processors"
	"github.com/alkaid-build/alkaid/report"
)

// printIteration shows what limits a processor. It shows nothing for a kernel.
func printIteration(out io.Writer, it *report.Iteration) {
	if it == nil {
		return
	}
	for _, lag := range it.Lags {
		fmt.Fprintf(out, "  %s follows %s %s later at the soonest, through %s\n",
			report.Printable(lag.Output), report.Printable(lag.Input), diag.Plural(lag.Iterations, "iteration"), report.Printable(lag.Through))
	}
	fmt.Fprintf(out, "An iteration takes %s (II %d)\n", diag.Plural(it.II, "cycle"), it.II)
	if r := it.Recurrence; r == nil {
		fmt.Fprintln(out, "No critical recurrence: no state depends on itself through logic")
	} else {
		fmt.Fprintf(out, "Critical recurrence through %s: %.2f ns an iteration\n", processors.NameState(r.Through), r.PeriodNs)
		fmt.Fprintf(out, "  where\toperation\tdelay ns\tsource\n")
		for _, step := range r.Steps {
			fmt.Fprintf(out, "  %s\t%s\t%8.2f\t%s\n", step.Where, step.Operation, step.DelayNs, report.Printable(step.Source))
		}
	}
	if len(it.Obstacles) > 0 {
		fmt.Fprintln(out, "To reach II 1 at the clock, change these")
	}
	for _, obstacle := range it.Obstacles {
		fmt.Fprintf(out, "  %s\n", strings.ReplaceAll(obstacle, "\n", "\n  "))
	}
}
