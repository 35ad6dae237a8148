// Package text is a readable form of the scalar IR that parses back, for dumps
// and for tests of passes.
//
// Each line is one statement, and # starts a comment:
//
//	table t0 from -1 = 7 0 3
//	input "x" [2] s8 frac 4 = %a %b
//	%d = sum %a -4*%b 5 in -631..644 origin 3
//	%w = wrap %d u6
//	%r = shr %w 5
//	%t = lookup %r t0
//	output "y" [] u2 frac 0 = %t
//
// Names are free, and must be defined before they are used. A node without a
// range (in) gets the one that its operands' ranges imply. A sum may name its
// matrix (group). An input may be followed by an encoder line for each element,
// and error_bound sets Graph.ErrorBound.
package text

import (
	"fmt"
	"slices"
	"strings"

	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/graph/num"
)

var (
	stepNames     = []string{graph.StepAdd: "add", graph.StepMul: "mul", graph.StepDiv: "div", graph.StepMin: "min", graph.StepMax: "max"}
	roundingNames = append(slices.Clone(num.RoundingNames), "ODD")
)

// Format returns the text of a graph.
func Format(g *graph.Graph) string {
	p := printer{g: g}
	if g.ErrorBound != 0 {
		p.printf("error_bound %v\n", g.ErrorBound)
	}
	for i, t := range g.Tables {
		p.printf("table t%d from %s =", i, t.Base)
		for _, v := range t.Values {
			p.printf(" %s", v)
		}
		p.printf("\n")
	}
	inputs := g.Inputs
	for id := range graph.ID(len(g.Nodes)) {
		if g.Nodes[id].Op != graph.Input {
			p.node(id)
		} else if len(inputs) > 0 && inputs[0].Elems[0] == id {
			p.port("input", &inputs[0], g.Nodes[id].Origin)
			inputs = inputs[1:]
		}
	}
	for i := range g.Outputs {
		p.port("output", &g.Outputs[i], 0)
	}
	return p.String()
}

type printer struct {
	strings.Builder
	g *graph.Graph
}

func (p *printer) printf(format string, args ...any) { fmt.Fprintf(p, format, args...) }

// option prints a keyword and its value, unless that is 0.
func (p *printer) option(keyword string, value int32) {
	if value != 0 {
		p.printf(" %s %d", keyword, value)
	}
}

func typeName(signed bool, bits int) string {
	if signed {
		return fmt.Sprintf("s%d", bits)
	}
	return fmt.Sprintf("u%d", bits)
}

func (p *printer) format(f num.Format, isFloat32 bool) {
	if p.printf(" %s frac %d", typeName(f.Signed, f.Bits), f.Frac); isFloat32 {
		p.printf(" float32")
	}
}

func (p *printer) port(keyword string, port *graph.Port, origin int32) {
	p.printf("%s %q %v", keyword, port.Name, port.Shape)
	p.format(port.Format, port.Float32)
	p.option("origin", origin)
	p.printf(" =")
	for _, id := range port.Elems {
		p.printf(" %%%d", id)
	}
	p.printf("\n")
	for _, e := range port.Encoders {
		p.printf("encoder")
		p.format(e.Quantizer.Format, e.Float32)
		p.printf(" %s %s", roundingNames[e.Quantizer.Rounding], num.OverflowNames[e.Quantizer.Overflow])
		for _, step := range e.Steps {
			p.printf(" %s %v", stepNames[step.Op], step.Operand)
		}
		if len(e.Thresholds) > 0 {
			p.printf(" thresholds %v", e.Thresholds)
		}
		p.printf("\n")
	}
}

func (p *printer) node(id graph.ID) {
	n := &p.g.Nodes[id]
	p.printf("%%%d = %s", id, n.Op)
	for _, arg := range n.Args[:n.Op.Arity()] {
		p.printf(" %%%d", arg)
	}
	switch n.Op {
	case graph.Const:
		p.printf(" %s", n.Range.Lo)
	case graph.Sum:
		p.sum(id)
	case graph.Shl, graph.Shr:
		p.printf(" %d", n.Imm)
	case graph.Wrap:
		p.printf(" %s", typeName(n.Signed, int(n.Imm)))
	case graph.Lookup:
		p.printf(" t%d", n.Imm)
	case graph.Guard:
		p.option("only", n.Imm)
	}
	if n.Op != graph.Const {
		p.printf(" in %s..%s", n.Range.Lo, n.Range.Hi)
	}
	p.option("origin", n.Origin)
	p.printf("\n")
}

func (p *printer) sum(id graph.ID) {
	for _, t := range p.g.Terms(id) {
		if t.Coef.Is(1) {
			p.printf(" %%%d", t.Arg)
		} else {
			p.printf(" %s*%%%d", t.Coef, t.Arg)
		}
	}
	if offset := p.g.Offset(id); !offset.Is(0) {
		p.printf(" %s", offset)
	}
	p.option("group", p.g.Nodes[id].Imm)
}
