package tensor

import (
	"math"
	"slices"
	"sort"
)

// build adds any node but a Source, or computes it if its operands are constant.
func (b *Builder) build(n Node) []Scalar {
	switch {
	case n.Op.Arity() > 0:
		return b.mapRows(n.Op, n.Precision, n.Args)
	case n.Op == Take && allConst(n.Args[:n.Dims[0]]), allConst(n.Args):
		return n.fold()
	}
	return b.results(b.push(n))
}

// fold is the meaning of the operations that are not elementwise.
func (n *Node) fold() []Scalar {
	const maxConstantWork = 10 * MaxOperations
	if n.Op == MatMul && n.work() > maxConstantWork {
		Failf("this product of constants needs %d operations, past the limit of %d", n.work(), maxConstantWork)
	}
	add := func(x, y Scalar) Scalar { return Fold(Add, n.Precision, x, y) }
	out := make([]Scalar, n.Results())
	for i := range out {
		switch size := int(n.Dims[1]); n.Op {
		case MatMul:
			n.eachProduct(i, func(pair [2]Scalar) { out[i] = add(out[i], Fold(Mul, n.Precision, pair[:]...)) })
		case Sum:
			out[i] = Pairwise(n.Row(i), add)
		case Take:
			out[i] = pick(n.List(), n.Args[i])
		case Threshold:
			out[i] = Reached(n.Args[i], n.List())
		case Sort, ArgSort:
			if i%size == 0 {
				sortRow(out[i:i+size], n.Row(i/size), n.Op == ArgSort)
			}
		}
	}
	return out
}

// Reached returns how many of the ascending thresholds are at or below the constant x.
func Reached(x Scalar, thresholds []Scalar) Scalar {
	return Int(int64(sort.Search(len(thresholds), func(i int) bool { return sortOrder(x, thresholds[i]) < 0 })))
}

func pick(list []Scalar, index Scalar) Scalar {
	at, ok := index.Int64()
	if size := int64(len(list)); ok && at >= -size && at < size {
		return list[(at+size)%size]
	}
	Failf("index %s is out of bounds for size %d", index, len(list))
	return Scalar{}
}

// sortOrder compares constants, NaN last.
func sortOrder(x, y Scalar) int {
	if order, ordered := Compare(x, y); ordered {
		return order
	}
	order, _ := Compare(Fold(IsNaN, Exact, x), Fold(IsNaN, Exact, y))
	return order
}

func sortRow(out, row []Scalar, indices bool) {
	for i := range out {
		out[i] = Int(int64(i))
	}
	slices.SortStableFunc(out, func(i, j Scalar) int { return sortOrder(row[i.Element()], row[j.Element()]) })
	for i := 0; i < len(out) && !indices; i++ {
		out[i] = row[out[i].Element()]
	}
}

// rows returns a with the given axes flattened into one last axis.
func (a Array) rows(axes []int) Array {
	axes = slices.Sorted(slices.Values(Axes(axes, a.Rank())))
	kept := otherAxes(axes, a.Rank())
	moved := a.Transpose(slices.Concat(kept, axes)...)
	return moved.Reshape(append(slices.Clone(moved.Shape[:len(kept)]), Size(moved.Shape[len(kept):]))...)
}

// Sum adds along the given axes and drops them. Floats add in NumPy's order for
// a contiguous array: pairwise along the last axes, one by one along others.
func (b *Builder) Sum(p Precision, a Array, axes ...int) Array {
	axes = slices.Sorted(slices.Values(Axes(axes, a.Rank())))
	outer := len(axes)
	for outer > 0 && Size(a.Shape[axes[outer-1]+1:]) == Size(gatherSizes(a.Shape, axes[outer:])) {
		outer--
	}
	if p != Exact && outer > 0 && a.Size() > 0 {
		parts := b.Sum(p, a, axes[outer:]...).rows(axes[:outer])
		total := parts.Index(-1, 0).Copy()
		for i := 1; i < parts.Shape[parts.Rank()-1]; i++ {
			total = b.Map(Add, p, total, parts.Index(-1, i))
		}
		return total
	}
	rows := a.rows(axes)
	shape, size := rows.Shape[:rows.Rank()-1], rows.Shape[rows.Rank()-1]
	switch {
	case rows.Size() == 0:
		return Full(shape, Scalar{})
	case size == 1:
		return rows.Index(-1, 0).Copy()
	}
	return New(shape, b.build(Node{Op: Sum, Precision: p, Dims: dims(Size(shape), size), Args: rows.Copy().Data}))
}

