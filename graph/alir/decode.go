package alir

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/big"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/graph/num"
)

const (
	maxShift  = graph.MaxWidth // also bounds the exponent of a step
	maxDigits = 3 * graph.MaxWidth
	maxIndex  = 1<<31 - 1
)

// fault is a mistake at a byte offset in the text.
type fault struct {
	offset  int
	message string
}

func (f *fault) Error() string { return f.message }

// decoder reads a program token by token. After its first fault every method
// returns a zero value and every loop ends.
type decoder struct {
	json  *jsontext.Decoder
	fault *fault
}

func decode(text []byte) (*program, *fault) {
	d := decoder{json: jsontext.NewDecoder(bytes.NewBuffer(text))}
	p := d.document()
	if d.fault == nil {
		return p, nil
	}
	// The version comes last, and explains any fault before it.
	var header struct {
		Version int `json:"spec_version"`
	}
	if json.Unmarshal(text, &header) == nil && header.Version != 0 && header.Version != specVersion {
		d.fault = &fault{bytes.LastIndex(text, []byte(`"spec_version"`)), fmt.Sprintf(
			"the file is ALIR version %d, and only version %d is read; the Python compiler's `alkaid convert OLD NEW --flavor json` updates it",
			header.Version, specVersion)}
	}
	return nil, d.fault
}

func (d *decoder) failAt(offset int, format string, args ...any) {
	if d.fault == nil {
		d.fault = &fault{offset, fmt.Sprintf(format, args...)}
	}
}

// offset returns where the last token ended.
func (d *decoder) offset() int { return int(d.json.InputOffset()) }

func (d *decoder) check(err error) {
	var syntax *jsontext.SyntacticError
	switch {
	case errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
		d.failAt(d.offset(), "the file is cut short")
	case errors.As(err, &syntax):
		d.failAt(int(syntax.ByteOffset), "not valid JSON: %v", syntax.Err)
	default:
		d.failAt(d.offset(), "%v", err)
	}
}

// token consumes a token of the given kind.
func (d *decoder) token(kind jsontext.Kind, what string) jsontext.Token {
	if d.fault != nil {
		return jsontext.Null
	}
	token, err := d.json.ReadToken()
	if err != nil {
		d.check(err)
		return jsontext.Null
	}
	if token.Kind() != kind {
		d.failAt(d.offset()-1, "expected %s", what)
	}
	return token
}

// more reports whether the current list or object goes on.
func (d *decoder) more() bool {
	kind := d.json.PeekKind()
	return d.fault == nil && kind != ']' && kind != '}'
}

// value consumes any value and returns its text, valid until the next read.
func (d *decoder) value(what string) []byte {
	if !d.more() {
		d.failAt(d.offset(), "expected %s", what)
		return nil
	}
	text, err := d.json.ReadValue()
	if err != nil {
		d.check(err)
	}
	return text
}

func list[T any](d *decoder, what string, item func() T) (items []T) {
	for d.token('[', what); d.more(); {
		if len(items) == cap(items) { // append's 1.25x growth copies a long list too often
			items = slices.Grow(items, max(len(items), 2))
		}
		items = append(items, item())
	}
	d.token(']', what)
	return items
}

// object calls member with each key, for it to consume the value.
func (d *decoder) object(what string, member func(key string)) {
	for d.token('{', what); d.more(); {
		member(d.token('"', "a key").String())
	}
	d.token('}', what)
}

func (d *decoder) int64() int64 {
	text := d.value("a whole number")
	v, err := strconv.ParseInt(string(text), 10, 64)
	if err != nil {
		d.failAt(d.offset()-len(text), "expected a whole number of at most 64 bits")
	}
	return v
}

func (d *decoder) within(lo, hi int, what string) int {
	v := d.int64()
	if v < int64(lo) || v > int64(hi) {
		d.failAt(d.offset()-1, "%s %d is not from %d to %d", what, v, lo, hi)
	}
	return int(v)
}

func (d *decoder) shift() int { return d.within(-maxShift, maxShift, "shift") }

func (d *decoder) flag() bool {
	text := string(d.value("true or false"))
	if text != "true" && text != "false" && text != "0" && text != "1" {
		d.failAt(d.offset()-len(text), "expected true or false")
	}
	return text == "true" || text == "1"
}

