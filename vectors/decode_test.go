package vectors

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/graph/eval"
	"github.com/alkaid-build/alkaid/graph/num"
	"github.com/alkaid-build/alkaid/internal/npy"
)

func randomInput(r *rand.Rand) input {
	p := port("x", num.Format{Signed: r.IntN(2) == 0, Bits: 1 + r.IntN(1+r.IntN(56)), Frac: r.IntN(60) - 30})
	if r.IntN(4) > 0 {
		e := graph.Encoder{Float32: r.IntN(2) == 0, Quantizer: num.Quantizer{
			Format: p.Format, Rounding: num.Rounding(r.IntN(len(num.RoundingNames))), Overflow: num.Overflow(r.IntN(len(num.OverflowNames))),
		}}
		if e.Quantizer.Bits -= r.IntN(2); r.IntN(4) == 0 {
			e.Steps = []graph.Step{{Op: graph.StepMul, Operand: 0.3}}
		}
		finer := r.IntN(3)
		p.Encoders, p.Format.Bits, p.Format.Frac = []graph.Encoder{e}, p.Format.Bits+finer, p.Format.Frac+finer
	}
	return inputsOf([]graph.Port{p})[0]
}

// randomBlock returns values on and around the steps of a port, one of which may be wild.
func randomBlock(r *rand.Rand, in input) *npy.Array {
	values := make([]float64, eval.Block)
	for i := range values {
		code := float64(in.codes.Lo.Low64() + r.Int64N(1<<in.port.Format.Bits))
		if in.encoder != nil {
			code = code*float64(1+r.IntN(2)) + float64(r.IntN(9)-4)/4*(1+float64(r.IntN(3)-1)*0x1p-40)
		}
		values[i] = math.Ldexp(code, -in.port.Format.Frac)
	}
	step := math.Ldexp(1, -in.port.Format.Frac)
	wild := []float64{math.NaN(), math.Inf(1), -5e-324, 1e300, step / 2, -step, step * 0x1p29, -step * 0x1p29, step * 0x1p31, 0x1p53, 0x1p63}
	if r.IntN(2) == 0 {
		values[r.IntN(len(values))] = wild[r.IntN(len(wild))]
	}
	a := npy.FromFloats([]int{len(values)}, values)
	switch r.IntN(4) {
	case 0:
		a.DType, a.Data = npy.Float32, nil
		for _, x := range values {
			a.Data = binary.LittleEndian.AppendUint32(a.Data, math.Float32bits(float32(x)))
		}
	case 1:
		a.DType, a.Data = npy.Int64, nil
		for _, x := range values {
			a.Data = binary.LittleEndian.AppendUint64(a.Data, uint64(int64(x)+bit(x >= 0x1p53)))
		}
	}
	return a
}

func TestFastDecodingMatchesExactDecoding(t *testing.T) {
	const trials = 20000
	r, fast := rand.New(rand.NewPCG(1, 1)), 0
	for range trials {
		in := randomInput(r)
		a, d, n := randomBlock(r, in), newDecoder(in), eval.Block-r.IntN(2) // only whole blocks use vector code
		column := eval.Column{Int64: new([eval.Block]int64)}
		if in.codes.Within(num.OfWidth(32, true)) {
			column = eval.Column{Int32: new([eval.Block]int32)}
		}
		if !d.decode(column, a, 0, 1, make([]float64, n)) {
			continue
		}
		fast++
		for i := range n {
			if want, err := in.code(cellOf(a, i)); err != nil || !column.At(i).Equal(want) {
				t.Fatalf("%s %s into %s through %+v: got %s, want %s, %v", a.DType, cellOf(a, i), in.port.Format, in.encoder, column.At(i), want, err)
			}
		}
	}
	if fast < trials/3 {
		t.Errorf("only %d of %d blocks took the fast path", fast, trials)
	}
}
