package differential

import (
	"fmt"
	"slices"
	"strings"

	"github.com/alkaid-build/alkaid/frontend"
)

type dtype int

const (
	boolean dtype = iota
	integer
	float
)

// variable is an input, or a statement's result, with bounds that keep NumPy's
// own arithmetic exact.
type variable struct {
	shape []int
	dtype dtype
	top   int // magnitudes are at most 2^top
	frac  int // values are multiples of 2^-frac
	// code computes it, with $0, $1... for args and $v for itself. An input has none.
	code string
	args []int
}

type program struct {
	inputs  []frontend.Input // the first variables
	vars    []variable
	outputs []int
}

func (p *program) needed() []bool {
	needed := make([]bool, len(p.vars))
	for _, v := range p.outputs {
		needed[v] = true
	}
	for v := len(p.vars) - 1; v >= 0; v-- {
		for _, arg := range p.vars[v].args {
			needed[arg] = needed[arg] || needed[v]
		}
	}
	return needed
}

func (p *program) source() string {
	var params, results []string
	for _, in := range p.inputs {
		params = append(params, in.Name)
	}
	lines := []string{"import numpy as np", "from alkaid_build import quantize, relu", "", "def kernel(" + strings.Join(params, ", ") + "):"}
	for v, needed := range p.needed() {
		if code := p.vars[v].code; needed && code != "" {
			if !strings.Contains(code, "$v") {
				code = "$v = " + code
			}
			code = strings.ReplaceAll(code, "$v", name(v))
			for i, arg := range p.vars[v].args {
				code = strings.ReplaceAll(code, fmt.Sprint("$", i), name(arg))
			}
			lines = append(lines, "    "+strings.ReplaceAll(code, "\n", "\n    "))
		}
	}
	for _, v := range p.outputs {
		results = append(results, name(v)+",")
	}
	return strings.Join(lines, "\n") + "\n    return " + strings.Join(results, " ") + "\n"
}

func name(v int) string { return fmt.Sprint("v", v) }

func (p *program) String() (text string) {
	for _, in := range p.inputs {
		text += fmt.Sprintf("# %s: %s%v\n", in.Name, in.Format, in.Shape)
	}
	return text + p.source()
}

// simpler lists programs with less in them: one output alone, or a statement
// reading an earlier variable that can stand in for its operand.
func (p *program) simpler() (out []*program) {
	needed := p.needed()
	for v := range p.vars {
		if needed[v] && (len(p.outputs) > 1 || v < p.outputs[0]) {
			out = append(out, &program{p.inputs, p.vars, []int{v}})
		}
	}
	for v, statement := range p.vars {
		for i, arg := range statement.args {
			for earlier := 0; earlier < arg && needed[v]; earlier++ {
				old, with := p.vars[arg], p.vars[earlier]
				if slices.Equal(old.shape, with.shape) && old.dtype == with.dtype && with.top <= old.top && with.frac <= old.frac {
					q := &program{p.inputs, slices.Clone(p.vars), p.outputs}
					q.vars[v].args = slices.Clone(statement.args)
					q.vars[v].args[i] = earlier
					out = append(out, q)
				}
			}
		}
	}
	return out
}

// shrink returns a small program that still fails.
func shrink(p *program, fails func(*program) bool) *program {
	for {
		candidates := p.simpler()
		at := slices.IndexFunc(candidates, fails)
		if at < 0 {
			return p
		}
		p = candidates[at]
	}
}
