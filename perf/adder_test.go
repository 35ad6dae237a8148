package perf

import "testing"

func TestAdderCost(t *testing.T) {
	vendor, err := Builtin("ultrascale-plus")
	if err != nil {
		t.Fatal(err)
	}
	yosys, err := Builtin("ultrascale-plus-yosys")
	if err != nil {
		t.Fatal(err)
	}
	vendorAdders, binaryAdders, primitiveAdders := vendor.Adders, yosys.Adders, vendor.PrimitiveAdders
	s := func(width, shift int) Operand { return Operand{Shift: shift, Width: width, Signed: true} }
	u := func(width, shift int) Operand { return Operand{Shift: shift, Width: width} }
	neg := func(o Operand) Operand { o.Neg = true; return o }
	for name, c := range map[string]struct {
		terms                     []Operand
		width                     int
		vendor, binary, primitive float64
	}{
		"wire":                {[]Operand{s(8, 2)}, 10, 0, 0, 0},
		"negation":            {[]Operand{neg(s(8, 0))}, 9, 8, 8, 8},
		"add":                 {[]Operand{s(20, 0), s(20, 2)}, 23, 20, 20, 20},
		"subtract high":       {[]Operand{s(8, 0), neg(u(8, 4))}, 14, 11, 8, 8},
		"subtract low":        {[]Operand{s(12, 7), neg(u(8, 0))}, 20, 18, 18, 18},
		"side by side":        {[]Operand{u(2, 0), u(8, 8)}, 16, 0, 0, 0},
		"sign reaches across": {[]Operand{s(3, 0), s(3, 11)}, 15, 3, 3, 3},
		"top bits unneeded":   {[]Operand{s(8, 0), s(8, 1)}, 4, 3, 3, 3},
		"three":               {[]Operand{s(8, 0), s(8, 0), s(8, 0)}, 10, 12, 17, 10},
		"three, low wired":    {[]Operand{u(20, 10), u(8, 6), s(2, 0)}, 32, 30, 28, 26},
		"three, low negated":  {[]Operand{s(8, 1), neg(s(3, 2)), neg(s(1, 0))}, 10, 12, 16, 10},
	} {
		got := [3]float64{vendorAdders.LUT(c.terms, c.width), binaryAdders.LUT(c.terms, c.width), primitiveAdders.LUT(c.terms, c.width)}
		if want := [3]float64{c.vendor, c.binary, c.primitive}; got != want {
			t.Errorf("%s: LUTs are %v, want %v", name, got, want)
		}
	}
	if got := vendorAdders.Delay([]Operand{s(8, 0), s(8, 0), s(8, 0)}, 10); got != 1.72265625 {
		t.Errorf("a ternary adder takes %v ns", got)
	}
	if got := vendorAdders.Delay([]Operand{u(2, 0), u(8, 8)}, 16); got != 0 {
		t.Errorf("wiring takes %v ns", got)
	}
}
