package numpy

import (
	"math"
	"slices"

	"github.com/alkaid-build/alkaid/frontend/kernel/interp"
	"github.com/alkaid-build/alkaid/frontend/kernel/ndarray"
	"github.com/alkaid-build/alkaid/graph/tensor"
)

func full(c *call, shape []int, value array, t ndarray.DType) array {
	return broadcast(c.Cast(value, t), shape).Clone()
}

func filled(value int) func(*call) any {
	return func(c *call) any {
		return c.NewArray(full(c, c.Ints("shape"), ndarray.Int(value), dtypeOr(c, ndarray.Float64)))
	}
}

func like(c *call, value interp.Value) array {
	a := c.Array("a")
	shape, t := a.Shape, dtypeOr(c, a.Type)
	if c.Has("shape") {
		shape = c.Ints("shape")
	}
	return full(c, shape, c.ToArrayOf(value, t), t).LaidOutLike(a)
}

var creation = library{
	"array(object, dtype=None, copy=True, ndmin=0)": func(c *call) any {
		a := withRank(c.ToArrayOf(c.Arg("object"), dtypeOr(c, 0)), min(c.Int("ndmin"), tensor.MaxDims))
		if c.Bool("copy") {
			return c.NewArray(a.Clone().LaidOutLike(a))
		}
		return a
	},
	"asarray|asanyarray(a, dtype=None)": func(c *call) any {
		if m, ok := c.ToMasked(c.Arg("a")); ok {
			return c.Elementwise([]interp.Value{m}, func(a []array) array { return c.Cast(a[0], dtypeOr(c, a[0].Type)) })
		}
		a := c.ToArrayOf(c.Arg("a"), dtypeOr(c, 0))
		if interp.TypeName(c.Arg("a")) == "ndarray" && c.ToArray(c.Arg("a")).Type == a.Type {
			return c.Arg("a") // the same object, as a recording's `is` can tell
		}
		return a
	},
	"ascontiguousarray(a, dtype=None)": func(c *call) any {
		a := withRank(c.ToArrayOf(c.Arg("a"), dtypeOr(c, 0)), 1)
		return a.Ravel().Shaped(a.Shape...)
	},
	"copy(a)": func(c *call) any { return mapOne(c, "a", array.Clone) },
	"fromiter(iter, dtype, count=-1)": func(c *call) any {
		a := c.ToArrayOf(interp.Tuple(c.Items(c.Arg("iter"))), toDType(c.Arg("dtype")))
		if c.Int("count") >= 0 {
			return a.Cut(0, 0, c.Int("count"))
		}
		return a
	},
	"zeros|empty(shape, dtype=None)": filled(0),
	"ones(shape, dtype=None)":        filled(1),
	"full(shape, fill_value, dtype=None)": func(c *call) any {
		value := c.ToArrayOf(c.Arg("fill_value"), dtypeOr(c, 0))
		return c.NewArray(full(c, c.Ints("shape"), value, value.Type))
	},
	"zeros_like|empty_like(a, dtype=None, *, shape=None)": func(c *call) any { return like(c, c.Wrap(0)) },
	"ones_like(a, dtype=None, *, shape=None)":             func(c *call) any { return like(c, c.Wrap(1)) },
	"full_like(a, fill_value, dtype=None, *, shape=None)": func(c *call) any { return like(c, c.Arg("fill_value")) },

	"eye(N, M=None, k=0, dtype=None)": func(c *call) any { return band(c, ndarray.Equal) },
	"tri(N, M=None, k=0, dtype=None)": func(c *call) any { return band(c, ndarray.LessEqual) },
	"identity(n, dtype=None)": func(c *call) any {
		return c.Cast(diagonalTest(c, ndarray.Equal, c.Int("n"), c.Int("n"), 0), dtypeOr(c, ndarray.Float64))
	},
	"arange(start=0, stop=None, step=1, dtype=None)": arange,
	"linspace(start, stop, num=50, endpoint=True, *, dtype=None)": func(c *call) any {
		a := linspace(c, c.Weak("start"), c.Weak("stop"), c.Int("num"), c.Bool("endpoint"))
		if dtypeOr(c, a.Type).In(ndarray.Whole) {
			a = c.Map(ndarray.Floor, a)
		}
		return c.Cast(a, dtypeOr(c, a.Type))
	},
	"logspace(start, stop, num=50, endpoint=True, base=10.0)": func(c *call) any {
		return c.Map(ndarray.Power, c.Weak("base"), linspace(c, c.Weak("start"), c.Weak("stop"), c.Int("num"), c.Bool("endpoint")))
	},
}

