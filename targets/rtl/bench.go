package rtl

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/graph/num"
	"github.com/alkaid-build/alkaid/targets"
)

// Bench is what a self-checking test bench holds. It starts with every input
// high for one clock edge, which is a reset, and then never stalls.
type Bench struct {
	Name string
	// InputBits and OutputBits are the widths of the vectors that Port.Low refers to.
	InputBits, OutputBits int
	// Inputs and Expected hold the value of each vector for each sample, in binary.
	Inputs, Expected []string
}

// newBench takes fewer samples of a large graph, so as to cost little beside printing it.
func newBench(d targets.Design, module string) Bench {
	const fewest, most, steps = 2, 8, 1 << 18
	g, random := d.Graph, rand.New(rand.NewPCG(1, 0))
	controlsIn, controlsOut := d.Controls()
	b, values := Bench{Name: module + "_tb"}, make([]num.Int, len(g.Nodes))
	for range min(max(steps/(len(g.Nodes)+1), fewest), most) {
		inputs := randomRow(g.Inputs, random)
		b.Inputs = append(b.Inputs, vector(controlsIn, g.Inputs, inputs))
		b.Expected = append(b.Expected, vector(controlsOut, g.Outputs, evaluate(g, inputs, values)))
	}
	b.InputBits, b.OutputBits = len(b.Inputs[0]), len(b.Expected[0])
	return b
}

func randomRow(ports []graph.Port, random *rand.Rand) (row []num.Int) {
	for _, p := range ports {
		for range p.Elems {
			row = append(row, num.Random(random, p.Format))
		}
	}
	return row
}

// evaluate returns the outputs for one sample, using values for those of the nodes.
func evaluate(g *graph.Graph, inputs, values []num.Int) (outputs []num.Int) {
	g.Evaluate(inputs, values)
	for id := range graph.Elements(g.Outputs) {
		outputs = append(outputs, values[id])
	}
	return outputs
}

// vector spells a row, with every control high but the reset. It is empty for no bits.
func vector(controls []string, ports []graph.Port, row []num.Int) string {
	var digits []byte
	for _, name := range slices.Backward(controls) {
		if digits = append(digits, '1'); name == targets.Reset {
			digits[len(digits)-1] = '0'
		}
	}
	if slices.ContainsFunc(ports, func(p graph.Port) bool { return targets.Width(p) > 0 }) {
		digits = append(digits, targets.Row(ports, row)...)
	}
	return string(digits)
}

// Hexadecimal spells binary digits, or a 0 for none, in words that no tool finds
// too long. The format gets the width and the digits of each.
func Hexadecimal(digits, format, separator string) string {
	const wordBits = 256
	if digits == "" {
		digits = "0"
	}
	var words []string
	for digits != "" {
		width := (len(digits)-1)%wordBits + 1
		word, _ := new(big.Int).SetString(digits[:width], 2)
		words, digits = append(words, fmt.Sprintf(format, width, word.Text(16))), digits[width:]
	}
	return strings.Join(words, separator)
}