// real reads a plain decimal exactly if it is a binary fraction. Any other
// number is the shortest spelling of a float64.
func (d *decoder) real() num.Fixed {
	const digitsInFloat = 15
	text := d.value("a number")
	if len(text) > digitsInFloat && len(text) <= maxDigits && !bytes.ContainsAny(text, "eE") {
		if exact, ok := new(big.Rat).SetString(string(text)); ok {
			if frac, ok := num.FromBig(exact.Denom()).Log2(); ok {
				return num.Fixed{Mant: num.FromBig(exact.Num()), Exp: -frac}.Reduce()
			}
		}
	}
	f, err := strconv.ParseFloat(string(text), 64)
	v, finite := num.FromFloat(f)
	if err != nil || !finite {
		d.failAt(d.offset()-len(text), "expected a number")
	}
	return v
}

func (d *decoder) interval() interval {
	const what = "an interval: [min, max, step]"
	d.token('[', what)
	start := d.offset() - 1
	lo, hi, step := d.real(), d.real(), d.real()
	d.token(']', what)
	if lo.Mant.Is(0) && hi.Mant.Is(0) && step.Mant.Is(0) {
		return interval{}
	}
	if !step.Mant.Is(1) || step.Exp < -maxShift || step.Exp > maxShift {
		d.failAt(start, "the step is not a power of two from 2^-%d to 2^%[1]d", maxShift)
		return interval{}
	}
	q := interval{exp: step.Exp}
	q.codes.Lo, _ = lo.In(q.exp)
	q.codes.Hi, _ = hi.In(q.exp)
	if q.codes.IsEmpty() || q.codes.Width() > graph.MaxWidth {
		d.failAt(start, "the interval is empty or wider than %d bits", graph.MaxWidth)
	}
	return q
}

func (d *decoder) document() (p *program) {
	meta, version := "", int64(0)
	d.object("an ALIR object", func(key string) {
		switch key {
		case "meta":
			meta = d.token('"', "a string").String()
		case "spec_version":
			version = d.int64()
		case "model":
			p = d.model()
		default:
			d.value("a value")
		}
	})
	if meta != metaName || version != specVersion || p == nil {
		d.failAt(0, `an ALIR file has "meta": %q, "spec_version": %d and a "model"`, metaName, specVersion)
	}
	if _, err := d.json.ReadToken(); !errors.Is(err, io.EOF) {
		d.failAt(d.offset(), "text follows the ALIR object")
	}
	return p
}

func (d *decoder) model() *program {
	p := &program{}
	d.token('[', "the model, a list")
	start := d.offset()
	shape := list(d, "the shape", func() int { return d.within(1, maxIndex, "size") })
	p.inputShifts = list(d, "the input shifts", d.shift)
	indices := list(d, "the output indices", func() int { return d.within(-1, maxIndex, "output index") })
	shifts := list(d, "the output shifts", d.shift)
	negs := list(d, "the output signs", d.flag)
	if len(shape) != 2 || len(p.inputShifts) != shape[0] || len(indices) != shape[1] || len(shifts) != shape[1] || len(negs) != shape[1] {
		d.failAt(start, "the lists of inputs and outputs do not have the lengths that the shape gives")
		return p
	}
	p.records = list(d, "the operations", d.record)
	for i, index := range indices {
		if p.outputs = append(p.outputs, output{index, shifts[i], negs[i]}); index >= len(p.records) {
			d.failAt(start, "output %d reads operation %d, but there are only %d", i, index, len(p.records))
		}
	}
	d.value("carry_size")
	d.value("adder_size")
	if d.json.PeekKind() == 'n' {
		d.value("null")
	} else if d.more() {
		p.tables = list(d, "the tables", d.table)
	}
	d.token(']', "the end of the model")
	return p
}

func (d *decoder) record() (r record) {
	const what = "an operation: [addr, opcode, data, interval, latency, cost]"
	d.token('[', what)
	r.offset = d.offset() - 1
	r.addr = list(d, what, func() int { return d.within(0, maxIndex, "address") })
	r.op = opcode(d.within(int(opNeg), int(opSum), "opcode"))
	r.data = list(d, what, d.int64)
	r.interval = d.interval()
	d.value(what)
	d.value(what)
	d.token(']', what)
	return r
}

// table skips a table's spec, since the operation that reads it gives its step.
func (d *decoder) table() (t table) {
	d.object("a table", func(key string) {
		if key == "table" {
			t.entries = list(d, "a list of entries", d.int64)
		} else {
			d.value("a value")
		}
	})
	return t
}
