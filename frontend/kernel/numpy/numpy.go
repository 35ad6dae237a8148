// Package numpy is the NumPy that kernels import, and the module of fixed-point
// operations. Each function takes NumPy's own steps, in NumPy's order, because
// that decides how floats round.
package numpy

import (
	"math"
	"strings"
	"sync"

	"github.com/alkaid-build/alkaid/frontend/kernel/interp"
	"github.com/alkaid-build/alkaid/frontend/kernel/ndarray"
	"github.com/alkaid-build/alkaid/graph/tensor"
)

type (
	call    = interp.Call
	array   = ndarray.Array
	library = interp.Library
)

// Modules returns the importable modules by name.
var Modules = sync.OnceValue(func() map[string]*interp.Module {
	compiler := interp.NewModule("alkaid")
	traced := submodule(submodule(compiler, "alkaid.trace"), "alkaid.trace.ops", fixedPoint, tracedFunctions)
	traced.Refuse("extract_patches extract_patches_transposed", "use np.pad and sliding_window_view")
	submodule(traced, "alkaid.trace.ops.quantization", fixedPoint)
	return map[string]*interp.Module{
		"numpy": newNumPy(), "alkaid_build": interp.NewModule("alkaid_build", fixedPoint), "alkaid": compiler,
	}
})

func submodule(parent *interp.Module, name string, libraries ...library) *interp.Module {
	m := interp.NewModule(name, libraries...)
	parent.Set(name[strings.LastIndexByte(name, '.')+1:], m)
	return m
}

func newNumPy() *interp.Module {
	np := interp.NewModule("numpy", creation, grids, files, typeFunctions, shapes, joining, rearranging, elementwise,
		reductions, statistics, sorting, binning, indexing, products, signals, bitFunctions)
	addTypes(np)
	addUfuncs(np)
	addSubscripted(np)
	submodule(submodule(np, "numpy.lib"), "numpy.lib.stride_tricks", strideTricks).Refuse("as_strided", "use sliding_window_view, and slice it")
	submodule(np, "numpy.linalg", linalg).Refuse("inv solve pinv det eig eigh svd lstsq cholesky qr", precompute)
	for name, v := range map[string]float64{"pi": math.Pi, "e": math.E, "inf": math.Inf(1), "nan": math.NaN()} {
		np.Set(name, ndarray.Float(v).Number())
	}
	np.Set("newaxis", interp.None)
	np.Set("True_", interp.Number{Scalar: tensor.Int(1), Type: ndarray.Bool})
	np.Set("False_", interp.Number{Type: ndarray.Bool})
	np.Refuse("random", "a build must not depend on a generator's version; draw the values once, np.save them, and np.load them here")
	np.Refuse("fft", "its last bits depend on the library; write the butterflies out, or multiply by a matrix of quantised twiddles")
	np.Refuse("polyfit polynomial kaiser roots cov corrcoef", precompute)
	np.Refuse("float16 half complex64 longdouble", "use float32, float64 or complex128")
	np.Refuse("nanmin nanmax nansum nanmean nanargmin nanargmax", "hardware has no NaN; select with a mask, as in x[valid].max()")
	np.Refuse("matrix mat", "use np.array and @")
	np.Refuse("ma", "use np.where, or a reduction's where argument")
	return np
}

const precompute = "compute the result beforehand, np.save it, and np.load it here"

// sharedMethods are functions of NumPy that arrays also have as methods.
const sharedMethods = `all any argmax argmin argpartition argsort choose clip cumprod cumsum diagonal dot max mean min
	nonzero prod ravel repeat round searchsorted squeeze std sum swapaxes take trace var`

// ArrayMembers returns the methods and properties of arrays and numbers.
var ArrayMembers = sync.OnceValue(func() *interp.Module {
	m := interp.NewModule("ndarray", members, integerMethods, tracedMethods)
	for name := range strings.FieldsSeq(sharedMethods) {
		m.Set(name, Modules()["numpy"].Get(name))
	}
	return m
})

func arrays(c *call, values []interp.Value) []array {
	out := make([]array, len(values))
	for i, v := range values {
		out[i] = c.ToArray(v)
	}
	return out
}

// list returns arrays as a Python list.
func list(parts []array) []any {
	out := make([]any, len(parts))
	for i, a := range parts {
		out[i] = a
	}
	return out
}

// oneOrAll returns a lone array as it is, and several as a tuple.
func oneOrAll(parts []array) any {
	if len(parts) == 1 {
		return parts[0]
	}
	return parts
}

// along returns the argument "a" and its axis; with no axis, it is flattened.
func along(c *call) (a array, axis int) {
	if a = c.Array("a"); !c.Has("axis") {
		return a.Ravel(), 0
	}
	return a, tensor.Axis(c.Int("axis"), a.Rank())
}

// realOnly refuses complex values.
func realOnly(a array) array {
	if a.IsComplex() {
		tensor.Failf("this function does not support complex values; work on .real and .imag")
	}
	return a
}

// constants returns the values of an array that must be known now.
func constants(a array, role string) []tensor.Scalar {
	if !realOnly(a).IsConst() {
		tensor.Failf("%s must be constant, not known only at run time", role)
	}
	return a.Flat()
}

func positions(count int, f func(i int) int) []int {
	out := make([]int, tensor.Size([]int{count}))
	for i := range out {
		out[i] = f(i)
	}
	return out
}

func modulo(i, n int) int { return (i%n + n) % n }

func expand(a array, axis int) array { return a.View(a.Expand(axis)) }

func broadcast(a array, shape []int) array { return a.View(a.Broadcast(shape)) }

func moveAxis(a array, from, to int) array { return a.View(a.MoveAxis(from, to)) }

// withRank adds leading axes until a has at least the given rank.
func withRank(a array, rank int) array {
	for a.Rank() < rank {
		a = expand(a, 0)
	}
	return a
}

// onAxis returns a vector shaped to lie along one axis of an array of the given rank.
func onAxis(vector array, axis, rank int) array { return moveAxis(withRank(vector, rank), -1, axis) }
