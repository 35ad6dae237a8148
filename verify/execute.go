package verify

import (
	"bytes"
	"context"
	"fmt"
	"os"
)

// Verilog simulates one job, as Simulate does.
func Verilog(ctx context.Context, opts Options, job Job) (Trace, error) {
	traces, err := Simulate(ctx, opts, job)
	if err != nil {
		return Trace{}, err
	}
	return traces[0], nil
}

// execute is the part of running one job that all other languages share. In a
// workspace that holds the job's Files and stimulusFile, run must leave
// responseFile. Both have a line for each sample, as targets.Row spells it.
func execute(opts Options, engine Engine, job Job, run func(workspace) error) (Trace, error) {
	trace := Trace{Engine: engine, Ports: job.Design.Graph.Outputs, Unknown: map[Position]bool{}}
	err := inWorkspace(opts, func(w workspace) error {
		if err := job.write(w); err != nil {
			return err
		}
		if err := run(w); err != nil {
			return err
		}
		return trace.read(w, len(job.Inputs))
	})
	return trace, err
}

func (j *Job) write(w workspace) error {
	for _, f := range j.Files {
		if err := w.write(f.Path, f.Data); err != nil {
			return err
		}
	}
	var text []byte
	for sample := range j.Inputs {
		digits, err := j.row(sample)
		if err != nil {
			return err
		}
		text = append(append(text, digits...), '\n')
	}
	return w.write(stimulusFile, text)
}

func (t *Trace) read(w workspace, samples int) error {
	text, err := os.ReadFile(w.path(responseFile))
	if err != nil {
		return err
	}
	for digits := range bytes.FieldsSeq(text) {
		if len(digits) < totalBits(t.Ports) {
			break
		}
		t.addRow(t.Ports, digits)
	}
	if len(t.Outputs) != samples {
		return fmt.Errorf("%s gave results for %d of %d samples", t.Engine, len(t.Outputs), samples)
	}
	return nil
}
