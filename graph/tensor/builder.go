package tensor

import (
	"math"
	"slices"

	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/graph/num"
)

// Builder appends nodes to a graph and records where each came from.
type Builder struct {
	Graph   Graph
	Origins Origins
	// Site is given to the nodes built next. At returns values for it.
	Site SiteID

	operations int
	operands   int
	sites      map[Site]SiteID
}

// NewBuilder returns a builder for an empty graph.
func NewBuilder() *Builder { return &Builder{Site: NoSite, sites: map[Site]SiteID{}} }

// Input declares a port of a fixed-point format.
func (b *Builder) Input(name string, shape []int, format num.Format) Array {
	return b.declare(Input{Port: graph.Port{Name: name, Shape: shape, Format: format}})
}

// RealInput declares a model's input, which holds floats of precision p until
// Bind gives it a format.
func (b *Builder) RealInput(name string, shape []int, p Precision) Array {
	return b.declare(Input{Port: graph.Port{Name: name, Shape: shape}, Real: p})
}

// Float32Input declares a port of float32 bit patterns, unless Bind gives it a
// format. Hardware can only compare them with constants and test for NaN.
func (b *Builder) Float32Input(name string, shape []int) Array {
	return b.declare(Input{Port: graph.Port{Name: name, Shape: shape, Format: num.Format{Bits: 32}, Float32: true}})
}

func (b *Builder) declare(in Input) Array {
	if Size(in.Shape) == 0 {
		Failf("input %s has no elements", in.Name)
	}
	b.Graph.Inputs = append(b.Graph.Inputs, in)
	return New(in.Shape, b.results(b.push(Node{Op: Source, Dims: dims(Size(in.Shape))})))
}

// Output declares a result.
func (b *Builder) Output(name string, a Array) {
	if a.Size() == 0 {
		Failf("output %s has no elements", name)
	}
	b.Graph.Outputs = append(b.Graph.Outputs, Output{Name: name, Shape: a.Shape, Values: a.Copy().Data})
}

func dims(sizes ...int) [4]int32 {
	out := [4]int32{1, 1, 1, 1}
	for i, size := range sizes {
		out[i] = int32(size)
	}
	return out
}

// push adds a node, which keeps n.Args.
func (b *Builder) push(n Node) *Node {
	const own = 2
	b.afford(n.work(), own+len(n.Args))
	b.operations, b.operands = b.operations+n.work(), b.operands+own+len(n.Args)
	n.First = int32(b.Graph.Elements())
	if nodes := &b.Graph.Nodes; len(*nodes) == cap(*nodes) {
		*nodes = append(make([]Node, 0, b.nextCapacity()), *nodes...)
	}
	b.Graph.Nodes = append(b.Graph.Nodes, n)
	b.Origins.OfNode = append(b.Origins.OfNode, b.Site)
	return &b.Graph.Nodes[len(b.Graph.Nodes)-1]
}

// nextCapacity doubles the room for nodes, until the limit is near. It then goes
// straight to what that allows, as a last copy would double the memory of a refusal.
func (b *Builder) nextCapacity() int {
	count := int64(len(b.Graph.Nodes) + 1)
	if allowed := count * MaxOperands / int64(b.operands); allowed <= 4*count {
		return int(allowed + allowed/64)
	}
	return int(2 * count)
}

// work returns about how many scalar operations the node stands for.
func (n *Node) work() int {
	switch size := int(n.Dims[1]); n.Op {
	case Sort, ArgSort:
		levels := num.I(int64(size - 1)).BitLen()
		return len(n.Args) * (1 + levels*levels*3/4)
	case Take, Threshold:
		if n.Op == Take && allConst(n.List()) {
			return len(n.Args)
		}
		return int(n.Dims[0]) * max(len(n.List()), 1)
	default:
		return int(n.Dims[0]) * size * int(n.Dims[2]) * int(n.Dims[3])
	}
}

func (b *Builder) afford(operations, operands int) {
	const advice = "fold it by building one part, such as a layer or a tile, and feeding that in turns"
	if operations += b.operations; operations > MaxOperations {
		Failf("the design needs at least %d operations, past the limit of %d; %s", operations, MaxOperations, advice)
	}
	if operands += b.operands; operands > MaxOperands {
		Failf("the design's %d operations so far are past the limit of %d operands; %s", operations, MaxOperands, advice)
	}
}

func (b *Builder) results(n *Node) []Scalar {
	out := make([]Scalar, n.Results())
	for i := range out {
		out[i] = reference(int(n.First) + i)
	}
	return out
}

