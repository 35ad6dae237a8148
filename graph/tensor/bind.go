package tensor

import (
	"fmt"
	"slices"

	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/graph/num"
)

// Bind gives a model's inputs their formats, in place. An input named in
// formats takes that one, and whatever the model does to it becomes hardware.
// Any other real input must lead only to quantisers: its port then carries their
// output, and the steps up to there become the port's encoders.
func (g *Graph) Bind(formats map[string]num.Format) error {
	b := binder{Graph: g, paths: map[int]path{}, ends: map[int][]end{}, replaced: map[int]Scalar{}}
	var sources []*Node
	for i := range g.Nodes {
		if g.Nodes[i].Op == Source {
			sources = append(sources, &g.Nodes[i])
		}
	}
	for i, n := range sources {
		in := &g.Inputs[i]
		if format, given := formats[in.Name]; given {
			in.Format, in.Float32, in.Real = format, false, Exact
		}
		for e := int(n.First); in.Real != Exact && e < int(n.First)+n.Results(); e++ {
			b.paths[e] = path{input: in, root: e}
		}
	}
	if len(b.paths) == 0 {
		return nil
	}
	if err := b.follow(); err != nil {
		return err
	}
	for i, n := range sources {
		if in := &g.Inputs[i]; in.Real != Exact {
			if err := b.encode(in, n); err != nil {
				return err
			}
		}
	}
	for i := range g.Nodes {
		b.replace(g.Nodes[i].Args)
	}
	for _, out := range g.Outputs {
		b.replace(out.Values)
	}
	return nil
}

// path is a value that is still a real input, after some float32 steps.
type path struct {
	input *Input
	root  int
	steps []graph.Step
}

// end is a path that has reached a quantiser: result i of a node.
type end struct {
	graph.Encoder
	node *Node
	i    int
}

type binder struct {
	*Graph
	paths    map[int]path  // by element
	ends     map[int][]end // by input element
	replaced map[int]Scalar
}

func (b *binder) pathOf(values ...Scalar) (path, bool) {
	for _, s := range values {
		if !s.IsConst() {
			if p, ok := b.paths[s.Element()]; ok {
				return p, true
			}
		}
	}
	return path{}, false
}

func (b *binder) replace(values []Scalar) {
	for i, s := range values {
		if !s.IsConst() {
			if with, ok := b.replaced[s.Element()]; ok {
				values[i] = with
			}
		}
	}
}

func untyped(in *Input, why string) error {
	return fmt.Errorf("input %s %s, so it needs a type: add `inputs: {%s: \"fixed<16,6>\"}` with the width and integer bits of your data", in.Name, why, in.Name)
}

const unquantised = "is used before any quantiser"

// follow extends every path to its quantisers.
func (b *binder) follow() error {
	live := b.Live()
	for at := range b.Nodes {
		n := &b.Nodes[at]
		p, reached := b.pathOf(n.Args...)
		for i := 0; reached && i < n.Results(); i++ {
			if !live[int(n.First)+i] {
				continue
			}
			if n.Op.Arity() == 0 && n.Op != Threshold {
				return untyped(p.input, unquantised)
			}
			if err := b.extend(n, i); err != nil {
				return err
			}
		}
	}
	for _, out := range b.Outputs {
		if p, ok := b.pathOf(out.Values...); ok {
			return untyped(p.input, unquantised)
		}
	}
	return nil
}

func (b *binder) extend(n *Node, i int) error {
	args := n.Args[i : i+1]
	if n.Op != Threshold {
		args = n.Row(i)
	}
	p, ok := b.pathOf(args...)
	if !ok {
		return nil
	}
	encoder := graph.Encoder{Float32: p.input.Real == Float32, Steps: p.steps}
	switch n.Op {
	case Quantize:
		encoder.Quantizer = args[1].Quantizer()
	case Threshold:
		for _, t := range n.List() {
			encoder.Thresholds = append(encoder.Thresholds, t.Float64())
		}
		encoder.Quantizer.Bits = num.I(int64(len(n.List()))).BitLen()
	default:
		steps, ok := stepsFor(n.Op, n.Precision, args)
		if !ok || !encoder.Float32 {
			return untyped(p.input, unquantised)
		}
		p.steps = slices.Concat(p.steps, steps)
		b.paths[int(n.First)+i] = p
		return nil
	}
	b.ends[p.root] = append(b.ends[p.root], end{encoder, n, i})
	return nil
}