// diagonalTest compares each column number with its row number plus k.
func diagonalTest(c *call, u *ndarray.Ufunc, rows, columns, k int) array {
	return c.Map(u, ndarray.Range(columns), expand(c.Add(ndarray.Range(rows), ndarray.Int(k)), 1))
}

func band(c *call, u *ndarray.Ufunc) array {
	return c.Cast(diagonalTest(c, u, c.Int("N"), c.IntOr("M", c.Int("N")), c.Int("k")), dtypeOr(c, ndarray.Float64))
}

func arange(c *call) any {
	start, stop := c.Wrap(0), c.Arg("start")
	if c.Has("stop") {
		start, stop = stop, c.Arg("stop")
	}
	first, last, step := c.ToConstant(start).Array(), c.ToConstant(stop).Array(), c.ToConstant(c.Arg("step")).Array()
	t := ndarray.Common(first, last, step, ndarray.Int(0))
	first, last, step = c.Cast(first, t), c.Cast(last, t), c.Cast(step, t)
	count := math.Ceil(c.Div(c.Sub(last, first), step).Item().Float64())
	if !(count <= tensor.MaxElements) || step.Item().IsZero() {
		tensor.Failf("arange needs a step that is not zero, and gives at most %d elements", tensor.MaxElements)
	}
	// NumPy converts the first two values, and continues by their difference.
	to := dtypeOr(c, t)
	second := c.Cast(c.Add(first, step), to)
	first = c.Cast(first, to)
	if to == ndarray.Int64 && max(math.Abs(first.Item().Float64()), math.Abs(second.Item().Float64())) < 1<<32 {
		return countFrom(c, first.Item(), second.Item(), int(max(count, 0)))
	}
	return c.Cast(c.Add(first, c.Mul(c.Cast(ndarray.Range(int(max(count, 0))), to), c.Sub(second, first))), to)
}

// countFrom is arange for small whole numbers, with no array but its result.
func countFrom(c *call, first, second tensor.Scalar, count int) array {
	a, _ := first.Int64()
	b, _ := second.Int64()
	c.Spend(count)
	return ndarray.Of(tensor.Generate([]int{count}, func(i int) tensor.Scalar { return tensor.Int(a + int64(i)*(b-a)) }), ndarray.Int64)
}

func linspace(c *call, start, stop array, count int, endpoint bool) array {
	start, stop = c.Cast(start, ndarray.Float64), c.Cast(stop, ndarray.Float64)
	intervals, delta := count, c.Sub(stop, start)
	if endpoint {
		intervals--
	}
	steps := onAxis(ndarray.Range(count), 0, delta.Rank()+1)
	out := c.Add(c.Mul(steps, c.Div(delta, ndarray.Int(max(intervals, 1)))), start)
	if endpoint && count > 1 {
		c.Assign(out.At(0, -1), stop)
	}
	return out
}

// mesh spreads vectors along an axis each, over the whole grid unless sparse.
func mesh(vectors []array, sparse bool) []array {
	shape := make([]int, len(vectors))
	for axis, v := range vectors {
		shape[axis] = v.Size()
	}
	out := make([]array, len(vectors))
	for axis, v := range vectors {
		if out[axis] = onAxis(v.Ravel(), axis, len(vectors)); !sparse {
			out[axis] = broadcast(out[axis], shape)
		}
		out[axis] = out[axis].Clone()
	}
	return out
}

func coordinates(c *call, shape []int, t ndarray.DType) []array {
	c.Spend(tensor.Size(shape) * len(shape))
	vectors := make([]array, len(shape))
	for axis, size := range shape {
		vectors[axis] = c.Cast(ndarray.Range(size), t)
	}
	return mesh(vectors, false)
}

func triangleIndices(u *ndarray.Ufunc) func(*call) any {
	return func(c *call) any {
		return ndarray.Nonzero(diagonalTest(c, u, c.Int("n"), c.IntOr("m", c.Int("n")), c.Int("k")))
	}
}

