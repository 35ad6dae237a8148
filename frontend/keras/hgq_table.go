package keras

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/alkaid-build/alkaid/graph/num"
	"github.com/alkaid-build/alkaid/graph/tensor"
)

// tables is HGQ2's LUT layer: an einsum in which each product of an input and a
// weight is replaced by a small float network of that input, between quantisers.
type tables struct {
	depth      int // hidden layers
	hidden     function
	in, out    *hgqQuantizer
	norm       *batchNorm
	normalized string // axes; "" for those of both the kernel and the output
	// ownNorm is set if the statistics are in a layer of their own.
	ownNorm bool
}

// maxListedBits is the widest input whose table is listed here. For wider ones
// the network goes into the graph, where the input's true range is known.
const maxListedBits = 8

func (o *options) tables(in *hgqQuantizer, outKey string) tables {
	t := tables{depth: o.sizes("n_hl", 1, 0, 1)[0], hidden: o.activation("subnn_activation"), in: in}
	t.out = o.hgqQuantizer(o.take(o.need(outKey)))
	if norm := o.batchNorm("bn_"); o.flag("batch_norm", false) {
		t.norm = &norm
	}
	o.ignore("d_hl", "use_bias")
	return t
}

func (o *options) tableProjection(in *hgqQuantizer) projection {
	t := o.tables(in, "qkvo_toq_conf")
	return func(c, widths *call, e equation, x tensor.Array) tensor.Array {
		t := t
		if widths.weights.isEmpty() {
			t.in = nil
		}
		return t.einsum(c, widths, e, x)
	}
}

// tableLayer reads what the LUT layers share. prepare may rearrange the input.
func (o *options) tableLayer(e equation, normalized string, ownNorm bool, prepare function) function {
	t := o.tables(o.hgqQuantizer(o.enabled("iq", "_conf")), "toq_conf")
	t.normalized, t.ownNorm = normalized, ownNorm
	activation, out := o.activation("activation"), o.port("oq")
	return func(c *call, x tensor.Array) tensor.Array {
		return out(c, activation(c, t.einsum(c, c.part(quantizerAt("iq")), e, prepare(c, x))))
	}
}

var denseEquation = equation{"...i", "io", "...o"}

func tableDense(o *options) function {
	o.ignore("n_out")
	return o.tableLayer(denseEquation, "", true, identity)
}

func tableEinsumDense(o *options) function {
	o.ignore("output_shape")
	normalized := cmp.Or(o.text("normalize_axes"), o.text("bias_axes"))
	return o.tableLayer(parseEquation(o.text(o.need("equation"))), normalized, false, identity)
}

func tableConvolution(rank int) unaryClass {
	return func(o *options) function {
		g := o.kernelGeometry(rank)
		if g.channelsFirst {
			o.refuse("data_format", "channels_first")
		}
		o.ignore("filters")
		o.ungrouped()
		return o.tableLayer(denseEquation, "", true, func(_ *call, x tensor.Array) tensor.Array {
			return g.slide(x, func(x tensor.Array, windows []tensor.Window) tensor.Array {
				patches := tensor.Patches(x, windows, tensor.Scalar{}).MoveAxis(-1, -2)
				return asRows(patches, []int{rank + 1, rank + 2})
			})
		})
	}
}

// einsum builds the layer. Its tables are laid out as the input's axes, then
// those that only the kernel has.
func (t tables) einsum(c, widths *call, e equation, x tensor.Array) tensor.Array {
	e = e.withoutEllipsis(x.Rank())
	net := t.load(c, len(e.kernel))
	labels, shape := e.input, slices.Clone(x.Shape)
	for axis, size := range net.shape {
		if label := e.kernel[axis : axis+1]; !strings.Contains(e.input, label) {
			labels, shape, x = labels+label, append(shape, size), x.Expand(-1)
		}
	}
	c.spend(tensor.Size(shape))
	if x = x.Broadcast(shape); t.norm != nil {
		net.factor, net.offset = t.normalization(c, e, net.shape)
		net.divisor = math.Sqrt(float64(x.Size() / max(extent(x, positions(labels, e.output)), 1)))
	}
	inFormats := t.in.formats(widths).Broadcast(shape)
	outFormats := t.out.formats(c.part(place{"toq/quantizer", "quantizer", 0})).Broadcast(shape)
	if t.in != nil {
		x = t.in.to(c, x, inFormats)
	}
	numbers := tensor.Generate(net.shape, func(i int) tensor.Scalar { return tensor.Int(int64(i)) })
	y := t.lookUp(c, net, x, arrange(numbers, e.kernel, labels).Broadcast(shape), inFormats, outFormats)
	return c.Einsum(tensor.Exact, labels+"->"+e.output, y)
}

