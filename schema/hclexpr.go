package schema

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"github.com/alkaid-build/alkaid/graph/num"
	"github.com/alkaid-build/alkaid/internal/diag"
)

var hclFunctions = map[string]function.Function{
	"ceil": stdlib.CeilFunc, "floor": stdlib.FloorFunc, "min": stdlib.MinFunc, "max": stdlib.MaxFunc,
	"concat": stdlib.ConcatFunc, "length": stdlib.LengthFunc, "merge": stdlib.MergeFunc, "range": stdlib.RangeFunc,
	"lower": stdlib.LowerFunc, "upper": stdlib.UpperFunc, "join": stdlib.JoinFunc,
	"toset": stdlib.MakeToFunc(cty.Set(cty.DynamicPseudoType)),
}

// evaluate returns an expression's value. The library's values have no
// positions, no order in maps and only one kind of number, so the forms that
// merely hold or pick values are followed here, and only the rest is left to it.
func (p *hclParser) evaluate(expr hclsyntax.Expression) *node {
	pos := p.pos(expr.Range())
	switch e := expr.(type) {
	case *hclsyntax.ParenthesesExpr:
		return p.evaluate(e.Expression)
	case *hclsyntax.TupleConsExpr:
		items := make([]*node, len(e.Exprs))
		for i, item := range e.Exprs {
			items[i] = p.evaluate(item)
		}
		return p.node(pos, items)
	case *hclsyntax.ObjectConsExpr:
		return p.object(e)
	case *hclsyntax.ScopeTraversalExpr:
		named := p.lookup(e.Traversal)
		if named == nil {
			return p.node(pos, nil)
		}
		if n := follow(named, e.Traversal[2:]); n != nil {
			return n
		}
	case *hclsyntax.ConditionalExpr:
		if holds, ok := p.evaluate(e.Condition).value.(bool); !ok {
			return p.fail(pos, "the condition must be true or false")
		} else if holds {
			return p.evaluate(e.TrueResult)
		}
		return p.evaluate(e.FalseResult)
	}
	value, ok := p.compute(expr)
	if !ok {
		return p.node(pos, nil)
	}
	if value.Type() == cty.Number && !value.IsNull() && p.isFloat(expr) {
		f, _ := value.AsBigFloat().Float64()
		return p.node(pos, f)
	}
	n := p.fromCty(pos, value)
	p.spend(n)
	return n
}

func (p *hclParser) object(e *hclsyntax.ObjectConsExpr) *node {
	entries := make(fields, 0, len(e.Items))
	for _, item := range e.Items {
		pos := p.pos(item.KeyExpr.Range())
		if key, ok := p.compute(item.KeyExpr); !ok {
			continue
		} else if key, err := convert.Convert(key, cty.String); err != nil || key.IsNull() {
			p.fail(pos, "a key must be a plain name")
		} else {
			entries = append(entries, field{key.AsString(), pos, p.evaluate(item.ValueExpr)})
		}
	}
	return p.node(p.pos(e.Range()), entries)
}

// isFloat reports whether a number is a float even if it is whole: as in
// Python, it is written as one or is arithmetic on one.
func (p *hclParser) isFloat(expr hclsyntax.Expression) bool {
	var value any
	switch e := expr.(type) {
	case *hclsyntax.ParenthesesExpr:
		return p.isFloat(e.Expression)
	case *hclsyntax.UnaryOpExpr:
		return p.isFloat(e.Val)
	case *hclsyntax.BinaryOpExpr:
		return p.isFloat(e.LHS) || p.isFloat(e.RHS)
	case *hclsyntax.LiteralValueExpr:
		value, _ = parseNumber(string(e.SrcRange.SliceBytes(p.text)))
	case *hclsyntax.ScopeTraversalExpr:
		if n := follow(p.lookup(e.Traversal), e.Traversal[2:]); n != nil {
			value = n.value
		}
	}
	_, isFloat := value.(float64)
	return isFloat
}

// symbolName returns the first two steps of a traversal, such as "var" and "width".
func symbolName(path hcl.Traversal) (scope, name string) {
	if len(path) > 1 {
		if step, ok := path[1].(hcl.TraverseAttr); ok {
			name = step.Name
		}
	}
	return path.RootName(), name
}

