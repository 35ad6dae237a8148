package interp

import (
	"maps"
	"slices"
	"strings"

	"github.com/alkaid-build/alkaid/frontend/kernel/ndarray"
	"github.com/alkaid-build/alkaid/frontend/kernel/syntax"
	"github.com/alkaid-build/alkaid/graph/tensor"
	"github.com/alkaid-build/alkaid/internal/diag"
)

func (in *Interp) eval(node syntax.Node) Value {
	switch n := node.(type) {
	case *syntax.Name:
		switch value := in.frameOf(n).variables[n.Slot].value.(type) {
		case nil:
			return in.unassigned(n)
		case *unusable:
			return in.narrow(value)
		default:
			return value
		}
	case *syntax.Literal:
		if n.Cache == nil {
			n.Cache = in.literal(n.Value)
		}
		return n.Cache
	}
	in.descend()
	value := in.compound(node)
	in.depth--
	return value
}

func (in *Interp) compound(node syntax.Node) Value {
	switch n := node.(type) {
	case *syntax.Binary:
		if n.Op == "and" || n.Op == "or" {
			return in.logical(n)
		}
		x, y := in.eval(n.X), in.eval(n.Y)
		in.at(n.Pos)
		return in.binary(n.Op, x, y)
	case *syntax.Unary:
		if n.Op == "not" {
			return truthValue(in.condition(n))
		}
		x := in.eval(n.X)
		in.at(n.Pos)
		return in.unary(n.Op, x)
	case *syntax.Index:
		x, key := in.eval(n.X), in.eval(n.Key)
		in.at(n.Pos)
		return in.Index(x, key)
	case *syntax.Attribute:
		x := in.eval(n.X)
		in.at(n.Pos)
		return in.attribute(x, n.Name)
	case *syntax.Call:
		return in.evalCall(n)
	case *syntax.Compare:
		return in.chain(n, 0, in.eval(n.Operands[0]))
	case *syntax.Conditional:
		cond := in.condition(n.Cond)
		in.at(n.Pos)
		return in.choose(cond, func() Value { return in.eval(n.Then) }, func() Value { return in.eval(n.Else) })
	}
	return in.construct(node)
}

// construct evaluates the expressions that build a value from parts.
func (in *Interp) construct(node syntax.Node) Value {
	switch n := node.(type) {
	case *syntax.Display:
		return in.collection(n.Kind, in.evalAll(n.Items))
	case *syntax.Slice:
		return sliceValue{in.optional(n.Lo), in.optional(n.Hi), in.optional(n.Step)}
	case *syntax.Pair:
		return Tuple{in.eval(n.Key), in.eval(n.X)}
	case *syntax.Comprehension:
		return in.comprehension(n)
	case *syntax.Walrus:
		value := in.eval(n.X)
		in.assign(n.Target, value)
		return value
	case *syntax.Function:
		return in.newFunction(n)
	case *syntax.Class:
		return in.newClass(n)
	case *syntax.Yield:
		return in.yield(n)
	case *syntax.FString:
		return in.concatenate(in.evalAll(n.Parts), "")
	case *syntax.Field:
		return in.field(n)
	}
	in.at(node.Start())
	tensor.Failf("a starred expression cannot stand here")
	return nil
}

func (in *Interp) optional(node syntax.Node) Value {
	if node == nil {
		return None
	}
	return in.eval(node)
}

// evalAll evaluates a display's items or a call's arguments, spreading those with stars.
func (in *Interp) evalAll(nodes []syntax.Node) []Value {
	in.Spend(len(nodes))
	values := make([]Value, 0, len(nodes))
	for _, node := range nodes {
		if n, ok := node.(*syntax.Starred); ok {
			values = append(values, in.Items(in.eval(n.X))...)
			checkLength(len(values))
		} else if n, ok := node.(*syntax.Pair); ok && n.Key == nil {
			values = append(values, in.pairs(in.eval(n.X))...)
		} else {
			values = append(values, in.eval(node))
		}
	}
	return values
}

// pairs returns a dict's items, or those of an iterable of pairs.
func (in *Interp) pairs(v Value) []Value {
	d, isDict := v.(*Dict)
	if !isDict || d.isSet {
		return in.Items(v)
	}
	items := make([]Value, len(d.read().keys))
	in.Spend(len(items))
	for i, key := range d.table.keys {
		items[i] = Tuple{key, d.table.values[i]}
	}
	return items
}

func (in *Interp) literal(value any) Value {
	switch v := value.(type) {
	case syntax.Imaginary:
		return complexNumber{ndarray.Complex(ndarray.Float(0).Array, ndarray.Float(float64(v)).Array, ndarray.PyComplex)}
	case syntax.Bytes:
		return bytesValue(string(v))
	}
	return in.Wrap(value)
}

