package onnx

import (
	"errors"
	"iter"
	"math"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/alkaid-build/alkaid/graph/tensor"
)

// file is the part of a ModelProto that affects its meaning. The numbers in
// this file are the field numbers of onnx.proto.
type file struct {
	opset           int // of the default domain
	nodes           []*node
	initializers    map[string]*stored
	inputs, outputs []port
	sparse          bool
}

type node struct {
	name, op, domain string
	inputs, outputs  []string
	attributes       []attribute
}

// attribute holds a lone value as a list of one.
type attribute struct {
	name    string
	ints    []int64
	floats  []float64
	strings []string
	tensor  *stored
}

// stored is a TensorProto, whose elements are decoded only if they are used.
type stored struct {
	name     string
	dtype    dataType
	shape    []int
	raw      []byte
	words    []uint64 // the typed lists, as integers or floats' bits
	external map[string]string
}

// port is a graph's input or output.
type port struct {
	name   string
	dtype  dataType
	shape  []int // symbolic where there is no fixed size
	ranked bool
}

const symbolic = -1

// field is one field of a message: a number, or bytes.
type field struct {
	wire  protowire.Type
	word  uint64
	bytes []byte
}

func fields(message []byte) iter.Seq2[protowire.Number, field] {
	return func(yield func(protowire.Number, field) bool) {
		for len(message) > 0 {
			number, wire, size := protowire.ConsumeTag(message)
			f, rest := consume(wire, skip(message, size))
			if message = rest; !yield(number, f) {
				return
			}
		}
	}
}

func skip(data []byte, size int) []byte {
	if size < 0 {
		tensor.Failf("a field is cut short or malformed")
	}
	return data[size:]
}

func consume(wire protowire.Type, data []byte) (f field, rest []byte) {
	size := -1
	switch f.wire = wire; wire {
	case protowire.VarintType:
		f.word, size = protowire.ConsumeVarint(data)
	case protowire.Fixed64Type:
		f.word, size = protowire.ConsumeFixed64(data)
	case protowire.Fixed32Type:
		var word uint32
		word, size = protowire.ConsumeFixed32(data)
		f.word = uint64(word)
	case protowire.BytesType:
		f.bytes, size = protowire.ConsumeBytes(data)
	}
	return f, skip(data, size)
}

func (f field) String() string { return string(f.bytes) }

// appendWords appends a repeated number, which may be packed.
func appendWords[T any](list []T, f field, wire protowire.Type, convert func(uint64) T) []T {
	if f.wire != protowire.BytesType {
		return append(list, convert(f.word))
	}
	for rest := f.bytes; len(rest) > 0; {
		f, rest = consume(wire, rest)
		list = append(list, convert(f.word))
	}
	return list
}

func asWord(word uint64) uint64     { return word }
func asInt64(word uint64) int64     { return int64(word) }
func asSize(word uint64) int        { return int(min(word, math.MaxInt32)) }
func asFloat32(word uint64) float64 { return float64(math.Float32frombits(uint32(word))) }

// child returns the last field of a message that has the given number.
func (f field) child(number protowire.Number) (found field, ok bool) {
	for n, inner := range fields(f.bytes) {
		if n == number {
			found, ok = inner, true
		}
	}
	return found, ok
}

// get is child, with an absent field read as empty or 0.
func (f field) get(number protowire.Number) field {
	found, _ := f.child(number)
	return found
}

func decode(data []byte) (*file, error) {
	m, imports := &file{initializers: map[string]*stored{}}, 0
	err := tensor.Try(func() {
		for number, f := range fields(data) {
			switch number {
			case 7:
				m.decodeGraph(f.bytes)
			case 8:
				if imports++; isStandard(f.get(1).String()) {
					m.opset = max(m.opset, asSize(f.get(2).word))
				}
			}
		}
	})
	// Older exporters list the weights among the inputs too.
	m.inputs = slices.DeleteFunc(m.inputs, func(in port) bool { return m.initializers[in.name] != nil })
	if err == nil && (imports == 0 || len(m.inputs) == 0 || len(m.outputs) == 0) {
		err = errors.New("it lacks inputs, outputs or operator sets")
	}
	return m, err
}

func (m *file) decodeGraph(message []byte) {
	for number, f := range fields(message) {
		switch number {
		case 1:
			m.nodes = append(m.nodes, decodeNode(f.bytes))
		case 5:
			t := decodeStored(f.bytes)
			m.initializers[t.name] = t
		case 11:
			m.inputs = append(m.inputs, decodePort(f))
		case 12:
			m.outputs = append(m.outputs, decodePort(f))
		case 15:
			m.sparse = true
		}
	}
}

func decodeNode(message []byte) *node {
	n := &node{}
	for number, f := range fields(message) {
		switch number {
		case 1:
			n.inputs = append(n.inputs, f.String())
		case 2:
			n.outputs = append(n.outputs, f.String())
		case 3:
			n.name = f.String()
		case 4:
			n.op = f.String()
		case 5:
			n.attributes = append(n.attributes, decodeAttribute(f.bytes))
		case 7:
			n.domain = f.String()
		}
	}
	return n
}

func decodeAttribute(message []byte) (a attribute) {
	var kind uint64
	for number, f := range fields(message) {
		switch number {
		case 1:
			a.name = f.String()
		case 2, 7:
			a.floats = appendWords(a.floats, f, protowire.Fixed32Type, asFloat32)
		case 3, 8:
			a.ints = appendWords(a.ints, f, protowire.VarintType, asInt64)
		case 4, 9:
			a.strings = append(a.strings, f.String())
		case 5:
			a.tensor = decodeStored(f.bytes)
		case 20:
			kind = f.word
		}
	}
	// Writers that follow proto3 leave out a lone value of zero.
	const loneFloat, loneInt = 1, 2
	if kind == loneFloat && a.floats == nil {
		a.floats = []float64{0}
	} else if kind == loneInt && a.ints == nil {
		a.ints = []int64{0}
	}
	return a
}

func decodeStored(message []byte) *stored {
	t := &stored{}
	for number, f := range fields(message) {
		switch number {
		case 1:
			t.shape = appendWords(t.shape, f, protowire.VarintType, asSize)
		case 2:
			t.dtype = dataType(f.word)
		case 4:
			t.words = appendWords(t.words, f, protowire.Fixed32Type, asWord)
		case 5, 7, 11:
			t.words = appendWords(t.words, f, protowire.VarintType, asWord)
		case 8:
			t.name = f.String()
		case 9:
			t.raw = f.bytes
		case 10:
			t.words = appendWords(t.words, f, protowire.Fixed64Type, asWord)
		case 13:
			if t.external == nil {
				t.external = map[string]string{}
			}
			t.external[f.get(1).String()] = f.get(2).String()
		}
	}
	return t
}

func decodePort(info field) port {
	tensorType := info.get(2).get(1)
	shape, ranked := tensorType.child(2)
	p := port{name: info.get(1).String(), dtype: dataType(tensorType.get(1).word), ranked: ranked}
	for _, dimension := range fields(shape.bytes) {
		size := symbolic
		if fixed := dimension.get(1).word; int64(fixed) > 0 {
			size = asSize(fixed)
		}
		p.shape = append(p.shape, size)
	}
	return p
}
