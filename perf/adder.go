package perf

import "math"

// Adders is the section of a device model that prices additions. It holds
// every cost that the constant-matrix solver works with.
type Adders struct {
	// Ternary says that three operands fit in one carry chain.
	Ternary bool `yaml:"ternary"`
	// WideSubtract says that a two-operand subtraction is charged for its low
	// bits even where they could be wired through.
	WideSubtract bool `yaml:"wide_subtract"`
	// Two and Three price a carry chain with that many operands. Three is
	// unused unless Ternary is set.
	Two   Chain `yaml:"two"`
	Three Chain `yaml:"three"`
	// Share and Tree are fitted estimates that guide the solver's search.
	Share ShareFit `yaml:"share"`
	Tree  TreeFit  `yaml:"tree"`
}

// Chain prices one carry chain.
type Chain struct {
	LUTPerBit float64 `yaml:"lut_per_bit"`
	Delay     float64 `yaml:"delay"`
	LUTDelay  float64 `yaml:"delay_per_lut"`
}

// FitWidth is the operand width around which ShareFit and TreeFit are fitted.
const FitWidth = 8

// ShareFit estimates the LUTs that a sum saves when two of its terms become
// one: PerUse, and PerBit for each bit saved beyond FitWidth.
type ShareFit struct {
	PerUse float64 `yaml:"per_use"`
	PerBit float64 `yaml:"per_bit"`
}

// TreeFit estimates the LUTs in the adder tree of a sum of many terms. Widths
// count from FitWidth, and Even applies to an even number of terms.
type TreeFit struct {
	Base         float64 `yaml:"base"`
	PerTerm      float64 `yaml:"per_term"`
	PerBit       float64 `yaml:"per_bit"`
	PerResultBit float64 `yaml:"per_result_bit"`
	Even         float64 `yaml:"even"`
}

// LUT returns the estimate for terms that have bits bits between them, and a
// result of the given width.
func (f *TreeFit) LUT(terms int, bits float64, width int) float64 {
	lut := f.Base + float64(f.PerTerm*float64(terms)) + float64(f.PerBit*(bits-float64(FitWidth*terms))) +
		float64(f.PerResultBit*float64(width-FitWidth))
	if terms%2 == 0 {
		lut += f.Even
	}
	return lut
}

// Operand is one term of an adder: Width bits, shifted left and perhaps negated.
type Operand struct {
	Shift, Width int
	Signed, Neg  bool
}

// Arity returns the most operands that one carry chain takes.
func (a *Adders) Arity() int {
	if a.Ternary {
		return 3
	}
	return 2
}

// LUT returns the area of an adder of two or three operands, or of the
// negation of one. Width is how many low bits of the result are needed,
// counted from shift 0.
func (a *Adders) LUT(terms []Operand, width int) float64 {
	lut, _ := a.Cost(terms, width)
	return lut
}

// Delay returns the logic levels through the adder that LUT prices.
func (a *Adders) Delay(terms []Operand, width int) float64 {
	_, delay := a.Cost(terms, width)
	return delay
}

// Cost returns both LUT and Delay.
func (a *Adders) Cost(terms []Operand, width int) (lut, delay float64) {
	if len(terms) == 1 {
		if !terms[0].Neg {
			return 0, 0
		}
		return a.Two.cost(width - terms[0].Shift - 1)
	}
	low, next := &terms[0], &terms[1]
	if next.Shift < low.Shift {
		low, next = next, low
	}
	if len(terms) == 2 {
		return a.Two.cost(a.pairBits(low, next, width))
	}
	high := &terms[2]
	if high.Shift < next.Shift {
		next, high = high, next
		if next.Shift < low.Shift {
			low, next = next, low
		}
	}
	switch {
	case !a.Ternary:
		return a.chained(low, next, high, width)
	case low.Neg:
		return a.Three.cost(width - low.Shift)
	default:
		return a.Three.cost(width - next.Shift)
	}
}

// pairBits returns how many bits of low + high pass through the carry chain.
func (a *Adders) pairBits(low, high *Operand, width int) int {
	lowTop := low.Shift + low.Width
	top := min(max(lowTop, high.Shift+high.Width), width)
	switch {
	case low.Neg && high.Neg:
		return 2 * (top - low.Shift) // an addition, then a negation
	case low.Neg || high.Neg && a.WideSubtract:
		return max(top-low.Shift-1, 1)
	case lowTop <= high.Shift && !low.Signed && !high.Neg:
		return 0 // side by side
	default:
		return top - high.Shift
	}
}

// chained prices three operands as two adders, the lowest two first.
func (a *Adders) chained(low, next, high *Operand, width int) (lut, delay float64) {
	x, y := *low, *next
	both := x.Neg && y.Neg
	if both {
		x.Neg, y.Neg = false, false
	}
	top := min(max(x.Shift+x.Width, y.Shift+y.Width)+1, width)
	inner := Operand{x.Shift, top - x.Shift, x.Signed || y.Signed || x.Neg || y.Neg, both}
	lut, delay = a.Two.cost(a.pairBits(&x, &y, top))
	moreLUT, moreDelay := a.Two.cost(a.pairBits(&inner, high, width))
	return lut + moreLUT, delay + moreDelay
}

func (c *Chain) cost(bits int) (lut, delay float64) {
	if bits <= 0 {
		return 0, 0
	}
	lut = math.Ceil(c.LUTPerBit * float64(bits))
	return lut, c.Delay + float64(c.LUTDelay*lut)
}
