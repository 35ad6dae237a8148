package keras_test

import (
	"encoding/json"
	"io/fs"
	"os"
	"path"
	"strings"
	"testing"

	"github.com/alkaid-build/alkaid/frontend"
	"github.com/alkaid-build/alkaid/frontend/keras"
	"github.com/alkaid-build/alkaid/graph/num"
	"github.com/alkaid-build/alkaid/graph/tensor"
	"github.com/alkaid-build/alkaid/internal/testenv"
	"github.com/alkaid-build/alkaid/optimize"
	"github.com/alkaid-build/alkaid/perf"
	"github.com/alkaid-build/alkaid/targets"
	"github.com/alkaid-build/alkaid/toolchain"
	"github.com/alkaid-build/alkaid/verify"
)

// fixture is a model file, and what the scripts in testdata say about it.
type fixture struct {
	Typed, Scores, Simulate bool
	Tolerance               float64
	Errors                  []string

	model           *frontend.Model
	inputType       num.Format
	inputs, outputs []byte
}

// gate is the layer of that name in make_keras2.py.
func gate(b *tensor.Builder, inputs, weights []tensor.Array, config map[string]any) ([]tensor.Array, error) {
	factor := tensor.Of(tensor.Float(config["factor"].(float64)))
	product := b.Map(tensor.Mul, tensor.Exact, b.Map(tensor.Mul, tensor.Exact, inputs[0], inputs[1]), factor)
	return []tensor.Array{b.Map(tensor.Add, tensor.Exact, product, weights[0])}, nil
}

func allFixtures(t testing.TB) (all []fixture) {
	files := fixtureFiles(t)
	paths, err := fs.Glob(files, "*/*/model.*")
	check(t, err)
	for _, file := range paths {
		folder := path.Dir(file)
		if strings.HasSuffix(file, ".weights.h5") {
			continue
		}
		f := fixture{model: modelAt(t, files, file)}
		check(t, json.Unmarshal(contents(t, files, folder+"/case.json"), &f))
		f.model.UntilScores = f.Scores
		if strings.Contains(folder, "custom") {
			f.model.Layers = map[string]frontend.Layer{"Gate": gate}
		}
		if path.Ext(file) == ".json" {
			f.model.Weights = folder + "/model.weights.h5"
		}
		if f.Typed {
			f.inputType = num.Format{Signed: true, Bits: 10, Frac: 5}
		}
		if f.Errors == nil {
			f.inputs, f.outputs = contents(t, files, folder+"/inputs.npy"), contents(t, files, folder+"/outputs.npy")
		}
		all = append(all, f)
	}
	return all
}

func TestFixturesMatchTheirFrameworks(t *testing.T) {
	for _, f := range allFixtures(t) {
		t.Run(f.model.Path, func(t *testing.T) {
			t.Parallel()
			if f.Errors != nil {
				refuses(t, f.model, f.Errors...)
				return
			}
			matches(t, lowered(t, f.model, f.inputType), f.inputs, f.outputs, f.Tolerance)
			if f.Scores {
				f.model.UntilScores = false
				refuses(t, f.model, "softmax", "until: scores")
			}
		})
	}
}

func TestFixturesInVerilog(t *testing.T) {
	testenv.Tool(t, toolchain.Icarus)
	device, err := perf.Builtin(perf.Default)
	check(t, err)
	for _, f := range allFixtures(t) {
		if !f.Simulate {
			continue
		}
		t.Run(f.model.Path, func(t *testing.T) {
			t.Parallel()
			g := lowered(t, f.model, f.inputType)
			finished, err := optimize.Run(g, optimize.Options{Device: device})
			check(t, err)
			job := verify.Job{Design: targets.Design{Name: "fixture", Graph: finished}}
			job.Inputs = matches(t, g, f.inputs, f.outputs, f.Tolerance)
			report, err := verify.Check(t.Context(), verify.Options{Engine: verify.Icarus}, g, job)
			if err != nil || report.Compared != len(job.Inputs) {
				t.Errorf("%d of %d samples compared: %v", report.Compared, len(job.Inputs), err)
			}
		})
	}
}

func BenchmarkRead(b *testing.B) {
	files := os.DirFS(testenv.Shared(b, "models"))
	hgq, err := fs.Glob(files, "*/model.keras")
	check(b, err)
	qkeras, err := fs.Glob(files, "*/model.h5")
	check(b, err)
	for _, file := range append(hgq, qkeras...) {
		m := modelAt(b, files, file)
		m.UntilScores = true
		b.Run(path.Dir(file), func(b *testing.B) {
			for b.Loop() {
				check(b, keras.Read(tensor.NewBuilder(), m))
			}
		})
	}
}

func TestALayerThatTheModelLacksIsRefused(t *testing.T) {
	m := modelAt(t, fixtureFiles(t), "keras3/dense/model.keras")
	m.Layers = map[string]frontend.Layer{"QDens": gate}
	refuses(t, m, "`layers` defines QDens", `did you mean "QDense"?`)
}
