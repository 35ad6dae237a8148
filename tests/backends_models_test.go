package tests

import (
	"cmp"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/alkaid-build/alkaid/internal/npy"
	"github.com/alkaid-build/alkaid/internal/testenv"
)

// sharedModel is a folder of the corpus, and what a target needs to build it.
type sharedModel struct {
	file, keys string
	// within is how far the framework's own float arithmetic may be from exact.
	within float64
	// samples has the back ends that get only the first rows of inputs.npy.
	samples map[string]int
}

// sharedModels go from small to large.
var sharedModels = []sharedModel{
	{file: "hgq_jsc_733/model.keras"},
	{file: "hgq_jsc_758/model.keras"},
	{file: "xgb_cancer_missing/model.json", within: 1e-5},
	{file: "lgbm_cancer/model.txt", within: 1e-9},
	{file: "torchlogix_digits/circuit.json"},
	{file: "hgq_jsc_771/model.keras"},
	{file: "xgb_digits/model.json", within: 1e-5},
	{file: "skl_forest_digits/model.onnx", within: 1e-6},
	{file: "qkeras_digits_mlp/model.h5", keys: `inputs: {x: "ufixed<5,1>"}`},
	{file: "conifer_ff_regressor/model.json", within: 1e-6},
	{file: "brevitas_digits_cnn/model_qcdq.onnx"},
	{file: "qonnx_tfc_2w2a/model.onnx", within: 1e-6},
	{file: "qonnx_tfc_1w1a/model.onnx", within: 1e-6},
	{file: "finn_tfc_multithreshold/model.onnx"},
	{file: "qkeras_jedinet8/model.h5", keys: `until: scores, inputs: {x: "fixed<12,4>"}, layers: {NodeEdgeProjection: "layers.py:project"}`},
	{file: "hgq_linformer16/model.keras"},
	{file: "qonnx_kws_w3a3/model.onnx", within: 1e-5},
	// Unrolled it has 23 million LUTs, more than any FPGA, and no tool loads that in 12 GB.
	{
		file: "qkeras_rn07_cifar/model.h5", keys: `until: scores, inputs: {x: "ufixed<8,0>"}, ii: 1024`,
		samples: map[string]int{"verilog": 8, "vhdl": 2, "vitis": 4, "oneapi": 4, "xls": 2},
	},
}

func TestSharedModelsInEveryBackEnd(t *testing.T) {
	if !*large {
		t.Skip("needs -large")
	}
	needEveryBackEnd(t)
	folders := testenv.Must(filepath.Glob(filepath.Join(testenv.Shared(t, "models"), "*", "inputs.npy")))
	if len(folders) != len(sharedModels) {
		t.Errorf("the corpus has %d models, and the list %d", len(folders), len(sharedModels))
	}
	for _, m := range sharedModels {
		t.Run(filepath.Dir(m.file), m.test)
	}
}

// test holds the evaluator to the framework's outputs, and each back end to the evaluator's very bits.
func (m sharedModel) test(t *testing.T) {
	w, dir := workspace{t, t.TempDir()}, testenv.Shared(t, "models", filepath.Dir(m.file))
	w.write("layers.py", []byte("def project(x, adjacency):\n    return adjacency[0] @ x"))
	w.write("alkaid.yaml", fmt.Appendf(nil, "kernels: {net: {model: %q, %s}}", testenv.Shared(t, "models", m.file), m.keys))
	outputs := "outputs.npy"
	if strings.Contains(m.keys, "until") {
		outputs = "logits.npy"
	}
	exact := w.run(":net", filepath.Join(dir, "inputs.npy"))
	if !slices.EqualFunc(exact, readArray(t, filepath.Join(dir, outputs)), func(a, b float64) bool { return math.Abs(a-b) <= m.within }) {
		t.Errorf("the results differ from %s", outputs)
	}
	inputs := testenv.Must(npy.Parse(readFile(t, filepath.Join(dir, "inputs.npy"))))
	for _, backEnd := range executedBackEnds() {
		t.Run(backEnd, func(t *testing.T) {
			w, all := workspace{t, w.dir}, inputs.Shape[0]
			samples, first := cmp.Or(m.samples[backEnd], all), *inputs
			first.Shape, first.Data = slices.Concat([]int{samples}, inputs.Shape[1:]), inputs.Data[:len(inputs.Data)/all*samples]
			w.write("x.npy", first.Encode())
			w.alkaid("run", ":net", "--engine", backEnd, "--input", "x.npy", "--output", "got.npy")
			if !slices.Equal(readArray(t, filepath.Join(w.dir, "got.npy")), exact[:len(exact)/all*samples]) {
				t.Error("the results differ from the evaluator's")
			}
		})
	}
}
