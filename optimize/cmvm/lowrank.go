package cmvm

import (
	"math"
	"slices"

	"github.com/alkaid-build/alkaid/graph/num"
)

// outer is a matrix of rank one: row r is factors[r] times the weights.
type outer struct{ factors, weights []int64 }

const (
	mostOuters = 8
	// factorDigits is how many digits of a weight one digit of a factor is worth.
	// It scales a whole sum, which is wider than an input.
	factorDigits = 2
)

// lowRankForm takes matrices of rank one off g while one stands out. Each is a
// helper sum, and a multiple of it in every row. All the helpers work side by
// side, so this adds little depth.
func (m *matrix) lowRankForm(g grid) (f form, ok bool) {
	var taken, best []outer
	var bestRest grid
	spent, fewest := 0, m.digits
	for rest := g; len(taken) < mostOuters; {
		direction, stands := rest.mainDirection()
		var o outer
		if stands {
			o = rest.fitOuter(direction)
		} else if taken == nil {
			o = g.fitFirstRow()
		}
		if digitsOf(o.factors) == 0 || digitsOf(o.weights) == 0 {
			break
		}
		rest, taken, spent = rest.without(o), append(taken, o), spent+o.digits()
		if digits := spent + rest.digits(); digits < fewest {
			best, bestRest, fewest = taken, rest, digits
		}
	}
	for _, o := range best {
		f.helpers = append(f.helpers, spellRow(o.weights))
	}
	for r, row := range bestRest {
		for _, o := range best {
			row = append(slices.Clip(row), o.factors[r])
		}
		f.rows = append(f.rows, spellRow(row))
	}
	f.digits, f.room = fewest, twoStageRoom
	return f, m.worthwhile(fewest)
}

func (o outer) digits() int { return digitsOf(o.weights) + factorDigits*digitsOf(o.factors) }

func (g grid) digits() (digits int) {
	for _, row := range g {
		digits += digitsOf(row)
	}
	return digits
}

func (g grid) without(o outer) grid {
	rest := make(grid, len(g))
	for r, row := range g {
		rest[r] = less(row, o.factors[r], o.weights)
	}
	return rest
}

// mainDirection returns the first left singular vector of g, scaled to peak at
// 1, and whether it holds clearly more of g than it would by chance.
func (g grid) mainDirection() (direction []float64, stands bool) {
	const rounds, margin, ample = 6, 1.3, 0.7
	across, down := make([]float64, len(g[0])), make([]float64, len(g))
	var energy, largest float64
	for r, row := range g {
		size := dot(row, row)
		if energy += size; size > largest {
			clear(down)
			largest, down[r] = size, 1
		}
	}
	if energy == 0 {
		return nil, false
	}
	columns := g.transposed()
	for range rounds {
		for c, column := range columns {
			across[c] = dot(column, down)
		}
		for r, row := range g {
			down[r] = dot(row, across)
		}
		peak := max(slices.Max(down), -slices.Min(down))
		largest = dot(down, down) / dot(across, across)
		for r := range down {
			down[r] /= peak
		}
	}
	chance := 1/math.Sqrt(float64(len(down))) + 1/math.Sqrt(float64(len(across)))
	return down, largest > energy*min(margin*chance*chance, ample)
}

func dot[A, B int64 | float64](a []A, b []B) (sum float64) {
	for i, v := range a {
		sum += float64(float64(v) * float64(b[i]))
	}
	return sum
}

// fitOuter rounds a direction to whole factors at whichever size leaves the
// fewest digits.
func (g grid) fitOuter(direction []float64) (best outer) {
	columns, fewest := g.transposed(), math.MaxInt
	for size := 1; size <= 256; size += 1 + size/16*size/4 {
		o := outer{factors: make([]int64, len(g))}
		for r, v := range direction {
			o.factors[r] = int64(math.Round(v * float64(size)))
		}
		o.weights = columns.fitFactors(o.factors, 0, 1)
		digits := o.digits()
		for r, row := range g {
			digits += digitsLess(row, o.factors[r], o.weights)
		}
		if digits < fewest && digitsOf(o.weights) > 0 {
			best, fewest = o, digits
		}
	}
	if best.factors == nil {
		return best
	}
	return g.refine(columns, best.weights)
}

// fitFirstRow starts from the first row, if every weight is 1 or -1. Taking
// any such row off the others cancels half of their weights.
func (g grid) fitFirstRow() outer {
	for _, row := range g {
		if slices.ContainsFunc(row, func(v int64) bool { return v*v != 1 }) {
			return outer{}
		}
	}
	return g.refine(g.transposed(), g[0])
}

// refine adjusts factors and weights in turn.
func (g grid) refine(columns grid, weights []int64) outer {
	o := outer{weights: weights}
	for range 2 {
		o.factors = g.fitFactors(o.weights, 1, factorDigits)
		o.weights = columns.fitFactors(o.factors, 2, 1)
	}
	return o
}

// fitFactors returns for each row the multiple of base that leaves it the fewest
// digits, among those within reach of the least-squares one. A digit of the
// multiple itself counts as price digits.
func (g grid) fitFactors(base []int64, reach int64, price int) []int64 {
	factors, size := make([]int64, len(g)), max(dot(base, base), 1)
	for r, row := range g {
		nearest := int64(math.Round(dot(row, base) / size))
		if factors[r] = nearest; reach == 0 {
			continue
		}
		fewest := math.MaxInt
		for factor := nearest - reach; factor <= nearest+reach; factor++ {
			if digits := digitsLess(row, factor, base) + price*num.CountDigits64(factor); digits < fewest {
				factors[r], fewest = factor, digits
			}
		}
	}
	return factors
}