// normalization returns the factor and the offset for each network of a kernel.
func (t tables) normalization(c *call, e equation, kernel []int) (factors, offsets []tensor.Scalar) {
	factorOf := t.norm.quotient
	if t.ownNorm {
		c, factorOf = c.part(place{"bn_module", "batch_normalization", 0}), t.norm.factor
	}
	s, axes := t.norm.load(c), cmp.Or(t.normalized, pick(e.kernel, e.output))
	factor := factorOf(c, s)
	perNetwork := func(a tensor.Array) []tensor.Scalar { return arrange(a, axes, e.kernel).Broadcast(kernel).Flat() }
	return perNetwork(factor), perNetwork(s.offset(c, factor))
}

// table identifies the elements that share a network and both formats.
type table struct{ network, in, out int64 }

// lookUp passes each element of x through the network that numbers gives for it.
func (t tables) lookUp(c *call, net networks, x, numbers, inFormats, outFormats tensor.Array) tensor.Array {
	var order []table
	users := map[table][]int{}
	inputs, networks, ins, outs := x.Flat(), numbers.Flat(), inFormats.Flat(), outFormats.Flat()
	for i := range inputs {
		var key table
		key.network, _ = networks[i].Int64()
		key.in, _ = ins[i].Int64()
		key.out, _ = outs[i].Int64()
		if users[key] = append(users[key], i); len(users[key]) == 1 {
			order = append(order, key)
		}
	}
	y := tensor.Full(x.Shape, tensor.Scalar{})
	for _, key := range order {
		results := t.apply(c, net, key, tensor.Vector(inputs).Gather(0, users[key])).Flat()
		for i, at := range users[key] {
			y.Data[at] = results[i]
		}
	}
	return y
}

// apply passes a vector through one table.
func (t tables) apply(c *call, net networks, key table, x tensor.Array) tensor.Array {
	evaluate := func(x tensor.Array) tensor.Array {
		if key.out != 0 || t.out.kind == "dummy" {
			c.spend(x.Size())
			x = net.apply(c, int(key.network), t.hidden, x)
		}
		return t.out.to(c, x, tensor.Of(tensor.Int(key.out)))
	}
	in := tensor.Int(key.in).Quantizer()
	if in.Bits == 0 || in.Bits > maxListedBits || key.out == 0 || t.in.scaler != 1 || t.in.factor != 1 || t.in.offset != 0 {
		return evaluate(x)
	}
	// Negative codes go last, where Take looks for them.
	values := tensor.Generate([]int{1 << in.Bits}, func(i int) tensor.Scalar {
		return tensor.Fixed(num.Fixed{Mant: num.I(int64(i)).Wrap(in.Bits, in.Signed), Exp: -in.Frac})
	})
	return c.Take(evaluate(values).Flat(), c.exact(tensor.Mul, x, tensor.Of(tensor.Fixed(num.Fixed{Mant: num.I(1), Exp: in.Frac}))))
}

// networks holds the weights of a layer's small networks, which are numbered in
// the C order of shape.
type networks struct {
	shape           []int
	kernels, biases []tensor.Array // by layer: (network, in, out) and (network, out)
	factor, offset  []tensor.Scalar
	divisor         float64
}

func (t tables) load(c *call, rank int) (net networks) {
	for i := range t.depth + 1 {
		part := c.part(place{"module/layers/" + withCounter("einsum_dense", i), "einsum_dense", i})
		kernel := part.weights.next("kernel")
		if i == t.depth {
			kernel = kernel.Expand(-1)
		}
		if kernel.Rank() != rank+2 || kernel.Size() == 0 || i > 0 && !slices.Equal(kernel.Shape[:rank], net.shape) {
			tensor.Failf("the tables' weights of shape %s do not fit the layer", tensor.ShapeString(kernel.Shape))
		}
		net.shape = kernel.Shape[:rank]
		count := tensor.Size(net.shape)
		bias := constant(0).Broadcast([]int{count, 1})
		if stored, ok := part.weights.find("bias"); ok {
			bias = stored.Reshape(count, channels(kernel))
		}
		net.kernels, net.biases = append(net.kernels, kernel.Reshape(count, -1, channels(kernel))), append(net.biases, bias)
	}
	return net
}

// apply passes each element of a vector through one network.
func (net networks) apply(c *call, number int, hidden function, x tensor.Array) tensor.Array {
	x = x.Expand(1)
	for i, kernel := range net.kernels {
		if i > 0 {
			x = hidden(c, x)
		}
		products := c.float(tensor.Mul, x.Expand(1), kernel.Index(0, number).Transpose())
		x = c.float(tensor.Add, c.Sum(tensor.Float32, products, -1), net.biases[i].Index(0, number))
	}
	if x = x.Index(1, 0); net.factor == nil {
		return x
	}
	x = c.affine(tensor.Float32, x, tensor.Of(net.factor[number]), tensor.Of(net.offset[number]), nil)
	return c.float(tensor.Div, x, constant(net.divisor))
}
