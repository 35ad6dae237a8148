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
// responseFile. Both have a line for each call, as targets.Row spells it.
func execute(opts Options, engine Engine, job Job, run func(workspace) error) (Trace, error) {
	if job.ByCycle {
		s, err := newScript(job, opts.Seed)
		if err != nil {
			return Trace{}, err
		}
		return s.execute(opts, engine, run)
	}
	rows, err := job.rows()
	if err != nil {
		return Trace{}, err
	}
	trace, err := (&script{Job: job, pins: job.Design.Graph, samples: append(job.preambleRows(), rows...)}).execute(opts, engine, run)
	if err == nil {
		trace.Outputs = trace.Outputs[len(job.Preamble):]
	}
	return trace, err
}

func (s *script) execute(opts Options, engine Engine, run func(workspace) error) (Trace, error) {
	trace := Trace{Engine: engine, Ports: s.pins.Outputs, Unknown: map[Position]bool{}}
	err := inWorkspace(opts, func(w workspace) error {
		if err := s.write(w); err != nil {
			return err
		}
		if err := run(w); err != nil {
			return err
		}
		return trace.read(w, s.length())
	})
	if err != nil {
		return trace, err
	}
	return s.results(trace)
}

func (s *script) write(w workspace) error {
	for _, f := range s.Files {
		if err := w.write(f.Path, f.Data); err != nil {
			return err
		}
	}
	var text []byte
	for i := range s.length() {
		text = append(append(text, s.row(i)...), '\n')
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
