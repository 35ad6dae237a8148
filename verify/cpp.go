package verify

import (
	"context"
	"path"

	"github.com/alkaid-build/alkaid/toolchain"
)

// Vitis compiles a job's Files with the open ap_ headers, and runs its test bench.
func Vitis(ctx context.Context, opts Options, job Job) (Trace, error) {
	return executeCPP(ctx, opts, job, toolchain.APTypes)
}

// OneAPI compiles a job's Files with the open ac_ headers, and runs its test bench.
func OneAPI(ctx context.Context, opts Options, job Job) (Trace, error) {
	return executeCPP(ctx, opts, job, toolchain.ACTypes)
}

func executeCPP(ctx context.Context, opts Options, job Job, headers toolchain.Headers) (Trace, error) {
	compiler, err := toolchain.Find(toolchain.CXX)
	if err != nil {
		return Trace{}, err
	}
	include, err := headers.Find(ctx)
	if err != nil {
		return Trace{}, err
	}
	return execute(opts, toolchain.CXX, job, func(w workspace) error {
		// Compiling takes far longer than running, and one unit reads the headers only once.
		var unit string
		for _, f := range job.Files {
			if path.Ext(f.Path) == ".cpp" {
				unit += `#include "` + f.Path + "\"\n"
			}
		}
		if err := w.write("all.cc", []byte(unit)); err != nil {
			return err
		}
		if err := w.run(ctx, compiler, "-std=c++14", "-O0", "-fno-exceptions", "-isystem", include, "-o", "bench", "all.cc"); err != nil {
			return err
		}
		return w.run(ctx, toolchain.Tool{Name: "bench", Path: w.path("bench")}, stimulusFile, responseFile)
	})
}
