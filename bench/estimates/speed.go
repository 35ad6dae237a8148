package main

import (
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/alkaid-build/alkaid/frontend"
	"github.com/alkaid-build/alkaid/frontend/model"
	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/graph/lower"
	"github.com/alkaid-build/alkaid/optimize"
	"github.com/alkaid-build/alkaid/optimize/schedule"
	"github.com/alkaid-build/alkaid/perf"
	"github.com/alkaid-build/alkaid/perf/mapping"
	"github.com/alkaid-build/alkaid/targets"
)

// speed times pipelining and estimating the corpus's Linformer.
func speed() error {
	const stages = 19 // as in the paper
	for _, name := range []string{perf.Default, "ultrascale-plus-yosys"} {
		device, err := perf.Builtin(name)
		if err != nil {
			return err
		}
		d := targets.Design{Device: device}
		if d.Graph, err = compile(filepath.Join(*corpus, "models/hgq_linformer16/model.keras"), device); err != nil {
			return err
		}
		err = shortestRun(name+", pipelining", func() (err error) {
			d.Schedule, err = schedule.Pipeline(d.Graph, device, schedule.Goal{Stages: stages})
			return err
		})
		if err == nil {
			err = shortestRun(name+", estimating", func() error { _, err := mapping.Estimate(d); return err })
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func compile(path string, device *perf.Device) (*graph.Graph, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	traced, err := model.Read(&frontend.Model{Files: os.ReadFile, Path: path, Data: data})
	if err == nil {
		err = traced.Graph.Bind(nil)
	}
	if err != nil {
		return nil, err
	}
	options := optimize.Options{Device: device}
	lowered, err := lower.Lower(traced.Graph, options.Rules())
	if err != nil {
		return nil, err
	}
	return optimize.Run(lowered, options)
}

func shortestRun(what string, work func() error) error {
	const runs = 10
	shortest := time.Hour
	for range runs {
		start := time.Now()
		if err := work(); err != nil {
			return err
		}
		shortest = min(shortest, time.Since(start))
	}
	fmt.Printf("%s: %v\n", what, shortest.Round(time.Millisecond))
	return nil
}
