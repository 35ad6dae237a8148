package differential

import (
	"bufio"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/alkaid-build/alkaid/frontend/kernel"
	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/graph/eval"
	"github.com/alkaid-build/alkaid/graph/graphtest"
	"github.com/alkaid-build/alkaid/graph/lower"
	"github.com/alkaid-build/alkaid/graph/num"
	"github.com/alkaid-build/alkaid/graph/tensor"
	"github.com/alkaid-build/alkaid/internal/testenv"
	"github.com/alkaid-build/alkaid/optimize"
	"github.com/alkaid-build/alkaid/optimize/schedule"
	"github.com/alkaid-build/alkaid/perf"
	"github.com/alkaid-build/alkaid/targets"
	"github.com/alkaid-build/alkaid/verify"
)

var (
	programs  = flag.Uint64("programs", 1000, "how many programs to check in the interpreter")
	simulated = flag.Uint64("simulated", 60, "how many of them to simulate as Verilog too")
	firstSeed = flag.Uint64("seed", 0, "the seed of the first program")
)

const samplesPerProgram = 24

// checker holds a running NumPy.
type checker struct {
	*testing.T
	requests *json.Encoder
	answers  *json.Decoder
	// sabotage, if set, changes the optimised graph.
	sabotage func(*graph.Graph)
}

func newChecker(t *testing.T) *checker {
	python := exec.Command(testenv.Python(t), filepath.Join("testdata", "oracle.py"))
	python.Env = append(os.Environ(), "PYTHONPATH="+filepath.Join(testenv.Root(), "python"), "OPENBLAS_NUM_THREADS=1")
	python.Stderr = os.Stderr
	in, errIn := python.StdinPipe()
	out, errOut := python.StdoutPipe()
	if err := errors.Join(errIn, errOut, python.Start()); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = errors.Join(in.Close(), python.Wait()) })
	return &checker{T: t, requests: json.NewEncoder(in), answers: json.NewDecoder(bufio.NewReader(out))}
}

// numpy returns the outputs for each sample, or nil where NumPy has none.
func (c *checker) numpy(p *program, samples [][]num.Int) [][]float64 {
	var ports []map[string]any
	for _, in := range p.inputs {
		ports = append(ports, map[string]any{"shape": in.Shape, "frac": in.Format.Frac})
	}
	rows := make([][]int64, len(samples))
	for i, sample := range samples {
		for _, v := range sample {
			rows[i] = append(rows[i], v.Low64())
		}
	}
	var answer struct {
		Rows  [][]float64
		Error string
	}
	err := errors.Join(c.requests.Encode(map[string]any{"source": p.source(), "ports": ports, "rows": rows}), c.answers.Decode(&answer))
	if err != nil || answer.Error != "" {
		c.Fatalf("NumPy: %v %s\n%s", err, answer.Error, p)
	}
	return answer.Rows
}

// optionsFor varies the device, and sometimes leaves a pass out.
func (c *checker) optionsFor(seed uint64) optimize.Options {
	devices, passes := perf.Names(), optimize.PassNames()
	device, err := perf.Builtin(devices[seed%uint64(len(devices))])
	if err != nil {
		c.Fatal(err)
	}
	o := optimize.Options{Device: device, Primitives: seed%3 == 1 && device.Family.HasAMDPrimitives()}
	if seed%5 == 4 {
		o.Disabled = []string{passes[seed/5%uint64(len(passes))]}
	}
	return o
}

func (c *checker) check(p *program, seed uint64, simulate bool) error {
	request := kernel.Request{
		Files:  func(string) ([]byte, error) { return []byte(p.source()), nil },
		Source: "kernel.py", Function: "kernel", Inputs: p.inputs,
	}
	traced, err := kernel.Trace(request)
	if err != nil {
		return c.refusal(p, seed, err)
	}
	o := c.optionsFor(seed)
	lowered, err := lower.Lower(traced.Graph, o.Rules())
	if err != nil {
		return c.refusal(p, seed, traced.Origins.Locate(err))
	}
	finished, err := optimize.Run(lowered, o)
	if err != nil {
		return err
	}
	if c.sabotage != nil {
		c.sabotage(finished)
	}
	samples := graphtest.Samples(lowered, seed, samplesPerProgram)
	want := c.numpy(p, samples)
	if err := errors.Join(compare("unoptimised", lowered, samples, want), compare("optimised", finished, samples, want)); err != nil || !simulate {
		return err
	}
	plan, err := schedule.Pipeline(finished, o.Device, schedule.Goal{Stages: int(seed % 4)})
	if err != nil {
		return err
	}
	design := targets.Design{Name: "kernel", Graph: finished, Schedule: plan, Device: o.Device, Primitives: o.Primitives}
	_, err = verify.Check(c.Context(), verify.Options{Engine: verify.Icarus}, lowered, verify.Job{Design: design, Inputs: samples})
	return err
}

