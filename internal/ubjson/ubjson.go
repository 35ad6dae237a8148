// Package ubjson reads Universal Binary JSON (draft 12) by turning it into JSON
// text, so that one decoder serves a format saved either way.
package ubjson

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math"
	"strconv"
)

// MaxDepth is how deeply containers may nest.
const MaxDepth = 64

// ToJSON converts one document. Infinity and NaN are spelt as Python spells
// them. The result is at most a fixed multiple of the input's size.
func ToJSON(data []byte) ([]byte, error) {
	c := converter{data: data, out: make([]byte, 0, 2*len(data))}
	c.value(c.marker(), 0)
	if c.at < len(data) {
		c.failf("data follows the document")
	}
	if c.err != nil {
		return nil, c.err
	}
	return c.out, nil
}

// converter keeps its first error, and reads nothing after it.
type converter struct {
	data, out []byte
	at        int
	err       error
}

func (c *converter) failf(format string, args ...any) {
	if c.err == nil {
		c.err = fmt.Errorf("%s at byte %d", fmt.Sprintf(format, args...), c.at)
	}
	c.at = len(c.data)
}

// take returns the next n bytes; n is at most 8, or comes from length.
func (c *converter) take(n int) []byte {
	if n > len(c.data)-c.at {
		c.failf("unexpected end")
		return make([]byte, n)
	}
	c.at += n
	return c.data[c.at-n : c.at]
}

func (c *converter) accept(b byte) bool {
	found := c.at < len(c.data) && c.data[c.at] == b
	if found {
		c.at++
	}
	return found
}

func (c *converter) skipNoOps() {
	for c.accept('N') {
		continue
	}
}

func (c *converter) marker() byte {
	c.skipNoOps()
	return c.take(1)[0]
}

func (c *converter) integer(marker byte) int64 {
	switch marker {
	case 'i':
		return int64(int8(c.take(1)[0]))
	case 'U':
		return int64(c.take(1)[0])
	case 'I':
		return int64(int16(binary.BigEndian.Uint16(c.take(2))))
	case 'l':
		return int64(int32(binary.BigEndian.Uint32(c.take(4))))
	case 'L':
		return int64(binary.BigEndian.Uint64(c.take(8)))
	}
	c.failf("unexpected marker %q", marker)
	return 0
}

// length reads a count of things that take at least a byte each.
func (c *converter) length() int {
	n := c.integer(c.marker())
	if n < 0 || n > int64(len(c.data)-c.at) {
		c.failf("a length of %d passes the end", n)
		return 0
	}
	return int(n)
}

func (c *converter) value(marker byte, depth int) {
	switch marker {
	case 'Z':
		c.out = append(c.out, "null"...)
	case 'T', 'F':
		c.out = strconv.AppendBool(c.out, marker == 'T')
	case 'd':
		c.float(float64(math.Float32frombits(binary.BigEndian.Uint32(c.take(4)))), 32)
	case 'D':
		c.float(math.Float64frombits(binary.BigEndian.Uint64(c.take(8))), 64)
	case 'C':
		c.quote(string(c.take(1)))
	case 'S':
		c.quote(string(c.take(c.length())))
	case 'H':
		c.quote(json.Number(c.take(c.length())))
	case '[':
		c.container('[', ']', depth)
	case '{':
		c.container('{', '}', depth)
	default:
		c.out = strconv.AppendInt(c.out, c.integer(marker), 10)
	}
}

func (c *converter) quote(v any) {
	text, err := json.Marshal(v)
	if err != nil {
		c.failf("a bad number")
	}
	c.out = append(c.out, text...)
}

func (c *converter) float(v float64, bits int) {
	switch {
	case math.IsInf(v, 1):
		c.out = append(c.out, "Infinity"...)
	case math.IsInf(v, -1):
		c.out = append(c.out, "-Infinity"...)
	default:
		c.out = strconv.AppendFloat(c.out, v, 'g', -1, bits)
	}
}

// header reads a container's optional element marker (else 0) and count (else -1).
func (c *converter) header() (element byte, count int) {
	if c.accept('$') {
		element = c.take(1)[0]
	}
	switch {
	case element == 'Z' || element == 'T' || element == 'F':
		c.failf("a container of %q, whose elements take no space,", element)
	case c.accept('#'):
		return element, c.length()
	case element != 0:
		c.failf("a typed container has no count")
	}
	return 0, -1
}

func (c *converter) container(open, end byte, depth int) {
	if depth == MaxDepth {
		c.failf("nesting is deeper than %d", MaxDepth)
	}
	element, count := c.header()
	c.out = append(c.out, open)
	for i := 0; i != count && c.err == nil; i++ {
		if count < 0 {
			if c.skipNoOps(); c.accept(end) {
				break
			}
		}
		if i > 0 {
			c.out = append(c.out, ',')
		}
		if open == '{' {
			c.value('S', depth)
			c.out = append(c.out, ':')
		}
		if element != 0 {
			c.value(element, depth+1)
		} else {
			c.value(c.marker(), depth+1)
		}
	}
	c.out = append(c.out, end)
}
