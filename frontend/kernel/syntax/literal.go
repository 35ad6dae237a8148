package syntax

import (
	"errors"
	"math/big"
	"strconv"
	"strings"
)

const longestNumber = 20_000 // characters; reading one is quadratic

func numberValue(t token) any {
	text := strings.ToLower(t.text)
	if len(text) > longestNumber {
		failf(t.pos, "a number has at most %d digits", longestNumber)
	}
	if strings.HasPrefix(text, "0x") || !strings.ContainsAny(text, ".ej") {
		v, ok := new(big.Int).SetString(text, 0)
		if !ok || v.Sign() != 0 && text[0] == '0' && !strings.ContainsAny(text, "xob") {
			failf(t.pos, "invalid number %s", t)
		}
		return v
	}
	digits, imaginary := strings.CutSuffix(text, "j")
	v, err := strconv.ParseFloat(digits, 64)
	if err != nil && !errors.Is(err, strconv.ErrRange) {
		failf(t.pos, "invalid number %s", t)
	}
	if imaginary {
		return Imaginary(v)
	}
	return v
}

// unescape resolves the backslashes in text, a part of the string t.
func unescape(t token, text string) string {
	if strings.Contains(t.prefix, "r") {
		return text
	}
	var out []byte
	for {
		before, after, found := strings.Cut(text, `\`)
		if out = append(out, before...); !found {
			return string(out)
		}
		r, rest := escape(after)
		if text = rest; r >= 0 && t.prefix == "b" {
			out = append(out, byte(r))
		} else if r >= 0 {
			out = append(out, string(r)...)
		}
	}
}

// escape reads what follows a backslash; r is -1 if it stands for nothing.
func escape(text string) (r rune, rest string) {
	octal := min(3, len(text)-len(strings.TrimLeft(text, "01234567")))
	switch {
	case text == "":
		return '\\', ""
	case text[0] == '\n':
		return -1, text[1:]
	case octal > 0:
		v, _ := strconv.ParseInt(text[:octal], 8, 32)
		return rune(v), text[octal:]
	}
	const longestEscape = len("U0010ffff")
	head := text[:min(len(text), longestEscape)]
	if r, _, tail, err := strconv.UnquoteChar(`\`+head, text[0]); err == nil {
		return r, text[len(head)-len(tail):]
	}
	return '\\', text
}

// adjacentStrings parses string tokens in a row.
func (p *parser) adjacentStrings() Node {
	first := p.peek()
	var parts []Node
	var plain strings.Builder
	formatted := false
	for p.peek().kind == stringToken {
		if t := p.next(); strings.Contains(t.prefix, "f") {
			parts, formatted = append(parts, p.fstring(t, t.text)), true
		} else {
			text := unescape(t, t.text)
			parts = append(parts, &Literal{Pos: t.pos, Value: text})
			plain.WriteString(text)
		}
	}
	switch {
	case formatted:
		return &FString{first.pos, parts}
	case strings.Contains(first.prefix, "b"):
		return &Literal{Pos: first.pos, Value: Bytes(plain.String())}
	}
	return &Literal{Pos: first.pos, Value: plain.String()}
}

func (p *parser) fstring(t token, text string) Node {
	defer p.nest()()
	out := &FString{Pos: t.pos}
	literal := func(s string) { out.Parts = append(out.Parts, &Literal{Pos: t.pos, Value: unescape(t, s)}) }
	for {
		at := strings.IndexAny(text, "{}")
		switch {
		case at < 0:
			literal(text)
			return out
		case at+1 < len(text) && text[at+1] == text[at]:
			literal(text[:at+1])
			text = text[at+2:]
		case text[at] == '}':
			failf(t.pos, "a single } in an f-string must be doubled")
		default:
			literal(text[:at])
			text = p.field(t, text[at+1:], out)
		}
	}
}

// field adds the field that text starts with to out, and returns what follows it.
func (p *parser) field(t token, text string, out *FString) string {
	end := outermost(t, text, ":}")
	source, field := text[:end], &Field{Pos: t.pos}
	if text[end] == ':' {
		length := outermost(t, text[end+1:], "}")
		field.Spec = p.fstring(t, text[end+1:end+1+length])
		end += 1 + length
	}
	if n := len(source) - 2; n > 0 && source[n] == '!' {
		source, field.Repr = source[:n], source[n+1] != 's'
	}
	if expression, echo := strings.CutSuffix(strings.TrimSpace(source), "="); echo {
		out.Parts = append(out.Parts, &Literal{Pos: t.pos, Value: source})
		source, field.Repr = expression, field.Spec == nil
	}
	outer := p.tokens
	p.tokens = scan("("+source+")", t.pos)
	field.X = p.atom()
	p.tokens, out.Parts = outer, append(out.Parts, field)
	return text[end+1:]
}

// outermost finds the first of stops that is outside brackets and quotes.
func outermost(t token, text, stops string) int {
	depth := 0
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case depth == 0 && strings.IndexByte(stops, c) >= 0:
			return i
		case c == '(' || c == '[' || c == '{':
			depth++
		case c == ')' || c == ']' || c == '}':
			depth--
		case c == '"' || c == '\'':
			i += 1 + strings.IndexByte(text[i+1:], c)
		}
	}
	failf(t.pos, "a { in this f-string is never closed")
	return 0
}