// refusal returns err, unless NumPy has no result for the program either.
func (c *checker) refusal(p *program, seed uint64, err error) error {
	ports := graph.NewBuilder(0)
	for _, in := range p.inputs {
		ports.AddInput(graph.Port{Shape: in.Shape, Format: in.Format}, tensor.Size(in.Shape))
	}
	rows := c.numpy(p, graphtest.Samples(ports.Graph, seed, samplesPerProgram))
	if slices.ContainsFunc(rows, func(row []float64) bool { return row != nil }) {
		return err
	}
	return nil
}

func compare(stage string, g *graph.Graph, samples [][]num.Int, want [][]float64) error {
	for i, row := range eval.Compile(g).Rows(samples) {
		if want[i] == nil {
			continue
		}
		if len(row) != len(want[i]) {
			return fmt.Errorf("%s: %d values for %v, want %d", stage, len(row), verify.DescribeInputs(g, samples[i]), len(want[i]))
		}
		column := 0
		for _, port := range g.Outputs {
			for element := range port.Elems {
				got := num.Fixed{Mant: row[column], Exp: -port.Format.Frac}
				if expected, _ := num.FromFloat(want[i][column]); got.Cmp(expected) != 0 {
					return fmt.Errorf("%s: %s[%d] is %s for %v, want %s", stage, port.Name, element, got, verify.DescribeInputs(g, samples[i]), expected)
				}
				column++
			}
		}
	}
	return nil
}

// firstFailure returns the first failing program from seed on, shrunk.
func (c *checker) firstFailure(seed, end uint64) (uint64, *program, error) {
	for ; seed < end; seed++ {
		check := func(p *program) error { return c.check(p, seed, seed-*firstSeed < *simulated && c.sabotage == nil) }
		if p := generate(seed); check(p) != nil {
			p = shrink(p, func(p *program) bool { return check(p) != nil })
			return seed, p, check(p)
		}
	}
	return end, nil, nil
}

func TestRandomProgramsAgreeWithNumPy(t *testing.T) {
	testenv.Tool(t, "iverilog")
	testenv.Tool(t, "yosys") // for the models of primitives
	c, end := newChecker(t), *firstSeed+*programs
	const mostFailures = 8
	for seed, failures := *firstSeed, 0; seed < end && failures < mostFailures; seed, failures = seed+1, failures+1 {
		var p *program
		var err error
		if seed, p, err = c.firstFailure(seed, end); p != nil {
			t.Errorf("seed %d: %v\n%s", seed, err, p)
		}
	}
}

func TestPlantedBugsAreCaughtAndShrunk(t *testing.T) {
	bugs := map[string]func(n *graph.Node){
		"a shift goes one too far": func(n *graph.Node) {
			if n.Op == graph.Shr {
				n.Imm++
			}
		},
		"a comparison's operands are swapped": func(n *graph.Node) {
			if n.Op == graph.Less {
				n.Args[0], n.Args[1] = n.Args[1], n.Args[0]
			}
		},
		"an or becomes an exclusive or": func(n *graph.Node) {
			if n.Op == graph.Or {
				n.Op = graph.Xor
			}
		},
	}
	c := newChecker(t)
	for what, bug := range bugs {
		c.sabotage = func(g *graph.Graph) {
			for id := range g.Nodes {
				bug(&g.Nodes[id])
			}
		}
		_, p, err := c.firstFailure(0, 300)
		if p == nil || !strings.HasPrefix(err.Error(), "optimised") {
			t.Errorf("%s: not caught (%v)", what, err)
		} else if statements := strings.Count(p.source(), "\n    v"); statements > 4 || len(p.outputs) > 1 {
			t.Errorf("%s: shrunk only to\n%s", what, p)
		}
	}
}
