package keras_test

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/alkaid-build/alkaid/frontend"
	"github.com/alkaid-build/alkaid/frontend/keras"
	"github.com/alkaid-build/alkaid/graph/num"
	"github.com/alkaid-build/alkaid/graph/tensor"
	"github.com/alkaid-build/alkaid/internal/hdf5"
)

func TestTruncatedFiles(t *testing.T) {
	for _, file := range []string{"keras3/dense/model.keras", "keras3/dense/model.h5", "keras3/dense/model.json", "keras2/pruned/model.json"} {
		for _, percent := range []int{10, 50, 99} {
			m := modelAt(t, fixtureFiles(t), file)
			if m.Data = m.Data[:len(m.Data)*percent/100]; !keras.Detect(m.Data) {
				t.Errorf("%d%% of %s is not detected", percent, file)
			}
			refuses(t, m, file, "truncated", "again")
		}
	}
}

func TestWrongWeights(t *testing.T) {
	files := fixtureFiles(t)
	refuses(t, modelAt(t, files, "keras3/dense/model.weights.h5"), "no Keras architecture", "`weights`")
	m := modelAt(t, files, "keras3/dense/model.json")
	for weights, phrase := range map[string]string{
		"":                        "no weights",
		"absent.h5":               "cannot read the weights",
		"keras3/dense/model.json": "not an HDF5 file",
		"keras2/pruned/model.h5":  "must come from this model",
	} {
		m.Weights = weights
		refuses(t, m, phrase)
	}
	m.Weights, m.Data = "keras3/dense/model.weights.h5", bytes.Replace(m.Data, []byte(`"units": 5`), []byte(`"units": 6`), 1)
	refuses(t, m, "layer q_dense", "kernel has shape (4, 5), not (4, 6)")
}

// repacked returns a .keras file as a zip tool would pack its folder, after edit.
func repacked(t testing.TB, data []byte, edit func(members fstest.MapFS)) *frontend.Model {
	source, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	check(t, err)
	members := fstest.MapFS{}
	for _, f := range source.File {
		members["model/"+f.Name] = &fstest.MapFile{Data: contents(t, source, f.Name)}
	}
	edit(members)
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	check(t, w.AddFS(members))
	check(t, w.Close())
	return &frontend.Model{Path: "model.keras", Data: out.Bytes()}
}

func TestArchives(t *testing.T) {
	files := fixtureFiles(t)
	data := contents(t, files, "keras3/dense/model.keras")
	m := repacked(t, data, func(members fstest.MapFS) {
		config := members["model/config.json"]
		config.Data = slices.Concat([]byte("\uFEFF"), config.Data, []byte("\r\n"))
	})
	matches(t, lowered(t, m, num.Format{}), contents(t, files, "keras3/dense/inputs.npy"), contents(t, files, "keras3/dense/outputs.npy"), 0)

	refuses(t, repacked(t, data, func(members fstest.MapFS) { delete(members, "model/config.json") }), "no config.json")
	refuses(t, repacked(t, data, func(members fstest.MapFS) {
		members["model/config.json"].Data = make([]byte, 1<<24)
	}), "times the archive's size")
	refuses(t, repacked(t, data, func(members fstest.MapFS) {
		members["model/config.json"].Data = []byte(`{"class_name": "MyNet", "config": {}}`)
	}), "MyNet", "subclass")
	refuses(t, repacked(t, data, func(members fstest.MapFS) {
		config := members["model/config.json"]
		config.Data = []byte(strings.NewReplacer(`"units"`, `"novel": 1, "units"`, `"RND"`, `"DITHER"`).Replace(string(config.Data)))
	}), "QDense attribute novel", "QBatchNormDense attribute novel", `round_mode="DITHER"`)
}

// architecture returns a Keras 2 model in JSON, whose output is from a layer b.
func architecture(layers string) string {
	return `"class_name": "Model", "config": {"input_layers": [["in", 0, 0]], "output_layers": [["b", 1, 0]], "layers": [
		{"class_name": "InputLayer", "name": "in", "config": {"batch_input_shape": [null, 2]}}, ` + layers + `]}`
}

