package keras

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/alkaid-build/alkaid/graph/tensor"
	"github.com/alkaid-build/alkaid/internal/hdf5"
)

// weights is what a model, a layer or a part of one has stored. Keras has two
// layouts. In .keras and .weights.h5 files, groups follow Python attributes and
// variables are numbered. In whole-model .h5 files and Keras 2, each top-level
// layer lists its variables under paths that follow the objects' names.
type weights struct {
	values   map[*hdf5.Object]tensor.Array // read so far, in the whole file
	numbered bool
	group    *hdf5.Object // if numbered, or a whole model
	named    []variable
}

type variable struct {
	path    []string
	dataset *hdf5.Object
}

// place says where a part of a layer is: its attribute, for numbered weights,
// and for named ones the nth object with a name. That name may have a counter
// after it; if it starts with "_" it is a suffix, and "" is the layer itself.
type place struct {
	attribute, name string
	nth             int
}

func rootWeights(root *hdf5.Object) weights {
	w := weights{values: map[*hdf5.Object]tensor.Array{}, group: root}
	if inner := child(root, "model_weights"); inner != nil {
		w.group = inner
	} else {
		w.numbered = len(attribute(root, "layer_names")) == 0
	}
	return w
}

// child returns an object below a group, or nil.
func child(group *hdf5.Object, path string) *hdf5.Object {
	if group == nil {
		return nil
	}
	found, err := group.Get(path)
	if !present(err) {
		return nil
	}
	return found
}

// layer returns the weights of a model's layer. Numbered ones are in a group;
// named ones go by the layer's name, then by those of layers that it wraps.
func (w weights) layer(group string, names []string, isModel bool) weights {
	isLayer := func(name string) bool { return slices.Contains(names, name) }
	switch {
	case w.numbered:
		w.group = child(w.group, "layers/"+group)
	case w.group != nil:
		w.named, w.group = listVariables(child(w.group, names[0]), isLayer), nil
	default:
		// Keras 2 leaves the names of nested models out of paths.
		if found := w.within(isLayer, -1); len(found) > 0 || !isModel {
			w.named = found
		}
	}
	return w
}

func listVariables(group *hdf5.Object, isLayer func(string) bool) (list []variable) {
	if group == nil {
		return nil
	}
	for _, name := range attribute(group, "weight_names") {
		v := variable{strings.Split(name, "/"), child(group, name)}
		if v.dataset == nil {
			tensor.Failf("the weight %s is listed but not stored; %s", name, saveAgain)
		}
		v.path = v.path[v.depthOf(isLayer)+1:]
		list = append(list, v)
	}
	return list
}

// depthOf returns the position of the first matching owner, or -1.
func (v variable) depthOf(matches func(string) bool) int {
	return slices.IndexFunc(v.path[:len(v.path)-1], matches)
}

// within returns the variables of the nth of the outermost matching objects, or
// for -1 of them all.
func (w weights) within(matches func(string) bool, nth int) (found []variable) {
	depth := math.MaxInt
	for _, v := range w.named {
		if d := v.depthOf(matches); d >= 0 {
			depth = min(depth, d)
		}
	}
	order := map[string]int{}
	for _, v := range w.named {
		if v.depthOf(matches) != depth {
			continue
		}
		if _, seen := order[v.path[depth]]; !seen {
			order[v.path[depth]] = len(order)
		}
		if nth < 0 || order[v.path[depth]] == nth {
			found = append(found, variable{v.path[depth+1:], v.dataset})
		}
	}
	return found
}

// part returns the weights of an object inside a layer.
func (w weights) part(p place) weights {
	switch {
	case w.numbered:
		if public := child(w.group, p.attribute); public != nil {
			w.group = public
		} else {
			w.group = child(w.group, "_"+p.attribute)
		}
	case strings.HasPrefix(p.name, "_"):
		w.named = w.within(func(name string) bool { return strings.HasSuffix(name, p.name) }, p.nth)
	case p.name != "":
		w.named = w.within(func(name string) bool { return withoutCounter(name) == p.name }, p.nth)
	}
	return w
}