var grids = library{
	"meshgrid(*xi, indexing='xy', sparse=False)": func(c *call) any {
		out := mesh(arrays(c, c.Rest()), c.Bool("sparse"))
		for i := 0; i < len(out) && len(out) > 1 && c.Choice("indexing", "xy", "ij") == "xy"; i++ {
			out[i] = moveAxis(out[i], 0, 1).Clone()
		}
		return out
	},
	"ix_(*args)": func(c *call) any {
		vectors := arrays(c, c.Rest())
		for i, v := range vectors {
			if v.Type == ndarray.Bool {
				vectors[i] = ndarray.Nonzero(v.Ravel())[0]
			}
		}
		return mesh(vectors, true)
	},
	"indices(dimensions, dtype=None)": func(c *call) any {
		return c.Stack(0, coordinates(c, c.Ints("dimensions"), dtypeOr(c, ndarray.Int64))...)
	},
	"fromfunction(function, shape, dtype=None)": func(c *call) any {
		return c.Invoke(c.Arg("function"), list(coordinates(c, c.Ints("shape"), dtypeOr(c, ndarray.Float64)))...)
	},
	"ndindex(*shape)": func(c *call) any { return allIndices(c, variadicInts(c)) },
	"ndenumerate(a)": func(c *call) any {
		flat, pairs := c.Array("a").Ravel(), allIndices(c, c.Array("a").Shape)
		for i, index := range pairs {
			pairs[i] = interp.Tuple{index, c.Wrap(flat.At(0, i))}
		}
		return pairs
	},
	"tril_indices(n, k=0, m=None)": triangleIndices(ndarray.LessEqual),
	"triu_indices(n, k=0, m=None)": triangleIndices(ndarray.GreaterEqual),
	"diag_indices(n)":              func(c *call) any { return []array{ndarray.Range(c.Int("n")), ndarray.Range(c.Int("n"))} },
}

func allIndices(c *call, shape []int) interp.Tuple {
	c.Spend(tensor.Size(shape) * (4 + 4*len(shape)))
	out := make(interp.Tuple, tensor.Size(shape))
	index := make([]int, len(shape))
	for i := range out {
		rest := i
		for axis, size := range slices.Backward(shape) {
			index[axis], rest = rest%size, rest/size
		}
		out[i] = c.Wrap(index)
	}
	return out
}

// variadicInts reads *args that are integers, or one sequence of them.
func variadicInts(c *call) []int {
	if len(c.Rest()) == 1 {
		return c.ToInts(c.Rest()[0])
	}
	return c.ToInts(interp.Tuple(c.Rest()))
}

// addSubscripted adds the objects that are used by indexing them.
func addSubscripted(np *interp.Module) {
	for name, f := range map[string]func(in *interp.Interp, parts []array) any{
		"r_":    func(in *interp.Interp, parts []array) any { return in.Concat(0, atLeast(parts, 1)...) },
		"c_":    func(in *interp.Interp, parts []array) any { return in.Concat(-1, columns(parts)...) },
		"ogrid": func(_ *interp.Interp, parts []array) any { return oneOrAll(mesh(parts, true)) },
		"mgrid": func(in *interp.Interp, parts []array) any {
			if len(parts) == 1 {
				return parts[0]
			}
			return in.Stack(0, mesh(parts, false)...)
		},
	} {
		b := record(name, nil).(*interp.Builtin)
		b.Subscript = func(in *interp.Interp, key interp.Value) any { return f(in, subscriptParts(in, np, key)) }
		np.Set(name, b)
	}
	slicer := record("s_", nil).(*interp.Builtin)
	slicer.Subscript = func(_ *interp.Interp, key interp.Value) any { return key }
	np.Set("s_", slicer)
}

// subscriptParts converts a subscript's items to arrays, and its slices to ranges.
func subscriptParts(in *interp.Interp, np *interp.Module, key interp.Value) (parts []array) {
	items, isTuple := key.(interp.Tuple)
	if !isTuple {
		items = interp.Tuple{key}
	}
	for _, item := range items {
		if lo, hi, step, isSlice := interp.SliceParts(item); isSlice {
			or := func(v interp.Value, fallback int) interp.Value {
				if v == interp.None {
					return in.Wrap(fallback)
				}
				return v
			}
			item = in.Call(np.Get("arange"), []interp.Value{or(lo, 0), hi, or(step, 1)}, nil)
		}
		parts = append(parts, in.ToArray(item))
	}
	return parts
}
