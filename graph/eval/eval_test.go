package eval

import (
	"errors"
	"flag"
	"slices"
	"testing"

	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/graph/graphtest"
	"github.com/alkaid-build/alkaid/graph/num"
)

var seeds = flag.Uint64("seeds", 1500, "random graphs to run")

// reference returns a sample's outputs, or nil and the origins of the guards
// that reach them.
func reference(g *graph.Graph, sample []num.Int) (outputs []num.Int, origins []int32) {
	values, causes := g.Values(sample), make([][]int32, len(g.Nodes))
	for id, n := range g.Nodes {
		args := slices.Collect(g.Operands(graph.ID(id)))
		switch {
		case n.Op == graph.Guard && values[args[1]].Is(1):
			causes[id] = []int32{n.Origin}
		case n.Op == graph.Mux && values[args[0]].Is(1):
			args = args[:2]
		case n.Op == graph.Mux:
			args = []graph.ID{args[0], args[2]}
		case (n.Op == graph.And || n.Op == graph.Or) && g.Range(args[0]).IsBit() && g.Range(args[1]).IsBit():
			if slices.ContainsFunc(args, func(arg graph.ID) bool { return causes[arg] == nil && values[arg].Is(1) == (n.Op == graph.Or) }) {
				args = nil
			}
		}
		for _, arg := range args {
			causes[id] = slices.Compact(slices.Sorted(slices.Values(append(causes[id], causes[arg]...))))
		}
	}
	for id := range graph.Elements(g.Outputs) {
		outputs, origins = append(outputs, values[id]), append(origins, causes[id]...)
	}
	if origins != nil {
		return nil, origins
	}
	return outputs, nil
}

func TestRandomGraphsMatchTheReference(t *testing.T) {
	undefined := 0
	for seed := range *seeds {
		g := graphtest.Random(seed, graphtest.Options{Rules: graph.Rules(seed) & graph.AllRules, Adders: seed%5 == 0, NoGuard: seed%3 > 0})
		samples := graphtest.Samples(g, seed, 1+int(seed%(Block+20)))
		p := Compile(g)
		for i, got := range p.Rows(samples) {
			want, origins := reference(g, samples[i])
			if !slices.EqualFunc(got, want, num.Int.Equal) {
				t.Fatalf("seed %d, inputs %v:\n got %v\nwant %v", seed, samples[i], got, want)
			}
			if want == nil {
				undefined++
				if err := p.Explain(i, samples[i]); !slices.Contains(origins, err.Origin) {
					t.Fatalf("seed %d, inputs %v: blames origin %d, want one of %v", seed, samples[i], err.Origin, origins)
				}
			}
		}
	}
	if undefined == 0 {
		t.Error("no sample was undefined")
	}
}

func TestVectorCodeMatchesPortableCode(t *testing.T) {
	if !hasVectors {
		t.Skip("this CPU runs only the portable code")
	}
	for seed := range *seeds {
		g := graphtest.Random(seed, graphtest.Options{Rules: graph.Rules(seed) & graph.AllRules, MaxWidth: 4 + int(seed%70)})
		p := Compile(g)
		fast, portable := p.NewMachine(), p.NewMachine()
		portable.portable = true
		for i, sample := range graphtest.Samples(g, seed, Block) {
			for c, v := range sample {
				fast.Inputs[c].Set(i, v)
				portable.Inputs[c].Set(i, v)
			}
		}
		if fast.Run(Block) != portable.Run(Block) || !slices.Equal(fast.narrow, portable.narrow) || !slices.Equal(fast.wide, portable.wide) {
			t.Fatalf("seed %d: the machines differ", seed)
		}
	}
}

func TestRunReportsTheFirstUndefinedRow(t *testing.T) {
	b := graph.NewBuilder(graph.AllRules)
	x := b.AddInput(graph.Port{Name: "x", Shape: []int{2}, Format: num.Format{Bits: 4}}, 2)
	b.Origin = 7
	guarded := b.Guard(x[0], b.Equal(x[0], b.Int(0)))
	b.Origin = 8
	y := b.Mux(b.Less(x[1], b.Int(5)), guarded, b.Int(9))
	b.Outputs = []graph.Port{{Name: "y", Format: num.Format{Bits: 4}, Elems: []graph.ID{y}}}

	rows, err := Run(b.Graph, [][]num.Int{{num.I(3), num.I(0)}, {num.I(0), num.I(5)}, {num.I(0), num.I(4)}})
	var undefined *UndefinedError
	if !errors.As(err, &undefined) || *undefined != (UndefinedError{Row: 2, Origin: 7}) {
		t.Fatalf("got error %#v", err)
	}
	if !rows[0][0].Is(3) || !rows[1][0].Is(9) || rows[2] != nil {
		t.Errorf("got %v", rows)
	}
}

func TestBitsThatAreDroppedNeedNoWideLane(t *testing.T) {
	b := graph.NewBuilder(graph.AllRules)
	x := b.AddInput(graph.Port{Name: "x", Shape: []int{2}, Format: num.Format{Bits: 30}}, 2)
	y := b.Field(b.Mul(b.Mul(x[0], x[1]), x[1]), 10, 20)
	b.Outputs = []graph.Port{{Name: "y", Format: num.Format{Bits: 20}, Elems: []graph.ID{y}}}
	if p := Compile(b.Graph); len(p.segments) != 1 || p.segments[0].lane != narrow {
		t.Errorf("got %v", p.segments)
	}
}

func TestValuesAtTheEdgeOfALane(t *testing.T) {
	for _, bits := range []int{31, 32, 33, 63, 64, 65} {
		for seed := range *seeds / 10 {
			g := graphtest.Random(seed, graphtest.Options{Rules: graph.AllRules, Size: 12, MaxWidth: bits + 2, InputBits: bits, NoGuard: true})
			samples := graphtest.Samples(g, seed, 32)
			for i, got := range Compile(g).Rows(samples) {
				if want, _ := reference(g, samples[i]); !slices.EqualFunc(got, want, num.Int.Equal) {
					t.Fatalf("%d bits, seed %d, inputs %v:\n got %v\nwant %v", bits, seed, samples[i], got, want)
				}
			}
		}
	}
}

func TestAdderWithAConstantOperand(t *testing.T) {
	b := graph.NewBuilder(0)
	x := b.AddInput(graph.Port{Name: "x", Format: num.Format{Bits: 4}}, 1)[0]
	y := b.Adder([]graph.Term{{Coef: num.I(2), Arg: x}, {Coef: num.I(4), Arg: b.Int(5)}}, num.Int{}, num.Span(20, 50))
	b.Outputs = []graph.Port{{Name: "y", Format: num.Format{Bits: 6}, Elems: []graph.ID{y}}}
	if rows, err := Run(b.Graph, [][]num.Int{{num.I(3)}}); err != nil || !rows[0][0].Is(26) {
		t.Errorf("got %v, %v", rows, err)
	}
}