var counter = regexp.MustCompile(`(_\d+)?(:\d+)?$`)

// withoutCounter undoes what Keras and TensorFlow add to make names unique.
func withoutCounter(name string) string { return counter.ReplaceAllString(name, "") }

func withCounter(name string, nth int) string {
	if nth == 0 {
		return name
	}
	return name + "_" + strconv.Itoa(nth)
}

// variables lists what is stored, in order.
func (w weights) variables() []variable {
	if !w.numbered {
		return w.named
	}
	var list []variable
	for vars := child(w.group, "vars"); ; {
		dataset := child(vars, strconv.Itoa(len(list)))
		if dataset == nil {
			return list
		}
		list = append(list, variable{dataset: dataset})
	}
}

func (w weights) isEmpty() bool { return len(w.variables()) == 0 }

func (w weights) all() (values []tensor.Array) {
	for _, v := range w.variables() {
		values = append(values, w.value(v))
	}
	return values
}

func (w weights) value(v variable) tensor.Array {
	a, known := w.values[v.dataset]
	if !known {
		stored, err := v.dataset.Value()
		present(err)
		for i, f := range stored.Numbers {
			stored.Numbers[i] = float64(float32(f))
		}
		a = tensor.Floats(stored.Shape, stored.Numbers)
		w.values[v.dataset] = a
	}
	return a
}

// shelf hands out a layer's variables, which must be asked for in the order in
// which they are numbered.
type shelf struct {
	weights
	taken map[*hdf5.Object]bool
}

func (w weights) shelf() *shelf { return &shelf{w, map[*hdf5.Object]bool{}} }

// find returns the next variable, which has one of the names, if there is one.
// Scalars are passed over: they only count steps and costs in training.
func (s *shelf) find(names ...string) (tensor.Array, bool) {
	for _, v := range s.variables() {
		if s.taken[v.dataset] || !s.mayBe(v, names...) {
			continue
		}
		if a := s.value(v); a.Rank() > 0 {
			s.taken[v.dataset] = true
			requireFinite(names[0], a)
			return a, true
		}
	}
	return tensor.Array{}, false
}

// next is find for a variable that must be there.
func (s *shelf) next(names ...string) tensor.Array {
	a, ok := s.find(names...)
	if !ok {
		tensor.Failf("the weight %s is missing; the weights must come from this model, saved after it was built", names[0])
	}
	return a
}

// masks returns a pruning wrapper's masks. Numbered weights have the pruned
// kernels among them, but only a mask has a threshold, a scalar, just after it.
func (s *shelf) masks() (masks []tensor.Array) {
	variables := s.variables()
	for i := 0; i+1 < len(variables); i++ {
		if mask := s.value(variables[i]); s.mayBe(variables[i], "mask") && mask.Rank() > 0 && s.value(variables[i+1]).Rank() == 0 {
			requireFinite("mask", mask)
			masks = append(masks, mask)
		}
	}
	return masks
}

// mayBe reports whether a variable has one of the names, or no name at all.
func (w weights) mayBe(v variable, names ...string) bool {
	return w.numbered || slices.Contains(names, withoutCounter(v.path[len(v.path)-1]))
}

func requireFinite(name string, a tensor.Array) {
	if slices.ContainsFunc(a.Flat(), func(s tensor.Scalar) bool { return math.IsNaN(s.Float64()) || math.IsInf(s.Float64(), 0) }) {
		tensor.Failf("the weight %s holds NaN or infinity; training has probably diverged", name)
	}
}

// shaped returns a weight if it has the shape that the configuration implies.
func shaped(name string, a tensor.Array, shape ...int) tensor.Array {
	if !slices.Equal(a.Shape, shape) {
		tensor.Failf("the weight %s has shape %s, not %s; the weights must come from this model",
			name, tensor.ShapeString(a.Shape), tensor.ShapeString(shape))
	}
	return a
}
