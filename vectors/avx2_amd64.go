//go:build !purego

package vectors

import (
	"math"
	"unsafe"

	"golang.org/x/sys/cpu"

	"github.com/alkaid-build/alkaid/graph/eval"
	"github.com/alkaid-build/alkaid/internal/npy"
)

//go:generate go run -C ../internal/_avx2 ./convert -out ../../vectors/avx2_amd64.s -pkg vectors

// narrowDecoder is a decoder for 32-bit codes. The vector code knows its layout.
type narrowDecoder struct {
	scale, step               float64 // to half steps, and back
	roundsUp, floor, roof     int32
	lo, span, wrapMask, shift int32
	offStep                   int32 // the bits of the quarters that must be clear
}

func (d *decoder) narrowed() narrowDecoder {
	n := narrowDecoder{
		scale: d.scale, step: d.step, roundsUp: int32(d.roundsUp),
		floor: int32(max(d.floor, math.MinInt32)), roof: int32(min(d.roof, math.MaxInt32)),
		lo: int32(d.lo), span: int32(d.hi - d.lo), wrapMask: int32(d.wrapMask), shift: int32(d.shift),
	}
	if d.encoder == nil {
		n.scale, n.step, n.offStep = 2*d.scale, d.step/2, 3
	}
	return n
}

// decodeVectors is decode for a whole block of floats, stride elements apart
// from the start of data, that need no steps ahead of their quantiser.
func (d *decoder) decodeVectors(codes *[eval.Block]int32, dtype npy.DType, data []byte, stride int) bool {
	const widestValue = floatBits - 30 // in bits above the step, so that no integer was rounded
	if !cpu.X86.HasAVX2 || d.step > 1<<widestValue {
		return false
	}
	n := d.narrowed()
	stride *= dtype.Size
	_ = data[(eval.Block-1)*stride+dtype.Size-1]
	switch params := (*byte)(unsafe.Pointer(&n)); {
	case dtype == npy.Float32:
		return decodeFloat32(&codes[0], &data[0], stride, params)
	case d.toFloat32:
		return decodeRounded(&codes[0], &data[0], stride, params)
	default:
		return decodeFloat64(&codes[0], &data[0], stride, params)
	}
}

// encodeVectors is scatterColumn for a whole block of float64 results.
func encodeVectors(data []byte, stride int, codes *[eval.Block]int32, step float64) bool {
	if cpu.X86.HasAVX2 {
		_ = data[(eval.Block-1)*stride*8+7]
		encodeFloat64(&data[0], 8*stride, &codes[0], step)
	}
	return cpu.X86.HasAVX2
}

//go:noescape
func decodeFloat32(codes *int32, values *byte, stride int, d *byte) (ok bool)

//go:noescape
func decodeFloat64(codes *int32, values *byte, stride int, d *byte) (ok bool)

// decodeRounded rounds float64 values to float32 first.
//
//go:noescape
func decodeRounded(codes *int32, values *byte, stride int, d *byte) (ok bool)

//go:noescape
func encodeFloat64(values *byte, stride int, codes *int32, step float64)
