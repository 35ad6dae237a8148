package numpy

import (
	"math"
	"math/bits"
	"slices"

	"github.com/alkaid-build/alkaid/frontend/kernel/interp"
	"github.com/alkaid-build/alkaid/frontend/kernel/ndarray"
	"github.com/alkaid-build/alkaid/graph/tensor"
)

var networks = map[string]tensor.Network{"batcher": tensor.Batcher, "bitonic": tensor.Bitonic}

// sortWith applies Sort or ArgSort along an axis.
func sortWith(c *call, op tensor.Op, a array, axis int, network tensor.Network) array {
	c.Spend(a.Size() * 2 * bits.Len(uint(a.Len(axis))))
	out := ndarray.Of(c.Builder.Sort(op, realOnly(a).Array, axis, network), a.Type)
	if op == tensor.ArgSort {
		out.Type = ndarray.Int64
	}
	return out
}

func sorted(c *call, op tensor.Op, a array, axis int) array {
	return sortWith(c, op, a, axis, c.Sorter)
}

// sorter is stable whatever the kind, and serves for partitions too.
func sorter(op tensor.Op) func(*call) any {
	return func(c *call) any {
		if m, isMasked := c.ToMasked(c.Arg("a")); isMasked && op == tensor.Sort {
			return sortSelection(c, m)
		}
		a, axis := along(c)
		if c.Has("kind") {
			kind := c.Choice("kind", "stable", "quicksort", "mergesort", "heapsort", "introselect", "batcher", "bitonic")
			if network, named := networks[kind]; named {
				return sortWith(c, op, a, axis, network)
			}
		}
		return sorted(c, op, a, axis)
	}
}

var sorting = library{
	"sort(a, axis=-1, kind=None, *, stable=None)":    sorter(tensor.Sort),
	"argsort(a, axis=-1, kind=None, *, stable=None)": sorter(tensor.ArgSort),
	"partition(a, kth, axis=-1, kind=None)":          sorter(tensor.Sort),
	"argpartition(a, kth, axis=-1, kind=None)":       sorter(tensor.ArgSort),
	"lexsort(keys)": func(c *call) any {
		keys := c.Array("keys")
		order := sorted(c, tensor.ArgSort, keys.At(0, 0), -1)
		for i := 1; i < keys.Len(0); i++ {
			key := c.Read(alongAxis(keys.At(0, i), order, -1))
			order = c.Read(alongAxis(order, sorted(c, tensor.ArgSort, key, -1), -1))
		}
		return order
	},
	"unique(ar)": func(c *call) any {
		a := sorted(c, tensor.Sort, c.Array("ar").Ravel(), 0)
		ndarray.Nonzero(a) // refuses run-time values
		return ndarray.Of(tensor.Vector(slices.CompactFunc(a.Data, tensor.Scalar.Same)), a.Type)
	},
}

// justAbove returns the least value above each constant edge that x's type can have.
func justAbove(c *call, edges, x array) array {
	if (edges.Type | x.Type).In(ndarray.Whole) {
		return c.Add(ndarray.Of(edges.Array, ndarray.Int64), ndarray.Int(1))
	}
	values := edges.Flat()
	return ndarray.Of(tensor.Generate(edges.Shape, func(i int) tensor.Scalar {
		return tensor.Float(math.Nextafter(values[i].Float64(), math.Inf(1)))
	}), ndarray.Float64)
}

// rank counts the edges that are below each value, or at most it if inclusive.
func rank(c *call, edges, x array, inclusive bool) array {
	if realOnly(edges).Rank() != 1 {
		tensor.Failf("the edges must be a vector, not of shape %s", tensor.ShapeString(edges.Shape))
	}
	if !edges.IsConst() {
		beyond := ndarray.Greater
		if inclusive {
			beyond = ndarray.GreaterEqual
		}
		return c.Sum(outer(c, beyond, x, edges), -1)
	}
	if !ascending(edges) {
		tensor.Failf("the edges must be sorted")
	}
	if !inclusive {
		edges = justAbove(c, edges, x)
	}
	c.Spend(8 * (edges.Size() + x.Size()))
	return ndarray.Of(c.Builder.Threshold(realOnly(x).Array, edges.Flat()), ndarray.Int64)
}

func ascending(a array) bool {
	return slices.IsSortedFunc(a.Flat(), func(x, y tensor.Scalar) int {
		order, _ := tensor.Compare(x, y)
		return order
	})
}

func digitize(c *call) any {
	x, edges, inclusive := c.Array("x"), c.Array("bins"), !c.Bool("right")
	if edges.IsConst() && !ascending(edges) {
		return c.Sub(ndarray.Int(edges.Size()), rank(c, edges.Flip(0), x, inclusive))
	}
	return rank(c, edges, x, inclusive)
}

// tally adds, for each of the bin numbers, the weights of the samples that have it.
func tally(c *call, numbers, samples array) array {
	if samples.IsConst() && !c.Has("weights") {
		counts := map[int64]int{}
		for _, s := range samples.Flat() {
			n, _ := s.Int64()
			counts[n]++
		}
		return ndarray.Ints(positions(numbers.Size(), func(i int) int {
			n, _ := numbers.Data[i].Int64()
			return counts[n]
		}))
	}
	return sumHits(c, outer(c, ndarray.Equal, numbers, samples.Ravel()))
}

