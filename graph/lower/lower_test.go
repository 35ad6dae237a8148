package lower

import (
	"errors"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/graph/graphtest"
	"github.com/alkaid-build/alkaid/graph/num"
	"github.com/alkaid-build/alkaid/graph/tensor"
)

var programs = flag.Uint64("programs", 1500, "how many random float programs to lower")

// trace builds a function of one scalar input per format.
func trace(formats []num.Format, f func(b *tensor.Builder, x []tensor.Scalar) []tensor.Scalar) *tensor.Graph {
	b := tensor.NewBuilder()
	var x []tensor.Scalar
	for i, format := range formats {
		x = append(x, b.Input(fmt.Sprint("x", i), nil, format).Item())
	}
	for i, y := range f(b, x) {
		b.Output(fmt.Sprint("y", i), tensor.Of(y))
	}
	return &b.Graph
}

// meetsNonFinite reports whether any result of g is infinite or NaN on inputs.
func meetsNonFinite(g *tensor.Graph, inputs []tensor.Array) bool {
	all := *g
	all.Outputs = nil
	for _, n := range g.Nodes {
		for _, s := range n.Args {
			if !s.IsConst() {
				all.Outputs = append(all.Outputs, tensor.Output{Values: []tensor.Scalar{s}})
			}
		}
	}
	for _, a := range tensor.NewBuilder().Call(&all, nil, inputs...) {
		if _, finite := a.Item().Fixed(); !finite {
			return true
		}
	}
	return false
}

// agree compares the lowered graph with g evaluated on constants.
func agree(g *tensor.Graph, lowered *graph.Graph, samples [][]num.Int) error {
	if err := lowered.Verify(); err != nil {
		return err
	}
	for _, sample := range samples {
		values, inputs := lowered.Values(sample), make([]tensor.Array, len(sample))
		guarded := false
		for id, n := range lowered.Nodes {
			if !n.Range.Contains(values[id]) {
				return fmt.Errorf("on %v, node %d (%s) is %s, outside %s", sample, id, n.Op, values[id], n.Range)
			}
			guarded = guarded || n.Op == graph.Guard && values[n.Args[1]].Is(1)
		}
		for i, code := range sample {
			inputs[i] = tensor.Of(tensor.Fixed(num.Fixed{Mant: code, Exp: -g.Inputs[i].Format.Frac}))
		}
		for i, y := range tensor.NewBuilder().Call(g, nil, inputs...) {
			port := lowered.Outputs[i]
			got := tensor.Fixed(num.Fixed{Mant: values[port.Elems[0]], Exp: -port.Format.Frac})
			miss := tensor.Fold(tensor.Abs, tensor.Exact, tensor.Fold(tensor.Sub, tensor.Exact, got, y.Item()))
			if !tensor.Fold(tensor.LessEqual, tensor.Exact, miss, tensor.Float(lowered.ErrorBound)).IsZero() {
				continue
			}
			if _, finite := y.Item().Fixed(); finite && !meetsNonFinite(g, inputs) {
				return fmt.Errorf("on %v, output %d is %s, want %s (guarded: %v)", sample, i, got, y.Item(), guarded)
			}
		}
	}
	return nil
}

func check(t *testing.T, g *tensor.Graph, rules graph.Rules) *graph.Graph {
	t.Helper()
	lowered, err := Lower(g, rules)
	if err == nil {
		err = agree(g, lowered, graphtest.Samples(lowered, 1, 300))
	}
	if err != nil {
		t.Fatal(err)
	}
	return lowered
}

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

func randomQuantizer(r *rand.Rand) tensor.Scalar {
	return tensor.Quantizer(num.Quantizer{
		Format:   num.Format{Signed: r.IntN(3) > 0, Bits: r.IntN(14), Frac: r.IntN(8) - 2},
		Rounding: num.Rounding(r.IntN(len(num.RoundingNames))), Overflow: num.Overflow(r.IntN(len(num.OverflowNames))),
	})
}

