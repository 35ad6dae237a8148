package text

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/graph/num"
	"github.com/alkaid-build/alkaid/internal/diag"
)

var wordPattern = regexp.MustCompile(`#.*|"(?:[^"\\]|\\.)*"|[\[\]=]|[^\s\[\]=#]+`)

// scanner reads the words of one line. After its first error the line is empty
// and every method returns a zero value.
type scanner struct {
	pos   diag.Pos // of the last word taken
	line  string
	words [][]int // where each remaining word starts and ends
	err   *diag.Error
}

func (s *scanner) start(line string) {
	s.pos.Line++
	s.line, s.words = line, wordPattern.FindAllStringIndex(line, -1)
	if last := len(s.words) - 1; last >= 0 && line[s.words[last][0]] == '#' {
		s.words = s.words[:last]
	}
}

func (s *scanner) failf(format string, args ...any) {
	if s.words = nil; s.err == nil {
		s.err = diag.Errorf(s.pos, format, args...)
	}
}

// peek returns the next word, or "" at the end of the line.
func (s *scanner) peek() string {
	if len(s.words) == 0 {
		return ""
	}
	return s.line[s.words[0][0]:s.words[0][1]]
}

func (s *scanner) next() string {
	word := s.peek()
	if s.pos.Col = len(s.line) + 1; word != "" {
		s.pos.Col, s.words = s.words[0][0]+1, s.words[1:]
	}
	return word
}

// accept takes the next word if it is the given one.
func (s *scanner) accept(word string) bool { return s.peek() == word && s.next() == word }

func (s *scanner) expect(word string) {
	if s.next() != word {
		s.failf("expected %s", word)
	}
}

// choice returns which of names the next word is.
func (s *scanner) choice(what string, names []string) int {
	word := s.next()
	i := slices.Index(names, word)
	if i < 0 {
		s.failf("unknown %s %q%s", what, word, diag.Suggest(word, names))
	}
	return max(i, 0)
}

// bracketed calls item until it has taken all the words between brackets.
func (s *scanner) bracketed(item func()) {
	for s.expect("["); s.err == nil && !s.accept("]"); {
		item()
	}
}

func (s *scanner) integer(word string) num.Int {
	if len(word) <= graph.MaxWidth { // parsing is quadratic
		if v, ok := num.Parse(word); ok {
			return v
		}
	}
	s.failf("expected an integer")
	return num.Int{}
}

func (s *scanner) bounded(word string, lo, hi int) int {
	v, err := strconv.Atoi(word)
	if err != nil || v < lo || v > hi {
		s.failf("expected an integer from %d to %d", lo, hi)
		return 0
	}
	return v
}

// option returns the value after a keyword, or 0 if the keyword is not next.
func (s *scanner) option(keyword string) int32 {
	const limit = 1<<31 - 1
	if !s.accept(keyword) {
		return 0
	}
	return int32(s.bounded(s.next(), -limit, limit))
}

func (s *scanner) float(bits int) float64 {
	v, err := strconv.ParseFloat(s.next(), bits)
	if err != nil {
		s.failf("expected a number")
	}
	return v
}

func (s *scanner) typeName() (signed bool, bits int) {
	word := s.next()
	if !strings.HasPrefix(word, "s") && !strings.HasPrefix(word, "u") {
		s.failf("expected a type such as s8 or u3")
		return false, 0
	}
	return word[0] == 's', s.bounded(word[1:], 0, graph.MaxWidth)
}

func (s *scanner) format() (f num.Format, isFloat32 bool) {
	f.Signed, f.Bits = s.typeName()
	f.Frac = int(s.option("frac"))
	return f, s.accept("float32")
}