func gatherSizes(shape, axes []int) []int {
	sizes := make([]int, len(axes))
	for i, axis := range axes {
		sizes[i] = shape[axis]
	}
	return sizes
}

// tournament combines neighbours along the last axis until one is left, keeping
// arrays of one shape in step.
func tournament(entrants []Array, play func(left, right []Array) []Array) []Array {
	size := entrants[0].Shape[entrants[0].Rank()-1]
	if size == 0 {
		Failf("cannot reduce an axis of size zero")
	}
	left, right := make([]Array, len(entrants)), make([]Array, len(entrants))
	for ; size > 1; size = (size + 1) / 2 {
		for i, a := range entrants {
			left[i], right[i] = a.Slice(-1, 0, size/2, 2), a.Slice(-1, 1, size/2, 2)
		}
		for i, winners := range play(left, right) {
			entrants[i] = Concat(-1, winners, entrants[i].Slice(-1, size-1, size%2, 1))
		}
	}
	for i, a := range entrants {
		entrants[i] = a.Index(-1, 0).Copy()
	}
	return entrants
}

// Reduce applies an associative operation along the given axes, as a balanced
// tree, and drops them.
func (b *Builder) Reduce(op Op, p Precision, a Array, axes ...int) Array {
	return tournament([]Array{a.rows(axes)}, func(left, right []Array) []Array {
		return []Array{b.Map(op, p, left[0], right[0])}
	})[0]
}

// ArgExtreme returns where along an axis the first Max, or Min, is.
func (b *Builder) ArgExtreme(op Op, a Array, axis int) Array {
	rows := a.rows([]int{axis})
	indices := Generate(rows.Shape[rows.Rank()-1:], func(i int) Scalar { return Int(int64(i)) })
	return tournament([]Array{rows, indices.Broadcast(rows.Shape)}, func(left, right []Array) []Array {
		low, high := left[0], right[0]
		if op == Min {
			low, high = high, low
		}
		later := b.Map(Less, Exact, low, high)
		return []Array{b.Map(Where, Exact, later, right[0], left[0]), b.Map(Where, Exact, later, right[1], left[1])}
	})[1]
}

// Sort applies Sort or ArgSort along an axis.
func (b *Builder) Sort(op Op, a Array, axis int, network Network) Array {
	rows := a.MoveAxis(axis, -1).Copy()
	if rows.Size() == 0 {
		return a.Copy()
	}
	size := rows.Shape[rows.Rank()-1]
	sorted := b.build(Node{Op: op, Network: network, Dims: dims(rows.Size()/size, size), Args: rows.Data})
	return New(rows.Shape, sorted).MoveAxis(-1, axis).Copy()
}

// Take returns list[i] for each i in indices. Constant choices become a table,
// others a multiplexer. A run-time index out of bounds has no value.
func (b *Builder) Take(list []Scalar, indices Array) Array {
	if len(list) == 0 && indices.Size() > 0 {
		Failf("cannot index an empty array")
	}
	return b.withList(Take, indices, list)
}

// Threshold returns, for each element, how many of the constants it has reached.
func (b *Builder) Threshold(x Array, thresholds []Scalar) Array {
	if slices.ContainsFunc(thresholds, func(s Scalar) bool { return !s.IsConst() || math.IsNaN(s.Float64()) }) {
		Failf("thresholds must be constants, and none may be NaN")
	}
	return b.withList(Threshold, x, slices.SortedFunc(slices.Values(thresholds), sortOrder))
}

func (b *Builder) withList(op Op, a Array, list []Scalar) Array {
	if a.Size() == 0 {
		return a.Copy()
	}
	return New(a.Shape, b.build(Node{Op: op, Dims: dims(a.Size()), Args: slices.Concat(a.Flat(), list)}))
}
