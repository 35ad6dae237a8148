package interp

import (
	"fmt"
	"slices"

	"github.com/alkaid-build/alkaid/graph/tensor"
)

// A run-time choice between values that no multiplexer can merge, such as None and
// a number, is unusable but keeps its options. It can still be compared, tested and
// called, and a variable that holds it narrows under a test such as "is not None".

const mostOptions = 64

// optionsOf returns what v may be, under conditions that exclude each other.
func optionsOf(v Value) []guarded {
	if u, ok := v.(*unusable); ok {
		return u.options
	}
	return []guarded{{always, v}}
}

// choice returns the unusable value that is x if cond holds and y otherwise.
func (m merger) choice(cond tensor.Scalar, x, y Value) Value {
	if known := m.Decide(cond); known.IsConst() { // as where a search starts from infinity and None
		return m.values(known, x, y)
	}
	out, isChoice := x.(*unusable)
	if !isChoice {
		out, isChoice = y.(*unusable)
	}
	if !isChoice {
		out = &unusable{reason: fmt.Sprintf("the run-time condition at line %d makes this either %s or %s; a multiplexer "+
			"chooses only between numbers, or arrays and collections of one shape", m.frame.pos.Line, describe(x), describe(y))}
	}
	out = &unusable{reason: out.reason}
	first, second := m.possible(optionsOf(x), guard{cond: cond}), m.possible(optionsOf(y), unless(cond))
	if len(first) == 0 || len(second) == 0 || len(first)+len(second) > mostOptions {
		return out
	}
	m.Spend(len(first) * len(second))
	for _, a := range first {
		b := guarded{cond: never}
		if at := slices.IndexFunc(second, func(o guarded) bool { return sameKind(a.value, o.value) }); at >= 0 {
			b = second[at]
			second = slices.Delete(second, at, at+1)
		}
		out.options = append(out.options, guarded{m.Choose(cond, a.cond, b.cond), m.values(cond, a.value, b.value)})
	}
	for _, b := range second {
		out.options = append(out.options, guarded{m.Choose(cond, never, b.cond), b.value})
	}
	return out.simplest()
}

// simplest returns a choice's value if it has only one option.
func (u *unusable) simplest() Value {
	if len(u.options) == 1 {
		return u.options[0].value
	}
	return u
}

// possible returns the options that no fact rules out.
func (in *Interp) possible(options []guarded, facts ...guard) []guarded {
	in.Spend(len(facts) * len(options))
	return slices.DeleteFunc(slices.Clone(options), func(option guarded) bool {
		return slices.ContainsFunc(facts, func(fact guard) bool { return in.Refutes(fact.cond, !fact.negated, option.cond) })
	})
}

// sameKind reports whether two options can become one.
func sameKind(x, y Value) bool {
	switch x := x.(type) {
	case Tuple:
		y, ok := y.(Tuple)
		return ok && len(x) == len(y)
	case *array:
		y, ok := y.(*array)
		return ok && x.Type == y.Type && slices.Equal(x.Shape, y.Shape)
	}
	return isScalar(x) && isScalar(y) || identical(x, y)
}

// overOptions applies f to each option of a choice, on that option's paths only.
// It returns nil if v is no choice.
func (in *Interp) overOptions(v Value, f func(Value) Value) Value {
	u, ok := v.(*unusable)
	if !ok || u.options == nil {
		return nil
	}
	var results []guarded
	for _, option := range u.options {
		results = append(results, guarded{option.cond, in.under(option.cond, func() Value { return f(option.value) })})
	}
	result := in.first(results, nil)
	if result == nil {
		in.die()
	}
	return result
}

// narrow drops the options that the current path rules out.
func (in *Interp) narrow(u *unusable) Value {
	facts := slices.Clone(in.frame.guards)
	facts = append(facts, unless(in.frame.returns.taken))
	for l := in.frame.loop; l != nil; l = l.outer {
		facts = append(facts, unless(l.breaks.taken), unless(l.continues.taken))
	}
	if left := in.possible(u.options, facts...); len(left) == 1 {
		return left[0].value
	}
	return u
}

// isNone returns whether a choice is None.
func (u *unusable) isNone() tensor.Scalar {
	if at := slices.IndexFunc(u.options, func(option guarded) bool { return option.value == None }); at >= 0 {
		return u.options[at].cond
	}
	return never
}
