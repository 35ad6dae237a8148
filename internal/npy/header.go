// Package npy reads NumPy's .npy and .npz files and writes .npy. It never
// unpickles, and it allocates only for data that the file really holds.
package npy

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"strconv"
	"strings"
)

const (
	magic = "\x93NUMPY"
	// longestHeader is far above what a numeric array of 64 dimensions needs.
	longestHeader = 1 << 16
	// headerSize is what NumPy pads the header of any ordinary array to.
	headerSize = 128
)

// Kind is a family of element types, named by NumPy's letter for it.
type Kind byte

// The kinds that hold real numbers.
const (
	Bool  Kind = 'b'
	Int   Kind = 'i'
	Uint  Kind = 'u'
	Float Kind = 'f'
)

// DType is an element type.
type DType struct {
	Kind Kind
	Size int // in bytes
}

// The types that results are written in.
var (
	Float32 = DType{Float, 4}
	Float64 = DType{Float, 8}
	Int64   = DType{Int, 8}
)

// String returns NumPy's name for the type, such as "uint8".
func (t DType) String() string {
	if t.Kind == Bool {
		return "bool"
	}
	return map[Kind]string{Int: "int", Uint: "uint", Float: "float"}[t.Kind] + strconv.Itoa(8*t.Size)
}

// Detect reports whether data starts as a .npy file does.
func Detect(data []byte) bool { return bytes.HasPrefix(data, []byte(magic)) }

type header struct {
	DType
	Shape     []int
	bigEndian bool
	fortran   bool
	start     int64 // of the data
}

var errTruncated = errors.New("the .npy file is cut short")

// readHeader reads the header of a file of size bytes, and checks that the data is there.
func readHeader(r io.Reader, size int64) (header, error) {
	var lead [12]byte
	if _, err := io.ReadFull(r, lead[:8]); err != nil || !Detect(lead[:]) {
		return header{}, errors.New("not a .npy file")
	}
	if lead[6] < 1 || lead[6] > 3 {
		return header{}, fmt.Errorf("unknown .npy format version %d.%d", lead[6], lead[7])
	}
	used := 8 + 2*min(int(lead[6]), 2)
	if _, err := io.ReadFull(r, lead[8:used]); err != nil {
		return header{}, errTruncated
	}
	length := int64(binary.LittleEndian.Uint32(lead[8:]))
	if length > longestHeader {
		return header{}, fmt.Errorf("the .npy header of %d bytes is too long for an array of numbers", length)
	}
	text, err := io.ReadAll(io.LimitReader(r, length))
	if err != nil || int64(len(text)) < length {
		return header{}, errTruncated
	}
	h, err := parseHeader(string(text))
	h.start = int64(used) + length
	if need := int64(product(h.Shape)) * int64(h.Size); err == nil && need > size-h.start {
		err = fmt.Errorf("%w: shape %s of %s needs %d bytes, but it has %d",
			errTruncated, FormatShape(h.Shape), h.DType, need, size-h.start)
	}
	return h, err
}

var (
	descrField   = regexp.MustCompile(`['"]descr['"]\s*:\s*(?:['"]([^'"]*)['"]|\[)`)
	fortranField = regexp.MustCompile(`['"]fortran_order['"]\s*:\s*(True|False)`)
	shapeField   = regexp.MustCompile(`['"]shape['"]\s*:\s*\(([^)]*)\)`)
	numberDescr  = regexp.MustCompile(`^[<>|=]?(b1|[iu][1248]|f[248])$`)
)

func parseHeader(text string) (header, error) {
	descr, order, shape := descrField.FindStringSubmatch(text), fortranField.FindStringSubmatch(text), shapeField.FindStringSubmatch(text)
	if descr == nil || order == nil || shape == nil {
		return header{}, errors.New("the .npy header is damaged")
	}
	code := numberDescr.FindStringSubmatch(descr[1])
	if code == nil {
		return header{}, fmt.Errorf("the array holds %s; save it as booleans, integers or floats of up to 64 bits", describe(descr[1]))
	}
	dims, err := parseShape(shape[1])
	return header{
		DType:     DType{Kind(code[1][0]), int(code[1][1] - '0')},
		Shape:     dims,
		bigEndian: descr[1][0] == '>',
		fortran:   order[1] == "True" && len(dims) > 1,
	}, err
}

// describe names a type that this package does not read.
func describe(descr string) string {
	code := strings.TrimLeft(descr, "<>|=")
	if code == "" {
		return "records"
	}
	switch code[0] {
	case 'O':
		return "pickled Python objects"
	case 'c':
		return "complex numbers"
	case 'U', 'S':
		return "text"
	}
	return fmt.Sprintf("elements of type %q", descr)
}

func parseShape(text string) ([]int, error) {
	shape, size := []int{}, 1
	for _, field := range strings.Fields(strings.ReplaceAll(text, ",", " ")) {
		n, err := strconv.Atoi(strings.TrimSuffix(field, "L")) // Python 2 wrote longs so
		if err != nil || n < 0 || n > math.MaxInt/8/size {
			return nil, fmt.Errorf("the .npy header has the impossible shape (%s)", text)
		}
		shape, size = append(shape, n), size*max(n, 1)
	}
	return shape, nil
}

func product(shape []int) int {
	size := 1
	for _, n := range shape {
		size *= n
	}
	return size
}

// FormatShape spells a shape as Python does.
func FormatShape(shape []int) string {
	if len(shape) == 1 {
		return fmt.Sprintf("(%d,)", shape[0])
	}
	return "(" + strings.ReplaceAll(strings.Trim(fmt.Sprint(shape), "[]"), " ", ", ") + ")"
}

// Header returns what precedes little-endian, C-ordered data in a .npy file.
// Its length is the same for all shapes of up to two dimensions, so a writer
// can fill it in once it knows the number of rows.
func Header(t DType, shape []int) []byte {
	order := '<'
	if t.Size == 1 {
		order = '|'
	}
	text := fmt.Sprintf("{'descr': '%c%c%d', 'fortran_order': False, 'shape': %s, }", order, t.Kind, t.Size, FormatShape(shape))
	const lead = len(magic) + 4
	length := (lead+len(text))/headerSize*headerSize + headerSize - lead
	out := binary.LittleEndian.AppendUint16([]byte(magic+"\x01\x00"), uint16(length))
	return fmt.Appendf(out, "%-*s\n", length-1, text)
}
