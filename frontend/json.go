package frontend

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strconv"

	"github.com/alkaid-build/alkaid/internal/diag"
	"github.com/alkaid-build/alkaid/internal/textfile"
)

// Mentions reports whether a text file holds each of words. Formats are told
// apart this way so that a truncated file still reaches its own reader.
func Mentions(data []byte, words ...string) bool {
	text, err := textfile.Decode(data)
	for _, word := range words {
		if !bytes.Contains(text, []byte(word)) {
			return false
		}
	}
	return err == nil
}

// Damaged is the error for a file that does not follow its format.
func (m *Model) Damaged(format string, cause error) error {
	return m.damagedAt(diag.Pos{File: m.Path}, format, cause)
}

func (m *Model) damagedAt(pos diag.Pos, format string, cause error) error {
	return diag.Errorf(pos, "this %s file is truncated or damaged (%v); save or copy it again", format, cause)
}

// DecodeJSON decodes the model's file, of the named format, into v. Python's
// bare Infinity and NaN are allowed where v has Numbers.
func (m *Model) DecodeJSON(format string, v any) error {
	text, err := textfile.Decode(m.Data)
	if err == nil {
		text = spellNonFinite(text)
		err = json.Unmarshal(text, v)
	}
	if err == nil {
		return nil
	}
	var offset int64
	if syntax := (*json.SyntaxError)(nil); errors.As(err, &syntax) {
		offset = syntax.Offset
	} else if wrong := (*json.UnmarshalTypeError)(nil); errors.As(err, &wrong) {
		offset, err = wrong.Offset, fmt.Errorf("unexpected %s in %q", wrong.Value, wrong.Field)
	} else {
		return m.Damaged(format, err)
	}
	before := text[:min(int(offset), len(text))]
	line, col := bytes.Count(before, []byte("\n"))+1, len(before)-bytes.LastIndexByte(before, '\n')-1
	return m.damagedAt(diag.Pos{File: m.Path, Line: line, Col: col}, format, err)
}

// spellNonFinite turns Infinity into a number that overflows, and NaN into null.
func spellNonFinite(text []byte) []byte {
	if !bytes.Contains(text, []byte("Infinity")) && !bytes.Contains(text, []byte("NaN")) {
		return text
	}
	out, quoted := make([]byte, 0, len(text)), false
	for len(text) > 0 {
		size := 1
		switch {
		case text[0] == '"':
			quoted = !quoted
		case quoted && text[0] == '\\':
			size = min(2, len(text))
		case !quoted && bytes.HasPrefix(text, []byte("Infinity")):
			out, text = append(out, "1e999999"...), text[len("Infinity"):]
			continue
		case !quoted && bytes.HasPrefix(text, []byte("NaN")):
			out, text = append(out, "null"...), text[len("NaN"):]
			continue
		}
		out, text = append(out, text[:size]...), text[size:]
	}
	return out
}

// Numbers is a JSON list of numbers, each rounded once to T. Nested lists are
// flattened, a lone number is a list of one, null is NaN and true is 1.
type Numbers[T float32 | float64] []T

// UnmarshalJSON implements json.Unmarshaler.
func (list *Numbers[T]) UnmarshalJSON(text []byte) error {
	bits := 64
	if _, single := any(T(0)).(float32); single {
		bits = 32
	}
	*list = make([]T, 0, bytes.Count(text, []byte(","))+1)
	for item := range bytes.FieldsFuncSeq(text, func(r rune) bool { return r <= ' ' || r == ',' || r == '[' || r == ']' }) {
		v, err := parseNumber(item, bits)
		if err != nil && !errors.Is(err, strconv.ErrRange) {
			return fmt.Errorf("%.20q is not a number", item)
		}
		*list = append(*list, T(v))
	}
	return nil
}

func parseNumber(item []byte, bits int) (float64, error) {
	switch string(item) {
	case "0", "false":
		return 0, nil
	case "1", "true":
		return 1, nil
	case "null":
		return math.NaN(), nil
	}
	return strconv.ParseFloat(string(item), bits)
}
