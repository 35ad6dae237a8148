package optimize

import (
	"slices"
	"testing"

	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/graph/num"
	"github.com/alkaid-build/alkaid/perf"
)

type build func(b *graph.Builder, x []graph.ID) []graph.ID

func times(b *graph.Builder, x graph.ID, c int64) graph.ID { return b.Affine(x, num.I(c), num.Int{}) }

func total(b *graph.Builder, x []graph.ID) graph.ID {
	sum := x[0]
	for _, id := range x[1:] {
		sum = b.Add(sum, id)
	}
	return sum
}

func TestEachPassSavesArea(t *testing.T) {
	s8 := num.Format{Signed: true, Bits: 8}
	for _, c := range []struct {
		pass, what string
		format     num.Format
		inputs     int
		build      build
	}{
		{"merge", "a chain of additions", s8, 16, func(b *graph.Builder, x []graph.ID) []graph.ID {
			return []graph.ID{total(b, x)}
		}},
		{"narrow", "digits that wrap away", s8, 2, func(b *graph.Builder, x []graph.ID) []graph.ID {
			return []graph.ID{b.Wrap(b.Add(times(b, x[0], 0b10111111), times(b, x[1], 0b101011)), 6, false)}
		}},
		{"narrow", "low bits of a multiplexer", s8, 3, func(b *graph.Builder, x []graph.ID) []graph.ID {
			return []graph.ID{b.Shift(b.Mux(b.Negative(x[0]), x[1], x[2]), -4)}
		}},
		{"products", "a square", num.Format{Signed: true, Bits: 20}, 1, func(b *graph.Builder, x []graph.ID) []graph.ID {
			return []graph.ID{b.Mul(x[0], x[0])}
		}},
		{"flatten", "adders that undo each other", s8, 3, func(b *graph.Builder, x []graph.ID) []graph.ID {
			sum, difference := b.Add(x[0], x[1]), b.Sub(x[0], x[1])
			return []graph.ID{b.Add(b.Add(sum, difference), x[2]), b.Sub(sum, difference)}
		}},
		{"moments", "a weighted histogram", num.Format{Signed: true, Bits: 3}, 60, func(b *graph.Builder, x []graph.ID) (y []graph.ID) {
			for bin := range int64(8) {
				var hits []graph.ID
				for i, id := range x {
					hits = append(hits, times(b, b.Equal(id, b.Int(bin-4)), int64(1-i%5/4*2)))
				}
				y = append(y, total(b, hits))
			}
			return y
		}},
		{"compress", "a count of bits", num.Format{Bits: 1}, 100, func(b *graph.Builder, x []graph.ID) []graph.ID {
			return []graph.ID{total(b, x)}
		}},
		{"tables", "a cube of five bits", num.Format{Signed: true, Bits: 5}, 1, func(b *graph.Builder, x []graph.ID) []graph.ID {
			return []graph.ID{b.Mul(b.Mul(x[0], x[0]), x[0])}
		}},
	} {
		g, with := design(c.format, c.inputs, c.build), options(t, perf.Default)
		without := with
		without.Disabled = []string{c.pass, "flatten"}
		area := func(o Options) float64 { return o.Device.Costs(checkFinished(t, g, o, 1)).LUT() }
		if after, before := area(with), area(without); after >= before {
			t.Errorf("%s on %s: %v LUTs, and %v without it", c.pass, c.what, after, before)
		}
	}
}

func TestFlattenKeepsAButterflyNetwork(t *testing.T) {
	const size, stages = 32, 5
	g := design(num.Format{Signed: true, Bits: 8}, size, func(b *graph.Builder, x []graph.ID) []graph.ID {
		x = slices.Clone(x)
		for stage := range stages {
			for i := range x {
				if j := i | 1<<stage; j != i {
					x[i], x[j] = b.Add(x[i], x[j]), b.Sub(x[i], x[j])
				}
			}
		}
		return x
	})
	finished := checkFinished(t, g, options(t, perf.Default), 1)
	if adders := len(finished.Nodes) - size; adders > size*stages {
		t.Errorf("got %d adders, more than the %d that were written", adders, size*stages)
	}
}

func TestUnreachableEntriesRepeatTheOtherHalf(t *testing.T) {
	values := []num.Int{num.I(4), num.I(9), num.I(0), num.I(7), num.I(0), num.I(9), num.I(5), num.I(0)}
	fillUnknown(values, []bool{true, true, false, true, false, true, true, false})
	want := []int64{4, 9, 5, 7, 4, 9, 5, 7}
	if !slices.EqualFunc(values, want, num.Int.Is) {
		t.Errorf("got %v, want %v", values, want)
	}
}
