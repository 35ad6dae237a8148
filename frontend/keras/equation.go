package keras

import (
	"strings"

	"github.com/alkaid-build/alkaid/graph/tensor"
)

// equation is an einsum of an input and a kernel.
type equation struct{ input, kernel, output string }

func parseEquation(text string) (e equation) {
	operands, output, _ := strings.Cut(strings.ReplaceAll(text, " ", ""), "->")
	e.input, e.kernel, _ = strings.Cut(operands, ",")
	e.output = output
	return e
}

func (e equation) String() string { return e.input + "," + e.kernel + "->" + e.output }

// positions returns where labels has one of the wanted letters.
func positions(labels, wanted string) (axes []int) {
	for axis := range len(labels) {
		if strings.IndexByte(wanted, labels[axis]) >= 0 {
			axes = append(axes, axis)
		}
	}
	return axes
}

// withoutEllipsis gives each axis of an input of some rank a letter of its own.
func (e equation) withoutEllipsis(rank int) equation {
	unused := strings.Map(func(r rune) rune {
		if strings.ContainsRune(e.String(), r) {
			return -1
		}
		return r
	}, "ABCDEFGHIJKLMNOPQRSTUVWXYZ")
	covered := unused[:min(max(rank-len(e.input)+len("..."), 0), len(unused))]
	e.input, e.output = strings.Replace(e.input, "...", covered, 1), strings.Replace(e.output, "...", covered, 1)
	if len(e.input) != rank {
		tensor.Failf("the equation %s does not fit an input with %d axes", e, rank)
	}
	return e
}

// pick returns those of labels that are wanted.
func pick(labels, wanted string) string {
	var picked []byte
	for _, axis := range positions(labels, wanted) {
		picked = append(picked, labels[axis])
	}
	return string(picked)
}

// arrange returns a, whose axes have the labels in from, ready to broadcast to
// the axes in to.
func arrange(a tensor.Array, from, to string) tensor.Array {
	var order []int
	for i := range len(to) {
		if axis := strings.IndexByte(from, to[i]); axis >= 0 {
			order = append(order, axis)
		} else {
			order, a = append(order, a.Rank()), a.Expand(-1)
		}
	}
	return a.Transpose(order...)
}
