package kernel

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"io/fs"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/alkaid-build/alkaid/frontend"
	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/graph/eval"
	"github.com/alkaid-build/alkaid/graph/lower"
	"github.com/alkaid-build/alkaid/graph/num"
	"github.com/alkaid-build/alkaid/graph/tensor"
	"github.com/alkaid-build/alkaid/internal/testenv"
	"github.com/alkaid-build/alkaid/schema"
)

var sampleCount = flag.Int("samples", 16, "inputs on which each kernel is compared with NumPy")

// A test kernel gives its inputs' types in a comment: "def f(a, b):  # in: s8[4] u3".
// A last word "float" says that its outputs are unrounded, so that it is not lowered,
// and "close" that they also depend on the last bits of the C library. "lowered" skips
// the replay on constants, which cannot index out of bounds even in an untaken branch.
var kernelPattern = regexp.MustCompile(`(?m)^def (\w+)\((.*)\).*# in: ?(.*)$`)

type testKernel struct {
	Module, Function string
	Samples          []map[string]sampleInput
	inputs           []frontend.Input
	mode             string
}

type sampleInput struct {
	DType  string
	Shape  []int
	Values []float64
	codes  []num.Int
}

type oracleResult struct {
	Error   string
	Outputs []struct {
		Name   string
		Shape  []int
		Values []string
	}
}

func folder(dir string) frontend.Files {
	return func(path string) ([]byte, error) { return fs.ReadFile(os.DirFS(dir), path) }
}

func kernelsIn(t testing.TB, file string) (kernels []testKernel) {
	source, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	for _, match := range kernelPattern.FindAllStringSubmatch(string(source), -1) {
		k := testKernel{Module: strings.TrimSuffix(filepath.Base(file), ".py"), Function: match[1]}
		names := strings.Split(match[2], ", ")
		for i, word := range strings.Fields(match[3]) {
			if word == "float" || word == "close" || word == "lowered" {
				k.mode = word
				continue
			}
			declared, err := schema.ParseType(word)
			if err != nil {
				t.Fatalf("%s: %v", k.Function, err)
			}
			name, _, _ := strings.Cut(names[i], ":")
			k.inputs = append(k.inputs, frontend.Input{Name: name, Shape: declared.Shape, Format: declared.Format})
		}
		kernels = append(kernels, k)
	}
	return kernels
}

func (k *testKernel) trace(dir string) (frontend.Traced, error) {
	return Trace(Request{Files: folder(dir), Source: k.Module + ".py", Function: k.Function, Inputs: k.inputs})
}

// draw adds samples: the two extremes, then random ones, some with many ties.
func (k *testKernel) draw(random *rand.Rand) {
	for i := range *sampleCount {
		sample := map[string]sampleInput{}
		for _, input := range k.inputs {
			lo, _ := input.Format.Codes().Lo.Int64()
			hi, _ := input.Format.Codes().Hi.Int64()
			if i < 2 {
				lo, hi = []int64{lo, hi}[i], []int64{lo, hi}[i]
			} else if i%4 == 0 {
				lo, hi = max(lo, -2), min(hi, 2)
			}
			s := sampleInput{DType: "int64", Shape: input.Shape}
			if input.Format.Frac > 0 {
				s.DType = "float64"
			}
			for range tensor.Size(input.Shape) {
				code := lo + random.Int64N(hi-lo+1)
				s.codes, s.Values = append(s.codes, num.I(code)), append(s.Values, math.Ldexp(float64(code), -input.Format.Frac))
			}
			sample[input.Name] = s
		}
		k.Samples = append(k.Samples, sample)
	}
}

func runOracle(t *testing.T, dir string, kernels []testKernel) (results [][]oracleResult) {
	request, err := json.Marshal(kernels)
	if err != nil {
		t.Fatal(err)
	}
	var stderr bytes.Buffer
	cmd := exec.Command(testenv.Python(t), "-B", filepath.Join(testenv.Root(), "frontend/kernel/testdata/oracle.py"))
	cmd.Dir, cmd.Stdin, cmd.Stderr = dir, bytes.NewReader(request), &stderr
	cmd.Env = append(os.Environ(), "PYTHONPATH="+filepath.Join(testenv.Root(), "python"))
	out, err := cmd.Output()
	if err == nil {
		err = json.Unmarshal(out, &results)
	}
	if err != nil {
		t.Fatalf("%v\n%s", err, &stderr)
	}
	return results
}

func parseScalar(text string) tensor.Scalar {
	if v, ok := num.Parse(text); ok {
		return tensor.Integer(v)
	}
	v, _ := strconv.ParseFloat(text, 64)
	return tensor.Float(v)
}

