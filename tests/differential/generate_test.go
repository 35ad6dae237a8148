package differential

import (
	"fmt"
	"math/bits"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/alkaid-build/alkaid/frontend"
	"github.com/alkaid-build/alkaid/graph/num"
	"github.com/alkaid-build/alkaid/graph/tensor"
)

const (
	exactBits   = 46 // NumPy's float64 holds this much exactly, with room to round
	tableBits   = 9  // the widest operand of a transcendental function
	mostEntries = 24
)

type generator struct {
	*rand.Rand
	program
}

func oneOf[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g *generator) between(lo, hi int) int { return lo + g.IntN(hi-lo+1) }

func generate(seed uint64) *program {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0))}
	size := g.between(2, 6)
	for i := range g.between(1, 3) {
		format := num.Format{Signed: g.IntN(3) > 0, Bits: oneOf(g, 1, 2, 3, 4, 6, 8, 8, 12, 20), Frac: oneOf(g, 0, 0, 0, 1, 3, 6)}
		shape := oneOf(g, []int{size}, []int{size}, []int{g.between(1, 3), size}, []int{})
		g.inputs = append(g.inputs, frontend.Input{Name: name(i), Shape: shape, Format: format})
		g.vars = append(g.vars, variable{shape: shape, dtype: integer + dtype(min(format.Frac, 1)), top: max(format.Bits-format.Frac, 0), frac: format.Frac})
	}
	for want := len(g.vars) + g.between(2, 12); len(g.vars) < want; {
		v, ok := oneOf(g, rules...)(g)
		if ok && v.top+v.frac <= exactBits && tensor.Size(v.shape) <= mostEntries && tensor.Size(v.shape) > 0 {
			g.vars = append(g.vars, v)
		}
	}
	for v := len(g.vars) - 1; v >= len(g.inputs); v-- {
		if !g.needed()[v] || g.IntN(8) == 0 {
			g.outputs = append(g.outputs, v)
		}
	}
	return &g.program
}

// pick returns a variable that suits, more often a recent one, or -1.
func (g *generator) pick(suits func(variable) bool) int {
	for range 12 {
		if v := max(g.IntN(len(g.vars)), g.IntN(len(g.vars))); suits(g.vars[v]) {
			return v
		}
	}
	return -1
}

func numeric(v variable) bool { return v.dtype != boolean }
func whole(v variable) bool   { return v.dtype == integer }
func truth(v variable) bool   { return v.dtype == boolean }
func array(v variable) bool   { return len(v.shape) > 0 && numeric(v) }
func vector(v variable) bool  { return len(v.shape) == 1 && numeric(v) }
func narrow(v variable) bool  { return numeric(v) && v.top+v.frac <= tableBits }

// A rule tries to make a statement.
type rule func(*generator) (variable, bool)

// unary makes a rule from a function that changes a copy of one operand.
func unary(suits func(variable) bool, change func(g *generator, v *variable) string) rule {
	return func(g *generator) (variable, bool) {
		at := g.pick(suits)
		if at < 0 {
			return variable{}, false
		}
		v := g.vars[at]
		v.shape, v.args = slices.Clone(v.shape), []int{at}
		v.code = change(g, &v)
		return v, v.code != ""
	}
}

// binary is unary for two operands that broadcast. v starts as their common type.
func binary(suits func(variable) bool, change func(g *generator, v *variable, x, y variable) string) rule {
	return unary(suits, func(g *generator, v *variable) string {
		x := *v
		at := g.pick(func(y variable) bool { return suits(y) && broadcasts(x, y) })
		if at < 0 {
			return ""
		}
		y := g.vars[at]
		*v = variable{tensor.BroadcastShape(x.shape, y.shape), max(x.dtype, y.dtype), max(x.top, y.top), max(x.frac, y.frac), "", append(x.args, at)}
		return change(g, v, x, y)
	})
}

func broadcasts(x, y variable) bool {
	return tensor.Try(func() { tensor.BroadcastShape(x.shape, y.shape) }) == nil
}

func log2(n int) int { return bits.Len(uint(n)) }

// constant returns a short constant and widens v to hold it.
func (g *generator) constant(v *variable) string {
	c := oneOf(g, 0, 1, -1, 2, 3, g.between(-9, 9), g.between(-300, 300), 1<<g.IntN(8), 1<<g.IntN(8)-1)
	if v.top = max(v.top, log2(max(c, -c))); g.IntN(4) > 0 {
		return fmt.Sprintf("(%d)", c)
	}
	v.dtype, v.frac = float, max(v.frac, 3)
	return fmt.Sprintf("(%.3f)", float64(c)/8)
}

// weights returns a literal array of small whole numbers, below 2^top.
func (g *generator) weights(top int, shape ...int) string {
	cells := make([]string, tensor.Size(shape))
	for i := range cells {
		cells[i] = fmt.Sprint(oneOf(g, 0, g.between(-1<<top, 1<<top), g.between(-1<<top, 1<<top)))
	}
	return "np.array([" + strings.Join(cells, ", ") + "]).reshape" + tensor.ShapeString(shape)
}

// round wraps a float expression in some rounding, and gives v its type.
func (g *generator) round(v *variable, code string) string {
	if v.dtype, v.frac, v.top = float, 0, v.top+1; g.IntN(2) == 0 {
		return oneOf(g, "np.floor", "np.ceil", "np.round", "np.trunc") + "(" + code + ")"
	}
	v.top, v.frac = g.between(0, 7), g.between(0, 5)
	return fmt.Sprintf("quantize(%s, %d, %d, %d, overflow_mode=%q, round_mode=%q)", code, g.IntN(2), v.top, v.frac,
		oneOf(g, "WRAP", "WRAP", "SAT", "SAT", "SAT_SYM", "SAT_ZERO"), oneOf(g, num.RoundingNames...))
}

func (g *generator) comparison(v *variable, left, right string) string {
	v.dtype, v.top, v.frac = boolean, 0, 0
	return left + oneOf(g, " < ", " <= ", " > ", " >= ", " == ", " != ") + right
}

// dropAxis removes one axis of v and returns it with its size.
func (g *generator) dropAxis(v *variable) (axis, size int) {
	axis = g.IntN(len(v.shape))
	size = v.shape[axis]
	v.shape = slices.Delete(v.shape, axis, axis+1)
	return axis, size
}

func (v *variable) becomeIndex(size int) { v.dtype, v.top, v.frac = integer, log2(size), 0 }

func (v *variable) last() *int { return &v.shape[len(v.shape)-1] }
