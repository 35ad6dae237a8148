package xls_test

import (
	"errors"
	"flag"
	"fmt"
	"strings"
	"testing"

	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/graph/circuit/circuittest"
	"github.com/alkaid-build/alkaid/graph/circuit/sim"
	"github.com/alkaid-build/alkaid/graph/graphtest"
	"github.com/alkaid-build/alkaid/graph/num"
	"github.com/alkaid-build/alkaid/internal/testenv"
	"github.com/alkaid-build/alkaid/targets"
	"github.com/alkaid-build/alkaid/targets/xls"
	"github.com/alkaid-build/alkaid/toolchain"
	"github.com/alkaid-build/alkaid/verify"
)

var seeds = flag.Uint64("seeds", 30, "how many random graphs to try")

// check interprets a graph's IR, after any replacements, and compares the results.
func check(t *testing.T, name string, g *graph.Graph, oldNew ...string) error {
	t.Helper()
	job := verify.Job{Design: targets.Design{Name: name, Graph: g}, Inputs: graphtest.Samples(g, 1, 30)}
	files, err := xls.Emit(job.Design)
	if err != nil {
		t.Fatal(err)
	}
	job.Files = []targets.File{{Path: files[0].Path, Data: []byte(strings.NewReplacer(oldNew...).Replace(string(files[0].Data)))}}
	trace, err := verify.XLS(t.Context(), verify.Options{}, job)
	if toolchain.IsMissing(err) {
		testenv.Found(t, "XLS", err)
	}
	if err == nil {
		_, err = verify.Compare(g, job, trace)
	}
	return err
}

func TestRandomGraphs(t *testing.T) {
	t.Parallel()
	for seed := range *seeds {
		opts := graphtest.Options{Adders: true, NoGuard: true, Size: 300, MaxWidth: []int{6, 12, 24, 0, 600}[seed%5]}
		if seed%2 == 0 {
			opts.Rules = graph.AllRules
		}
		if err := check(t, fmt.Sprint("seed", seed), graphtest.Random(seed, opts)); err != nil {
			t.Errorf("seed %d: %v", seed, err)
		}
	}
}

func TestRandomCircuits(t *testing.T) {
	t.Parallel()
	for seed := range *seeds / 2 {
		c := circuittest.Random(seed)
		job := verify.Job{Design: targets.Design{Name: "state"}.WithCircuit(c)}
		job.Inputs, job.Files = graphtest.Samples(job.Design.Graph, 1, 60), testenv.Must(xls.Emit(job.Design))
		trace, err := verify.XLS(t.Context(), verify.Options{}, job)
		if toolchain.IsMissing(err) {
			testenv.Found(t, "XLS", err)
		}
		if want := testenv.Must(sim.Run(c, job.Inputs)); err != nil || fmt.Sprint(trace.Outputs) != fmt.Sprint(want) {
			t.Errorf("seed %d: got %v and %v, want %v", seed, err, trace.Outputs, want)
		}
	}
}

// total adds up an input of each name.
func total(names ...string) *graph.Graph {
	b := graph.NewBuilder(0)
	sum := b.Int(1)
	for _, name := range names {
		sum = b.Add(sum, b.AddInput(graph.Port{Name: name, Format: num.Format{Bits: 4}}, 1)[0])
	}
	b.Outputs = []graph.Port{{Name: "y", Format: graph.FormatFor(b.Range(sum), 0), Elems: []graph.ID{sum}}}
	return b.Graph
}

func TestAwkwardNames(t *testing.T) {
	t.Parallel()
	names := strings.Fields(`add add.1 add_1 literal id value bits block chan clock false fn next package proc reg ret source stage
		token top true 2x é __x x__1 x _`)
	if err := errors.Join(check(t, "top", total(append(names, "a\nb", "")...)), check(t, "no inputs", total())); err != nil {
		t.Error(err)
	}
}

func TestWrongIRIsAMismatch(t *testing.T) {
	t.Parallel()
	if _, ok := errors.AsType[*verify.Mismatch](check(t, "f", total("a", "b"), "add", "sub")); !ok {
		t.Error("subtracting passed for adding")
	}
}
