package main

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/alkaid-build/alkaid/report"
)

func (a *app) graphCommand() *cobra.Command {
	var kernel bool
	var mostNodes int
	var output string
	command := &cobra.Command{
		Use:     "graph [LABEL...]",
		Short:   "Draw the actions of a build, or one kernel's operations, in Graphviz's DOT language",
		Example: "  alkaid graph | dot -Tsvg > tasks.svg\n  alkaid graph --kernel :fir | dot -Tsvg > fir.svg",
		RunE: func(command *cobra.Command, labels []string) (err error) {
			if err := checkExtension("--output", output, ".dot", ".gv"); err != nil {
				return err
			}
			var drawing *report.Drawing
			switch {
			case kernel:
				drawing, err = a.drawKernel(labels, mostNodes)
			case command.Flags().Changed("max-nodes"):
				err = errors.New("--max-nodes applies only with --kernel")
			default:
				drawing, err = a.drawTasks(labels)
			}
			if err != nil {
				return err
			}
			return a.outcome(a.printDrawing(drawing, output))
		},
	}
	a.targetsFlags(command)
	flags := command.Flags()
	flags.BoolVar(&kernel, "kernel", false, "draw one target's optimised graph")
	flags.IntVar(&mostNodes, "max-nodes", 150, "with --kernel: above `N` operations, draw a box for each layer or line")
	flags.StringVarP(&output, "output", "o", "", "write to a .dot `FILE` instead of standard output")
	return command
}

func (a *app) drawTasks(labels []string) (drawing *report.Drawing, err error) {
	selection, err := a.open(labels)
	if err != nil {
		return nil, err
	}
	var errs []error
	a.withProgress(func() { drawing, errs = a.planner.DrawTasks(selection.Targets) })
	for i, k := range selection.Targets {
		a.record(k.Label, errs[i], targetResult{})
	}
	if a.count("ok") < len(errs) && !a.options.KeepGoing {
		return nil, nil
	}
	return drawing, nil
}

func (a *app) drawKernel(labels []string, mostNodes int) (drawing *report.Drawing, err error) {
	if len(labels) != 1 {
		return nil, fmt.Errorf("graph --kernel takes one LABEL, but got %d", len(labels))
	}
	if mostNodes < 1 {
		return nil, errors.New("--max-nodes must be 1 or more")
	}
	k, err := a.openOne("graph --kernel", labels[0])
	if err != nil {
		return nil, err
	}
	a.withProgress(func() { drawing, err = a.planner.DrawKernel(k, mostNodes) })
	a.record(k.Label, err, targetResult{})
	return drawing, nil
}

// printDrawing does nothing for nil, which stands for a failure that was recorded.
func (a *app) printDrawing(drawing *report.Drawing, path string) error {
	if drawing == nil {
		return nil
	}
	a.result.Text = drawing.DOT()
	write := func(w io.Writer) error {
		_, err := io.WriteString(w, a.result.Text)
		return err
	}
	if path == "" && !a.json {
		return write(os.Stdout)
	}
	return save(path, write)
}
