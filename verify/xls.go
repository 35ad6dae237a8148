package verify

import (
	"context"
	_ "embed"

	"github.com/alkaid-build/alkaid/toolchain"
)

//go:embed interpret_xls.py
var xlsScript []byte

// XLS has XLS's own parser, verifier and interpreter run the one file of a job.
func XLS(ctx context.Context, opts Options, job Job) (Trace, error) {
	python, err := toolchain.Find(toolchain.Python)
	if err != nil {
		return Trace{}, err
	}
	if _, err := toolchain.PythonPackage(ctx, "xls", "run `pip install xls-python`"); err != nil {
		return Trace{}, err
	}
	return execute(opts, "the XLS interpreter", job, func(w workspace) error {
		const script = "interpret_xls.py"
		if err := w.write(script, xlsScript); err != nil {
			return err
		}
		return w.run(ctx, python, script, job.Files[0].Path, stimulusFile, responseFile)
	})
}
