package hdf5

import (
	"bytes"
	"fmt"
)

// formatError is a fault in the file. The parser panics with it, and exported
// functions return it.
type formatError string

func (e formatError) Error() string { return string(e) }

func damaged(format string, args ...any) {
	panic(formatError("the HDF5 data is damaged: " + fmt.Sprintf(format, args...)))
}

func unsupported(format string, args ...any) {
	panic(formatError("the HDF5 data uses " + fmt.Sprintf(format, args...) + ", which is not supported"))
}

func catch(err *error) {
	switch r := recover().(type) {
	case nil:
	case formatError:
		*err = r
	default:
		panic(r)
	}
}

func (f *file) spend(work uint64) {
	if work > f.budget {
		damaged("it loops, or describes over %d times its own size", workPerByte)
	}
	f.budget -= work
}

// cursor reads little-endian fields from a part of the file.
type cursor struct {
	file *file
	rest []byte
}

// undefined is the address of what was never written.
const undefined = ^uint64(0)

func (f *file) over(data []byte) *cursor { return &cursor{f, data} }

func (f *file) at(address uint64) *cursor {
	if address > uint64(len(f.data)) {
		damaged("address %d is past the end", address)
	}
	return f.over(f.data[address:])
}

// structure returns a cursor just after the signature at an address.
func (f *file) structure(address uint64, signature string) *cursor {
	c := f.at(address)
	if string(c.bytes(uint64(len(signature)))) != signature {
		damaged("there is no %s at address %d", signature, address)
	}
	return c
}

func (c *cursor) bytes(n uint64) []byte {
	if n > uint64(len(c.rest)) {
		damaged("a structure ends early")
	}
	c.file.spend(n)
	field := c.rest[:n:n]
	c.rest = c.rest[n:]
	return field
}

func (c *cursor) skip(n uint64) { c.bytes(n) }

// padded reads a field that is padded to a multiple of eight bytes.
func (c *cursor) padded(n uint64) []byte {
	field := c.bytes(n)
	c.skip(-n % 8)
	return field
}

func (c *cursor) uint(size uint64) uint64 { return littleEndian(c.bytes(size)) }

func littleEndian(field []byte) (v uint64) {
	for i, b := range field {
		v |= uint64(b) << (8 * i)
	}
	return v
}

// text returns what comes before the first NUL.
func (f *file) text(field []byte) string {
	field, _, _ = bytes.Cut(field, []byte{0})
	f.spend(uint64(len(field)))
	return string(field)
}
