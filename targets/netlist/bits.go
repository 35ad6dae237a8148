package netlist

import (
	"slices"

	"github.com/alkaid-build/alkaid/graph/num"
)

// Bit is a constant, or one bit of a cell's result, inverted or not.
type Bit uint32

// The constants.
const (
	Zero Bit = iota
	One
)

// IsConstant reports whether b is Zero or One.
func (b Bit) IsConstant() bool { return b <= One }

// Inverted reports whether b is the complement of what a cell drives.
func (b Bit) Inverted() bool { return b&1 == 1 }

// Not returns the complement of b.
func (b Bit) Not() Bit { return b ^ 1 }

// plain returns b without its inversion.
func (b Bit) plain() Bit { return b &^ 1 }

// wire numbers the bits that cells drive from 1; the constants share 0.
func (b Bit) wire() int { return int(b >> 1) }

// above returns the bit n places higher in the same result.
func (b Bit) above(n int) Bit { return b + Bit(2*n) }

// Bits is a vector, lowest bit first.
type Bits []Bit

func (v Bits) top() Bit { return v[len(v)-1] }

func (v Bits) isConstant() bool {
	return !slices.ContainsFunc(v, func(b Bit) bool { return !b.IsConstant() })
}

// trimmed returns v without the zeros on top.
func (v Bits) trimmed() Bits {
	for len(v) > 0 && v.top() == Zero {
		v = v[:len(v)-1]
	}
	return v
}

// arena hands out vectors from large blocks. A vector is not changed once it
// has been filled in, so slices of it are shared freely.
type arena struct{ free Bits }

func (a *arena) zeros(width int) Bits {
	const block = 1 << 12
	if width > len(a.free) {
		a.free = make(Bits, max(width, block))
	}
	v := a.free[:width:width]
	a.free = a.free[width:]
	return v
}

// constant returns the low bits of v in two's complement.
func (a *arena) constant(v num.Int, width int) Bits {
	bits := a.zeros(width)
	for i := range bits {
		bits[i] = Bit(v.Bit(i))
	}
	return bits
}

func (a *arena) repeat(b Bit, width int) Bits {
	bits := a.zeros(width)
	for i := range bits {
		bits[i] = b
	}
	return bits
}

func (a *arena) not(v Bits) Bits {
	bits := a.zeros(len(v))
	for i, b := range v {
		bits[i] = b.Not()
	}
	return bits
}

func (a *arena) concat(low, high Bits) Bits {
	if len(low) == 0 {
		return high
	}
	bits := a.zeros(len(low) + len(high))
	copy(bits[copy(bits, low):], high)
	return bits
}

// window returns width bits of v from position low, which may be negative,
// upwards. Below v there are zeros and above it there is fill.
func (a *arena) window(v Bits, fill Bit, low, width int) Bits {
	if low >= 0 && low+width <= len(v) {
		return v[low : low+width : low+width]
	}
	bits := a.zeros(width)
	for i := max(-low, 0); i < width; i++ {
		if bits[i] = fill; low+i < len(v) {
			bits[i] = v[low+i]
		}
	}
	return bits
}
