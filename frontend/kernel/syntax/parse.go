package syntax

import (
	"strings"
	"unicode/utf8"

	"github.com/alkaid-build/alkaid/internal/diag"
	"github.com/alkaid-build/alkaid/internal/textfile"
)

// Limits on a source file.
const (
	MaxSize    = 64 << 20 // bytes
	MaxNesting = 1000
)

type parser struct {
	tokens     []token
	depth      int
	block      *block
	unresolved []*Name
}

// Parse reads a file's bytes. An error is a *diag.Error in the file named path.
func Parse(path string, data []byte) (file *File, err error) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case *syntaxError:
			err = diag.Errorf(diag.Pos{File: path, Line: int(r.pos.Line), Col: int(r.pos.Col)}, "%s", r.message)
		default:
			panic(r)
		}
	}()
	p := parser{tokens: scan(sourceText(data), Pos{1, 1})}
	file = &File{Scope: newScope()}
	p.enter(&block{scope: file.Scope})
	for p.peek().kind != endToken {
		file.Body = append(file.Body, p.statement()...)
	}
	for _, name := range p.unresolved {
		name.Slot, name.Global = file.Scope.add(name.ID), true
	}
	return file, nil
}

func sourceText(data []byte) string {
	if len(data) > MaxSize {
		failf(Pos{1, 1}, "a source file has at most %d bytes; keep data in .npy files", MaxSize)
	}
	data, err := textfile.Decode(data)
	if err != nil {
		failf(Pos{1, 1}, "%v", err)
	}
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data))
	if !utf8.ValidString(text) {
		before, _, _ := strings.Cut(strings.ToValidUTF8(text, "\x00"), "\x00")
		failf(Pos{Line: int32(1 + strings.Count(before, "\n"))}, "this line is not UTF-8; save the file as UTF-8")
	}
	return text
}

func (p *parser) peek() token { return p.tokens[0] }

func (p *parser) next() token {
	t := p.tokens[0]
	if t.kind != endToken {
		p.tokens = p.tokens[1:]
	}
	return t
}

func (t token) is(symbol string) bool { return t.kind == symbolToken && t.text == symbol }

func (p *parser) at(symbol string) bool { return p.tokens[0].is(symbol) }

func (p *parser) accept(symbol string) bool {
	found := p.at(symbol)
	if found {
		p.next()
	}
	return found
}

func (p *parser) expect(symbol string) {
	if !p.accept(symbol) {
		p.unexpected(`"` + symbol + `"`)
	}
}

func (p *parser) expectKind(kind tokenKind, description string) token {
	if p.peek().kind != kind {
		p.unexpected(description)
	}
	return p.next()
}

func (p *parser) identifier() token { return p.expectKind(nameToken, "a name") }

func (p *parser) unexpected(wanted string) {
	if p.at("async") || p.at("await") {
		failf(p.peek().pos, "%s is not supported; write a plain function", p.peek())
	}
	failf(p.peek().pos, "invalid syntax: expected %s, not %s", wanted, p.peek())
}

// nest counts a level of recursion until the returned function is called.
func (p *parser) nest() func() {
	if p.depth++; p.depth > MaxNesting {
		failf(p.peek().pos, "the source is nested more than %d deep", MaxNesting)
	}
	return func() { p.depth-- }
}

// commaList calls item for each entry of a list up to and including its end.
func (p *parser) commaList(end string, item func()) {
	for !p.at(end) {
		if item(); !p.accept(",") {
			break
		}
	}
	p.expect(end)
}
