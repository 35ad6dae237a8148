// Package keras reads Keras models: HGQ2 and plain Keras 3, and QKeras on
// Keras 2.
//
// Reading has two passes. The first turns each layer's configuration into a
// function and collects all that is not supported (model.go, classes.go). The
// second calls those functions on one sample, with a batch axis of size 1, so
// that axes and equations keep the meaning that they have in Keras (call.go).
package keras

import (
	"errors"
	"math"
	"slices"

	"github.com/alkaid-build/alkaid/frontend"
	"github.com/alkaid-build/alkaid/graph/tensor"
	"github.com/alkaid-build/alkaid/internal/hdf5"
)

// Detect reports whether data is a .keras archive, an HDF5 file or a Keras
// architecture in JSON, whole or not.
func Detect(data []byte) bool {
	if isZip(data) {
		return isArchive(data)
	}
	return hdf5.Detect(data) || isArchitecture(data)
}

// Read builds a model's graph. Its inputs are real until Graph.Bind.
func Read(b *tensor.Builder, m *frontend.Model) error {
	var err error
	if failure := tensor.Try(func() { err = read(b, m) }); failure != nil {
		located := b.Origins.ErrorAt(b.Site, failure.Error())
		located.Pos.File = m.Path
		return located
	}
	return err
}

func read(b *tensor.Builder, m *frontend.Model) error {
	file, err := open(m)
	if err != nil {
		return err
	}
	p := &parser{source: m, keras2: file.keras2, weightsOf: map[[2]string]weights{}}
	model := p.topModel(file.config, file.weights)
	if err := errors.Join(p.unsupported.Err(m), p.unusedLayers()); err != nil {
		return err
	}
	if !p.quantised && slices.ContainsFunc(p.layerWeights, hasFloatKernel) {
		return m.NotQuantised()
	}
	r := &reader{Builder: b, source: m, endings: map[*tensor.Scalar]ending{}}
	results := r.run(model, r.declareInputs(model))
	for i, y := range results {
		if y, err = r.scores(y); err != nil {
			return err
		}
		results[i] = withoutBatch(y)
	}
	m.DeclareOutputs(b, results...)
	return nil
}

// hasFloatKernel tells trained floats from weights that were rounded before
// they were saved, which need no quantiser.
func hasFloatKernel(w weights) bool {
	const lowBits = 1<<8 - 1 // clear in a float32 of at most 16 significant bits
	isLong := func(s tensor.Scalar) bool { return math.Float32bits(float32(s.Float64()))&lowBits != 0 }
	return slices.ContainsFunc(w.all(), func(a tensor.Array) bool { return a.Rank() > 1 && slices.ContainsFunc(a.Data, isLong) })
}

func (r *reader) declareInputs(m *model) (inputs []tensor.Array) {
	for _, in := range m.inputs {
		r.source.Enter(r.Builder, in.name)
		if slices.Contains(in.shape, 0) {
			tensor.Failf("the input's shape is not fixed; give every axis but the batch a size in keras.Input")
		}
		r.spend(tensor.Size(in.shape))
		inputs = append(inputs, r.RealInput(in.name, in.shape, tensor.Float32).Expand(0))
	}
	return inputs
}

func withoutBatch(x tensor.Array) tensor.Array {
	if x.Rank() == 0 || x.Shape[0] != 1 {
		tensor.Failf("a tensor of shape %s does not have the batch as its first axis", tensor.ShapeString(x.Shape))
	}
	return x.Index(0, 0)
}

// ending is a function that `until: scores` drops if it gives an output.
type ending struct {
	scores          tensor.Array
	layer, function string
	exact           bool // it also has exact hardware
}

// ends records that y is a function of scores, and returns y. Views of y share
// its data, so they are recognised too.
func (c *call) ends(y, scores tensor.Array, function string, exact bool) tensor.Array {
	y = y.Copy()
	if len(y.Data) > 0 {
		c.endings[&y.Data[0]] = ending{scores, c.name, function, exact}
	}
	return y
}

// scores returns what an output is without the functions that end the model.
func (r *reader) scores(y tensor.Array) (tensor.Array, error) {
	for len(y.Data) > 0 {
		end, found := r.endings[&y.Data[0]]
		if !found || end.exact && !r.source.UntilScores {
			break
		}
		if !r.source.UntilScores {
			return y, r.source.FloatEnding(end.layer, end.function)
		}
		if end.scores.Size() == len(y.Data) {
			y.Data = end.scores.Flat()
		} else {
			y = end.scores
		}
	}
	return y, nil
}
