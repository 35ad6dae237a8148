package main

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/alkaid-build/alkaid/internal/diag"
	"github.com/alkaid-build/alkaid/planner"
	"github.com/alkaid-build/alkaid/report"
)

// The sweeps for no keys. A processor's iteration may take as many cycles as each clock needs.
const kernelSweep, processorSweep = "stages=0,1,2,4,8", "ii=64 clock=50MHz,100MHz,200MHz,400MHz"

type exploreOptions struct {
	csv, svg string
	minimize []string
}

func (a *app) exploreCommand() *cobra.Command {
	var o exploreOptions
	command := &cobra.Command{
		Use:   "explore LABEL [KEY=VALUE,VALUE...]...",
		Short: "Estimate a target for every combination of some keys' values, and mark the Pareto front",
		Long: "Estimate a target for every combination of some manifest keys' values, and mark the Pareto front.\n" +
			"With no keys, it sweeps " + kernelSweep + ", or for a processor " + processorSweep + ".\nThe target's outputs are not touched.",
		Example: "  alkaid explore :fir params.taps=8,16 clock=200MHz,400MHz --svg fir.svg\n" +
			"  alkaid explore :tagger stages=1..6 tolerance=1e-2,1e-4 effort=fast,max --csv tagger.csv",
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) == 0 || strings.Contains(args[0], "=") {
				return fmt.Errorf("explore takes a LABEL first\nusage: %s", command.UseLine())
			}
			return a.explore(args[0], args[1:], o)
		},
	}
	a.jobsFlag(command)
	flags := command.Flags()
	flags.StringVar(&o.csv, "csv", "", "write all points to a CSV `FILE`")
	flags.StringVar(&o.svg, "svg", "", "plot them in an SVG `FILE`")
	flags.StringSliceVar(&o.minimize, "minimize", nil, "`FIGURES` that decide the front, such as lut,latency_ns (default: all)")
	return command
}

func (a *app) explore(label string, specs []string, o exploreOptions) error {
	metrics, err := report.ChooseMetrics(o.minimize)
	if err != nil {
		return fmt.Errorf("--minimize: %w", err)
	}
	if err := errors.Join(checkExtension("--csv", o.csv, ".csv"), checkExtension("--svg", o.svg, ".svg")); err != nil {
		return err
	}
	k, err := a.openOne("explore", label)
	if err != nil {
		return err
	}
	if len(specs) == 0 && k.Processor != nil {
		specs = strings.Fields(processorSweep)
	} else if len(specs) == 0 {
		specs = []string{kernelSweep}
	}
	keys, variants, err := k.Sweep(specs, planner.Vocabulary())
	if err != nil {
		return err
	}
	sweep := &report.Sweep{Label: k.Label.String(), Keys: keys}
	a.withProgress(func() { sweep.Points = a.planner.Explore(variants) })
	sweep.MarkFront(metrics)

	out := a.text()
	if printSweep(out, sweep) == 0 {
		err = fmt.Errorf("%s: every point of the sweep failed", k.Label)
	}
	flushed := out.Flush()
	a.record(k.Label, err, targetResult{Sweep: sweep})
	plot := func(w io.Writer) error { return sweep.WriteSVG(w, metrics) }
	return a.outcome(errors.Join(flushed, save(o.csv, sweep.WriteCSV), save(o.svg, plot)))
}

// printSweep lists the points, then the causes of failures, and returns the size of the front.
func printSweep(out io.Writer, s *report.Sweep) (front int) {
	metrics := report.Used(s.Designs()...)
	fmt.Fprintf(out, "point\t%s", strings.Join(s.Keys, "\t"))
	for _, m := range metrics {
		fmt.Fprintf(out, "\t%7s", m.Title)
	}
	fmt.Fprintln(out, "\tfront")
	for i, p := range s.Points {
		fmt.Fprintf(out, "%5d", i+1)
		for _, key := range s.Keys {
			fmt.Fprintf(out, "\t%s", p.Values[key])
		}
		for _, m := range metrics {
			figure := "-"
			if p.Figures != nil {
				figure = m.Format(p.Figures)
			}
			fmt.Fprintf(out, "\t%*s", max(len(m.Title), 7), figure)
		}
		fmt.Fprintf(out, "\t%s\n", verdict(p))
		if p.Pareto {
			front++
		}
	}
	fmt.Fprintf(out, "%d of %s on the Pareto front\n", front, diag.Plural(len(s.Points), "point"))
	printCauses(out, s.Points)
	return front
}

func verdict(p report.Point) string {
	switch {
	case p.Pareto:
		return "*"
	case p.Figures == nil:
		return "FAILED"
	case p.Error != "":
		return "over budget"
	}
	return ""
}

// printCauses prints each distinct error once, after the points that have it.
func printCauses(out io.Writer, points []report.Point) {
	var causes []string
	numbers := map[string][]string{}
	for i, p := range points {
		if p.Error != "" && numbers[p.Error] == nil {
			causes = append(causes, p.Error)
		}
		numbers[p.Error] = append(numbers[p.Error], fmt.Sprint(i+1))
	}
	for _, cause := range causes {
		fmt.Fprintf(out, "point %s: %s\n", strings.Join(numbers[cause], ", "), cause)
	}
}
