package planner

import (
	"errors"

	"github.com/alkaid-build/alkaid/frontend"
	"github.com/alkaid-build/alkaid/schema"
)

func traceSource(*schema.Kernel, frontend.Files, []*step) (frontend.Traced, error) {
	return frontend.Traced{}, errors.New("kernels with a source are not supported in this version")
}

func customLayers(*schema.Kernel, frontend.Files) map[string]frontend.Layer { return nil }
