package main

import (
	"github.com/spf13/cobra"

	"github.com/alkaid-build/alkaid/schema"
)

func (a *app) sinceFlag(command *cobra.Command) {
	command.Flags().Func("since", "take only the targets that the changes since `GITREF` affect", func(revision string) error {
		a.since = &revision
		return nil
	})
}

// openAffected is openAll narrowed by --since.
func (a *app) openAffected(labels []string) (*schema.Selection, error) {
	selection, err := a.openAll(labels)
	if err != nil || a.since == nil {
		return selection, err
	}
	all := selection.Targets
	a.withProgress(func() { selection.Targets, err = a.planner.Affected(all, *a.since) })
	if err != nil {
		return nil, err
	}
	affected := selection.Targets
	for _, k := range all {
		if len(affected) > 0 && affected[0] == k {
			affected = affected[1:]
		} else {
			selection.Skipped = append(selection.Skipped, k.Label)
		}
	}
	return selection, a.start(selection) // what it took to choose is not counted as part of the build
}
