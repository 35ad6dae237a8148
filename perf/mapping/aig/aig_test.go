package aig

import (
	"math/rand/v2"
	"slices"
	"testing"
)

const testInputs = 8

// functions returns what each node computes, for every setting of testInputs inputs.
func (g *Graph) functions() [][4]uint64 {
	values := make([][4]uint64, len(g.gates))
	for node, n := range g.gates {
		for setting := range 1 << testInputs {
			bit := func(l Lit) uint64 { return values[l.Node()][setting/64]>>(setting%64)&1 ^ uint64(l&1) }
			if g.isGate(int32(node)) {
				values[node][setting/64] |= bit(n.a) & bit(n.b) << (setting % 64)
			} else if node > 0 {
				values[node][setting/64] |= uint64(setting>>(node-1)&1) << (setting % 64)
			}
		}
	}
	return values
}

func inverted(f [4]uint64, l Lit) [4]uint64 {
	for i := range f {
		f[i] ^= -uint64(l & 1)
	}
	return f
}

func (g *Graph) or(a, b Lit) Lit { return g.And(a.Not(), b.Not()).Not() }

func randomGraph(r *rand.Rand) *Graph {
	g, lits := New(testInputs, 0), make([]Lit, testInputs)
	for i := range lits {
		lits[i] = Input(i)
	}
	recent := func() Lit { return lits[len(lits)-1-r.IntN(min(len(lits), 14))] ^ Lit(r.IntN(2)) }
	for range 20 + r.IntN(100) {
		a, b, c := recent(), recent(), recent()
		lits = append(lits, []Lit{g.And(a, b), g.or(g.And(a, b), g.And(a.Not(), c)), g.And(g.or(a, b), g.And(a, b).Not())}[r.IntN(3)])
	}
	for range 1 + r.IntN(8) {
		g.Outputs = append(g.Outputs, recent())
	}
	return g
}

func TestRestructuringKeepsEveryFunction(t *testing.T) {
	r, saved, forms := rand.New(rand.NewPCG(1, 2)), 0, 0
	for round := range 150 {
		g := compact(randomGraph(r)).Graph
		c := Vary(Shrink(g).Graph)
		before, after := g.functions(), c.functions()
		for i, l := range g.Outputs {
			if inverted(before[l.Node()], l) != inverted(after[c.Outputs[i].Node()], c.Outputs[i]) {
				t.Fatalf("round %d: output %d has changed", round, i)
			}
		}
		for node, others := range c.equals {
			for _, other := range others {
				if forms++; after[other] != after[node] && after[other] != inverted(after[node], One) {
					t.Fatalf("round %d: node %d is no form of node %d", round, other, node)
				}
			}
		}
		grown := len(compact(c.Graph).gates) - len(g.gates)
		if saved -= grown; grown > 0 {
			t.Fatalf("round %d: the graph has grown by %d gates", round, grown)
		}
	}
	if saved == 0 || forms == 0 {
		t.Errorf("%d gates were saved, and %d forms kept", saved, forms)
	}
}

func TestShapesHaveTheirFunctions(t *testing.T) {
	for f := 0; f < len(knownShapes); f += 15 {
		shapes := shapesOf(truth(f))
		if len(shapes) == 0 || slices.ContainsFunc(shapes, func(s shape) bool { return s.output.in(s.functions()) != truth(f) }) {
			t.Fatalf("%04x has the shapes %v", f, shapes)
		}
	}
}

func TestCommonFactorsAreTakenOut(t *testing.T) {
	// (a + b + c)(d + e + f), multiplied out.
	g, sum := New(testInputs, 0), Zero
	for i := range 9 {
		sum = g.or(sum, g.And(Input(i/3), Input(3+i%3)))
	}
	g.Outputs = []Lit{sum}
	if got := factor(g); len(got.gates)-1-testInputs != 5 {
		t.Errorf("it takes the gates %v, want 5", got.gates[1+testInputs:])
	}
}

func TestAChainOfAndsBecomesATree(t *testing.T) {
	g, all := New(testInputs, 0), One
	for i := range testInputs {
		all = g.And(all, Input(i))
	}
	g.Outputs = []Lit{all}
	if got := balance(g); got.level(got.Outputs[0]) != 3 {
		t.Errorf("it is %d deep, want 3", got.level(got.Outputs[0]))
	}
}
