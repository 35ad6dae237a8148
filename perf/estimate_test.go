package perf

import (
	"math"
	"slices"
	"testing"

	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/graph/graphtest"
	"github.com/alkaid-build/alkaid/graph/text"
)

// design returns a graph of three s8 inputs and a bit, whose output is %y.
func design(t *testing.T, body string) *graph.Graph {
	t.Helper()
	g, err := text.Parse("g", []byte("input \"x\" [3] s8 = %a %b %c\ninput \"s\" [] u1 = %s\n"+body+"\noutput \"y\" [] s32 = %y"))
	if err != nil {
		t.Fatal(err)
	}
	return g
}

// The figures are the Python compiler's estimate and Yosys's count for the same
// operation; a negative one was not measured.
func TestAreaOfSingleOperations(t *testing.T) {
	vendor, yosys := builtin(t, Default), builtin(t, "ultrascale-plus-yosys")
	for body, want := range map[string][2]float64{
		"%y = sum %a %b":                      {8, 8},
		"%y = sum %a %b %c":                   {12, 16},
		"%y = mul %a %b":                      {48, 134},
		"%y = relu %a":                        {3.5, 7},
		"%y = less %a %b":                     {7, 6},
		"%k = const 85\n%y = less %a %k":      {1.2, 3},
		"%y = equal %a %b":                    {2.4, 5},
		"%y = xor %a %b":                      {2.4, 8},
		"%y = mux %s %a %b":                   {4, 8},
		"%k = const 5\n%y = mux %s %a %k":     {2.56, -1},
		"%y = sum %a 5":                       {0, -1},
		"%k = const 0\n%y = less %a %k":       {0, 0},
		"%d = mul %a %b\n%y = shr %a 2":       {0, 0},
		"%m = mux %s %a %b\n%y = wrap %m u3":  {1.5, 3},
		"%t = sum %a 256*%b\n%y = wrap %t u8": {0, 0},
		"%t = sum %a 4*%b\n%y = wrap %t u6":   {4, 4},
	} {
		g := design(t, body)
		if got := vendor.Costs(g).LUT(); math.Abs(got-want[0]) > 1e-9 {
			t.Errorf("%q: %v LUTs, want %v", body, got, want[0])
		}
		if got := yosys.Costs(g).LUT(); want[1] >= 0 && math.Abs(got-want[1]) > 1 {
			t.Errorf("%q: %v LUTs for Yosys, want %v", body, got, want[1])
		}
	}
}

func TestUnsolvedSumIsNearItsAdders(t *testing.T) {
	d := builtin(t, Default)
	rough := d.Estimate(design(t, "%y = sum 21*%a 13*%b 11*%c"), nil)
	exact := d.Estimate(design(t, "%p = sum %a %b -1*%c\n%q = sum %a -1*%b -1*%c\n%r = sum %a %b %c\n%y = sum %p 4*%q 16*%r"), nil)
	if math.Abs(float64(rough.LUT)/float64(exact.LUT)-1) > 0.2 || math.Abs(rough.DelayNs/exact.DelayNs-1) > 0.2 {
		t.Errorf("the sum is %+v and its adders %+v", rough, exact)
	}
}

func TestStagesAndOrigins(t *testing.T) {
	d := builtin(t, Default)
	g := design(t, "%p = sum %a 4*%b origin 1\n%h = shr %p 3 origin 1\n%y = mux %s %h %c origin 2")
	costs := d.Costs(g)
	adder, mux := costs.Node[4].Delay*d.Timing.NsPerLevel, costs.Node[6].Delay*d.Timing.NsPerLevel
	if e := d.Estimate(g, nil); e.FF != 0 || math.Abs(e.DelayNs-adder-mux) > 1e-3 {
		t.Errorf("without registers: %+v", e)
	}
	e := d.Estimate(g, &graph.Schedule{Latency: 2, Cycle: []int32{0, 0, 0, 0, 0, 0, 1}})
	want := []Share{{Origin: 0, FF: 8 + 1}, {Origin: 1, LUT: 8, FF: 11 - 3, DelayNs: adder}, {Origin: 2, LUT: 4, FF: 8}}
	if e.LUT != 12 || e.FF != 25 || math.Abs(e.DelayNs-adder-d.Timing.RegisterNs) > 1e-3 || !slices.Equal(e.ByOrigin, want) {
		t.Errorf("in two stages: %+v", e)
	}
}

func TestRandomGraphsHaveSaneCosts(t *testing.T) {
	for _, name := range Names() {
		d := builtin(t, name)
		for seed := range uint64(300) {
			costs := d.Costs(graphtest.Random(seed, graphtest.Options{Rules: graph.Rules(seed) & graph.AllRules}))
			for id, c := range costs.Node {
				if !(c.LUT >= 0 && c.Delay >= 0) || !costs.IsCell(graph.ID(id)) && c != (Cost{}) {
					t.Fatalf("%s, seed %d: node %d costs %+v", name, seed, id, c)
				}
			}
		}
	}
}
