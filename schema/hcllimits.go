package schema

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// checkTokens refuses what would overflow the library's stack, or have it
// print a number of a billion digits.
func (p *hclParser) checkTokens() {
	const mostOperators = 10_000
	tokens, _ := hclsyntax.LexConfig(p.text, p.file, hcl.InitialPos) // parsing reports the same errors
	depth, operators := 0, 0
	for _, token := range tokens {
		switch token.Type {
		case hclsyntax.TokenOBrace, hclsyntax.TokenOBrack, hclsyntax.TokenOParen, hclsyntax.TokenTemplateInterp, hclsyntax.TokenTemplateControl:
			depth++
		case hclsyntax.TokenCBrace, hclsyntax.TokenCBrack, hclsyntax.TokenCParen, hclsyntax.TokenTemplateSeqEnd:
			depth = max(depth-1, 0)
		case hclsyntax.TokenComma, hclsyntax.TokenEqual:
			operators = 0
		case hclsyntax.TokenNumberLit:
			if _, ok := parseNumber(string(token.Bytes)); !ok {
				p.fail(p.pos(token.Range), "%.80s is not a number in range", token.Bytes)
			}
		case hclsyntax.TokenMinus, hclsyntax.TokenBang, hclsyntax.TokenQuestion:
			operators++
		}
		if depth > maxDepth || operators > mostOperators {
			p.tooDeep(p.pos(token.Range))
			return
		}
	}
}

// meterLoops makes every `for` count its turns against the manifest's limit.
func (p *hclParser) meterLoops(body *hclsyntax.Body) {
	p.report(hclsyntax.VisitAll(body, func(n hclsyntax.Node) hcl.Diagnostics {
		if loop, ok := n.(*hclsyntax.ForExpr); ok {
			loop.CollExpr = metered{&hclsyntax.ParenthesesExpr{Expression: loop.CollExpr, SrcRange: loop.CollExpr.Range()}, p}
		}
		return nil
	}))
}

// metered is the collection that a loop runs over. The parentheses keep it
// visible to the library's search for variables.
type metered struct {
	*hclsyntax.ParenthesesExpr
	parser *hclParser
}

// Value returns an unknown value past the limit, which ends the loop at once.
func (m metered) Value(context *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	const weightPerTurn = 4
	value, problems := m.Expression.Value(context)
	if value.IsKnown() && !value.IsNull() && value.CanIterateElements() &&
		!m.parser.spend(&node{pos: m.parser.pos(m.Range()), weight: weightPerTurn * value.LengthInt()}) {
		return cty.DynamicVal, nil
	}
	return value, problems
}