// sumHits counts along the last axis, or adds the argument weights.
func sumHits(c *call, hits array) array {
	if !c.Has("weights") {
		return c.Sum(hits, -1)
	}
	weights := c.Array("weights").Shaped(hits.Len(-1))
	return c.Reduce(ndarray.Add, c.Where(hits, weights, ndarray.Int(0)), weights.Type, []int{-1})
}

// binEdges returns a histogram's edges from its arguments bins and range.
func binEdges(c *call, x array, bins, limits interp.Value) array {
	if edges := c.ToArray(bins); edges.Rank() > 0 {
		constants(edges, "the edges of the bins")
		return edges.Clone()
	}
	var lo, hi array
	if limits != interp.None {
		lo, hi = c.ToArray(limits).Shaped(2).At(0, 0), c.ToArray(limits).At(0, 1)
	} else if x.IsConst() {
		lo, hi = c.Reduce(ndarray.Minimum, x, x.Type, []int{0}), c.Reduce(ndarray.Maximum, x, x.Type, []int{0})
	}
	if lo.Data == nil || !lo.IsConst() || !hi.IsConst() || c.ToInt(bins) < 1 {
		tensor.Failf("a histogram's bins must be constant; give range=(low, high), or the edges as bins")
	}
	if lo.Item().Same(hi.Item()) {
		lo, hi = c.Sub(lo, ndarray.Float(0.5)), c.Add(hi, ndarray.Float(0.5))
	}
	return linspace(c, lo, hi, c.ToInt(bins)+1, true)
}

// binNumbers counts bins from 1; the last includes its upper edge.
func binNumbers(c *call, x, edges array) (numbers, ofSamples array) {
	bins := edges.Len(0) - 1
	if last := edges.Cut(0, bins, bins+1); x.Type.In(ndarray.Whole) { // whole values meet only whole edges
		edges = c.Concat(0, edges.Cut(0, 0, bins), c.Add(c.Map(ndarray.Floor, last), ndarray.Ints([]int{1})))
	} else {
		edges = c.Concat(0, edges.Cut(0, 0, bins), justAbove(c, last, x))
	}
	return c.Add(ndarray.Range(bins), ndarray.Int(1)), rank(c, edges, x, true)
}

func histogram(c *call) any {
	m, isMasked := c.Arg("a").(*interp.Masked)
	if !isMasked {
		m = &interp.Masked{Array: c.Array("a"), Mask: tensor.Of(tensor.Int(1))}
	}
	x, counted := m.Elements()
	edges := binEdges(c, x, c.Arg("bins"), c.Arg("range"))
	numbers, ofSamples := binNumbers(c, x, edges)
	return []array{tally(c, numbers, c.Where(counted, ofSamples, ndarray.Int(0))), edges}
}

func histogram2D(c *call) any {
	pair := func(v interp.Value) []interp.Value {
		if items, isSequence := c.Sequence(v); isSequence && len(items) == 2 {
			return items
		}
		return []interp.Value{v, v}
	}
	var edges, hits [2]array
	for i, name := range []string{"x", "y"} {
		x := c.Array(name).Ravel()
		edges[i] = c.Cast(binEdges(c, x, pair(c.Arg("bins"))[i], pair(c.Arg("range"))[i]), ndarray.Float64)
		numbers, ofSamples := binNumbers(c, x, edges[i])
		hits[i] = outer(c, ndarray.Equal, numbers, ofSamples)
	}
	counts := sumHits(c, c.Map(ndarray.LogicalAnd, expand(hits[0], 1), hits[1]))
	return []array{c.Cast(counts, ndarray.Float64), edges[0], edges[1]}
}

func bincount(c *call) any {
	x, size := c.Array("x"), c.Int("minlength")
	if !x.Type.In(ndarray.Whole) || x.Rank() != 1 {
		tensor.Failf("bincount needs a vector of whole numbers")
	}
	for _, s := range x.Flat() {
		if s.IsConst() {
			size = max(size, tensor.Size([]int{c.ToInt(interp.Number{Scalar: s, Type: x.Type})})+1)
		}
	}
	if !x.IsConst() && c.Int("minlength") < 1 {
		tensor.Failf("the length of bincount's result depends on run-time values; give minlength, above the largest value")
	}
	// A value beyond the bins would lengthen NumPy's result, so it has none here.
	numbers := ndarray.Range(size)
	counts := tally(c, numbers, c.Gather(numbers, ndarray.Of(x.Array, ndarray.Int64)))
	if c.Has("weights") {
		return c.Cast(counts, ndarray.Float64)
	}
	return counts
}

func searchSorted(c *call) any {
	return rank(c, c.Array("a"), c.Array("v"), c.Choice("side", "left", "right") == "right")
}

var binning = library{
	"searchsorted(a, v, side='left')":                         searchSorted,
	"digitize(x, bins, right=False)":                          digitize,
	"histogram(a, bins=10, range=None, *, weights=None)":      histogram,
	"histogram2d(x, y, bins=10, range=None, *, weights=None)": histogram2D,
	"bincount(x, weights=None, minlength=0)":                  bincount,
}
