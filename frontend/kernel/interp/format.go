package interp

import (
	"cmp"
	"fmt"
	"math"
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/alkaid-build/alkaid/frontend/kernel/ndarray"
	"github.com/alkaid-build/alkaid/frontend/kernel/syntax"
	"github.com/alkaid-build/alkaid/graph/tensor"
)

// Text that cannot be produced is unusable rather than an error, since most of it
// goes to print or to the message of an assert.
var noText = &unusable{reason: "this text would depend on a run-time value, or needs a format that is not supported; use arithmetic and bit operations"}

// concatenate joins strings, of which some may be unusable.
func (in *Interp) concatenate(parts []Value, separator string) Value {
	texts, length := make([]string, len(parts)), 0
	for i, part := range parts {
		if u, ok := part.(*unusable); ok {
			return u
		}
		texts[i] = ToString(part)
		length += len(texts[i]) + len(separator)
	}
	checkLength(length)
	in.Spend(len(parts) + length/8)
	return strings.Join(texts, separator)
}

// text is str(), or repr().
func (in *Interp) text(v Value, repr bool) Value {
	switch v := v.(type) {
	case string:
		if repr && strings.ContainsAny(v, "'\\\n\t") {
			return noText
		} else if repr {
			return "'" + v + "'"
		}
		return v
	case pathValue:
		return string(v)
	case noneType:
		return "None"
	case Number:
		if v.IsConst() && (!repr || v.Type.In(ndarray.Weak)) && v.Type != ndarray.Float32 {
			return numberText(v)
		}
	case Tuple:
		if len(v) == 1 {
			return in.itemsText("(", v, ",)")
		}
		return in.itemsText("(", v, ")")
	case *list:
		return in.itemsText("[", v.items, "]")
	}
	return noText
}

func (in *Interp) itemsText(before string, items []Value, after string) Value {
	in.descend()
	texts := make([]Value, len(items))
	for i, item := range items {
		texts[i] = in.text(item, true)
	}
	in.depth--
	return in.concatenate([]Value{before, in.concatenate(texts, ", "), after}, "")
}

func numberText(n Number) string {
	switch {
	case n.Type.In(ndarray.Bools) && n.IsZero():
		return "False"
	case n.Type.In(ndarray.Bools):
		return "True"
	case n.Type.In(ndarray.Whole):
		return mantissa(n).String()
	}
	v := n.Float64()
	if size := math.Abs(v); math.IsInf(v, 0) || math.IsNaN(v) || size >= 1e16 || size < 1e-4 && v != 0 {
		return strings.TrimPrefix(strings.ToLower(strconv.FormatFloat(v, 'e', -1, 64)), "+")
	} else if v == math.Trunc(v) {
		return strconv.FormatFloat(v, 'f', 1, 64)
	}
	return strconv.FormatFloat(v, 'f', -1, 64)
}