// randomFloats builds a few float operations and then rounds or compares them.
func randomFloats(r *rand.Rand, b *tensor.Builder, x []tensor.Scalar) tensor.Scalar {
	p := pick(r, tensor.Float64, tensor.Float64, tensor.Float32)
	constant := func() tensor.Scalar {
		c := pick(r, 0.1, 0.3, 0.7, 3, 7, -5, 10, 0.5, -0.25, math.Pi, 1e-3, 255, r.NormFloat64())
		return tensor.Fold(tensor.Cast, p, tensor.Float(c))
	}
	operand := func() tensor.Scalar { return pick(r, constant(), constant(), pick(r, x...)) }
	v := pick(r, x...)
	for range r.IntN(4) {
		switch op := pick(r, tensor.Add, tensor.Sub, tensor.Mul, tensor.Mul, tensor.Div, tensor.Div, tensor.Max, tensor.Min,
			tensor.Neg, tensor.Abs, tensor.Where, pick(r, tensor.Sqrt, tensor.Tanh, tensor.Log, tensor.Sin, tensor.Cast)); {
		case op == tensor.Where:
			other := pick(r, operand(), tensor.Float(math.Inf(1)))
			v = b.Apply(op, p, b.Apply(tensor.Less, p, pick(r, x...), constant()), v, other)
		case op.Arity() == 1:
			v = b.Apply(op, p, v)
		case op == tensor.Mul && len(b.Graph.Nodes) > len(x): // products of run-time values stay exact, unlike floats
			v = b.Apply(op, p, v, constant())
		case r.IntN(4) == 0:
			v = b.Apply(op, p, operand(), v)
		default:
			v = b.Apply(op, p, v, operand())
		}
	}
	switch op := pick(r, tensor.Floor, tensor.Ceil, tensor.Rint, tensor.Trunc, tensor.Sign, tensor.Quantize, tensor.Quantize,
		tensor.Less, tensor.LessEqual, tensor.Equal, tensor.Threshold, tensor.Approximate); op {
	case tensor.Quantize:
		return b.Apply(op, p, v, randomQuantizer(r))
	case tensor.Threshold:
		return b.Threshold(tensor.Of(v), []tensor.Scalar{constant(), constant(), constant()}).Item()
	case tensor.Approximate:
		return b.Apply(op, p, v, tensor.Float(pick(r, 0, 0.01, 3)))
	case tensor.Less, tensor.LessEqual, tensor.Equal:
		if r.IntN(2) == 0 {
			return b.Apply(op, p, operand(), v)
		}
		return b.Apply(op, p, v, operand())
	default:
		return b.Apply(op, p, v)
	}
}

func TestFloatProgramsMatchFloatArithmetic(t *testing.T) {
	refused := uint64(0)
	for seed := range *programs {
		r := rand.New(rand.NewPCG(seed, 0))
		formats := make([]num.Format, 1+r.IntN(2))
		for i := range formats {
			formats[i] = num.Format{Signed: r.IntN(2) == 0, Bits: pick(r, 1, 3, 5, 6, 9, 11, 18, 22), Frac: pick(r, 0, 0, 2, 5)}
		}
		g := trace(formats, func(b *tensor.Builder, x []tensor.Scalar) []tensor.Scalar {
			return []tensor.Scalar{randomFloats(r, b, x)}
		})
		lowered, err := Lower(g, pick(r, graph.AllRules, graph.AllRules, graph.Rules(r.IntN(16))))
		if err != nil && strings.Contains(err.Error(), "past the limit") {
			refused++
			continue
		}
		if err == nil {
			err = agree(g, lowered, graphtest.Samples(lowered, seed, 150))
		}
		if err != nil {
			t.Errorf("seed %d: %v\n%v %s", seed, err, formats, describe(g))
		}
	}
	if refused > *programs/20 {
		t.Errorf("%d of %d programs were refused", refused, *programs)
	}
}

func describe(g *tensor.Graph) (text string) {
	for _, n := range g.Nodes {
		text += fmt.Sprintf("%%%d=%s/%d%v ", n.First, n.Op, n.Precision, n.Args)
	}
	return text
}

