package optimize

import (
	"slices"
	"testing"

	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/graph/graphtest"
	"github.com/alkaid-build/alkaid/graph/num"
	"github.com/alkaid-build/alkaid/optimize/cmvm"
	"github.com/alkaid-build/alkaid/perf"
)

func options(t testing.TB, device string) Options {
	t.Helper()
	d, err := perf.Builtin(device)
	if err != nil {
		t.Fatal(err)
	}
	return Options{Device: d, Effort: cmvm.Fast}
}

// checkFinished optimises g, and compares the result with it on samples.
func checkFinished(t *testing.T, g *graph.Graph, o Options, seed uint64) *graph.Graph {
	t.Helper()
	finished, err := Run(g, o)
	if err != nil {
		t.Fatalf("seed %d: %v", seed, err)
	}
	for id, n := range finished.Nodes {
		if n.Op == graph.Guard || n.Op == graph.Sum && !finished.IsAdder(graph.ID(id)) {
			t.Fatalf("seed %d: node %d is not hardware", seed, id)
		}
	}
	outputs := slices.Collect(graph.Elements(finished.Outputs))
	for _, sample := range graphtest.Samples(g, seed, 40) {
		want, got := g.Values(sample), finished.Values(sample)
		for id, v := range got {
			if r := finished.Range(graph.ID(id)); !r.Contains(v) {
				t.Fatalf("seed %d: node %d is %s, outside %s", seed, id, v, r)
			}
		}
		for i, id := range slices.Collect(graph.Elements(g.Outputs)) {
			if !want[id].Equal(got[outputs[i]]) {
				t.Fatalf("seed %d without %v: output %d is %s, want %s", seed, o.Disabled, i, got[outputs[i]], want[id])
			}
		}
	}
	return finished
}

func TestRandomGraphsKeepTheirValues(t *testing.T) {
	devices, names := perf.Names(), PassNames()
	for seed := range uint64(1500) {
		o := options(t, devices[int(seed)%len(devices)])
		if seed%3 == 0 {
			o.Disabled = []string{names[int(seed/3)%len(names)]}
		} else if seed%50 == 1 {
			o.Disabled = names
		}
		shape := graphtest.Options{Rules: graph.Rules(seed % 16), InputBits: int(seed % 5 * 2)}
		checkFinished(t, graphtest.Random(seed, shape), o, seed)
	}
}

// design builds a graph with one input port and one output port.
func design(format num.Format, size int, build func(b *graph.Builder, x []graph.ID) []graph.ID) *graph.Graph {
	b := graph.NewBuilder(graph.AllRules)
	y := build(b, b.AddInput(graph.Port{Name: "x", Shape: []int{size}, Format: format}, size))
	var codes num.Range
	for _, id := range y {
		codes = codes.Union(b.Range(id))
	}
	b.Outputs = []graph.Port{{Name: "y", Shape: []int{len(y)}, Format: graph.FormatFor(codes, 0), Elems: y}}
	return b.Prune()
}

func TestRepeatedMatrixIsOneProblem(t *testing.T) {
	const positions, taps, filters = 80, 6, 8
	g := design(num.Format{Signed: true, Bits: 8}, positions+taps, func(b *graph.Builder, x []graph.ID) (y []graph.ID) {
		for at := range positions {
			b.Group = int32(at + 1)
			for filter := range filters {
				var terms []graph.Term
				for tap := range taps {
					terms = append(terms, graph.Term{Coef: num.I(int64((tap*37+filter*58)%127*2 - 125)), Arg: x[at+tap]})
				}
				y = append(y, b.Sum(terms, num.Int{}))
			}
		}
		return y
	})
	o := options(t, perf.Default)
	if problems := Problems(g, o); len(problems) != 1 || len(problems[0].Outputs) != filters {
		t.Errorf("got %d problems, want one of %d outputs", len(problems), filters)
	}
	checkFinished(t, g, o, 1)
}

func TestWrongSolutionIsRefused(t *testing.T) {
	g := design(num.Format{Bits: 8}, cachedWeights, func(b *graph.Builder, x []graph.ID) []graph.ID {
		var terms []graph.Term
		for i, id := range x {
			terms = append(terms, graph.Term{Coef: num.I(int64(2*i + 3)), Arg: id})
		}
		return []graph.ID{b.Sum(terms, num.Int{})}
	})
	_, err := Finish(g, options(t, perf.Default), func(p *cmvm.Problem) *cmvm.Solution {
		s := cmvm.Solve(p)
		s.Adders[0][0].Shift++
		return s
	})
	if err == nil {
		t.Error("a wrong solution was accepted")
	}
}