// simplify returns the result of an elementwise operation that needs no node.
func simplify(op Op, p Precision, args []Scalar) (Scalar, bool) {
	switch {
	case op == Where && (args[0].IsConst() || args[1].Same(args[2])):
		if args[0].IsZero() {
			return args[2], true
		}
		return args[1], true
	case !allConst(args):
		return Scalar{}, false
	}
	result := Fold(op, p, args...)
	if p == Exact && (op == Mul || op == Pow || op >= And && op <= Shr) && math.IsNaN(result.Float64()) {
		Failf("%s of these constants has no whole result of at most %d bits", op, maxConstantBits)
	}
	return result, true
}

// Apply returns an elementwise operation on single values.
func (b *Builder) Apply(op Op, p Precision, args ...Scalar) Scalar {
	if s, ok := simplify(op, p, args); ok {
		return s
	}
	return reference(int(b.push(Node{Op: op, Precision: p, Dims: dims(1), Args: slices.Clone(args)}).First))
}

// Map returns an elementwise operation on arrays, broadcast together.
func (b *Builder) Map(op Op, p Precision, args ...Array) Array {
	shape := args[0].Shape
	for _, a := range args[1:] {
		if !slices.Equal(shape, a.Shape) {
			shape = BroadcastShape(shape, a.Shape)
		}
	}
	if !slices.ContainsFunc(args, func(a Array) bool { return !a.IsConst() }) {
		return mapConstants(op, p, shape, args)
	}
	if op != Where && slices.ContainsFunc(args, Array.holdsNoConstant) {
		b.afford(Size(shape), Size(shape)*len(args)) // before gathering operands that may be huge
	}
	rows := make([]Scalar, Size(shape)*len(args))
	for column, a := range args {
		at := column
		for from := range a.Broadcast(shape).Positions() {
			rows[at], at = a.Data[from], at+len(args)
		}
	}
	return New(shape, b.mapRows(op, p, rows))
}

// mapConstants is Map without the copy of its operands that a node would keep.
func mapConstants(op Op, p Precision, shape []int, args []Array) Array {
	row, columns := make([]Scalar, len(args)), make([][]Scalar, len(args))
	for j, a := range args {
		if a.Size() == 1 {
			row[j] = a.Item()
		} else {
			columns[j] = a.Broadcast(shape).Flat()
		}
	}
	return Generate(shape, func(i int) Scalar {
		for j, column := range columns {
			if column != nil {
				row[j] = column[i]
			}
		}
		result, _ := simplify(op, p, row)
		return result
	})
}

// mapRows applies op to each group of operands in rows, which it takes over.
func (b *Builder) mapRows(op Op, p Precision, rows []Scalar) []Scalar {
	out, kept, first := make([]Scalar, 0, len(rows)/op.Arity()), rows[:0], b.Graph.Elements()
	for row := range slices.Chunk(rows, op.Arity()) {
		s, ok := simplify(op, p, row)
		if !ok {
			s, kept = reference(first+len(kept)/len(row)), append(kept, row...)
		}
		out = append(out, s)
	}
	if len(kept) > 0 {
		b.push(Node{Op: op, Precision: p, Dims: dims(len(kept) / op.Arity()), Args: kept})
	}
	return out
}

// Quantize applies one quantiser to every element.
func (b *Builder) Quantize(x Array, q num.Quantizer) Array {
	return b.Map(Quantize, Exact, x, Of(Quantizer(q)))
}

// Call builds g's operations on the given inputs and returns its outputs. The
// new nodes keep their origins, if given, as called from b.Site.
func (b *Builder) Call(g *Graph, origins *Origins, inputs ...Array) []Array {
	if len(inputs) != len(g.Inputs) {
		Failf("expected %d inputs, not %d", len(g.Inputs), len(inputs))
	}
	values := make([]Scalar, 0, g.Elements())
	resolve := func(args []Scalar) []Scalar {
		out := slices.Clone(args)
		for i, s := range out {
			if !s.IsConst() {
				out[i] = values[s.Element()]
			}
		}
		return out
	}
	caller, next := b.Site, 0
	defer func() { b.Site = caller }()
	sites := b.adopt(origins)
	for i, n := range g.Nodes {
		if n.Op == Source {
			if in := &g.Inputs[next]; !slices.Equal(inputs[next].Shape, in.Shape) {
				Failf("input %s has shape %s, not %s", in.Name, ShapeString(in.Shape), ShapeString(inputs[next].Shape))
			}
			values, next = inputs[next].appendTo(values), next+1
			continue
		}
		if b.Site = caller; origins != nil && origins.OfNode[i] != NoSite {
			b.Site = sites[origins.OfNode[i]]
		}
		if n.Args = resolve(n.Args); n.Op == Call { // its number means nothing here
			values = append(values, n.Args[:n.Results()]...)
			continue
		}
		values = append(values, b.build(n)...)
	}
	b.Graph.ErrorBound += g.ErrorBound
	outputs := make([]Array, len(g.Outputs))
	for i, out := range g.Outputs {
		outputs[i] = New(out.Shape, resolve(out.Values))
	}
	return outputs
}
