package planner

import (
	"strings"
	"testing"

	"github.com/alkaid-build/alkaid/internal/testenv"
	"github.com/alkaid-build/alkaid/verify"
)

// The hardware here is built from another source than the reference, and
// differs from it on one input.
func TestWrongHardwareFailsEveryCheck(t *testing.T) {
	testenv.Tool(t, "iverilog")
	testenv.Tool(t, "yosys")
	p := newProject(t)
	p.write("alkaid.yaml", `{defaults: {emit: [verilog, alir]}, kernels: {
		f: {source: k.py, inputs: {x: u12}}, g: {source: k.py, inputs: {x: u12}}}}`)
	p.write("k.py", "def f(x):\n    return x + 1\ndef g(x):\n    return x + 1 + (x == 11)\n")
	planner, selection := p.plan()
	var checks []Check
	compare := func(right *target) error {
		return planner.withTarget(selection.Targets[1], func(wrong *target) (err error) {
			if err = wrong.optimize(); err == nil {
				wrong.lowered = right.lowered
				checks, err = wrong.check(t.Context(), TestOptions{Engine: verify.Icarus, Samples: 1, Formal: true})
			}
			return err
		})
	}
	p.must(planner.parallel(1, func(int) error { return planner.withTarget(selection.Targets[0], compare) }))
	if len(checks) != 3 {
		t.Fatalf("got %d checks, want 3", len(checks))
	}
	for _, c := range checks {
		if c.Status != Failed || !strings.Contains(c.err.Error(), "input x = 11") {
			t.Errorf("%s %s: %v", c.Name, c.Status, c.err)
		}
	}
}