// differs describes the first difference from NumPy's outputs.
func differs(g *tensor.Graph, got []tensor.Array, want oracleResult, tolerant bool) error {
	if len(got) != len(want.Outputs) {
		return fmt.Errorf("%d outputs, want %d", len(got), len(want.Outputs))
	}
	for i, out := range want.Outputs {
		if g.Outputs[i].Name != out.Name || !slices.Equal(got[i].Shape, out.Shape) {
			return fmt.Errorf("output %s has shape %v, want %s of %v", g.Outputs[i].Name, got[i].Shape, out.Name, out.Shape)
		}
		for j, s := range got[i].Flat() {
			w := parseScalar(out.Values[j])
			near := tolerant && math.Abs(s.Float64()-w.Float64()) <= 1e-12*max(1, math.Abs(w.Float64()))
			if !s.Same(w) && !near && s.String() != w.String() {
				return fmt.Errorf("%s[%d] = %s, want %s", out.Name, j, s, w)
			}
		}
	}
	return nil
}

func (k *testKernel) replay(g *tensor.Graph, sample map[string]sampleInput) (outputs []tensor.Array, err error) {
	var inputs []tensor.Array
	for _, input := range k.inputs {
		codes := sample[input.Name].codes
		inputs = append(inputs, tensor.Generate(input.Shape, func(i int) tensor.Scalar {
			return tensor.Fixed(num.Fixed{Mant: codes[i], Exp: -input.Format.Frac})
		}))
	}
	err = tensor.Try(func() { outputs = tensor.NewBuilder().Call(g, nil, inputs...) })
	return outputs, err
}

// simulate runs the lowered graph, and returns nil if the sample is undefined.
func (k *testKernel) simulate(program *eval.Program, sample map[string]sampleInput) (outputs []tensor.Array) {
	var codes []num.Int
	for _, input := range k.inputs {
		codes = append(codes, sample[input.Name].codes...)
	}
	g := program.Graph()
	if program.Rows([][]num.Int{codes})[0] == nil {
		return nil
	}
	values := g.Values(codes)
	for _, port := range g.Outputs {
		outputs = append(outputs, tensor.Generate(port.Shape, func(i int) tensor.Scalar {
			return tensor.Fixed(num.Fixed{Mant: values[port.Elems[i]], Exp: -port.Format.Frac})
		}))
	}
	return outputs
}

// check compares the traced graph, and its lowering, with what Python gave.
func (k *testKernel) check(t *testing.T, dir string, want []oracleResult) {
	if !slices.ContainsFunc(want, func(r oracleResult) bool { return r.Error == "" }) {
		t.Fatalf("Python has no result: %s", want[0].Error)
	}
	traced, err := k.trace(dir)
	if err != nil {
		t.Fatal(err)
	}
	var lowered *eval.Program
	if k.mode == "" || k.mode == "lowered" {
		g, err := lower.Lower(traced.Graph, graph.AllRules)
		if err != nil {
			t.Fatalf("lowering: %v", traced.Origins.Locate(err))
		}
		lowered = eval.Compile(g)
	}
	for i, sample := range k.Samples {
		if want[i].Error != "" {
			if lowered != nil && k.simulate(lowered, sample) != nil {
				t.Fatalf("%s is not reported\non %v", want[i].Error, k.valuesOf(sample))
			}
			continue
		}
		got, err := k.replay(traced.Graph, sample)
		if k.mode == "lowered" {
			err = nil
		} else if err == nil {
			err = differs(traced.Graph, got, want[i], k.mode == "close")
		}
		if err == nil && lowered != nil {
			if err = differs(traced.Graph, k.simulate(lowered, sample), want[i], false); err != nil {
				err = fmt.Errorf("once lowered, %w", err)
			}
		}
		if err != nil {
			t.Fatalf("%v\non %v", err, k.valuesOf(sample))
		}
	}
}

func (k *testKernel) valuesOf(sample map[string]sampleInput) (values [][]float64) {
	for _, input := range k.inputs {
		values = append(values, sample[input.Name].Values)
	}
	return values
}

var kernelFolder = flag.String("kernels", "testdata/kernels", "the folder of kernels to compare with NumPy")

func TestKernelsEqualNumPy(t *testing.T) {
	files, _ := filepath.Glob(filepath.Join(*kernelFolder, "*.py"))
	var kernels []testKernel
	for _, file := range files {
		kernels = append(kernels, kernelsIn(t, file)...)
	}
	if len(kernels) == 0 {
		t.Fatal("no kernels")
	}
	random := rand.New(rand.NewPCG(1, 2))
	for i := range kernels {
		kernels[i].draw(random)
	}
	for i, want := range runOracle(t, *kernelFolder, kernels) {
		k := &kernels[i]
		t.Run(k.Module+"/"+k.Function, func(t *testing.T) { k.check(t, *kernelFolder, want) })
	}
}
