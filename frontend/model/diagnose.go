package model

import (
	"bytes"
	"encoding/json"
	"regexp"

	"github.com/alkaid-build/alkaid/internal/textfile"
)

const (
	supported   = "alkaid reads Keras (.keras, .h5), ONNX, XGBoost (.json, .ubj), LightGBM text, conifer, torchlogix and ALIR files"
	fromPyTorch = "export the network with Brevitas as QONNX or QCDQ, or with torchlogix as a circuit"
)

// mistake is a kind of file that people pass for a model, known by its first bytes.
type mistake struct {
	offset int
	magic  string
	advice string
}

const pickle = "this is a Python pickle, which only running its code can read; " +
	"save trees with the library's save_model or with skl2onnx, or " + fromPyTorch

var mistakes = []mistake{
	{0, "version https://git-lfs", "this is a Git LFS pointer, not the model; run `git lfs pull`"},
	{0, "/annex/objects/", "this is a git-annex pointer, not the model; run `git annex get`"},
	{0, "\x80\x02", pickle},
	{0, "\x80\x03", pickle},
	{0, "\x80\x04", pickle},
	{0, "\x80\x05", pickle},
	{0, "\x93NUMPY", "this is a NumPy array, not a model; " + supported},
	{4, "TFL3", "this is a TensorFlow Lite model; convert it to QDQ ONNX, or pass the Keras file"},
	{4, "ORTM", "this is ONNX Runtime's own format; pass the .onnx file that it was made from"},
	{0, "GGUF", "this is a GGUF model; " + supported},
	{0, "binf", "this is XGBoost's old binary format; load it in XGBoost and call save_model(\"model.json\")"},
	{0, "booster[", "this is an XGBoost dump, which lacks the base score; call save_model(\"model.json\") instead"},
	{8, `{"`, "this is a safetensors file, which has weights but no network; " + fromPyTorch},
	{0, "PK\x03\x04", "this zip archive is not a whole .keras file; unpack it, or copy the model again"},
	{0, "\x1f\x8b", "this is a gzip file, but not whole ALIR; unpack it, or copy it again"},
}

// diagnose says what a file that no reader takes is, and what to do.
func diagnose(data []byte) string {
	if isTorchArchive(data) {
		return "this is a PyTorch checkpoint, which only running its code can read; " + fromPyTorch
	}
	text, err := textfile.Decode(data)
	if err != nil {
		text = data
	}
	for _, m := range mistakes {
		if bytes.HasPrefix(text[min(m.offset, len(text)):], []byte(m.magic)) && (m.offset != 8 || text[7] == 0) {
			return m.advice
		}
	}
	return diagnoseText(bytes.TrimSpace(text))
}

func isTorchArchive(data []byte) bool {
	return bytes.HasPrefix(data, []byte("PK\x03\x04")) && bytes.Contains(data, []byte("/data.pkl"))
}

func diagnoseText(text []byte) string {
	has := func(word string) bool { return bytes.Contains(text, []byte(word)) }
	switch {
	case len(text) == 0:
		return "the model file is empty; save or copy it again"
	case regexp.MustCompile(`^(?i)<(!doctype html|html)`).Match(text):
		return "this is a web page, not the model; download the raw file"
	case text[0] != '{' && text[0] != '[':
		return "this is not a model file; " + supported
	case has(`"nodeid"`):
		return "this is an XGBoost dump, which lacks the base score; call save_model(\"model.json\") instead"
	case has(`"tree_structure"`):
		return "this is a LightGBM dump; call save_model(\"model.txt\") instead"
	case !json.Valid(text):
		return "this JSON file is truncated or damaged; save or copy it again"
	}
	return "this JSON file is not a model; " + supported
}
