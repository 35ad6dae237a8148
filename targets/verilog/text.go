package verilog

import (
	"strconv"

	"github.com/alkaid-build/alkaid/graph/num"
)

// text is a buffer of Verilog source.
type text struct{ buf []byte }

func (t *text) put(parts ...string) {
	for _, s := range parts {
		t.buf = append(t.buf, s...)
	}
}

func (t *text) int(v int) { t.buf = strconv.AppendInt(t.buf, int64(v), 10) }

// bounds writes the range of width bits from low upwards.
func (t *text) bounds(low, width int) {
	t.put("[")
	t.int(low + width - 1)
	t.put(":")
	t.int(low)
	t.put("]")
}

// slice writes the selection of width bits from low upwards.
func (t *text) slice(low, width int) {
	if width > 1 {
		t.bounds(low, width)
		return
	}
	t.put("[")
	t.int(low)
	t.put("]")
}

// literal writes a number that is not negative.
func (t *text) literal(v num.Int, width int) {
	t.int(width)
	if word, ok := v.Int64(); ok {
		t.put("'d")
		t.buf = strconv.AppendInt(t.buf, word, 10)
	} else {
		t.put("'h")
		t.buf = v.Big().Append(t.buf, 16)
	}
}
