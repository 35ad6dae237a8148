package model_test

import (
	"cmp"
	"os"
	"path"
	"testing"

	"github.com/alkaid-build/alkaid/internal/testenv"
)

var corpus = []struct {
	file, weights, input string
	logits, large        bool
	within               float64
}{
	{file: "hgq_jsc_733/alir.json.gz"},
	{file: "hgq_jsc_733/model.keras"},
	{file: "hgq_jsc_758/model.keras"},
	{file: "hgq_jsc_771/model.keras"},
	{file: "hgq_linformer16/model.keras", large: true},
	{file: "qkeras_digits_mlp/model.h5", input: "ufixed<5,1>"},
	{file: "qkeras_digits_mlp/model.json", weights: "qkeras_digits_mlp/model_weights.h5", input: "ufixed<5,1>"},
	{file: "qkeras_jedinet8/model.h5", input: "fixed<12,4>", logits: true, large: true},
	{file: "qkeras_rn07_cifar/model.h5", input: "ufixed<8,0>", logits: true, large: true},
	{file: "qonnx_tfc_1w1a/model.onnx", within: 1e-6, large: true},
	{file: "qonnx_tfc_2w2a/model.onnx", within: 1e-6, large: true},
	{file: "qonnx_kws_w3a3/model.onnx", within: 1e-5, large: true},
	{file: "finn_tfc_multithreshold/model.onnx", large: true},
	{file: "finn_tfc_multithreshold/model.onnx", within: 1e-6, logits: true, large: true},
	{file: "brevitas_digits_cnn/model_qcdq.onnx"},
	{file: "brevitas_digits_cnn/model_qonnx.onnx", large: true},
	{file: "xgb_digits/model.json", within: 1e-5},
	{file: "xgb_digits/model.ubj", within: 1e-5, input: "ufixed<5,5>"},
	{file: "xgb_cancer_missing/model.json", within: 1e-5},
	{file: "xgb_cancer_missing/model.ubj", within: 1e-5},
	{file: "lgbm_cancer/model.txt", within: 1e-9},
	{file: "skl_forest_digits/model.onnx", within: 1e-6},
	{file: "conifer_ff_regressor/model.json", within: 1e-6},
	{file: "torchlogix_digits/circuit.json"},
}

func TestCorpusMatchesItsFrameworks(t *testing.T) {
	files := os.DirFS(testenv.Shared(t, "models"))
	var verilog simulation
	for _, c := range corpus {
		t.Run(c.file, func(t *testing.T) {
			m, folder, expected := open(files, c.file), path.Dir(c.file), ""
			if m.UntilScores, m.Weights = c.logits, c.weights; c.logits {
				expected = "logits.npy"
			}
			g := mustBuild(t, m, c.input)
			rows := compare(t, g, files, folder+"/inputs.npy", path.Join(folder, cmp.Or(expected, "outputs.npy")), c.within)
			if *simulateAll && !c.large {
				verilog.add(t, g, rows)
			}
		})
	}
	t.Run("verilog", verilog.run)
}
