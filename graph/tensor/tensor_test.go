package tensor

import (
	"bytes"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/alkaid-build/alkaid/graph/num"
	"github.com/alkaid-build/alkaid/internal/diag"
)

func ints(shape []int, values ...int64) Array {
	return Generate(shape, func(i int) Scalar { return Int(values[i]) })
}

func count(shape ...int) Array { return Generate(shape, func(i int) Scalar { return Int(int64(i)) }) }

func expect(t *testing.T, got Array, want string) {
	t.Helper()
	if text := fmt.Sprint(got.Shape, got.Flat()); text != want {
		t.Errorf("got %s, want %s", text, want)
	}
}

func TestViewsShareTheirData(t *testing.T) {
	a := count(2, 3)
	a.Transpose().Index(0, -1).Assign(Of(Int(9)))
	expect(t, a, "[2 3] [0 1 9 3 4 9]")
	row := a.Reshape(-1)
	row.Slice(0, 1, 5, 1).Assign(row.Slice(0, 0, 5, 1))
	expect(t, a, "[2 3] [0 0 1 9 3 4]")
	expect(t, a.Slice(1, 2, 2, -2).Pad(0, 1, 0, Int(7)), "[3 2] [7 7 1 0 4 9]")
}

// The expected values are NumPy's.
func TestEinsum(t *testing.T) {
	b := NewBuilder()
	expect(t, b.Einsum(Exact, "ii", count(3, 3)), "[] [12]")
	expect(t, b.Einsum(Exact, "ji", count(2, 3)), "[3 2] [0 3 1 4 2 5]")
	expect(t, b.Einsum(Exact, "...j,jk,k->...", count(2, 3), count(3, 2), count(2)), "[2] [13 40]")
	expect(t, b.MatMul(Exact, count(2, 1, 2), count(2, 2, 1)), "[2 1 1] [1 13]")
}

func TestWindows(t *testing.T) {
	b, padded := NewBuilder(), []Window{{Size: 3, Stride: 1, Dilation: 1, Before: 1, After: 1}}
	x := ints([]int{4, 1}, -3, -6, -9, -12)
	expect(t, b.MaxPool(x, padded), "[4 1] [-3 -3 -6 -9]")
	expect(t, b.AveragePool(Float32, x, padded, false), "[4 1] [-4.5 -6 -9 -10.5]")
	expect(t, b.AveragePool(Float32, x, padded, true), "[4 1] [-3 -6 -9 -7]")
	dilated := []Window{{Size: 2, Stride: 1, Dilation: 2}}
	expect(t, b.Conv(ints([]int{5, 1}, 1, 2, 4, 8, 16), ints([]int{2, 1, 1}, 1, 1), dilated, 1), "[3 1] [5 10 20]")
}

func TestMistakesAreFailures(t *testing.T) {
	b := NewBuilder()
	for want, mistake := range map[string]func(){
		"could not be broadcast": func() { b.Map(Add, Exact, count(2), count(3)) },
		"past the limit":         func() { Full([]int{1 << 20, 1 << 20}, Scalar{}) },
		"not aligned":            func() { b.MatMul(Exact, count(2), count(3)) },
		"no whole result":        func() { b.Apply(Pow, Exact, Int(9), Int(1<<40)) },
		"out of bounds":          func() { b.Take(count(3).Flat(), Of(Int(3))) },
		"needs at least 68719480": func() {
			x := b.Input("x", []int{4096}, num.Format{Bits: 1}).Broadcast([]int{4096, 4096})
			b.MatMul(Exact, x, x)
		},
	} {
		if err := Try(mistake); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestCallEvaluatesADecodedGraphAndKeepsOrigins(t *testing.T) {
	callee := NewBuilder()
	x := callee.Input("x", []int{3}, num.Format{Bits: 4})
	callee.Site = callee.At(Site{Pos: diag.Pos{File: "f.py", Line: 2}, Name: "f", Caller: NoSite})
	callee.Output("y", callee.Map(Mul, Float64, callee.Sort(ArgSort, x, 0, Smallest), Of(Float(0.1))))
	g, err := Decode(callee.Graph.Encode())
	if err != nil || !bytes.Equal(g.Encode(), callee.Graph.Encode()) {
		t.Fatalf("the graph did not survive encoding: %v", err)
	}
	expect(t, NewBuilder().Call(g, nil, ints([]int{3}, 5, 1, 5))[0], "[3] [0.1 0 0.2]")

	caller := NewBuilder()
	caller.Site = caller.At(Site{Pos: diag.Pos{File: "g.py", Line: 7}, Name: "g", Caller: NoSite})
	caller.Call(g, &callee.Origins, caller.Input("z", []int{3}, num.Format{Bits: 4}))
	const want = "f.py:2: oops\n    called from g.py:7, in g"
	if got := caller.Origins.Locate(&NodeError{Node: 2, Message: "oops"}).Error(); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

// One port must serve all the quantisers that read an input, whatever their modes.
func TestBindKeepsEveryQuantisersResult(t *testing.T) {
	for _, overflow := range []num.Overflow{num.Wrap, num.Saturate, num.SaturateToZero} {
		for _, readers := range [][]num.Rounding{{num.HalfToEven}, {num.HalfToEven, num.HalfDown}, {num.Floor, num.HalfUp, num.HalfToEven}} {
			build := func() *Graph {
				b := NewBuilder()
				x := b.Map(Div, Float32, b.RealInput("x", nil, Float32), Of(Float(3)))
				for i, rounding := range readers {
					format := num.Format{Signed: i != 1, Bits: 3 + i, Frac: i}
					b.Output(fmt.Sprint("y", i), b.Quantize(x, num.Quantizer{Format: format, Rounding: rounding, Overflow: overflow}))
				}
				return &b.Graph
			}
			whole, bound := build(), build()
			if err := bound.Bind(nil); err != nil {
				t.Fatal(err)
			}
			port := bound.Inputs[0]
			for x := -70.0; x < 70; x += 3.0 / 32 * math.Max(1, math.Floor(math.Abs(x)/8)) {
				code, _ := port.Encoders[0].Encode(x, port.Format.Frac)
				got := NewBuilder().Call(bound, nil, Of(Fixed(num.Fixed{Mant: code, Exp: -port.Format.Frac})))
				for i, want := range NewBuilder().Call(whole, nil, Of(Float(x))) {
					if !port.Format.Codes().Contains(code) || !got[i].Item().Same(want.Item()) {
						t.Fatalf("overflow %d, roundings %v: output %d for %v is %s, want %s", overflow, readers, i, x, got[i].Item(), want.Item())
					}
				}
			}
		}
	}
}

func TestBindAsksForATypeWithoutAQuantiser(t *testing.T) {
	b := NewBuilder()
	b.Output("y", b.Sum(Exact, b.RealInput("pixels", []int{2}, Float32), 0))
	if err := b.Graph.Bind(nil); err == nil || !strings.Contains(err.Error(), "inputs: {pixels:") {
		t.Errorf("got %v", err)
	}
	if err := b.Graph.Bind(map[string]num.Format{"pixels": {Bits: 8}}); err != nil || b.Graph.Inputs[0].Format.Bits != 8 {
		t.Errorf("got %v and %s", err, b.Graph.Inputs[0].Format)
	}
}