var (
	specPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:(.)?([<>]))?(\+)?(#)?(0)?(\d{0,4})(?:\.(\d{1,3}))?([bdoxXfegs])?$`)
	})
	percentPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`%[^a-zA-Z%]*[a-zA-Z%]`) })
	bracePattern   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\{\{|\}\}|\{[^{}]*\}`) })
)

// format is format() for the common specifications.
func (in *Interp) format(v Value, spec string) Value {
	if spec == "" {
		return in.text(v, false)
	}
	const steps = 30
	in.Spend(steps)
	m := specPattern().FindStringSubmatch(spec)
	if m == nil {
		return noText
	}
	fill, align, plus, alternate, zero, precision, verb := m[1], m[2], m[3], m[4], m[5], m[7], m[8]
	width, _ := strconv.Atoi(m[6])
	n, isNumber := v.(Number)
	var body Value = noText
	switch {
	case !isNumber && precision == "":
		body, align = in.text(v, false), cmp.Or(align, "<")
	case !n.IsConst() || !isNumber || verb == "s":
	case n.Type.In(ndarray.Whole) && strings.Contains("bdoxX", verb) && precision == "":
		body = integerText(n, cmp.Or(verb, "d"), plus, alternate != "")
	case verb == "f" || verb == "e" || verb == "g":
		body = fmt.Sprintf("%"+plus+"."+cmp.Or(precision, "6")+verb, n.Float64())
	}
	text, ok := body.(string)
	if !ok {
		return body
	}
	return pad(text, width, cmp.Or(fill, zero, " "), align, alternate != "")
}

func integerText(n Number, verb, plus string, prefixed bool) string {
	sign, digits := plus, fmt.Sprintf("%"+verb, mantissa(n).Abs().Big())
	if mantissa(n).Sign() < 0 {
		sign = "-"
	}
	if prefixed && verb != "d" {
		sign += "0" + verb
	}
	return sign + digits
}

// pad widens text; with no alignment, zeros go after a number's sign and prefix.
func pad(text string, width int, fill, align string, prefixed bool) string {
	padding, at := strings.Repeat(fill, max(width-utf8.RuneCountInString(text), 0)), 0
	if align == "<" {
		at = len(text)
	} else if align == "" && fill == "0" {
		if at = len(text) - len(strings.TrimLeft(text, "+-")); prefixed {
			at = min(at+2, len(text))
		}
	}
	return text[:at] + padding + text[at:]
}

func (in *Interp) field(node *syntax.Field) Value {
	value, spec := in.eval(node.X), ""
	if node.Spec != nil {
		spec = ToString(in.eval(node.Spec))
	}
	if node.Repr {
		value = in.text(value, true)
	}
	return in.format(value, spec)
}

// substitute replaces each match of a pattern in a template.
func (in *Interp) substitute(template string, pattern *regexp.Regexp, replace func(match string) Value) Value {
	in.Spend(len(template))
	var parts []Value
	end := 0
	for _, at := range pattern.FindAllStringIndex(template, -1) {
		parts, end = append(parts, template[end:at[0]], replace(template[at[0]:at[1]])), at[1]
	}
	return in.concatenate(append(parts, template[end:]), "")
}

// percent is the % operator of strings.
func (in *Interp) percent(template string, operand Value) Value {
	args, isTuple := operand.(Tuple)
	if !isTuple {
		args = Tuple{operand}
	}
	next := overItems(args)
	return in.substitute(template, percentPattern(), func(match string) Value {
		switch match {
		case "%%":
			return "%"
		case "%s", "%r":
			return in.text(next(), match == "%r")
		}
		return in.format(next(), match[1:])
	})
}

// formatMethod is str.format.
func formatMethod(c *Call) any {
	next := overItems(c.Rest())
	return c.substitute(c.Str("self"), bracePattern(), func(match string) Value {
		if match == "{{" || match == "}}" {
			return match[:1]
		}
		name, spec, _ := strings.Cut(match[1:len(match)-1], ":")
		if at, err := strconv.Atoi(name); err == nil {
			return c.format(c.Index(Tuple(c.Rest()), intValue(at)), spec)
		} else if name == "" {
			return c.format(next(), spec)
		}
		return c.format(c.get(c.Arg("named").(*Dict), name), spec)
	})
}

// parseNumber is int() or float() of a string.
func parseNumber(text string, t ndarray.DType, base int) any {
	const longest = 20_000
	digits := strings.ReplaceAll(strings.ToLower(strings.TrimSpace(text)), "_", "")
	if t.In(ndarray.Floats) {
		if v, err := strconv.ParseFloat(digits, 64); err == nil {
			return v
		}
	} else if (base == 0 || base >= 2 && base <= 36) && len(digits) <= longest {
		digits = strings.Replace(digits, map[int]string{2: "0b", 8: "0o", 16: "0x"}[base], "", 1)
		if v, ok := new(big.Int).SetString(digits, base); ok {
			return v
		}
	}
	tensor.Failf("cannot convert %.40q to %s", text, t)
	return nil
}
