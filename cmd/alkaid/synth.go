package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/alkaid-build/alkaid/planner"
	"github.com/alkaid-build/alkaid/synth"
)

func (a *app) synthCommand() *cobra.Command {
	var options planner.SynthOptions
	command := &cobra.Command{
		Use:   "synth [LABEL...]",
		Short: "Build and synthesise targets, and print measured figures beside the estimates",
		RunE: func(_ *cobra.Command, labels []string) error {
			selection, err := a.open(labels)
			if err != nil {
				return err
			}
			var results []planner.Synthesised
			a.withProgress(func() { results = a.planner.Synth(interruptible(), selection.Targets, options) })
			return a.outcome(a.printSynthesised(results))
		},
	}
	a.targetsFlags(command)
	synthFlags(command, &options)
	return command
}

func synthFlags(command *cobra.Command, options *planner.SynthOptions) {
	command.Flags().StringVar(&options.Tool, "tool", "", "`TOOL` to run: yosys, vivado or quartus (default: the device's, if it is installed)")
	command.Flags().DurationVar(&options.Limit, "timeout", 4*time.Hour, "`TIME` after which the tools are stopped, for each target; 0 for none")
	command.PreRunE = func(*cobra.Command, []string) error {
		if !slices.Contains([]string{"", synth.Yosys, synth.Vivado, synth.Quartus}, options.Tool) {
			return fmt.Errorf("--tool must be yosys, vivado or quartus, not %q", options.Tool)
		}
		if options.Limit < 0 {
			return errors.New("--timeout cannot be negative")
		}
		return nil
	}
}

func (a *app) printSynthesised(results []planner.Synthesised) error {
	out := a.text()
	var notes []string
	for _, r := range results {
		t := a.record(r.Label, r.Err, targetResult{Dir: fromHere(r.Dir), Report: r.Report, Measured: r.Measured})
		m := r.Measured
		if m == nil {
			continue
		}
		e, delay := r.Report.Estimate, "not timed"
		if m.DelayNs > 0 {
			delay = fmt.Sprintf("%.2f ns", m.DelayNs)
		}
		fmt.Fprintf(out, "%s\t%s\t%d LUT (estimate %d)\t%d FF (%d)\t%s (%.2f ns)%s\n", t.Label, m.Tool, m.LUT, e.LUT, m.FF, e.FF, delay, e.DelayNs, remarks(r))
		notes = append(notes, r.Notes...)
	}
	err := out.Flush()
	slices.Sort(notes)
	for _, note := range slices.Compact(notes) {
		fmt.Fprintln(os.Stderr, "note:", note)
	}
	return err
}

// remarks lists the other cells that a design uses, and whether it meets its clock.
func remarks(r planner.Synthesised) (text string) {
	m := r.Measured
	for i, count := range []int{m.DSP, m.BRAM, m.Carry, m.Mux} {
		if count > 0 {
			text += fmt.Sprintf("  %d %s", count, []string{"DSP", "BRAM", "carry", "mux"}[i])
		}
	}
	switch {
	case r.PeriodNs == 0 || m.DelayNs == 0:
	case m.DelayNs <= r.PeriodNs:
		text += fmt.Sprintf("  meets its clock of %.4g ns", r.PeriodNs)
	default:
		text += fmt.Sprintf("  MISSES its clock of %.4g ns", r.PeriodNs)
	}
	return text
}