func TestEndlessGraphs(t *testing.T) {
	m := modelAt(t, fixtureFiles(t), "keras2/pruned/model.json")
	m.Weights = "keras2/pruned/model.weights.h5"
	const relu = `{"class_name": "ReLU", "name": "b", "config": {"trainable": true}, "inbound_nodes": [[["in", 0, 0]], [["b", %d, 0]]]}`
	m.Data = []byte("{" + architecture(fmt.Sprintf(relu, 1)) + "}")
	refuses(t, m, "depends on itself")

	doubling := architecture(strings.Replace(fmt.Sprintf(relu, 0), "ReLU", "Identity", 1))
	for range 60 {
		twice := architecture(`{"name": "b", "inbound_nodes": [[["in", 0, 0]], [["b", 1, 0]]], ` + doubling + `}`)
		doubling = strings.Replace(twice, `["b", 1, 0]`, `["b", 2, 0]`, 1)
	}
	m.Data = []byte(`{"keras_version": "2.15.0", ` + doubling + "}")
	refuses(t, m, "past the limit")
}

// FuzzBytes overwrites a few bytes of a whole-model HDF5 file, which has no checksums.
func FuzzBytes(f *testing.F) {
	var files [][]byte
	for _, fixture := range allFixtures(f) {
		if hdf5.Detect(fixture.model.Data) {
			f.Add(uint8(len(files)), uint32(len(fixture.model.Data)*2/3), []byte{0xFF})
			files = append(files, fixture.model.Data)
		}
	}
	f.Fuzz(func(t *testing.T, file uint8, at uint32, patch []byte) {
		data := slices.Clone(files[int(file)%len(files)])
		copy(data[int(at)%len(data):], patch)
		survives(t, &frontend.Model{Path: "model", Data: data})
	})
}

// FuzzConfig replaces one value in a model's configuration.
func FuzzConfig(f *testing.F) {
	configs, weights := splitFixtures(f)
	values := []string{"null", "0", "-1", "7", "1e30", "true", `""`, `"same"`, `"a,b->c"`, "[]", "{}", "[0]", "[-1,2]", "[[],[]]", `["x",0,0]`}
	for i := range configs {
		for j := i % 3; j < len(values); j += 3 {
			f.Add(uint8(i), uint16(i*31+j*97), values[j])
		}
	}
	f.Fuzz(func(t *testing.T, file uint8, at uint16, value string) {
		var config any
		pick := int(file) % len(configs)
		check(t, json.Unmarshal(configs[pick], &config))
		slots := setters(config, nil)
		slots[int(at)%len(slots)](json.RawMessage(value))
		if data, err := json.Marshal(config); err == nil {
			files := func(string) ([]byte, error) { return weights[pick], nil }
			survives(t, &frontend.Model{Path: "model", Data: data, Weights: "w", Files: files})
		}
	})
}

func splitFixtures(t testing.TB) (configs, weights [][]byte) {
	for _, f := range allFixtures(t) {
		data := f.model.Data
		if strings.Contains(f.model.Path, "lenet") || strings.Contains(f.model.Path, "pitfall") {
			continue
		}
		if root, err := hdf5.Open(data); err == nil && strings.HasPrefix(f.model.Path, "keras2") {
			config, err := root.Attribute("model_config")
			check(t, err)
			configs, weights = append(configs, []byte(`{"keras_version": "2.15.0", `+config.Strings[0][1:])), append(weights, data)
		} else if archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data))); err == nil {
			config := bytes.ReplaceAll(contents(t, archive, "config.json"), []byte("Infinity"), []byte("1e99"))
			configs, weights = append(configs, config), append(weights, contents(t, archive, "model.weights.h5"))
		}
	}
	return configs, weights
}

// setters appends a function for each value inside v, which replaces it.
func setters(v any, list []func(any)) []func(any) {
	switch v := v.(type) {
	case []any:
		for i := range v {
			list = setters(v[i], append(list, func(with any) { v[i] = with }))
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			if !strings.HasSuffix(key, "_initializer") && key != "dtype" && len(key) != 2 { // most of a file, and of no interest
				list = setters(v[key], append(list, func(with any) { v[key] = with }))
			}
		}
	}
	return list
}

// survives checks that reading gives a graph, or an error that names the file.
func survives(t *testing.T, m *frontend.Model) {
	m.UntilScores = true
	b := tensor.NewBuilder()
	if err := keras.Read(b, m); err == nil && len(b.Graph.Outputs) == 0 || err != nil && !strings.HasPrefix(err.Error(), m.Path) {
		t.Errorf("%d outputs, and the error %v", len(b.Graph.Outputs), err)
	}
}
