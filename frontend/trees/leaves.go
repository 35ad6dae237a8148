package trees

import (
	"math"
	"math/bits"
	"slices"

	"github.com/alkaid-build/alkaid/frontend"
	"github.com/alkaid-build/alkaid/graph/tensor"
)

const (
	sumBits     = 60  // no sum of codes is wider, so all fit an int64
	finestFrac  = 300 // well past the smallest float32
	float32Half = 0x1p-24
)

// rounded is an ensemble's leaves as whole multiples of 2^-frac.
type rounded struct {
	frac  int
	codes [][]int64 // by column and leaf; each column's smallest is 0
	bias  []int64   // by output
	bound float64
}

// fit is one column on a grid. Each value is offset + its code + a residue in
// [low, high], all in steps of the grid.
type fit struct {
	codes     []int64
	offset    int64
	low, high float64
}

// fitColumn rounds values to steps of 2^(coarser-frac), and counts in steps of
// 2^-frac. An offset is free, so the grid is laid where it fits best: rounding
// turns from down to up in the widest gap between the values' fractions.
func fitColumn(values []float64, frac, coarser int) fit {
	f, scale := fit{codes: make([]int64, len(values))}, math.Ldexp(1, frac-coarser)
	fractions := make([]float64, len(values))
	for i, v := range values {
		scaled := float64(v * scale)
		f.codes[i], fractions[i] = int64(math.Round(scaled)), scaled-math.Round(scaled)
	}
	sorted := slices.Sorted(slices.Values(fractions))
	f.low, f.high = sorted[0], sorted[len(sorted)-1]
	turn := math.Inf(1)
	for i := 1; i < len(sorted); i++ {
		if low, high := sorted[i]-1, sorted[i-1]; high-low < f.high-f.low {
			f.low, f.high, turn = low, high, sorted[i]
		}
	}
	for i := range f.codes {
		if fractions[i] >= turn {
			f.codes[i]++
		}
		f.codes[i] <<= coarser
	}
	f.offset, f.low, f.high = slices.Min(f.codes), math.Ldexp(f.low, coarser), math.Ldexp(f.high, coarser)
	for i := range f.codes {
		f.codes[i] -= f.offset
	}
	return f
}

// total is the constant part of one output: offset + a residue in [low, high].
type total struct {
	offset    int64
	low, high float64
}

func (t total) plus(f fit, sign int64) total {
	return total{t.offset + sign*f.offset, t.low + float64(float64(sign)*f.low), t.high + float64(float64(sign)*f.high)}
}

// settle returns the best whole bias, and the error that is left.
func (t total) settle() (bias int64, bound float64) {
	middle := math.Round((t.low + t.high) / 2)
	return t.offset + int64(middle), max(t.high-middle, middle-t.low)
}

// grid is every column fitted to one step.
type grid struct {
	frac    int
	columns []column
	fits    []fit
	totals  []total
}

func newGrid(columns []column, bias []float64, frac int) *grid {
	g := &grid{frac: frac, columns: columns, fits: make([]fit, len(columns)), totals: make([]total, len(bias))}
	for i := range bias {
		g.totals[i] = total{}.plus(fitColumn(bias[i:i+1], frac, 0), 1)
	}
	for i, c := range columns {
		g.fits[i] = fitColumn(c.values, frac, 0)
		g.totals[c.output] = g.totals[c.output].plus(g.fits[i], 1)
	}
	return g
}

// errorOf returns an output's error, with room for the rounding of its own sums.
func (g *grid) errorOf(t total) float64 {
	_, bound := t.settle()
	return math.Ldexp(bound*(1+0x1p-20), -g.frac)
}

func (g *grid) bound() (worst float64) {
	for _, t := range g.totals {
		worst = max(worst, g.errorOf(t))
	}
	return worst
}

func (g *grid) width() (widest int) {
	for _, f := range g.fits {
		widest = max(widest, bits.Len64(uint64(slices.Max(f.codes))))
	}
	return widest
}

// coarsen spends what is left of the tolerance on taking a bit off some columns.
func (g *grid) coarsen(tolerance float64) {
	for i, c := range g.columns {
		coarse := fitColumn(c.values, g.frac, 1)
		if t := g.totals[c.output].plus(g.fits[i], -1).plus(coarse, 1); g.errorOf(t) <= tolerance {
			g.fits[i], g.totals[c.output] = coarse, t
		}
	}
}

func (g *grid) result() rounded {
	r := rounded{frac: g.frac, bound: g.bound()}
	for _, f := range g.fits {
		r.codes = append(r.codes, f.codes)
	}
	for _, t := range g.totals {
		bias, _ := t.settle()
		r.bias = append(r.bias, bias)
	}
	return r
}

// extent returns a bound on every partial sum, and the most terms in one.
func extent(columns []column, bias []float64) (magnitude float64, terms int) {
	sums, counts := make([]float64, len(bias)), make([]int, len(bias))
	for i, v := range bias {
		sums[i] = math.Abs(checked(v))
	}
	for _, c := range columns {
		sums[c.output] += max(slices.Max(c.values), -slices.Min(c.values))
		counts[c.output]++
	}
	return slices.Max(sums), slices.Max(counts) + 1
}

// allowedError returns how far rounding the leaves may move an output.
func (e *Ensemble) allowedError(tolerance, magnitude float64, terms int) float64 {
	oneRounding := float64(magnitude * float32Half)
	switch {
	case tolerance == 0 && e.Accuracy == 0:
		return oneRounding
	case tolerance == 0:
		return max(min(oneRounding, e.Accuracy), math.Ldexp(magnitude*float64(terms), 3-sumBits))
	case e.Accuracy == 0: // leave room for the library's own rounding
		return max(tolerance-float64(oneRounding*float64(terms)), tolerance/2)
	}
	return tolerance
}

// roundLeaves finds the coarsest grid that meets the tolerance, or the finest
// on which every tree fits m.LeafBits.
func roundLeaves(e *Ensemble, columns []column, m *frontend.Model) rounded {
	magnitude, terms := extent(columns, e.Bias)
	_, top := math.Frexp(magnitude)
	finest := min(sumBits-top, finestFrac)
	allowed := e.allowedError(m.Tolerance, magnitude, terms)
	good := func(g *grid) bool { return g.bound() <= allowed }
	stop := good
	if m.LeafBits > 0 {
		stop = func(g *grid) bool { return g.bound() == 0 || g.width() > m.LeafBits }
	}
	// Error falls and width grows with the grid's fineness, but for chance.
	low, high := min(-top-1, finest), finest
	for low < high {
		if middle := (low + high) >> 1; stop(newGrid(columns, e.Bias, middle)) {
			high = middle
		} else {
			low = middle + 1
		}
	}
	g := newGrid(columns, e.Bias, high)
	for m.LeafBits > 0 && g.width() > m.LeafBits {
		g = newGrid(columns, e.Bias, g.frac-1)
	}
	switch {
	case m.LeafBits > 0 && m.Tolerance > 0 && g.bound() > m.Tolerance:
		tensor.Failf("leaves of %d bits can be off by %.3g in all, which is more than the tolerance of %g", m.LeafBits, g.bound(), m.Tolerance)
	case m.LeafBits > 0:
	case !good(g) && m.Tolerance > 0:
		tensor.Failf("a tolerance of %g needs sums of more than %d bits; allow at least %.3g", m.Tolerance, sumBits, 3*g.bound())
	case g.bound() > 0:
		g.coarsen(allowed)
	}
	return g.result()
}
