package planner

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/alkaid-build/alkaid/internal/timeline"
	"github.com/alkaid-build/alkaid/schema"
	"github.com/alkaid-build/alkaid/toolchain"
	"github.com/alkaid-build/alkaid/verify"
)

// TestOptions says how to test.
type TestOptions struct {
	// Engine is one of Engines, or empty. Its back end is checked even if not emitted.
	Engine  verify.Engine
	Limit   time.Duration // on one run of a simulator
	Samples int
	Seed    uint64
	// Strict fails a target if any of its checks lacks a tool.
	Strict      bool
	Formal      bool
	FormalLimit time.Duration // on the proof of one target
}

func (o TestOptions) simulation() verify.Options {
	return verify.Options{Engine: o.Engine, Limit: o.Limit, Seed: o.Seed}
}

// testedBackEnds returns those that a target emits, and the one that the options select.
func (t *target) testedBackEnds(o TestOptions) []backEnd {
	return slices.DeleteFunc(slices.Clone(backEnds), func(b backEnd) bool { return !slices.Contains(t.Emit, b.name) && !b.selectedBy(o.Engine) })
}

// Tested is the outcome of testing one target. Err is also set if a check failed.
type Tested struct {
	Built
	Checks []Check
}

// Check is one comparison that a test made.
type Check struct {
	Name   string `json:"name"`
	Status Status `json:"status"`
	Detail string `json:"detail"`
	err    error
	// simulates says that the check has an outside tool execute emitted code.
	simulates bool
}

// Err says in full why the check failed or was skipped.
func (c Check) Err() error { return c.err }

// Status is the outcome of a Check.
type Status string

// The outcomes.
const (
	Passed  Status = "passed"
	Failed  Status = "failed"
	Skipped Status = "skipped" // for want of a tool
)

// Test builds targets, and checks what they emit against their sources.
func (p *Planner) Test(ctx context.Context, selected []*schema.Target, o TestOptions) []Tested {
	results := make([]Tested, len(selected))
	p.eachTarget(len(selected), func(i int) error {
		r := &results[i]
		var failure error
		r.Built = p.buildInPlace(selected[i], func(t *target) {
			if p.stopped.Load() {
				failure = ErrStopped
				return
			}
			defer p.options.Timeline.Start(timeline.Actions, "test", t.Label.String())()
			failure = t.locate(guard(func() (err error) { r.Checks, err = t.check(ctx, o); return err }))
		})
		r.Err = errors.Join(r.Err, failure, firstError(r.Checks, Failed))
		return r.Err
	})
	simulated := slices.ContainsFunc(results, func(r Tested) bool {
		return slices.ContainsFunc(r.Checks, func(c Check) bool { return c.simulates && c.Status != Skipped })
	})
	for i := range results {
		if r := &results[i]; r.Err == nil && (o.Strict || !simulated) {
			r.Err = firstError(r.Checks, Skipped)
		}
	}
	return results
}

// firstError returns the error of the first check that has a status.
func firstError(checks []Check, status Status) error {
	if at := slices.IndexFunc(checks, func(c Check) bool { return c.Status == status }); at >= 0 {
		return checks[at].err
	}
	return nil
}

// outcome turns what a comparison returned into a Check.
func (t *target) outcome(name, detail string, err error) Check {
	switch {
	case toolchain.IsMissing(err):
		return Check{Name: name, Status: Skipped, Detail: err.Error(), err: err}
	case err != nil:
		cause, _, _ := strings.Cut(err.Error(), "\n") // only a target's first failure is printed in full
		return Check{Name: name, Status: Failed, Detail: cmp.Or(detail, cause), err: t.locate(err)}
	}
	return Check{Name: name, Status: Passed, Detail: detail}
}
