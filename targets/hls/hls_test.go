package hls_test

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/graph/circuit/circuittest"
	"github.com/alkaid-build/alkaid/graph/graphtest"
	"github.com/alkaid-build/alkaid/graph/num"
	"github.com/alkaid-build/alkaid/internal/testenv"
	"github.com/alkaid-build/alkaid/targets"
	"github.com/alkaid-build/alkaid/targets/hls"
	"github.com/alkaid-build/alkaid/toolchain"
)

var firstSeed = flag.Uint64("seed", 0, "the first seed of the random graphs")

type dialect struct {
	emit    func(targets.Design) ([]targets.File, error)
	headers toolchain.Headers
}

var dialects = map[string]dialect{"vitis": {hls.Vitis, toolchain.APTypes}, "oneapi": {hls.OneAPI, toolchain.ACTypes}}

func eachDialect(t *testing.T, test func(*testing.T, dialect)) {
	t.Parallel()
	for name, d := range dialects {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, d)
		})
	}
}

func design(name string, g *graph.Graph) targets.Design {
	return targets.Design{Name: name, Graph: g, Samples: graphtest.Samples(g, 1, 30)}
}

// project is a folder of designs whose test benches become one program.
type project struct {
	*testing.T
	dialect
	dir, includes, calls string
	count                int
}

func newProject(t *testing.T, d dialect, designs ...targets.Design) *project {
	p := &project{T: t, dialect: d, dir: t.TempDir()}
	for _, one := range designs {
		p.add(one)
	}
	return p
}

func (p *project) write(name, text string) {
	path := filepath.Join(p.dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		p.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		p.Fatal(err)
	}
}

func (p *project) add(d targets.Design) {
	files, err := p.emit(d)
	if err != nil {
		p.Fatal(err)
	}
	p.count++
	for _, f := range files {
		p.write(f.Path, strings.Replace(string(f.Data), "int main(", fmt.Sprintf("int main%d(", p.count), 1))
		if filepath.Ext(f.Path) == ".cpp" {
			p.includes += fmt.Sprintf("#include %q\n", f.Path)
		}
	}
	p.calls += fmt.Sprintf("std::cout << %q; status |= main%d(argc, argv);\n", files[0].Path+" ", p.count)
}

func (p *project) compile(flags ...string) string {
	p.Helper()
	include, err := p.headers.Find(p.Context())
	testenv.Found(p, "a library of headers", err)
	p.write("all.cc", p.includes+"int main(int argc, char **argv) {\nint status = 0;\n"+p.calls+"return status;\n}\n")
	flags = append(flags, "-Wall", "-Werror", "-Wno-unknown-pragmas", "-Wno-unused", "-isystem", include, "all.cc")
	compiler := exec.Command(testenv.Tool(p, toolchain.CXX), flags...)
	compiler.Dir = p.dir
	out, err := compiler.CombinedOutput()
	if err != nil {
		p.Fatalf("%v\n%.4000s", err, out)
	}
	return string(out)
}

func (p *project) run(flags ...string) (string, error) {
	p.Helper()
	p.compile(append(flags, "-o", "all")...)
	out, err := exec.Command(filepath.Join(p.dir, "all")).CombinedOutput()
	return string(out), err
}

func (p *project) mustPass(flags ...string) {
	p.Helper()
	if out, err := p.run(flags...); err != nil || strings.Count(out, "PASS: 30 of 30") != p.count {
		p.Fatalf("%v\n%.4000s", err, out)
	}
}

func random(seed uint64, size, width int) targets.Design {
	opts := graphtest.Options{Adders: true, NoGuard: true, Size: size, MaxWidth: width}
	if seed%2 == 0 {
		opts.Rules = graph.AllRules
	}
	return design(fmt.Sprint("seed", seed), graphtest.Random(seed, opts))
}

func TestRandomGraphs(t *testing.T) {
	eachDialect(t, func(t *testing.T, d dialect) {
		p := newProject(t, d)
		var live [graph.NumOps]bool
		for i := range uint64(30) {
			one := random(*firstSeed+i, 60, []int{6, 12, 24, 66, 0}[i%5])
			p.add(one)
			for id, bits := range one.Graph.Demand() {
				op := one.Graph.Nodes[id].Op
				live[op] = live[op] || bits > 0
			}
		}
		for op, covered := range live {
			if !covered && graph.Op(op) != graph.Guard {
				t.Errorf("no design has a %s", graph.Op(op))
			}
		}
		p.mustPass("-fno-exceptions")
	})
}

func widest() targets.Design {
	b := graph.NewBuilder(0)
	x := b.AddInput(graph.Port{Name: "x", Shape: []int{2}, Format: num.Format{Bits: graph.MaxWidth / 2, Signed: true, Frac: 9}}, 2)
	product := b.Mul(x[0], x[1])
	addOutput(b, "product", 3, product)
	addOutput(b, "less", 0, b.Less(product, x[0]))
	addOutput(b, "top", 0, b.Shift(product, 100-graph.MaxWidth))
	return design("widest", b.Graph)
}

func TestManyPartsAndTheWidestValues(t *testing.T) {
	eachDialect(t, func(t *testing.T, d dialect) {
		p := newProject(t, d, widest(), random(1, 1500, 10))
		if source, _ := os.ReadFile(filepath.Join(p.dir, "seed1.cpp")); !strings.Contains(string(source), "void part2(") {
			t.Error("the large design is not in several parts")
		}
		p.mustPass()
	})
}

// randomCircuit claims a latency for odd seeds, so that its reset is an argument.
func randomCircuit(seed uint64) targets.Design {
	c := circuittest.Random(seed)
	c.Latency = int(seed % 2)
	d := targets.Design{Name: fmt.Sprint("circuit", seed)}.WithCircuit(c)
	d.Samples = graphtest.Samples(d.Graph, 1, 30)
	return d
}

func TestRandomCircuits(t *testing.T) {
	eachDialect(t, func(t *testing.T, d dialect) {
		p := newProject(t, d)
		for seed := range uint64(8) {
			p.add(randomCircuit(seed))
		}
		p.mustPass()
	})
}