func TestIntegerOperationsMatchExactArithmetic(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 0))
	for range 600 {
		op := pick(r, tensor.FloorDiv, tensor.Mod, tensor.Shl, tensor.Shr, tensor.Pow, tensor.Xor, tensor.Quantize)
		formats := []num.Format{{Signed: r.IntN(2) == 0, Bits: pick(r, 1, 4, 9, 40, 70)}, {Signed: r.IntN(2) == 0, Bits: pick(r, 1, 3, 8, 66)}}
		if op == tensor.Shl || op == tensor.Shr || op == tensor.Pow {
			formats[1] = num.Format{Bits: 3}
		}
		g := trace(formats, func(b *tensor.Builder, x []tensor.Scalar) []tensor.Scalar {
			y := x[1]
			if op == tensor.Quantize {
				y = randomQuantizer(r)
			} else if r.IntN(2) == 0 || op == tensor.Pow && formats[0].Bits > 9 {
				y = tensor.Integer(graphtest.Value(r, formats[1].Codes()))
			}
			return []tensor.Scalar{b.Apply(op, tensor.Exact, x[0], y)}
		})
		check(t, g, pick(r, graph.AllRules, graph.Rules(r.IntN(16))))
	}
}

func TestWideScalingNeedsNoTable(t *testing.T) {
	for _, op := range []tensor.Op{tensor.Div, tensor.Mul} {
		for _, c := range []float64{7, 0.1, 1000, 1.0 / 3} {
			lowered := check(t, trace([]num.Format{{Signed: true, Bits: 32}}, func(b *tensor.Builder, x []tensor.Scalar) []tensor.Scalar {
				return []tensor.Scalar{b.Apply(tensor.Floor, tensor.Float64, b.Apply(op, tensor.Float64, x[0], tensor.Float(c)))}
			}), graph.AllRules)
			if simple := op == tensor.Mul || c >= 1; len(lowered.Tables) > 0 || simple && len(lowered.Nodes) > 4 {
				t.Errorf("%s by %v takes %d nodes and %d tables", op, c, len(lowered.Nodes), len(lowered.Tables))
			}
		}
	}
}

func TestRequantisingIsAMultiplyAndShift(t *testing.T) {
	lowered := check(t, trace([]num.Format{{Signed: true, Bits: 24}}, func(b *tensor.Builder, x []tensor.Scalar) []tensor.Scalar {
		scaled := b.Apply(tensor.Mul, tensor.Float32, x[0], tensor.Float(float64(float32(0.01234))))
		shifted := b.Apply(tensor.Add, tensor.Float32, scaled, tensor.Float(float64(float32(1.3))))
		q := num.Quantizer{Format: num.Format{Signed: true, Bits: 7}, Rounding: num.HalfToEven, Overflow: num.Saturate}
		return []tensor.Scalar{b.Quantize(tensor.Of(shifted), q).Item()}
	}), graph.AllRules)
	if len(lowered.Nodes) > 15 {
		t.Errorf("got %d nodes", len(lowered.Nodes))
	}
}

func TestResidualAdditionNeedsNoTable(t *testing.T) {
	s8 := num.Format{Signed: true, Bits: 8}
	g := trace([]num.Format{s8, s8}, func(b *tensor.Builder, x []tensor.Scalar) []tensor.Scalar {
		scale := func(op tensor.Op, x tensor.Scalar, by float32) tensor.Scalar {
			return b.Apply(op, tensor.Float32, x, tensor.Float(float64(by)))
		}
		sum := b.Apply(tensor.Add, tensor.Float32, scale(tensor.Mul, x[0], 0.03127), scale(tensor.Mul, x[1], 0.017713))
		q := num.Quantizer{Format: s8, Rounding: num.HalfToEven, Overflow: num.Saturate}
		relu := b.Apply(tensor.Max, tensor.Float32, sum, tensor.Int(0))
		return []tensor.Scalar{b.Quantize(tensor.Of(scale(tensor.Div, relu, 0.041903)), q).Item()}
	})
	lowered := check(t, g, graph.AllRules)
	var all [][]num.Int
	for i := range int64(1 << 16) {
		all = append(all, []num.Int{num.I(int64(int8(i))), num.I(int64(int8(i >> 8)))})
	}
	if err := agree(g, lowered, all); err != nil || len(lowered.Tables) > 0 || len(lowered.Nodes) > 150 {
		t.Errorf("%d nodes and %d tables: %v", len(lowered.Nodes), len(lowered.Tables), err)
	}
}

