package npy

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/big"

	"github.com/alkaid-build/alkaid/graph/num"
)

// Array is an array in memory. Data is little-endian and in C order, whatever
// the file was.
type Array struct {
	DType
	Shape []int
	Data  []byte
}

// Parse reads a whole .npy file.
func Parse(data []byte) (*Array, error) {
	f, err := Open(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, err
	}
	return f.ReadAll()
}

// FromFloats returns a float64 array.
func FromFloats(shape []int, values []float64) *Array {
	data, _ := binary.Append(nil, binary.LittleEndian, values) // cannot fail for numbers
	return &Array{Float64, shape, data}
}

// FromInts returns an int64 array.
func FromInts(shape []int, values []int64) *Array {
	data, _ := binary.Append(nil, binary.LittleEndian, values) // cannot fail for numbers
	return &Array{Int64, shape, data}
}

// Encode returns the array as a .npy file.
func (a *Array) Encode() []byte { return append(Header(a.DType, a.Shape), a.Data...) }

// Len returns the number of elements.
func (a *Array) Len() int { return len(a.Data) / a.Size }

// Bits returns the bit pattern of element i.
func (a *Array) Bits(i int) uint64 {
	switch a.Size {
	case 1:
		return uint64(a.Data[i])
	case 2:
		return uint64(binary.LittleEndian.Uint16(a.Data[2*i:]))
	case 4:
		return uint64(binary.LittleEndian.Uint32(a.Data[4*i:]))
	}
	return binary.LittleEndian.Uint64(a.Data[8*i:])
}

func (a *Array) signed(i int) int64 {
	spare := 64 - 8*a.Size
	return int64(a.Bits(i)) << spare >> spare
}

// Float returns element i. Only an integer beyond 2^53 is rounded.
func (a *Array) Float(i int) float64 {
	switch {
	case a.DType == Float64:
		return math.Float64frombits(a.Bits(i))
	case a.DType == Float32:
		return float64(math.Float32frombits(uint32(a.Bits(i))))
	case a.Kind == Float:
		return fromHalf(uint16(a.Bits(i)))
	case a.Kind == Int:
		return float64(a.signed(i))
	case a.Kind == Bool:
		return float64(min(a.Bits(i), 1))
	}
	return float64(a.Bits(i))
}

// Floats returns Float of every element.
func (a *Array) Floats() []float64 {
	values := make([]float64, a.Len())
	for i := range values {
		values[i] = a.Float(i)
	}
	return values
}

// Exact returns element i exactly, and false for an infinity or NaN. Unless
// the array's kind is Float, the exponent is 0.
func (a *Array) Exact(i int) (num.Fixed, bool) {
	switch a.Kind {
	case Float:
		return num.FromFloat(a.Float(i))
	case Int:
		return num.Fixed{Mant: num.I(a.signed(i))}, true
	case Bool:
		return num.Fixed{Mant: num.I(int64(a.Float(i)))}, true
	}
	v := a.Bits(i)
	if v > math.MaxInt64 {
		return num.Fixed{Mant: num.FromBig(new(big.Int).SetUint64(v))}, true
	}
	return num.Fixed{Mant: num.I(int64(v))}, true
}

func fromHalf(bits uint16) float64 {
	exp, fraction := int(bits>>10&31), float64(bits&1023)
	v := math.Ldexp(1024+fraction, exp-25)
	switch {
	case exp == 0:
		v = math.Ldexp(fraction, -24)
	case exp == 31 && fraction == 0:
		v = math.Inf(1)
	case exp == 31:
		v = math.NaN()
	}
	if bits>>15 == 1 {
		return -v
	}
	return v
}