func bytesValue(text string) Tuple {
	out := make(Tuple, len(text))
	for i := range out {
		out[i] = intValue(int(text[i]))
	}
	return out
}

// unassigned looks for a name that has no value in its own scope.
func (in *Interp) unassigned(name *syntax.Name) Value {
	if name.Global {
		for _, scope := range []map[string]Value{in.frame.module.members, in.Globals, in.library.builtins.members} {
			if value := scope[name.ID]; value != nil {
				return value
			}
		}
	}
	in.at(name.Pos)
	if !name.Global {
		tensor.Failf("variable %s is read before it is assigned", name.ID)
	} else if advice := refusedBuiltins[name.ID]; advice != "" {
		tensor.Failf("%s is not supported; %s", name.ID, advice)
	}
	known := slices.Concat(in.library.builtins.Names(), in.frame.module.Names(), slices.Collect(maps.Keys(in.Globals)))
	for f := in.frame; f.outer != nil; f = f.outer {
		known = append(known, f.scope.Names...)
	}
	tensor.Failf("name %s is not defined%s%s", name.ID, diag.Suggest(name.ID, known), strings.Join(in.frame.module.missing, ""))
	return nil
}

// condition evaluates an expression for its truth alone.
func (in *Interp) condition(node syntax.Node) tensor.Scalar {
	switch n := node.(type) {
	case *syntax.Unary:
		if n.Op == "not" {
			return in.Not(in.condition(n.X))
		}
	case *syntax.Binary:
		if n.Op == "and" || n.Op == "or" {
			return in.shortCircuit(n)
		}
	}
	value := in.eval(node)
	in.at(node.Start())
	return in.IsTrue(value)
}

func (in *Interp) shortCircuit(n *syntax.Binary) tensor.Scalar {
	in.descend()
	left, right := in.condition(n.X), never
	second := func() bool { right = in.condition(n.Y); return true }
	if in.depth--; n.Op == "and" {
		in.branch(left, second, nil)
		return in.Both(left, right)
	}
	in.branch(left, nil, second)
	return in.Either(left, right)
}

func (in *Interp) logical(n *syntax.Binary) Value {
	left := in.eval(n.X)
	in.at(n.Pos)
	return in.connect(n.Op == "and", left, func() Value { return in.eval(n.Y) })
}

// connect is "left and right()", or else "left or right()".
func (in *Interp) connect(and bool, left Value, right func() Value) Value {
	evaluated := in.IsTrue(left)
	if !and {
		evaluated = in.Not(evaluated)
	}
	second := in.under(evaluated, right)
	x, isNumber := left.(Number)
	if y, both := second.(Number); isNumber && both && (x.Type | y.Type).In(ndarray.Bools) && !evaluated.IsConst() {
		gate := in.Either
		if and {
			gate = in.Both
		}
		return Number{Scalar: gate(x.Scalar, y.Scalar), Type: x.Type | y.Type}
	}
	return in.merge(evaluated, second, left)
}

// chain evaluates the comparisons from the i-th on, given its left operand.
func (in *Interp) chain(n *syntax.Compare, i int, left Value) Value {
	right := in.eval(n.Operands[i+1])
	in.at(n.Pos)
	result := in.compare(n.Ops[i], left, right)
	if i+1 == len(n.Ops) {
		return result
	}
	in.descend()
	result = in.connect(true, result, func() Value { return in.chain(n, i+1, right) })
	in.depth--
	return result
}

// IsTrue is Python's bool().
func (in *Interp) IsTrue(v Value) tensor.Scalar {
	switch v := v.(type) {
	case Number:
		return in.Truth(v)
	case complexNumber, *array:
		a := in.Operand(v)
		if a.Size() != 1 {
			tensor.Failf("the truth of an array of shape %s is ambiguous; use any(), all(), np.where, or & and |", tensor.ShapeString(a.Shape))
		}
		return in.Cast(a, ndarray.Bool).Item()
	case noneType:
		return never
	case string, Tuple, *list, *deque, *Dict, rangeValue:
		return in.Truth(in.length(v))
	case *Masked:
		tensor.Failf(dynamicSize)
	case *object:
		for _, method := range []string{"__bool__", "__len__"} {
			if result := in.special(v, method); result != nil {
				return in.Truth(in.ToNumber(result))
			}
		}
	}
	if truth := in.overOptions(v, func(option Value) Value { return truthValue(in.IsTrue(option)) }); truth != nil {
		return truth.(Number).Scalar
	}
	checkUsable(v)
	return always
}
