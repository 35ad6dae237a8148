package alir

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/graph/graphtest"
	"github.com/alkaid-build/alkaid/graph/num"
	"github.com/alkaid-build/alkaid/graph/tensor"
	"github.com/alkaid-build/alkaid/internal/npy"
)

func finished(seed uint64, maxWidth int) *graph.Graph {
	rules := []graph.Rules{graph.AllRules, graph.AllRules, 0, graph.Share}[seed%4]
	return graphtest.Random(seed, graphtest.Options{Rules: rules, MaxWidth: maxWidth, Adders: true, NoGuard: true})
}

func export(t *testing.T, g *graph.Graph) []byte {
	t.Helper()
	data, err := Export(g)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// reals returns the real values of the ports' elements.
func reals(ports []graph.Port, values []num.Int) (out []num.Fixed) {
	for _, port := range ports {
		for _, id := range port.Elems {
			out = append(out, num.Fixed{Mant: values[id], Exp: -port.Format.Frac})
		}
	}
	return out
}

func sameReals(a, b []num.Fixed) bool {
	return slices.EqualFunc(a, b, func(x, y num.Fixed) bool { return x.Cmp(y) == 0 })
}

func TestExportSurvivesReadAndLower(t *testing.T) {
	for seed := range uint64(600) {
		g := finished(seed, 0)
		back := compile(t, export(t, g))
		for _, row := range graphtest.Samples(g, seed, 10) {
			values := g.Values(row)
			if got, want := evaluate(back, reals(g.Inputs, values)), reals(g.Outputs, values); !sameReals(got, want) {
				t.Fatalf("seed %d on %v: got %v, want %v", seed, row, got, want)
			}
		}
	}
}

func TestDeclaredIntervalsHold(t *testing.T) {
	for seed := range uint64(1500) {
		g := finished(seed, 0)
		p, mistake := decode(export(t, g))
		if mistake != nil {
			t.Fatalf("seed %d: %v", seed, mistake)
		}
		for _, row := range graphtest.Samples(g, seed, 8) {
			var inputs []tensor.Scalar
			for _, v := range reals(g.Inputs, g.Values(row)) {
				inputs = append(inputs, tensor.Fixed(v))
			}
			r := reader{Builder: tensor.NewBuilder(), program: p}
			r.run(inputs)
			for at, rec := range p.records {
				v, _ := r.values[at].Fixed()
				if code, _ := v.In(rec.exp); !rec.codes.Contains(code) {
					t.Fatalf("seed %d: record %d (opcode %d) is %s, outside %s", seed, at, rec.op, code, rec.codes)
				}
			}
		}
	}
}

func TestExportPicksCheapForms(t *testing.T) {
	adder := func(b *graph.Builder, terms ...graph.Term) graph.ID {
		return b.Adder(terms, zero, num.OfWidth(30, true))
	}
	times := func(c int64, id graph.ID) graph.Term { return graph.Term{Coef: num.I(c), Arg: id} }
	for name, c := range map[string]struct {
		build func(b *graph.Builder, x, y graph.ID) graph.ID
		want  []opcode
	}{
		"maximum": {(*graph.Builder).Max, []opcode{opSub, opMux}},
		"ternary adder": {func(b *graph.Builder, x, y graph.ID) graph.ID {
			return adder(b, times(2, x), times(-8, x), times(4, y))
		}, []opcode{opSum}},
		"quantised ReLU": {func(b *graph.Builder, x, _ graph.ID) graph.ID { return b.Field(b.Relu(x), 2, 3) }, []opcode{opRelu}},
		"sign test": {func(b *graph.Builder, x, y graph.ID) graph.ID {
			return b.Mux(b.Negative(x), x, y)
		}, []opcode{opMux}},
		"round constant": {func(b *graph.Builder, x, y graph.ID) graph.ID {
			return b.Mux(b.Less(x, b.Int(48)), x, y)
		}, []opcode{opQuantize, opAddConst, opMux}},
		"low bits bypass a subtractor": {func(b *graph.Builder, x, y graph.ID) graph.ID {
			return adder(b, times(1, x), times(-8, y))
		}, []opcode{opQuantize, opSub, opQuantize, opQuantize, opAdd}},
	} {
		b := graph.NewBuilder(graph.AllRules)
		in := b.AddInput(graph.Port{Name: "x", Shape: []int{2}, Format: num.Format{Signed: true, Bits: 8}}, 2)
		y := c.build(b, in[0], in[1])
		b.Outputs = []graph.Port{{Name: "y", Format: graph.FormatFor(b.Range(y), 0), Elems: []graph.ID{y}}}
		p, _ := decode(export(t, b.Graph))
		var got []opcode
		for _, r := range p.records[len(in):] {
			got = append(got, r.op)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: opcodes are %v, want %v", name, got, c.want)
		}
	}
}

func TestExportRefusesUnfinishedSum(t *testing.T) {
	b := graph.NewBuilder(graph.AllRules)
	y := b.Affine(b.AddInput(graph.Port{Name: "x", Format: num.Format{Bits: 4}}, 1)[0], num.I(5), zero)
	b.Outputs = []graph.Port{{Name: "y", Format: num.Format{Bits: 7}, Elems: []graph.ID{y}}}
	if _, err := Export(b.Graph); err == nil {
		t.Error("5*x was exported")
	}
}

func floats(values []num.Fixed) (out []float64) {
	for _, v := range values {
		f, _ := v.Float64()
		out = append(out, f)
	}
	return out
}

func TestPythonCompilerAgrees(t *testing.T) {
	python := os.Getenv("ALKAID_PEER_PYTHON")
	if python == "" {
		t.Skip("ALKAID_PEER_PYTHON does not name an interpreter that has the Python compiler")
	}
	const rows = 32
	dir, args, want := t.TempDir(), []string{"testdata/predict.py"}, [][]float64{}
	for seed := range uint64(1000) {
		g, stem := finished(seed, 6+int(seed%37)), filepath.Join(dir, fmt.Sprint(seed))
		var x, y []float64
		for _, row := range graphtest.Samples(g, seed, rows) {
			values := g.Values(row)
			x, y = append(x, floats(reals(g.Inputs, values))...), append(y, floats(reals(g.Outputs, values))...)
		}
		for suffix, data := range map[string][]byte{".json": export(t, g), ".x.npy": npy.FromFloats([]int{rows, len(x) / rows}, x).Encode()} {
			if err := os.WriteFile(stem+suffix, data, 0o600); err != nil {
				t.Fatal(err)
			}
		}
		args, want = append(args, stem), append(want, y)
	}
	if out, err := exec.Command(python, args...).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	for seed, stem := range args[1:] {
		if !slices.Equal(readArray(t, stem+".y.npy").Floats(), want[seed]) {
			t.Errorf("seed %d: the Python compiler's interpreter disagrees", seed)
		}
	}
}
