package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/alkaid-build/alkaid/planner"
	"github.com/alkaid-build/alkaid/schema"
)

func (a *app) buildCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "build [LABEL...]",
		Short: "Build targets; by default, all at and below this folder",
		RunE: func(_ *cobra.Command, labels []string) error {
			selection, err := a.open(labels)
			if err != nil {
				return err
			}
			var results []planner.Built
			a.withProgress(func() { results, err = a.planner.Build(selection) })
			return a.outcome(errors.Join(err, a.printBuilt(results...)))
		},
	}
	a.targetsFlags(command)
	return command
}

func (a *app) recordBuilt(built planner.Built, checks []planner.Check) targetResult {
	t := targetResult{Report: built.Report, Checks: checks}
	if built.Report != nil {
		t.Dir = fromHere(built.Dir)
	}
	return a.record(built.Label, built.Err, t)
}

func (a *app) printBuilt(results ...planner.Built) error {
	out := a.text()
	for _, built := range results {
		if t := a.recordBuilt(built, nil); built.Err == nil {
			fmt.Fprintf(out, "%s\t%s\t%s\n", t.Label, figures(t.Report), t.Dir)
		} else if t.Status == "failed" {
			fmt.Fprintf(out, "%s\tFAILED\n", t.Label)
		}
	}
	p := a.planner.Progress()
	fmt.Fprintf(out, "Built %d of %s: %s executed, %d cached\n", a.count("ok"), plural(len(results), "target"), plural(p.Executed, "action"), p.Cached)
	return out.Flush()
}

func (a *app) cleanCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "clean [LABEL...]",
		Short: "Remove the files that builds wrote; the cache is kept",
		RunE: func(_ *cobra.Command, labels []string) error {
			workspace, err := schema.Open(".", planner.Vocabulary())
			if err != nil {
				return err
			}
			patterns, err := workspace.Patterns(labels)
			if err != nil {
				return err
			}
			return a.outcome(planner.Clean(workspace.Root, patterns))
		},
	}
}