// stepsFor returns an operation on one float32 value as an encoder's steps.
func stepsFor(op Op, p Precision, args []Scalar) ([]graph.Step, bool) {
	negate := graph.Step{Op: graph.StepMul, Operand: -1}
	switch op {
	case Cast:
		return nil, true
	case Neg:
		return []graph.Step{negate}, true
	}
	constant, constantFirst := args[len(args)-1], args[0].IsConst()
	if constantFirst {
		constant = args[0]
	}
	c := float32(constant.Float64())
	if !constant.IsConst() || !constant.Same(Float(float64(c))) || p != Float32 && op != Min && op != Max {
		return nil, false
	}
	switch {
	case op == Sub && constantFirst:
		return []graph.Step{negate, {Op: graph.StepAdd, Operand: c}}, true
	case op == Sub:
		op, c = Add, -c
	case op == Div && constantFirst:
		return nil, false
	}
	step, ok := map[Op]graph.StepOp{Add: graph.StepAdd, Mul: graph.StepMul, Div: graph.StepDiv, Min: graph.StepMin, Max: graph.StepMax}[op]
	return []graph.Step{{Op: step, Operand: c}}, ok
}

// encode moves the port of one real input to after its quantisers.
func (b *binder) encode(in *Input, source *Node) error {
	in.Encoders = make([]graph.Encoder, source.Results())
	for i := range in.Encoders {
		root := int(source.First) + i
		ends := slices.DeleteFunc(b.ends[root], func(e end) bool {
			if e.Quantizer.Bits == 0 {
				b.replaced[int(e.node.First)+e.i] = Scalar{}
			}
			return e.Quantizer.Bits == 0
		})
		if len(ends) == 0 {
			continue
		}
		encoder, alone, ok := commonEncoder(ends)
		if !ok {
			return untyped(in, "feeds quantisers that no one port can serve")
		}
		in.Encoders[i] = encoder
		for _, e := range ends {
			if e.node.Op == Threshold {
				b.replaced[int(e.node.First)+e.i] = reference(root)
				continue
			}
			row := e.node.Row(e.i)
			if row[0] = reference(root); alone { // what is left only picks this element's bits
				row[1] = Quantizer(num.Quantizer{Format: encoder.Quantizer.Format})
			}
		}
	}
	in.Format, in.Real = portFormat(in.Encoders), Exact
	return nil
}

// commonEncoder returns an encoder that keeps all that each of ends needs, and
// whether they are all the same.
func commonEncoder(ends []end) (encoder graph.Encoder, alone, ok bool) {
	first := ends[0].Encoder
	alone = true
	for _, e := range ends {
		if !slices.Equal(e.Steps, first.Steps) || !slices.Equal(e.Thresholds, first.Thresholds) {
			return first, false, false
		}
		alone = alone && e.Quantizer == first.Quantizer
	}
	if alone {
		return first, true, true
	}
	wraps := first.Quantizer.Overflow == num.Wrap
	top, frac := first.Quantizer.Bits-first.Quantizer.Frac, first.Quantizer.Frac
	for _, e := range ends {
		q := e.Quantizer
		needsSign := q.Rounding == num.ToZero || q.Rounding == num.HalfToZero || q.Rounding == num.HalfAway
		if (q.Overflow == num.Wrap) != wraps || q.Overflow == num.WrapSignMagnitude || wraps && needsSign {
			return first, false, false
		}
		top, frac = max(top, q.Bits-q.Frac), max(frac, q.Frac)
	}
	// Two more bits below keep every rounding, and two above every saturation.
	q := num.Quantizer{Format: num.Format{Signed: true, Bits: top + frac + 2, Frac: frac + 2}, Rounding: num.ToOdd}
	if !wraps {
		q.Bits, q.Overflow = q.Bits+2, num.Saturate
	}
	first.Quantizer = q
	return first, false, true
}

// portFormat returns the narrowest format that holds what every encoder gives.
func portFormat(encoders []graph.Encoder) num.Format {
	frac, seen := 0, false
	for _, e := range encoders {
		if q := e.Quantizer; q.Bits > 0 && (!seen || q.Frac > frac) {
			frac, seen = q.Frac, true
		}
	}
	var codes num.Range
	for _, e := range encoders {
		codes = codes.Union(e.Quantizer.Codes().Shift(frac - e.Quantizer.Frac))
	}
	return graph.FormatFor(codes, frac)
}
