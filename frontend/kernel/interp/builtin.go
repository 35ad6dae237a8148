package interp

import (
	"strings"
	"sync"

	"github.com/alkaid-build/alkaid/frontend/kernel/ndarray"
	"github.com/alkaid-build/alkaid/frontend/kernel/syntax"
	"github.com/alkaid-build/alkaid/graph/tensor"
)

// Library is functions written in Go, each under its Python signature. Aliases
// share one, as in "max|amax(a, axis=None)"; defaults are literals. A name with no
// parentheses is a property of its one argument, "self". Results pass through
// Interp.Wrap, and are written to the argument named out if that is given.
type Library map[string]func(c *Call) any

// Builtin is a function or type written in Go. It never changes, so that
// interpreters can share it.
type Builtin struct {
	Name string
	// DType is set for types of numbers.
	DType ndarray.DType
	// Instance is set for types, and reports whether a value is of the type.
	Instance func(Value) bool
	// Attributes has further members; Members, if set, makes them on demand instead.
	Attributes map[string]Value
	Members    func() *Module
	// Subscript, if set, is what indexing does, as for np.r_.
	Subscript func(in *Interp, key Value) any

	property  bool
	signature func() *syntax.Function
	run       func(*Call) any
}

// NewBuiltin returns a function with the given parameters, such as "a, axis=None".
func NewBuiltin(name, parameters string, run func(*Call) any) *Builtin {
	return &Builtin{Name: name, run: run, signature: sync.OnceValue(func() *syntax.Function {
		file, err := syntax.Parse(name, []byte("lambda "+parameters+": 0"))
		if err != nil {
			panic(err)
		}
		signature := file.Body[0].(*syntax.Function)
		signature.Name = name
		return signature
	})}
}

// Call is one call of a Builtin.
type Call struct {
	*Interp
	signature *syntax.Function
	slots     []variable
}

func (in *Interp) callBuiltin(fn *Builtin, args []Value, keywords []Keyword) Value {
	const steps = 32
	in.Spend(steps)
	signature := fn.signature()
	defaults, known := in.defaults[fn]
	if !known {
		defaults = in.defaultsOf(signature)
		if len(in.defaults) < 1<<12 { // some builtins are made anew for each use
			in.defaults[fn] = defaults
		}
	}
	c := &Call{in, signature, make([]variable, len(signature.Scope.Names))}
	in.bind(signature, defaults, c.slots, args, keywords)
	result := in.Wrap(fn.run(c))
	if c.Has("out") {
		in.writeOut(c.Arg("out"), result)
		return c.Arg("out")
	}
	return result
}

func (in *Interp) defaultsOf(signature *syntax.Function) []Value {
	defaults := make([]Value, len(signature.Params))
	for i, param := range signature.Params {
		switch d := param.Default.(type) {
		case *syntax.Literal:
			defaults[i] = in.literal(d.Value)
		case *syntax.Unary:
			defaults[i] = in.unary(d.Op, in.literal(d.X.(*syntax.Literal).Value))
		}
	}
	return defaults
}

// Arg returns the argument of a parameter, or None if the function has no such
// parameter, so that related functions can share code.
func (c *Call) Arg(name string) Value {
	for slot, parameter := range c.signature.Scope.Names {
		if parameter == name {
			return c.slots[slot].value
		}
	}
	return None
}

// Has reports whether an argument is not None.
func (c *Call) Has(name string) bool { return c.Arg(name) != None }

// given reports whether an argument whose default is ... was passed, None or not.
func (c *Call) given(name string) bool { return c.Arg(name) != syntax.Ellipsis{} }

// Rest returns the arguments of *args.
func (c *Call) Rest() []Value { return c.slots[c.signature.Rest].value.(Tuple) }

// Keywords returns the arguments of **kwargs.
func (c *Call) Keywords() (keywords []Keyword) {
	names, values := c.slots[c.signature.RestKeywords].value.(*Dict).Entries()
	for i, name := range names {
		keywords = append(keywords, Keyword{name.(string), values[i]})
	}
	return keywords
}

// Array returns an argument as np.asarray converts it.
func (c *Call) Array(name string) ndarray.Array { return c.ToArray(c.Arg(name)) }

// Weak returns an argument as an array, leaving Python's numbers weakly typed.
func (c *Call) Weak(name string) ndarray.Array { return c.Operand(c.Arg(name)) }

// Int returns a constant integer argument.
func (c *Call) Int(name string) int { return c.ToInt(c.Arg(name)) }

// IntOr returns a constant integer argument, or fallback for None.
func (c *Call) IntOr(name string, fallback int) int {
	if !c.Has(name) {
		return fallback
	}
	return c.Int(name)
}

// Ints returns an argument that is one constant integer or several.
func (c *Call) Ints(name string) []int { return c.ToInts(c.Arg(name)) }

// Float returns a constant real argument.
func (c *Call) Float(name string) float64 { return c.ToConstant(c.Arg(name)).Float64() }

// Bool returns the truth of a constant argument.
func (c *Call) Bool(name string) bool {
	return !c.ToConstant(truthValue(c.IsTrue(c.Arg(name)))).IsZero()
}

// Str returns a string argument.
func (c *Call) Str(name string) string { return ToString(c.Arg(name)) }

// Choice returns a string argument that must be one of those given.
func (c *Call) Choice(name string, choices ...string) string {
	for _, choice := range choices {
		if c.Str(name) == choice {
			return choice
		}
	}
	tensor.Failf("%s() supports as %s only %s, not %q", c.signature.Name, name, strings.Join(choices, ", "), c.Str(name))
	return ""
}

func (c *Call) number(name string) Number { return c.ToNumber(c.Arg(name)) }

// Invoke calls a function with positional arguments, which it passes through Wrap.
func (c *Call) Invoke(callee Value, args ...any) Value {
	return c.Call(callee, wrapAll(c.Interp, args), nil)
}
