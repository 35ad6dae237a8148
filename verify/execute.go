package verify

import "context"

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
// responseFile. Both have a row for each sample, in order, cut into lines of at
// most wordBits binary digits; in the response every line has that many.
func execute(opts Options, engine Engine, job Job, run func(workspace) error) (trace Trace, err error) {
	b := &bench{jobs: []Job{job}, cycles: job.firstResponse() + len(job.Inputs)}
	stimulus, err := b.stimulus()
	if err != nil {
		return trace, err
	}
	err = inWorkspace(opts, func(w workspace) error {
		for _, f := range job.Files {
			if err := w.write(f.Path, f.Data); err != nil {
				return err
			}
		}
		if err := w.write(stimulusFile, stimulus); err != nil {
			return err
		}
		if err := run(w); err != nil {
			return err
		}
		traces, err := b.readTraces(w, engine)
		if err == nil {
			trace = traces[0]
		}
		return err
	})
	return trace, err
}
