package lower

import (
	"math"
	"testing"

	"github.com/alkaid-build/alkaid/graph/num"
	"github.com/alkaid-build/alkaid/graph/tensor"
)

func TestWrittenInfinitiesSurviveArithmetic(t *testing.T) {
	g := trace([]num.Format{{Signed: true, Bits: 20}}, func(b *tensor.Builder, x []tensor.Scalar) []tensor.Scalar {
		apply := func(op tensor.Op, args ...tensor.Scalar) tensor.Scalar { return b.Apply(op, tensor.Float64, args...) }
		inf := tensor.Float(math.Inf(1))
		masked := apply(tensor.Where, apply(tensor.Less, tensor.Int(0), x[0]), x[0], inf)
		distance := apply(tensor.Abs, apply(tensor.Sub, tensor.Int(5), masked))
		return []tensor.Scalar{
			apply(tensor.Min, apply(tensor.Add, inf, x[0]), x[0]),
			apply(tensor.Floor, apply(tensor.Min, distance, tensor.Int(100))),
			apply(tensor.Less, apply(tensor.Mul, masked, tensor.Int(-3)), tensor.Int(-30)),
		}
	})
	wantRows(t, g, map[int64]string{2: "[2 3 0]", 11: "[11 6 1]", -4: "[-4 100 1]"})
}
