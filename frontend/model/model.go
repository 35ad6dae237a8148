// Package model reads a trained model in any supported format, which it tells
// from the file's content.
package model

import (
	"errors"
	"math"

	"github.com/alkaid-build/alkaid/frontend"
	"github.com/alkaid-build/alkaid/frontend/keras"
	"github.com/alkaid-build/alkaid/frontend/logic"
	"github.com/alkaid-build/alkaid/frontend/onnx"
	"github.com/alkaid-build/alkaid/frontend/trees"
	"github.com/alkaid-build/alkaid/graph/alir"
	"github.com/alkaid-build/alkaid/graph/tensor"
)

// format is one kind of model file.
type format struct {
	detect func(data []byte) bool
	read   func(b *tensor.Builder, m *frontend.Model) error
	// isKeras and hasTrees say which options its reader may follow.
	isKeras, hasTrees bool
}

// formats is in order of how sure each test is: magic numbers before keywords.
var formats = []format{
	{detect: onnx.Detect, read: onnx.Read, hasTrees: true},
	{detect: alir.Detect, read: func(b *tensor.Builder, m *frontend.Model) error { return alir.Read(b, m.Path, m.Data) }},
	{detect: keras.Detect, read: keras.Read, isKeras: true},
	{detect: trees.DetectLightGBM, read: trees.ReadLightGBM, hasTrees: true},
	{detect: trees.DetectXGBoost, read: trees.ReadXGBoost, hasTrees: true},
	{detect: trees.DetectConifer, read: trees.ReadConifer, hasTrees: true},
	{detect: logic.Detect, read: logic.Read},
}

// Read builds the model's tensor graph. The caller gives its inputs their
// formats with Graph.Bind.
func Read(m *frontend.Model) (frontend.Traced, error) {
	if !(m.Tolerance >= 0) || math.IsInf(m.Tolerance, 0) || m.LeafBits < 0 {
		return frontend.Traced{}, m.Errorf("the tolerance and the leaves' width must be finite and not negative")
	}
	for _, f := range formats {
		if f.detect(m.Data) {
			return f.trace(m)
		}
	}
	return frontend.Traced{}, m.Errorf("%s", diagnose(m.Data))
}

// refuseOptions names the options that the format would ignore.
func (f format) refuseOptions(m *frontend.Model) (err error) {
	if !f.isKeras {
		err = m.RefuseKerasOptions()
	}
	if !f.hasTrees {
		err = errors.Join(err, m.RefuseTreeOptions())
	}
	return err
}

func (f format) trace(m *frontend.Model) (frontend.Traced, error) {
	if err := f.refuseOptions(m); err != nil {
		return frontend.Traced{}, err
	}
	b := tensor.NewBuilder()
	var err error
	if failure := tensor.Try(func() { err = f.read(b, m) }); failure != nil {
		err = failure
	}
	if failure := (*tensor.Failure)(nil); errors.As(err, &failure) {
		located := b.Origins.ErrorAt(b.Site, err.Error())
		if located.Pos.File == "" {
			located.Pos.File = m.Path
		}
		err = located
	}
	if err != nil {
		return frontend.Traced{}, err
	}
	return frontend.Traced{Graph: &b.Graph, Origins: &b.Origins}, nil
}
