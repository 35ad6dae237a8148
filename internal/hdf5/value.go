package hdf5

import (
	"math"
	"slices"
	"strings"
)

// Value is an array in C order, of either numbers or strings.
type Value struct {
	Shape   []int
	Numbers []float64 // integers past 2^53 are rounded
	Strings []string
}

// Datatype classes.
const (
	integerClass  = 0
	floatClass    = 1
	stringClass   = 3
	enumClass     = 8
	variableClass = 9
)

var classNames = map[uint64]string{2: "time", 4: "bit field", 5: "opaque", 6: "compound", 7: "reference", 10: "array"}

// elementType says how to decode one element; one of the functions is set.
type elementType struct {
	size   uint64
	number func([]byte) float64
	text   func([]byte) string
}

// decode returns a value whose raw bytes come from read.
func (f *file) decode(datatype, dataspace []byte, read func(size uint64) []byte) Value {
	t := f.elementType(f.over(datatype))
	v := Value{Shape: f.shape(dataspace)}
	count := uint64(1)
	for _, n := range v.Shape {
		count *= uint64(n)
	}
	for element := range slices.Chunk(read(count*t.size), int(t.size)) {
		if t.text != nil {
			v.Strings = append(v.Strings, t.text(element))
		} else {
			v.Numbers = append(v.Numbers, t.number(element))
		}
	}
	return v
}

func (f *file) shape(dataspace []byte) []int {
	const nullSpace = 2
	c := f.over(dataspace)
	version, rank := c.uint(1), c.uint(1)
	c.skip(1)
	switch kind := c.uint(1); {
	case version == 1:
		c.skip(4)
	case version != 2:
		unsupported("dataspace version %d", version)
	case kind == nullSpace:
		return []int{0}
	}
	shape, bound := make([]int, rank), uint64(1)
	for i := range shape {
		n := c.uint(8)
		if bound *= max(n, 1); max(n, bound) > math.MaxInt32 {
			unsupported("an array of over %d elements", math.MaxInt32)
		}
		shape[i] = int(n)
	}
	return shape
}

func (f *file) elementType(c *cursor) elementType {
	class, flags, size := c.uint(1)&0xF, c.uint(3), c.uint(4)
	if class == enumClass { // such as h5py's bool; its integer type follows
		class, flags, size = c.uint(1)&0xF, c.uint(3), c.uint(4)
	}
	t := elementType{size: size}
	switch {
	case size == 0 || size > math.MaxInt32:
		damaged("elements have %d bytes", size)
	case class == integerClass || class == floatClass:
		t.number = numberDecoder(class, flags, size, c)
	case class == stringClass && flags&0xF == 2:
		t.text = func(field []byte) string { return strings.TrimRight(f.text(field), " ") }
	case class == stringClass:
		t.text = f.text
	case class == variableClass && flags&0xF == 1:
		t.text = f.variableString
	case class == variableClass:
		unsupported("variable-length sequences")
	default:
		unsupported("datatype class %d (%s)", class, classNames[class])
	}
	return t
}

func (f *file) variableString(field []byte) string {
	c := f.over(field)
	length, heap, index := c.uint(4), c.uint(8), c.uint(4)
	if length == 0 {
		return ""
	}
	return string(f.over(f.globalHeap(heap)[index]).bytes(length))
}

func numberDecoder(class, flags, size uint64, properties *cursor) func([]byte) float64 {
	const bigEndianFlag, signedFlag = 1, 8
	if offset, precision := properties.uint(2), properties.uint(2); size > 8 || offset != 0 || precision != 8*size {
		unsupported("%d-bit numbers in %d bytes", precision, size)
	}
	bits := littleEndian
	if flags&bigEndianFlag != 0 {
		bits = bigEndian
	}
	if class == integerClass && flags&signedFlag == 0 {
		return func(field []byte) float64 { return float64(bits(field)) }
	}
	if spare := 64 - 8*size; class == integerClass {
		return func(field []byte) float64 { return float64(int64(bits(field)<<spare) >> spare) }
	}
	properties.skip(1) // where the exponent starts
	switch exponent := properties.uint(1); {
	case size == 4 && exponent == 8:
		return func(field []byte) float64 { return float64(math.Float32frombits(uint32(bits(field)))) }
	case size == 8 && exponent == 11:
		return func(field []byte) float64 { return math.Float64frombits(bits(field)) }
	}
	unsupported("%d-bit floats", 8*size)
	return nil
}

func bigEndian(field []byte) (v uint64) {
	for _, b := range field {
		v = v<<8 | uint64(b)
	}
	return v
}