// lookup returns the value of the symbol that a traversal starts with, or nil
// after noting an error.
func (p *hclParser) lookup(path hcl.Traversal) *node {
	pos := p.pos(path.SourceRange())
	scope, name := symbolName(path)
	full := scope + "." + name
	switch s := p.symbols[full]; {
	case name == "":
		p.fail(pos, "unknown name %s; text needs quotes, and variables are var.NAME or local.NAME", scope)
	case s == nil:
		p.fail(pos, "unknown name %s%s", full, diag.Suggest(full, slices.Collect(maps.Keys(p.symbols))))
	case s.value != nil:
		return s.value
	case s.started:
		p.fail(pos, "%s depends on itself", full)
	default:
		s.started = true
		s.value = p.evaluate(s.expr)
		return s.value
	}
	return nil
}

// follow returns what steps pick from n, or nil if they do not plainly pick anything.
func follow(n *node, steps hcl.Traversal) *node {
	for i := 0; i < len(steps) && n != nil; i++ {
		entries, _ := n.value.(fields)
		items, _ := n.value.([]*node)
		var picked field
		switch step := steps[i].(type) {
		case hcl.TraverseAttr:
			picked, _ = entries.find(step.Name)
		case hcl.TraverseIndex:
			if step.Key.Type() == cty.String {
				picked, _ = entries.find(step.Key.AsString())
			} else if step.Key.Type() == cty.Number && step.Key.AsBigFloat().IsInt() {
				if at, _ := step.Key.AsBigFloat().Int64(); at >= 0 && at < int64(len(items)) {
					picked.node = items[at]
				}
			}
		}
		n = picked.node
	}
	return n
}

// compute has the library evaluate an expression, given the symbols that it uses.
func (p *hclParser) compute(expr hclsyntax.Expression) (cty.Value, bool) {
	scopes := map[string]map[string]cty.Value{}
	for _, path := range expr.Variables() {
		n := p.lookup(path)
		if n == nil || !p.spend(n) {
			return cty.NilVal, false
		}
		scope, name := symbolName(path)
		if scopes[scope] == nil {
			scopes[scope] = map[string]cty.Value{}
		}
		scopes[scope][name] = toCty(n)
	}
	context := &hcl.EvalContext{Variables: map[string]cty.Value{}, Functions: hclFunctions}
	for scope, values := range scopes {
		context.Variables[scope] = cty.ObjectVal(values)
	}
	value, problems := expr.Value(context)
	return value, !p.report(problems) && value.IsWhollyKnown()
}

func toCty(n *node) cty.Value {
	switch v := n.value.(type) {
	case bool:
		return cty.BoolVal(v)
	case num.Int:
		return cty.MustParseNumberVal(v.String())
	case float64:
		return cty.NumberFloatVal(v)
	case string:
		return cty.StringVal(v)
	case []*node:
		items := make([]cty.Value, len(v))
		for i, item := range v {
			items[i] = toCty(item)
		}
		return cty.TupleVal(items)
	case fields:
		entries := make(map[string]cty.Value, len(v))
		for _, f := range v {
			entries[f.key] = toCty(f.node)
		}
		return cty.ObjectVal(entries)
	}
	return cty.NullVal(cty.DynamicPseudoType)
}

func (p *hclParser) fromCty(pos diag.Pos, v cty.Value) *node {
	switch t := v.Type(); {
	case v.IsNull():
		return p.node(pos, nil)
	case t == cty.Bool:
		return p.node(pos, v.True())
	case t == cty.String:
		return p.node(pos, v.AsString())
	case t == cty.Number:
		return p.number(pos, v)
	case t.IsObjectType() || t.IsMapType():
		entries := fields{}
		for key, value := range v.Elements() {
			entries = append(entries, field{key.AsString(), pos, p.fromCty(pos, value)})
		}
		n := p.node(pos, entries)
		n.unordered = len(entries) > 1
		return n
	}
	items := []*node{}
	for _, item := range v.Elements() {
		items = append(items, p.fromCty(pos, item))
	}
	return p.node(pos, items)
}

func (p *hclParser) number(pos diag.Pos, v cty.Value) *node {
	exact := v.AsBigFloat()
	if !exact.IsInt() {
		f, _ := exact.Float64()
		return p.node(pos, f)
	}
	const exactBits = 512 // the library's precision
	if exact.MantExp(nil) > exactBits {
		return p.fail(pos, "whole numbers in HCL have at most %d bits", exactBits)
	}
	whole, _ := exact.Int(nil)
	return p.node(pos, num.FromBig(whole))
}
