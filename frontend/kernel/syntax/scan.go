package syntax

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

type tokenKind uint8

const (
	endToken tokenKind = iota
	newlineToken
	indentToken
	dedentToken
	nameToken
	symbolToken // an operator or a keyword
	numberToken
	stringToken
)

type token struct {
	kind   tokenKind
	pos    Pos
	text   string // of a string, what is between the quotes
	prefix string // of a string, in lower case
}

func (t token) String() string {
	switch t.kind {
	case endToken:
		return "the end of the file"
	case newlineToken:
		return "the end of the line"
	case indentToken, dedentToken:
		return "a change of indentation"
	case stringToken:
		return "a string"
	}
	return fmt.Sprintf("%q", t.text)
}

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

var (
	keywords = setOf(`False None True and as assert async await break class continue def del elif else except
		finally for from global if import in is lambda nonlocal not or pass raise return try while with yield`)
	operators = setOf(`+ - * ** / // % @ << >> & | ^ ~ := < > <= >= == != ( ) [ ] { } , : . ; = -> ...
		+= -= *= **= /= //= %= @= <<= >>= &= |= ^=`)
	stringPrefixes = setOf("r u b f br rb fr rf")
)

type syntaxError struct {
	pos     Pos
	message string
}

func failf(pos Pos, format string, args ...any) {
	panic(&syntaxError{pos, fmt.Sprintf(format, args...)})
}

// indentation is measured with tabs of 8 and of 1; as in CPython, the two must agree.
type indentation struct{ wide, narrow int }

type scanner struct {
	rest     string
	pos      Pos
	tokens   []token
	indents  []indentation
	brackets []token
}

// scan splits text, whose lines end in \n, into tokens.
func scan(text string, start Pos) []token {
	s := scanner{rest: text, pos: start, indents: []indentation{{}}}
	for s.rest != "" {
		s.line()
	}
	if len(s.brackets) > 0 {
		last := s.brackets[len(s.brackets)-1]
		failf(last.pos, "%s was never closed", last)
	}
	for range s.indents[1:] {
		s.emit(dedentToken, 0)
	}
	s.emit(endToken, 0)
	return s.tokens
}

func (s *scanner) skip(n int) string {
	text := s.rest[:n]
	for _, r := range text {
		if s.pos.Col++; r == '\n' {
			s.pos = Pos{s.pos.Line + 1, 1}
		}
	}
	s.rest = s.rest[n:]
	return text
}

func (s *scanner) emit(kind tokenKind, n int) token {
	t := token{kind: kind, pos: s.pos}
	t.text = s.skip(n)
	s.tokens = append(s.tokens, t)
	return t
}

// span returns the length of the longest prefix whose characters all pass.
func (s *scanner) span(pass func(rune) bool) int {
	return len(s.rest) - len(strings.TrimLeftFunc(s.rest, pass))
}

func isBlank(r rune) bool { return r == ' ' || r == '\t' || r == '\f' }

func isNamePart(r rune) bool {
	return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

// line scans one logical line.
func (s *scanner) line() {
	margin, first := s.skip(s.span(isBlank)), len(s.tokens)
	for s.rest != "" && (s.rest[0] != '\n' || len(s.brackets) > 0) {
		switch c := s.rest[0]; {
		case c == '#':
			s.skip(s.span(func(r rune) bool { return r != '\n' }))
		case c == '\n' || isBlank(rune(c)):
			s.skip(1)
		case strings.HasPrefix(s.rest, "\\\n"):
			s.skip(2)
		default:
			if len(s.tokens) == first {
				s.indent(margin)
			}
			s.token()
		}
	}
	if end := min(1, len(s.rest)); len(s.tokens) > first {
		s.emit(newlineToken, end)
	} else {
		s.skip(end)
	}
}

func (s *scanner) indent(margin string) {
	var now indentation
	for _, r := range margin[strings.LastIndexByte(margin, '\f')+1:] {
		if now.narrow++; r == '\t' {
			now.wide |= 7
		}
		now.wide++
	}
	if top := s.indents[len(s.indents)-1]; now.wide > top.wide && now.narrow > top.narrow {
		s.indents = append(s.indents, now)
		s.emit(indentToken, 0)
	}
	for now.wide < s.indents[len(s.indents)-1].wide {
		s.indents = s.indents[:len(s.indents)-1]
		s.emit(dedentToken, 0)
	}
	if now != s.indents[len(s.indents)-1] {
		failf(s.pos, "this indentation matches no outer level, or mixes tabs and spaces")
	}
}

func (s *scanner) token() {
	if isDigit(s.rest[0]) || len(s.rest) > 1 && s.rest[0] == '.' && isDigit(s.rest[1]) {
		s.number()
		return
	}
	n := s.span(isNamePart)
	switch word := s.rest[:n]; {
	case n < len(s.rest) && (s.rest[n] == '"' || s.rest[n] == '\'') && (n == 0 || stringPrefixes[strings.ToLower(word)]):
		s.quoted(n)
	case keywords[word]:
		s.emit(symbolToken, n)
	case n > 0:
		s.emit(nameToken, n)
	default:
		s.operator()
	}
}

func (s *scanner) operator() {
	n := min(3, len(s.rest))
	for n > 0 && !operators[s.rest[:n]] {
		n--
	}
	if n == 0 {
		r, _ := utf8.DecodeRuneInString(s.rest)
		failf(s.pos, "invalid character %q (%U)", r, r)
	}
	switch t := s.emit(symbolToken, n); t.text {
	case "(", "[", "{":
		s.brackets = append(s.brackets, t)
	case ")", "]", "}":
		if len(s.brackets) == 0 {
			failf(t.pos, "unmatched %s", t)
		}
		s.brackets = s.brackets[:len(s.brackets)-1]
	}
}

func (s *scanner) number() {
	n, hex := 1, len(s.rest) > 1 && s.rest[1]|0x20 == 'x'
	for ; n < len(s.rest); n++ {
		c := s.rest[n]
		exponentSign := (c == '+' || c == '-') && !hex && s.rest[n-1]|0x20 == 'e'
		if c != '.' && !exponentSign && (c >= utf8.RuneSelf || !isNamePart(rune(c))) {
			break
		}
	}
	s.emit(numberToken, n)
}

func (s *scanner) quoted(prefixLength int) {
	t := token{kind: stringToken, pos: s.pos}
	t.prefix = strings.ToLower(s.skip(prefixLength))
	quote := s.rest[:1]
	if triple := strings.Repeat(quote, 3); strings.HasPrefix(s.rest, triple) {
		quote = triple
	}
	s.skip(len(quote))
	for n := 0; n < len(s.rest) && (s.rest[n] != '\n' || len(quote) == 3); n++ {
		if s.rest[n] == '\\' {
			n++
		} else if strings.HasPrefix(s.rest[n:], quote) {
			t.text = s.skip(n)
			s.skip(len(quote))
			s.tokens = append(s.tokens, t)
			return
		}
	}
	failf(t.pos, "this string is never closed")
}
