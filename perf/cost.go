package perf

import (
	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/graph/num"
)

// Cost is the area of a piece of hardware and the logic levels through it.
//
// Products in this package are wrapped in float64(), which stops Go from fusing
// them with an addition on some processors only.
type Cost struct{ LUT, Delay float64 }

// Then returns the cost of c followed by next.
func (c Cost) Then(next Cost) Cost { return Cost{c.LUT + next.LUT, c.Delay + next.Delay} }

// Of returns the cost at a width. No bits cost nothing.
func (l *Linear) Of(bits int) Cost {
	if bits <= 0 {
		return Cost{}
	}
	perBit := float64(l.LUTPerBit * float64(bits))
	return Cost{max(l.Base+perBit, l.LUTPerBit), l.Delay + float64(l.DelayPerBit*float64(bits))}
}

// Adder returns the cost of the low width bits of a sum of up to three operands.
func (d *Device) Adder(terms []Operand, width int) Cost {
	lut, delay := d.Adders.Cost(terms, width)
	return Cost{lut, delay}
}

// AdderTree roughly prices the low width bits of a sum of count operands, which
// have bits bits between them.
func (d *Device) AdderTree(count, bits, width int) Cost {
	if count < 2 {
		return Cost{}
	}
	lut := d.Adders.Tree.LUT(count, float64(bits), width)
	// The adders widen from an average operand to the result.
	typical := (bits/count + width + 1) / 2
	row := [3]Operand{{Width: typical}, {Width: typical}, {Width: typical}}
	delay := 0.0
	for left := count; left > 1; {
		fanIn := 2
		if d.Adders.Ternary && left > 2 {
			fanIn = 3
		}
		delay += d.Adders.Delay(row[:fanIn], typical)
		left = (left + fanIn - 1) / fanIn
	}
	return Cost{max(lut, float64(count-1)), delay}
}

// Multiplier returns the cost of the low width bits of a product of an x-bit and
// a y-bit value.
func (d *Device) Multiplier(x, y, width int) Cost {
	long, short := min(max(x, y), width), min(x, y, width)
	if short <= 1 {
		return d.Logic.Gate.Of(long)
	}
	products := 0
	for row := range short {
		products += min(long, width-row)
	}
	fit := &d.Logic.Multiplier
	lut := float64(fit.LUTPerProduct*float64(products)) - float64(fit.RowSaving*float64(long))
	// The fit grows with the area, which only holds until a tree is faster.
	delay := min(fit.Delay+float64(fit.DelayPerProduct*float64(products-long)),
		d.Logic.Gate.Delay+d.AdderTree(short, products, min(width, x+y)).Delay)
	return Cost{max(lut, float64(short)), delay}
}

// Mux returns the cost of a two-way multiplexer. Constants is the share, from 0
// to 1, of the sources of its tree that are constant.
func (d *Device) Mux(width int, constants float64) Cost {
	fit := &d.Logic.Mux
	perBit := fit.LUTPerBit - float64(fit.LUTSaving*constants)
	return Cost{float64(perBit * float64(width)), fit.Delay - float64(fit.DelaySaving*constants)}
}

// Comparator returns the cost of graph.Less or graph.Equal on values in the
// ranges x and y. A range of one value is a constant.
func (d *Device) Comparator(op graph.Op, x, y num.Range) Cost {
	if x.IsPoint() { // c < y is the complement of y < c+1
		x, y = y, x
		if op == graph.Less {
			y = num.Point(y.Lo.Add(num.I(1)))
		}
	}
	switch {
	case x.IsPoint():
		return Cost{}
	case !y.IsPoint() && op == graph.Less:
		return d.Logic.Less.Of(max(x.Width(), y.Width()))
	case !y.IsPoint():
		return d.Logic.Equal.Of(max(x.Width(), y.Width()))
	case op == graph.Equal:
		return d.Logic.EqualConstant.Of(x.Width())
	}
	// Bits below the constant's lowest one cannot matter, and a lone bit is a wire.
	if bits := x.Width() - y.Lo.TrailingZeros(); bits > 1 && !y.Lo.Is(0) {
		return d.Logic.LessConstant.Of(bits)
	}
	return Cost{}
}
