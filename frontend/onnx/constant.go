package onnx

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"io/fs"
	"math"
	"math/big"
	"path"
	"strconv"
	"strings"

	"github.com/alkaid-build/alkaid/graph/num"
	"github.com/alkaid-build/alkaid/graph/tensor"
)

// dataType is TensorProto.DataType.
type dataType int32

const (
	typeFloat  dataType = 1
	typeUint8  dataType = 2
	typeInt64  dataType = 7
	typeBool   dataType = 9
	typeDouble dataType = 11
)

var typeNames = strings.Fields(`undefined float uint8 int8 uint16 int16 int32 int64 string bool float16 double uint32 uint64
	complex64 complex128 bfloat16 float8e4m3fn float8e4m3fnuz float8e5m2 float8e5m2fnuz uint4 int4 float4e2m1 float8e8m0 uint2 int2`)

var integerFormats = map[dataType]num.Format{
	25: {Bits: 2}, 26: {Bits: 2, Signed: true},
	21: {Bits: 4}, 22: {Bits: 4, Signed: true},
	2: {Bits: 8}, 3: {Bits: 8, Signed: true},
	4: {Bits: 16}, 5: {Bits: 16, Signed: true},
	12: {Bits: 32}, 6: {Bits: 32, Signed: true},
	13: {Bits: 64}, 7: {Bits: 64, Signed: true},
	typeBool: {Bits: 1},
}

func (t dataType) String() string {
	if t >= 0 && int(t) < len(typeNames) {
		return typeNames[t]
	}
	return fmt.Sprintf("number %d", int32(t))
}

func (t dataType) precision() tensor.Precision {
	switch t {
	case typeFloat:
		return tensor.Float32
	case typeDouble:
		return tensor.Float64
	}
	return tensor.Exact
}

func (t dataType) isFloat() bool { return t.precision() != tensor.Exact }

// storedBits returns the size of an element in a file, or 0 if the type is not supported.
func (t dataType) storedBits() int {
	switch t {
	case typeFloat:
		return 32
	case typeDouble:
		return 64
	case typeBool:
		return 8
	}
	return integerFormats[t].Bits
}

// scalar returns the element that the low bits of word hold.
func (t dataType) scalar(word uint64, format num.Format) tensor.Scalar {
	switch {
	case t == typeFloat:
		return tensor.Float(asFloat32(word))
	case t == typeDouble:
		return tensor.Float(math.Float64frombits(word))
	case t == typeBool:
		return tensor.Bool(uint8(word) != 0)
	case format == num.Format{Bits: 64}:
		return tensor.Integer(num.FromBig(new(big.Int).SetUint64(word)))
	}
	return tensor.Integer(num.I(int64(word)).Wrap(format.Bits, format.Signed))
}

// load decodes a stored tensor.
func (r *reader) load(t *stored) *value {
	raw, bits, format := t.raw, t.dtype.storedBits(), integerFormats[t.dtype]
	if bits == 0 {
		tensor.Failf("tensor %q has type %s, which is not supported", t.name, t.dtype)
	}
	if t.external != nil {
		raw = r.external(t)
	}
	// An item is one element, or a byte that packs several from its low end.
	perItem, itemBytes := max(8/bits, 1), max(bits/8, 1)
	items := (tensor.Size(t.shape) + perItem - 1) / perItem
	if len(raw) != items*itemBytes && (len(raw) > 0 || len(t.words) != items) {
		tensor.Failf("tensor %q is damaged: its data does not fill shape %s", t.name, tensor.ShapeString(t.shape))
	}
	return newValue(tensor.Generate(t.shape, func(i int) tensor.Scalar {
		var word [8]byte
		if item := i / perItem; len(raw) > 0 {
			copy(word[:], raw[item*itemBytes:][:itemBytes])
		} else {
			binary.LittleEndian.PutUint64(word[:], t.words[item])
		}
		return t.dtype.scalar(binary.LittleEndian.Uint64(word[:])>>(i%perItem*bits), format)
	}), t.dtype)
}

// external returns a tensor's bytes from a file in or below the model's folder.
func (r *reader) external(t *stored) []byte {
	location := path.Clean(t.external["location"])
	if !fs.ValidPath(location) || strings.ContainsAny(location, `\:`) {
		tensor.Failf("tensor %q is kept in %q, which is outside the model's folder", t.name, t.external["location"])
	}
	data, loaded := r.sidecars[location]
	if !loaded {
		var err error
		if data, err = r.model.Files(path.Join(path.Dir(r.model.Path), location)); err != nil {
			tensor.Failf("tensor %q is kept in %q, which must be beside the model: %v", t.name, location, err)
		}
		r.sidecars[location] = data
		r.budget += elementsPerByte * len(data)
	}
	offset, badOffset := strconv.Atoi(cmp.Or(t.external["offset"], "0"))
	length, badLength := strconv.Atoi(cmp.Or(t.external["length"], strconv.Itoa((tensor.Size(t.shape)*t.dtype.storedBits()+7)/8)))
	if badOffset != nil || badLength != nil || offset < 0 || length < 0 || length > len(data)-offset {
		tensor.Failf("%q is truncated: tensor %q does not lie inside it", location, t.name)
	}
	r.reserve(t.shape) // many tensors may name the same bytes
	return data[offset:][:length]
}

func constant(c *call) *value {
	if len(c.node.attributes) != 1 {
		tensor.Failf("a Constant has one attribute, not %d", len(c.node.attributes))
	}
	switch a := &c.node.attributes[0]; a.name {
	case "value_int":
		return newValue(tensor.Of(tensor.Int(int64(c.integer(a.name, 0)))), typeInt64)
	case "value_ints":
		return integerVector(a.ints)
	case "value_float":
		return newValue(c.number(a.name, 0), typeFloat)
	case "value_floats":
		return newValue(tensor.Floats([]int{len(a.floats)}, a.floats), typeFloat)
	}
	return c.stored("value")
}

func constantOfShape(c *call) *value {
	fill := newValue(tensor.Of(tensor.Float(0)), typeFloat)
	if c.node.attribute("value") != nil {
		fill = c.stored("value")
	}
	return newValue(tensor.Of(fill.base.Item()).Broadcast(c.constantInts(0)), fill.dtype)
}

func integerVector[T int | int64](list []T) *value {
	return newValue(tensor.Generate([]int{len(list)}, func(i int) tensor.Scalar { return tensor.Int(int64(list[i])) }), typeInt64)
}
