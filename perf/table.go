package perf

import (
	"math"
	"math/bits"
	"slices"

	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/graph/num"
)

// mostSplits is how many inputs beyond one LUT's a table may have and still be
// decomposed.
const mostSplits = 6

// Table returns the cost of the low width bits of a table's entries. It splits
// each result bit on one input after another until the parts fit a LUT, and
// counts the parts that are not constant.
func (d *Device) Table(t graph.Table, width int) Cost {
	fit := &d.Logic.Table
	inputs := bits.Len(uint(len(t.Values) - 1))
	var varying num.Int
	for _, v := range t.Values {
		varying = varying.Or(v.Xor(t.Values[0]))
	}
	luts := 0.0
	for bit := range width {
		switch {
		case varying.Bit(bit) == 0:
		case inputs <= fit.LUTInputs:
			luts++
		case inputs > fit.LUTInputs+mostSplits:
			luts += math.Ldexp(fit.Fill, inputs-fit.LUTInputs)
		default:
			luts += float64(bitPlane(&t, bit, inputs).fewestLUTs(fit.LUTInputs))
		}
	}
	if luts == 0 {
		return Cost{}
	}
	overhead := max(fit.Overhead-float64(fit.OverheadFade*float64(width)), 0)
	return Cost{float64(math.Ceil(luts) * (1 + overhead)), float64(fit.DelayPerBit * float64(max(inputs-fit.LUTInputs, 1)))}
}

// truth is a Boolean function's value for each setting of its inputs, 64 to a word.
type truth struct {
	words  []uint64
	inputs int
}

const wordInputs = 6

// whereClear holds, for each input that a word covers, the positions where it is 0.
var whereClear = [wordInputs]uint64{
	0x5555555555555555, 0x3333333333333333, 0x0f0f0f0f0f0f0f0f, 0x00ff00ff00ff00ff, 0x0000ffff0000ffff, 0x00000000ffffffff,
}

func newTruth(inputs int) truth { return truth{make([]uint64, 1<<max(inputs-wordInputs, 0)), inputs} }

// bitPlane returns one bit of t's entries as a function of the index's low bits.
// Indices that cannot occur repeat the nearest entry.
func bitPlane(t *graph.Table, bit, inputs int) truth {
	f, size, last := newTruth(inputs), 1<<inputs, len(t.Values)-1
	base := int(t.Base.Low64() & int64(size-1))
	for i := range size {
		entry := min(i, last)
		if i-last > size-i {
			entry = 0
		}
		at := (base + i) & (size - 1)
		f.words[at/64] |= uint64(t.Values[entry].Bit(bit)) << (at % 64)
	}
	return f
}

// split stores in low and high what f becomes with one input cleared and set.
// The last input takes the place of that one.
func (f truth) split(input int, low, high truth) {
	half := len(f.words) / 2
	first, second := f.words[:half], f.words[half:]
	if f.inputs <= wordInputs {
		size := 1 << (f.inputs - 1)
		first, second = []uint64{f.words[0] & (1<<size - 1)}, []uint64{f.words[0] >> size}
	}
	for i, a := range first {
		switch b := second[i]; {
		case input == f.inputs-1:
			low.words[i], high.words[i] = a, b
		case input < wordInputs:
			keep, step := whereClear[input], 1<<input
			low.words[i], high.words[i] = a&keep|(b&keep)<<step, (a&^keep)>>step|b&^keep
		default:
			step, into := 1<<(input-wordInputs), low
			if i&step != 0 {
				into = high
			}
			into.words[i&^step], into.words[i|step] = a, b
		}
	}
}

func (f truth) isConstant() bool {
	ones := 0
	for _, w := range f.words {
		ones += bits.OnesCount64(w)
	}
	return ones == 0 || ones == 1<<f.inputs
}

// decomposer counts LUTs, with room for the two halves at each number of inputs.
type decomposer struct {
	lutInputs int
	halves    [][2]truth
}

// fewestLUTs tries every input for the first split, and is greedy after that.
func (f truth) fewestLUTs(lutInputs int) int {
	d := decomposer{lutInputs, make([][2]truth, f.inputs+1)}
	for inputs := lutInputs + 1; inputs <= f.inputs; inputs++ {
		d.halves[inputs] = [2]truth{newTruth(inputs - 1), newTruth(inputs - 1)}
	}
	fewest := math.MaxInt
	for input := range f.inputs {
		fewest = min(fewest, d.countSplit(f, input))
	}
	return fewest
}

func (d *decomposer) countSplit(f truth, input int) int {
	low, high := d.halves[f.inputs][0], d.halves[f.inputs][1]
	if f.split(input, low, high); slices.Equal(low.words, high.words) {
		return d.count(low)
	}
	return d.count(low) + d.count(high)
}

// count splits on the input that changes f least.
func (d *decomposer) count(f truth) int {
	if f.isConstant() {
		return 0
	}
	if f.inputs <= d.lutInputs {
		return 1
	}
	low, high := d.halves[f.inputs][0], d.halves[f.inputs][1]
	best, fewestChanges := 0, math.MaxInt
	for input := range f.inputs {
		f.split(input, low, high)
		changes := 0
		for i, w := range low.words {
			changes += bits.OnesCount64(w ^ high.words[i])
		}
		if changes < fewestChanges {
			best, fewestChanges = input, changes
		}
	}
	return d.countSplit(f, best)
}
