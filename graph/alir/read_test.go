package alir

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/graph/lower"
	"github.com/alkaid-build/alkaid/graph/num"
	"github.com/alkaid-build/alkaid/graph/tensor"
	"github.com/alkaid-build/alkaid/internal/npy"
	"github.com/alkaid-build/alkaid/internal/testenv"
)

func readFile(t testing.TB, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func readArray(t *testing.T, path string) *npy.Array {
	t.Helper()
	a, err := npy.Parse(readFile(t, path))
	if err != nil {
		t.Fatal(err)
	}
	return a
}

// compile reads a file and lowers it to scalars.
func compile(t *testing.T, data []byte) *graph.Graph {
	t.Helper()
	if !Detect(data) {
		t.Fatal("not detected as ALIR")
	}
	b := tensor.NewBuilder()
	if err := Read(b, "m.json", data); err != nil {
		t.Fatal(err)
	}
	if err := b.Graph.Bind(nil); err != nil {
		t.Fatal(err)
	}
	g, err := lower.Lower(&b.Graph, graph.AllRules)
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func evaluate(g *graph.Graph, x []num.Fixed) []num.Fixed {
	port, codes := &g.Inputs[0], make([]num.Int, len(x))
	for i, v := range x {
		q := port.Encoders[i].Quantizer
		codes[i] = q.Code(v).Shift(port.Format.Frac - q.Frac)
	}
	return reals(g.Outputs, g.Values(codes))
}

func predict(g *graph.Graph, x []float64) (y []float64) {
	for row := range slices.Chunk(x, graph.Columns(g.Inputs)) {
		exact := make([]num.Fixed, len(row))
		for i, v := range row {
			exact[i], _ = num.FromFloat(v)
		}
		y = append(y, floats(evaluate(g, exact))...)
	}
	return y
}

// file returns a program that applies the operations to inputs with the given
// intervals, and outputs the last result.
func file(inputs []string, operations ...string) []byte {
	var records []string
	for i, q := range inputs {
		records = append(records, fmt.Sprintf("[[],-1,[%d],%s,0,0]", i, q))
	}
	for _, op := range operations {
		records = append(records, "["+op+",0,0]")
	}
	return fmt.Appendf(nil, `{"model":[[%d,1],[0%s],[%d],[0],[false],[`+"\n%s\n"+`],1,1,[{"table":[10,11,12,13,14]}]],"meta":"ALIRModel","spec_version":4}`,
		len(inputs), strings.Repeat(",0", len(inputs)-1), len(records)-1, strings.Join(records, ",\n"))
}

const s8 = "[-128,127,1]"

// The expected values are what the Python compiler's interpreter gives.
var meanings = map[string]struct {
	data []byte
	x, y []float64
}{
	"input":             {file([]string{"[-2,1.5,0.5]"}), []float64{.3, -.3, 2.2, -2.7}, []float64{0, -.5, -2, 1}},
	"input shift":       {edit(file([]string{"[-8,7.5,0.5]"}), "1],[0]", "1],[1]"), []float64{1, 1.25, 5}, []float64{2, 2.5, -6}},
	"output sign":       {edit(file([]string{s8}), "[0],[false]", "[2],[true]"), []float64{-128, 3}, []float64{512, -12}},
	"narrow interval":   {file([]string{s8, s8}, "[0,1],0,[0],[-8,7,1]"), []float64{100, 20}, []float64{120}},
	"coarse step":       {file([]string{s8, s8}, "[0,1],0,[0],[-256,256,4]"), []float64{1, 2, 3, 3}, []float64{0, 4}},
	"quantise":          {file([]string{s8}, "[0],3,[-1],[0,5,1]"), []float64{1, 3, 15, 17, -1}, []float64{0, 1, 7, 0, 7}},
	"no bits":           {file([]string{s8}, "[0],3,[0],[0,0,1]"), []float64{3}, []float64{0}},
	"relu":              {file([]string{s8}, "[0],2,[],[0,10,2]"), []float64{3, 15, 17, -20}, []float64{2, 14, 0, 0}},
	"add constant":      {file([]string{s8}, "[0],4,[3,1],[-4,3,0.5]"), []float64{100}, []float64{101.5}},
	"unsigned selector": {file([]string{"[0,5,1]", s8, s8}, "[1,2,0],6,[-1],[-16,15,1]"), []float64{4, 20, 7}, []float64{-12}},
	"signed not":        {file([]string{"[-3,2,0.5]"}, "[0],9,[0],[-4,3.5,0.5]"), []float64{0, 1, -3}, []float64{-.5, -1.5, 2.5}},
	"unsigned not":      {file([]string{"[0,7,1]"}, "[0],9,[0],[0,31,1]"), []float64{1}, []float64{6}},
	"any":               {file([]string{"[-3,2,0.5]"}, "[0],9,[1],[0,1,1]"), []float64{0, -.5, 1}, []float64{0, 1, 1}},
	"all":               {file([]string{"[-3,2,0.5]"}, "[0],9,[2],[0,1,1]"), []float64{0, -.5, 1}, []float64{0, 1, 0}},
	"xor":               {file([]string{s8, s8}, "[0,1],10,[-1,2],[-128,127,0.5]"), []float64{-3, 29}, []float64{-12.5}},
	"lookup":            {file([]string{"[-3,1,1]"}, "[0],8,[0],[5,7,0.5]"), []float64{-3, -1, 0, 1}, []float64{5, 6, 6.5, 7}},
}

func edit(data []byte, old, with string) []byte {
	return bytes.Replace(data, []byte(old), []byte(with), 1)
}

func TestMeanings(t *testing.T) {
	for name, c := range meanings {
		if got := predict(compile(t, c.data), c.x); !slices.Equal(got, c.y) {
			t.Errorf("%s: got %v, want %v", name, got, c.y)
		}
	}
}

func TestSignedSelectorBecomesSignTest(t *testing.T) {
	g := compile(t, file([]string{s8, s8}, "[0,1],1,[0],[-255,255,1]", "[0,1,2],6,[0],"+s8)).Prune()
	if slices.ContainsFunc(g.Nodes, func(n graph.Node) bool { return n.Op == graph.Wrap || n.Op == graph.Shr }) ||
		!slices.ContainsFunc(g.Nodes, func(n graph.Node) bool { return n.Op == graph.Less }) {
		t.Errorf("nodes are %v", g.Nodes)
	}
}

func gzipped(data []byte) []byte {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = w.Write(data)
	_ = w.Close()
	return out.Bytes()
}

func TestSavedVariants(t *testing.T) {
	c := meanings["lookup"]
	for name, data := range map[string][]byte{
		"gzip":         gzipped(c.data),
		"BOM and CRLF": append([]byte("\ufeff"), bytes.ReplaceAll(c.data, []byte("\n"), []byte("\r\n"))...),
		"indented":     bytes.ReplaceAll(c.data, []byte("["), []byte("[\n    ")),
	} {
		if got := predict(compile(t, data), c.x); !slices.Equal(got, c.y) {
			t.Errorf("%s: got %v, want %v", name, got, c.y)
		}
	}
	for _, other := range []string{"", `{"learner":{}}`, `{"model":{"layers":[]}}`, "\x1f\x8bjunk"} {
		if Detect([]byte(other)) {
			t.Errorf("%q is taken for ALIR", other)
		}
	}
}

func TestErrors(t *testing.T) {
	good := file([]string{s8}, "[0],2,[],[0,127,1]")
	for want, data := range map[string][]byte{
		"m.json:3:1: operation 1: address 1 is not that of an earlier": edit(good, "[0],2", "[1],2"),
		"m.json:3:1: operation 1: opcode 0 takes 2 addresses":          edit(good, "[0],2", "[0],0"),
		"m.json:3:7: opcode 12 is not from -2 to 11":                   edit(good, "[0],2", "[0],12"),
		"m.json:3:11: the step is not a power of two":                  edit(good, "[0,127,1]", "[0,127,3]"),
		"m.json:3:11: the interval is empty":                           edit(good, "[0,127,1]", "[5,1,1]"),
		"table 0 has 5 entries, but its index takes 256":               edit(good, "2,[]", "8,[0]"),
		"m.json:2:1: operation 0: input 4 is not from 0 to 0":          edit(good, "-1,[0]", "-1,[4]"),
		"output 0 reads operation 7":                                   edit(good, "[0],[1]", "[0],[7]"),
		"is ALIR version 2":                                            edit(edit(good, ":4}", ":2}"), "[0],2", "0,-1,2"),
		"not valid JSON":                                               edit(good, "127", "Infinity"),
		"cut short":                                                    good[:len(good)/2],
		"text follows":                                                 append(slices.Clone(good), "{}"...),
		"gzip data is damaged":                                         gzipped(good)[:60],
	} {
		if err := Read(tensor.NewBuilder(), "m.json", data); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestCorpus(t *testing.T) {
	const rows = 48
	for _, name := range []string{"hgq_jsc_733", "hgq_jsc_758", "hgq_jsc_771", "hgq_linformer16", "torchlogix_digits"} {
		g := compile(t, readFile(t, testenv.Shared(t, "models", name, "alir.json.gz")))
		x := readArray(t, testenv.Shared(t, "models", name, "inputs.npy")).Floats()
		y := readArray(t, testenv.Shared(t, "models", name, "outputs.npy")).Floats()
		// The last rows are the ones that tie and overflow.
		if !slices.Equal(predict(g, x[len(x)-rows*graph.Columns(g.Inputs):]), y[len(y)-rows*graph.Columns(g.Outputs):]) {
			t.Errorf("%s differs from its framework", name)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, c := range meanings {
		f.Add(c.data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		Detect(data)
		b := tensor.NewBuilder()
		if Read(b, "m.json", data) != nil || b.Graph.Bind(nil) != nil {
			return
		}
		if g, err := lower.Lower(&b.Graph, graph.AllRules); err == nil && g.Verify() != nil {
			t.Fatal(g.Verify())
		}
	})
}

func BenchmarkRead(b *testing.B) {
	data := readFile(b, testenv.Shared(b, "models", "hgq_linformer16", "alir.json.gz"))
	for b.Loop() {
		if err := Read(tensor.NewBuilder(), "m.json", data); err != nil {
			b.Fatal(err)
		}
	}
}