func TestInexactProductsNeedAProofThatOrderDoesNotMatter(t *testing.T) {
	average := func(last tensor.Op, taps int) *tensor.Graph {
		return trace(slices.Repeat([]num.Format{{Signed: true, Bits: 16}}, taps), func(b *tensor.Builder, x []tensor.Scalar) []tensor.Scalar {
			sum := b.MatMul(tensor.Float64, tensor.Vector(x), tensor.Full([]int{taps}, tensor.Float(1/float64(taps))))
			return []tensor.Scalar{b.Apply(last, tensor.Float64, sum.Item())}
		})
	}
	check(t, average(tensor.Rint, 3), graph.AllRules)
	check(t, average(tensor.Rint, 7), 0)
	// These land on a step, where the last bit decides.
	for _, g := range []*tensor.Graph{average(tensor.Floor, 3), average(tensor.Rint, 6), average(tensor.Neg, 3)} {
		if _, err := Lower(g, graph.AllRules); err == nil || !strings.Contains(err.Error(), "differs between machines") {
			t.Errorf("got %v", err)
		}
	}
}

func TestFloat32InputsCompareByBitPattern(t *testing.T) {
	special := []float64{0, math.Copysign(0, -1), 1, -1, 0.1, -0.1, 1e-45, -1e-45, 1e-300, 3e38, -3e38, 1e300, math.Inf(1), math.Inf(-1), math.NaN()}
	for _, bound := range special {
		b := tensor.NewBuilder()
		x, c := b.Float32Input("x", nil).Item(), tensor.Float(bound)
		b.Output("y", tensor.Vector([]tensor.Scalar{
			b.Apply(tensor.Less, 0, x, c), b.Apply(tensor.Less, 0, c, x), b.Apply(tensor.LessEqual, 0, x, c),
			b.Apply(tensor.LessEqual, 0, c, x), b.Apply(tensor.Equal, 0, x, c), b.Apply(tensor.IsNaN, 0, x),
		}))
		lowered, err := Lower(&b.Graph, graph.AllRules)
		if err != nil {
			t.Fatal(err)
		}
		for _, near := range special {
			for _, step := range []uint32{0, 1, math.MaxUint32, 1 << 31} {
				bits := math.Float32bits(float32(near)) + step
				v, values := float64(math.Float32frombits(bits)), lowered.Values([]num.Int{num.I(int64(bits))})
				for i, want := range []bool{v < bound, bound < v, v <= bound, bound <= v, v == bound, math.IsNaN(v)} {
					if got := values[lowered.Outputs[0].Elems[i]].Is(1); got != want {
						t.Errorf("test %d of %v against %v is %v", i, v, bound, got)
					}
				}
			}
		}
	}
}

func TestRefusalsNameTheirNode(t *testing.T) {
	for want, last := range map[string]tensor.Op{"sin reaches an output unrounded": tensor.Neg, "sin here depends on 24 bits": tensor.Floor} {
		_, err := Lower(trace([]num.Format{{Bits: 24}}, func(b *tensor.Builder, x []tensor.Scalar) []tensor.Scalar {
			return []tensor.Scalar{b.Apply(last, tensor.Float64, b.Apply(tensor.Sin, tensor.Float64, x[0]))}
		}), graph.AllRules)
		if at := new(tensor.NodeError); !errors.As(err, &at) || at.Node != 1 || !strings.Contains(at.Message, want) {
			t.Errorf("got %v, want %q at node 1", err, want)
		}
	}
}
