package frontend

import (
	"fmt"
	"slices"
	"strings"

	"github.com/alkaid-build/alkaid/graph/tensor"
	"github.com/alkaid-build/alkaid/internal/diag"
)

// Errorf returns an error about the model's file as a whole.
func (m *Model) Errorf(format string, args ...any) error {
	return diag.Errorf(diag.Pos{File: m.Path}, format, args...)
}

// Enter attributes the nodes built next, and any failure raised meanwhile, to
// the named layer.
func (m *Model) Enter(b *tensor.Builder, layer string) {
	b.Site = b.At(tensor.Site{Pos: diag.Pos{File: m.Path}, Name: layer, Layer: true, Caller: tensor.NoSite})
}

// DeclareOutputs declares the results as y, or y0, y1 and so on if there are
// several. Those that end in float arithmetic may be off by m.Tolerance.
func (m *Model) DeclareOutputs(b *tensor.Builder, results ...tensor.Array) {
	for i, result := range results {
		b.Output(OutputName(i, len(results)), b.Map(tensor.Approximate, tensor.Exact, result, tensor.Of(tensor.Float(m.Tolerance))))
	}
}

// OutputName returns the port name of result i of count.
func OutputName(i, count int) string {
	if count == 1 {
		return "y"
	}
	return fmt.Sprintf("y%d", i)
}

// FloatEnding is the error for a model whose last layer is a function, such as
// "softmax" or "logistic", that has no quantiser after it.
func (m *Model) FloatEnding(layer, function string) error {
	return m.Errorf("layer %s: the model ends in a floating-point %s, which has no exact hardware; "+
		"add `until: scores` to stop before it (the largest score is still the predicted class)", layer, function)
}

// NotQuantised is the error for a network with no quantiser.
func (m *Model) NotQuantised() error {
	return m.Errorf("the model is not quantised, and floating-point weights and activations have no exact hardware; " +
		"train it with HGQ2, QKeras or Brevitas, or export it as QONNX or QDQ ONNX")
}

// RefuseKerasOptions returns an error that names the options which are set, but
// which only the Keras reader follows.
func (m *Model) RefuseKerasOptions() error {
	return m.refuse("Keras models", option{"weights", m.Weights != ""}, option{"layers", len(m.Layers) > 0})
}

// RefuseTreeOptions is RefuseKerasOptions for the options of tree ensembles.
func (m *Model) RefuseTreeOptions() error {
	return m.refuse("tree ensembles", option{"leaf_bits", m.LeafBits != 0}, option{"trees", m.Trees != CheapestTrees})
}

type option struct {
	key   string
	isSet bool
}

func (m *Model) refuse(users string, options ...option) error {
	var errs diag.List
	for _, o := range options {
		if o.isSet {
			errs.Addf(diag.Pos{File: m.Path}, "`%s` applies only to %s, and this model is not one; leave it out", o.key, users)
		}
	}
	return errs.Err()
}

// Unsupported collects all that a reader cannot convert, so that the user sees
// it at once. The zero value is empty.
type Unsupported struct {
	features []string
	users    map[string][]string
}

// Addf records that a layer, which may be "", uses a feature, such as
// "operator LSTM" or "Conv attribute foo".
func (u *Unsupported) Addf(layer, format string, args ...any) {
	feature := fmt.Sprintf(format, args...)
	users, known := u.users[feature]
	if !known {
		u.features = append(u.features, feature)
	}
	if layer != "" && len(users) <= usersShown && !slices.Contains(users, layer) {
		users = append(users, layer)
	}
	if u.users == nil {
		u.users = map[string][]string{}
	}
	u.users[feature] = users
}

const usersShown = 3

// Err returns one error that lists every feature, or nil if there is none.
func (u *Unsupported) Err(m *Model) error {
	if len(u.features) == 0 {
		return nil
	}
	err := diag.Errorf(diag.Pos{File: m.Path}, "the model uses what is not supported:")
	for _, feature := range u.features {
		switch users := u.users[feature]; {
		case len(users) > usersShown:
			feature += fmt.Sprintf(" (in %s and more)", strings.Join(users[:usersShown], ", "))
		case len(users) > 0:
			feature += fmt.Sprintf(" (in %s)", strings.Join(users, ", "))
		}
		err.Notes = append(err.Notes, feature)
	}
	return err
}
