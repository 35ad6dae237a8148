package lower

import (
	"fmt"
	"testing"

	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/graph/eval"
	"github.com/alkaid-build/alkaid/graph/num"
	"github.com/alkaid-build/alkaid/graph/tensor"
)

// wantRows checks the raw outputs for some values of g's one input. A sample
// with no value has none.
func wantRows(t *testing.T, g *tensor.Graph, want map[int64]string) {
	t.Helper()
	lowered, err := Lower(g, graph.AllRules)
	if err != nil {
		t.Fatal(err)
	}
	p := eval.Compile(lowered)
	for x, row := range want {
		if got := fmt.Sprint(p.Rows([][]num.Int{{num.I(x)}})[0]); got != row {
			t.Errorf("on %d, got %s, want %s", x, got, row)
		}
	}
}

func TestTestsDecidedByRangeStillReportUndefinedSamples(t *testing.T) {
	for op, want := range map[tensor.Op]string{tensor.Less: "[1]", tensor.Equal: "[0]", tensor.IsNaN: "[0]"} {
		g := trace([]num.Format{{Signed: true, Bits: 8}}, func(b *tensor.Builder, x []tensor.Scalar) []tensor.Scalar {
			root := b.Apply(tensor.Floor, tensor.Float64, b.Apply(tensor.Sqrt, tensor.Float64, x[0]))
			return []tensor.Scalar{b.Apply(op, tensor.Float64, []tensor.Scalar{root, tensor.Int(1000)}[:op.Arity()]...)}
		})
		wantRows(t, g, map[int64]string{9: want, -1: "[]"})
	}
}

func TestTablesIgnoreValuesThatAreNotChosen(t *testing.T) {
	for name, gains := range map[string][]float64{"lazy": {0.1, 0.3, 0.7}, "exact": {5, 90, 33}} {
		g := trace([]num.Format{{Bits: 3}}, func(b *tensor.Builder, x []tensor.Scalar) []tensor.Scalar {
			gain := b.Take(tensor.Floats([]int{3}, gains).Flat(), tensor.Of(x[0])).Item()
			if name == "lazy" {
				gain = b.Apply(tensor.Div, tensor.Float64, gain, tensor.Float(0.01))
			}
			chosen := b.Apply(tensor.Where, tensor.Exact, b.Apply(tensor.Less, tensor.Exact, x[0], tensor.Int(4)), gain, tensor.Int(100))
			return []tensor.Scalar{b.Apply(tensor.Floor, tensor.Float64, b.Apply(tensor.Sqrt, tensor.Float64, chosen))}
		})
		wantRows(t, g, map[int64]string{2: map[string]string{"lazy": "[8]", "exact": "[5]"}[name], 3: "[]", 4: "[10]", 7: "[10]"})
	}
}
