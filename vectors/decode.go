package vectors

import (
	"encoding/binary"
	"math"
	"unsafe"

	"github.com/alkaid-build/alkaid/graph/eval"
	"github.com/alkaid-build/alkaid/graph/num"
	"github.com/alkaid-build/alkaid/internal/npy"
)

const (
	// floatBits is how wide an integer a float64 holds.
	floatBits = 53
	// fastFrac bounds the binary point of the fast paths, far from float overflow.
	fastFrac = 200
)

// decoder is input.code for a block of array elements, in machine arithmetic.
// It gives up on a block with anything unusual, errors included.
type decoder struct {
	input
	usable      bool
	toFloat32   bool    // whether values are first rounded to it
	scale, step float64 // from a value to its integer, and back
	limit       float64 // values are below this in size
	lo, hi      int64   // of the codes

	// An encoder's value is first counted in quarter steps, rounded to odd.
	roundsUp    uint64 // bit 8*sign + quarters%8 says whether the code is above the floor
	floor, roof int64  // where it saturates
	wrapMask    int64
	shift       uint // from the quantiser's step to the port's
}

func newDecoder(in input) decoder {
	format := in.port.Format
	if in.encoder != nil {
		format = in.encoder.Quantizer.Format
	}
	d := decoder{
		input:    in,
		usable:   in.port.Format.Bits < floatBits && format.Bits < floatBits && max(format.Frac, -format.Frac) < fastFrac && format.Frac <= in.port.Format.Frac,
		scale:    math.Ldexp(1, format.Frac),
		lo:       format.Codes().Lo.Low64(),
		hi:       format.Codes().Hi.Low64(),
		floor:    math.MinInt64,
		roof:     math.MaxInt64,
		wrapMask: -1,
	}
	if in.encoder != nil {
		d.toFloat32 = in.encoder.Float32 && isPlain(in.encoder)
		d.setQuantizer(in.encoder.Quantizer)
	}
	d.step, d.limit = 1/d.scale, min(1<<floatBits, 0x1p60/d.scale)
	return d
}

func (d *decoder) setQuantizer(q num.Quantizer) {
	d.scale *= 2
	d.shift = uint(d.port.Format.Frac - q.Frac)
	for quarters := int64(-8); quarters < 8; quarters++ {
		up := num.Fixed{Mant: num.I(quarters)}.Round(2, q.Rounding).Low64() - quarters>>2
		d.roundsUp |= uint64(up) << (quarters & 15)
	}
	switch q.Overflow {
	case num.Saturate, num.SaturateSymmetric:
		d.floor, d.roof = q.Limits().Lo.Low64(), d.hi
	case num.Wrap:
		d.wrapMask = d.hi - d.lo
	}
}

// decode sets the first len(values) codes of a column from every stride-th
// element of a, from start on. Values is scratch space.
func (d *decoder) decode(to eval.Column, a *npy.Array, start, stride int, values []float64) bool {
	if !d.usable {
		return false
	}
	plain := d.encoder == nil || isPlain(d.encoder)
	whole := to.Int32 != nil && len(values) == eval.Block
	if whole && plain && a.Kind == npy.Float && a.Size >= 4 && d.decodeVectors(to.Int32, a.DType, a.Data[start*a.Size:], stride) {
		return true
	}
	gather(values, a, start, stride)
	if !plain {
		for i, x := range values {
			values[i] = d.encoder.Prepare(x)
		}
	}
	if to.Int32 == nil {
		return decodeTo(d, values, to.Int64[:])
	}
	return whole && d.decodeVectors(to.Int32, npy.Float64, bytesOf(values), 1) || decodeTo(d, values, to.Int32[:])
}

func decodeTo[T int32 | int64](d *decoder, values []float64, codes []T) bool {
	switch {
	case d.port.Float32:
		for i, x := range values {
			codes[i] = T(math.Float32bits(float32(x)))
		}
		return true
	case d.encoder == nil:
		return hold(d, values, codes)
	case d.toFloat32:
		for i, x := range values {
			values[i] = float64(float32(x))
		}
	}
	return quantize(*d, values, codes)
}

func hold[T int32 | int64](d *decoder, values []float64, codes []T) bool {
	scale, step, limit, lo, span := d.scale, d.step, d.limit, d.lo, uint64(d.hi-d.lo)
	codes = codes[:len(values)]
	for i, x := range values {
		code := int64(x * scale)
		if float64(code)*step != x || uint64(code-lo) > span || !(x < limit && x > -limit) {
			return false
		}
		codes[i] = T(code)
	}
	return true
}

func bit(set bool) int64 {
	if set {
		return 1
	}
	return 0
}

func quantize[T int32 | int64](d decoder, values []float64, codes []T) bool {
	codes = codes[:len(values)]
	for i, x := range values {
		halves := int64(x * d.scale)
		back := float64(halves) * d.step
		quarters := 2*halves + bit(back < x) - bit(back > x)
		code := quarters>>2 + int64(d.roundsUp>>(quarters&7|quarters>>63&8)&1)
		above := (min(max(code, d.floor), d.roof) - d.lo) & d.wrapMask
		if uint64(above) > uint64(d.hi-d.lo) || !(x < d.limit && x > -d.limit) {
			return false
		}
		codes[i] = T((above + d.lo) << (d.shift % 64))
	}
	return true
}

var littleEndian = binary.NativeEndian.Uint16([]byte{1, 0}) == 1

// view returns little-endian data as numbers, on a machine that stores them so.
func view[T any](data []byte) []T {
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(data))), uintptr(len(data))/unsafe.Sizeof(*new(T)))
}

func bytesOf(values []float64) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(&values[0])), 8*len(values))
}

// gather copies every stride-th element of a, from start on.
func gather(values []float64, a *npy.Array, start, stride int) {
	if f := gatherers[a.Kind%8][a.Size]; f != nil && littleEndian {
		f(values, a.Data[start*a.Size:], stride)
		return
	}
	for i := range values {
		values[i] = a.Float(start + i*stride)
	}
}

// gatherers is indexed by kind, whose letters differ modulo 8, and by size.
var gatherers = [8][9]func(values []float64, data []byte, stride int){
	npy.Float % 8: {4: gatherAs[float32], 8: gatherAs[float64]},
	npy.Int % 8:   {1: gatherAs[int8], 2: gatherAs[int16], 4: gatherAs[int32], 8: gatherAs[int64]},
	npy.Uint % 8:  {1: gatherAs[uint8], 2: gatherAs[uint16], 4: gatherAs[uint32]},
}

func gatherAs[T float32 | float64 | int8 | int16 | int32 | int64 | uint8 | uint16 | uint32](values []float64, data []byte, stride int) {
	elements := view[T](data)
	for i := range values {
		values[i] = float64(elements[i*stride])
	}
}
