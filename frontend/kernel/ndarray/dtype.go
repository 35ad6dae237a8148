package ndarray

import (
	"iter"
	"math/bits"
	"strings"

	"github.com/alkaid-build/alkaid/graph/tensor"
)

// DType is a NumPy dtype, or the type of one of Python's own numbers, which
// NumPy promotes weakly. Each is one bit: a number chosen by a run-time condition
// has the bits of all the types that it may have.
type DType uint16

// The types. Int64 never wraps.
const (
	PyBool DType = 1 << iota
	PyInt
	PyFloat
	PyComplex
	Bool
	Int8
	Int16
	Int32
	Int64
	Uint8
	Uint16
	Uint32
	Uint64
	Float32
	Float64
	Complex128
)

// Families of types, for DType.In.
const (
	Weak      = PyBool | PyInt | PyFloat | PyComplex
	Bools     = PyBool | Bool
	Signed    = Int8 | Int16 | Int32 | Int64
	Unsigned  = Uint8 | Uint16 | Uint32 | Uint64
	Integers  = PyInt | Signed | Unsigned
	Whole     = Bools | Integers
	Floats    = PyFloat | Float32 | Float64
	Complexes = PyComplex | Complex128

	wrapping = Signed&^Int64 | Unsigned
)

var dtypes = [...]struct {
	name string
	bits int
}{
	{"bool", 8}, {"int", 64}, {"float", 64}, {"complex", 128}, {"bool", 8},
	{"int8", 8}, {"int16", 16}, {"int32", 32}, {"int64", 64},
	{"uint8", 8}, {"uint16", 16}, {"uint32", 32}, {"uint64", 64},
	{"float32", 32}, {"float64", 64}, {"complex128", 128},
}

// In reports whether t is certainly a member of family.
func (t DType) In(family DType) bool { return t&^family == 0 }

// Each yields the single types in t.
func (t DType) Each() iter.Seq[DType] {
	return func(yield func(DType) bool) {
		for rest := t; rest != 0 && yield(rest&-rest); rest &= rest - 1 {
		}
	}
}

func (t DType) single() bool { return t&(t-1) == 0 }

func (t DType) String() string {
	var names []string
	for one := range t.Each() {
		name := dtypes[bits.TrailingZeros16(uint16(one))].name
		if one == Bool && t&PyBool != 0 {
			name = "np.bool"
		}
		names = append(names, name)
	}
	return strings.Join(names, " or ")
}

// Bits returns the storage width of a single type.
func (t DType) Bits() int { return dtypes[bits.TrailingZeros16(uint16(t))].bits }

// Precision returns how arithmetic in t rounds.
func (t DType) Precision() tensor.Precision {
	switch {
	case t.In(Whole):
		return tensor.Exact
	case t == Float32:
		return tensor.Float32
	}
	return tensor.Float64
}

// Strong returns the dtype that an array of such values gets.
func (t DType) Strong() DType {
	switch t {
	case PyBool:
		return Bool
	case PyInt:
		return Int64
	case PyFloat:
		return Float64
	case PyComplex:
		return Complex128
	}
	if t.single() {
		return t
	}
	return Promote((t & -t).Strong(), (t & (t - 1)).Strong())
}

// Python returns the type that item() gives.
func (t DType) Python() (python DType) {
	for one := range t.Each() {
		python |= PyBool << one.rank()
	}
	return python
}

// rank orders bool, integer, float and complex.
func (t DType) rank() int {
	switch {
	case t.In(Bools):
		return 0
	case t.In(Whole):
		return 1
	case t.In(Whole | Floats):
		return 2
	}
	return 3
}

// Promote returns the common type of two single types, by NumPy 2's rules.
func Promote(a, b DType) DType {
	if a > b {
		a, b = b, a
	}
	switch {
	case a == b || b.In(Weak) || a == Bool:
		return b
	case a == PyComplex && b == Float32:
		tensor.Failf("complex64 is not supported; convert with astype(np.float64) first")
	case a.In(Weak) && a.rank() > b.rank():
		return a.Strong()
	case a.In(Weak):
	case b == Float32 && a.Bits() > 16, a.In(Signed) && b == Uint64:
		return Float64
	case a.In(Signed) && b.In(Unsigned):
		return max(a, b/Uint8*Int16)
	}
	return b
}

// Accumulator returns the type in which NumPy sums and multiplies values of t.
func (t DType) Accumulator() DType {
	switch {
	case t.In(Unsigned):
		return Uint64
	case t.In(Whole):
		return Int64
	}
	return t.Strong()
}

// Inexact returns t, or float64 for whole numbers.
func (t DType) Inexact() DType {
	if t.In(Whole) {
		return Float64
	}
	return t
}

// CheckSameKind refuses a conversion that NumPy's in-place operations refuse.
func CheckSameKind(from, to DType) {
	if from.rank() > to.rank() || from.In(Signed) && to.In(Unsigned) {
		tensor.Failf("cannot store a result of type %s in an array of %s in place; assign it to a name, or use astype", from, to)
	}
}
