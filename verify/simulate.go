// Package verify checks emitted hardware against a graph: by simulation on
// chosen inputs, and by proof.
package verify

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/graph/num"
	"github.com/alkaid-build/alkaid/targets"
	"github.com/alkaid-build/alkaid/targets/rtl"
	"github.com/alkaid-build/alkaid/targets/verilog"
	"github.com/alkaid-build/alkaid/toolchain"
)

// Options says how outside tools are run. The zero value is usable.
type Options struct {
	Engine Engine
	// Dir is the folder for scratch files and logs. With none, a temporary one is
	// used, and kept only if a tool fails.
	Dir string
	// Limit, unless 0, is how long each run of a tool may take.
	Limit time.Duration
	// Seed decides when the two ends of a handshake stall.
	Seed uint64
}

// Job is a design and the samples to put through it.
type Job struct {
	Design targets.Design
	// Files is the design's code. With none, Simulate emits the Verilog.
	Files []targets.File
	// Inputs holds a row of raw integers for each sample.
	Inputs [][]num.Int
	// Stateful says that a result depends on the samples before it.
	Stateful bool
	// ByCycle says that Files hold a function of one cycle, with the design's Controls
	// among its ports. RTL always has those.
	ByCycle bool
	// Preamble, if any, is for a circuit's last input ports, which Inputs then leaves
	// out. They show its rows after the first reset, one a cycle, and then stay 0.
	Preamble [][]num.Int
}

// Trace is what a simulator saw at a design's outputs.
type Trace struct {
	Engine Engine
	// Ports gives the formats of Outputs.
	Ports []graph.Port
	// Outputs holds a row of raw integers for each sample.
	Outputs [][]num.Int
	// Unknown marks the outputs that had an X or Z bit. Their values mean nothing.
	Unknown map[Position]bool
}

// Position is a place in rows of values, counted from 0.
type Position struct{ Sample, Column int }

// Simulate runs all jobs, whose modules need distinct names, in one simulation.
// A pipelined design gets a new sample every cycle, and is read exactly its
// latency later; a handshake also gets resets and stalls. Without a simulator the
// error is a toolchain.MissingError.
func Simulate(ctx context.Context, opts Options, jobs ...Job) ([]Trace, error) {
	b, err := newBench(jobs, opts.Seed)
	if err != nil {
		return nil, err
	}
	engine, err := opts.Engine.resolve(b)
	if err != nil {
		return nil, err
	}
	var traces []Trace
	err = inWorkspace(opts, func(w workspace) error {
		if err := b.write(w); err != nil {
			return err
		}
		if err := engine.simulate(ctx, w, b); err != nil {
			return err
		}
		traces, err = b.readTraces(w, engine)
		return err
	})
	return traces, err
}

// workspace is a folder that tools run in. They are given only names relative to
// it, so nothing in its own path can upset them.
type workspace struct {
	dir   string
	limit time.Duration
}

func inWorkspace(opts Options, work func(workspace) error) error {
	if opts.Dir != "" {
		dir, err := filepath.Abs(opts.Dir)
		if err != nil {
			return err
		}
		return work(workspace{dir, opts.Limit})
	}
	dir, err := os.MkdirTemp("", "alkaid-verify-")
	if err != nil {
		return err
	}
	opts.Dir = dir
	err = inWorkspace(opts, work)
	if _, logged := errors.AsType[*toolchain.RunError](err); logged && !errors.Is(err, context.Canceled) {
		return err
	}
	return errors.Join(err, os.RemoveAll(dir))
}

func (w workspace) path(name string) string { return filepath.Join(w.dir, name) }

func (w workspace) write(name string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(w.path(name)), 0o777); err != nil {
		return err
	}
	return os.WriteFile(w.path(name), data, 0o666)
}

func (w workspace) run(ctx context.Context, tool toolchain.Tool, args ...string) error {
	return tool.Run(ctx, toolchain.Command{Args: args, Dir: w.dir, Limit: w.limit, Log: w.path(tool.Name + ".log")})
}

// verilog returns the top module of a job, and the files of its blocks.
func (j *Job) verilog() (top []byte, blocks []targets.File, err error) {
	files := j.Files
	if files == nil {
		if files, err = verilog.Emit(j.Design); err != nil {
			return nil, nil, fmt.Errorf("%s: %w", j.Design.Name, err)
		}
	}
	return files[0].Data, rtl.BlockFiles(j.Design, verilog.NamesOf(j.Design).Module), nil
}
