package perf

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/graph/num"
)

func TestTableArea(t *testing.T) {
	d, r := builtin(t, Default), rand.New(rand.NewPCG(1, 2))
	const overhead = 1.125 // what the Python compiler adds at four result bits
	random := func(int64) int64 { return r.Int64N(16) }
	for name, c := range map[string]struct {
		lo, hi int64
		entry  func(int64) int64
		want   float64
	}{
		"one LUT a bit":            {0, 63, random, 4},
		"offset index":             {1000, 1063, random, 4},
		"random":                   {-128, 127, random, 16},
		"constant bits are free":   {0, 63, func(i int64) int64 { return 9 | i&2 }, 1},
		"unused inputs are free":   {0, 4095, func(i int64) int64 { return (i>>11 ^ i>>6 ^ i) & 1 }, 1},
		"constant halves are free": {0, 127, func(i int64) int64 { return i >> 6 & random(i) & 1 }, 1},
		"too large to decompose":   {0, 8191, random, math.Ceil(4 * 0.7 * 128)},
	} {
		table := graph.Tabulate(num.Span(c.lo, c.hi), func(i num.Int) num.Int { return num.I(c.entry(i.Low64())) })
		if got := d.Table(table, 4).LUT / overhead; got != c.want {
			t.Errorf("%s: %v LUTs, want %v", name, got, c.want)
		}
	}
}

func TestSplitMatchesDefinition(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	at := func(f truth, i int) uint64 { return f.words[i/64] >> (i % 64) & 1 }
	for inputs := 4; inputs <= 10; inputs++ {
		f, last := newTruth(inputs), inputs-1
		for i := range 1 << inputs {
			f.words[i/64] |= r.Uint64N(2) << (i % 64)
		}
		for input := range inputs {
			halves := []truth{newTruth(last), newTruth(last)}
			f.split(input, halves[0], halves[1])
			for value, half := range halves {
				for i := range 1 << last {
					if from := i&^(1<<input) | i>>input&1<<last | value<<input; at(half, i) != at(f, from) {
						t.Fatalf("input %d of %d: entry %d of half %d is wrong", input, inputs, i, value)
					}
				}
			}
		}
	}
}
