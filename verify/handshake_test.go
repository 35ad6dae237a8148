package verify_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/graph/num"
	"github.com/alkaid-build/alkaid/internal/testenv"
	"github.com/alkaid-build/alkaid/targets"
	"github.com/alkaid-build/alkaid/targets/rtl/rtltest"
	"github.com/alkaid-build/alkaid/targets/verilog"
	"github.com/alkaid-build/alkaid/toolchain"
	"github.com/alkaid-build/alkaid/verify"
)

func TestBrokenHandshakesAreFound(t *testing.T) {
	t.Parallel()
	testenv.Tool(t, toolchain.Icarus)
	b := graph.NewBuilder(graph.AllRules)
	x := rtltest.Input(b, "x", num.Format{Bits: 8}, 2)
	d := targets.Design{Name: "k", Graph: rtltest.Output(b, "y", b.Add(x[0], x[1])), Interface: targets.AXIS}
	d.Schedule = d.Schedule.WithPortRegisters(d.Graph)
	for _, fault := range []struct{ name, pattern, replacement, want string }{
		{"always ready", `assign in_ready = \w+`, "assign in_ready = !rst", "in_ready should be 0"},
		{"waits for the sink", `assign in_ready = \w+`, "assign in_ready = out_ready && !rst", "in_ready should be 1"},
		{"resets only once", `= rst \?`, "= rst && !in_valid ?", "out_valid should be 0"},
		{"repeats", `, in_valid\}`, ", 1'b1}", "should be"},
		{"drops an input", `if \(\w+\) (begin\s+in_)`, "$1", "mismatch"},
		{"moves an output", `if \(\w+\) (begin\s+sum_)`, "$1", "changed while it waited"},
	} {
		job := rtltest.Sampled(d, 100)
		var err error
		if job.Files, err = verilog.Emit(d); err != nil {
			t.Fatal(err)
		}
		job.Files[0].Data = regexp.MustCompile(fault.pattern).ReplaceAll(job.Files[0].Data, []byte(fault.replacement))
		if _, err = verify.Check(t.Context(), verify.Options{Engine: verify.Icarus}, d.Graph, job); err == nil || !strings.Contains(err.Error(), fault.want) {
			t.Errorf("%s: got %v, want %q", fault.name, err, fault.want)
		}
	}
}
