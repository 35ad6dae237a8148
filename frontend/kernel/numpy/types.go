package numpy

import (
	"math"
	"strings"
	"sync"

	"github.com/alkaid-build/alkaid/frontend/kernel/interp"
	"github.com/alkaid-build/alkaid/frontend/kernel/ndarray"
	"github.com/alkaid-build/alkaid/graph/tensor"
)

// typeNames has each dtype's names in the module, then its codes in strings.
var typeNames = map[ndarray.DType][2]string{
	ndarray.Bool: {"bool bool_", "b1 ?"}, ndarray.Int8: {"int8 byte", "i1"}, ndarray.Int16: {"int16 short", "i2"},
	ndarray.Int32: {"int32 intc", "i4"}, ndarray.Int64: {"int64 int_ intp longlong", "i8 int"},
	ndarray.Uint8: {"uint8 ubyte", "u1"}, ndarray.Uint16: {"uint16 ushort", "u2"}, ndarray.Uint32: {"uint32 uintc", "u4"},
	ndarray.Uint64: {"uint64 uint uintp", "u8"}, ndarray.Float32: {"float32 single", "f4"},
	ndarray.Float64: {"float64 double", "f8 float"}, ndarray.Complex128: {"complex128", "c16 complex"},
}

// scalarTypes has the objects that stand for both a dtype and its scalar type.
var scalarTypes = sync.OnceValue(func() map[ndarray.DType]*interp.Builtin {
	types := map[ndarray.DType]*interp.Builtin{}
	for t, names := range typeNames {
		b := interp.NewBuiltin(t.String(), "x=0", func(c *call) any { return c.ToArrayOf(c.Arg("x"), t) })
		b.DType, b.Instance = t, interp.ScalarOf(t)
		b.Attributes = map[string]interp.Value{
			"name": t.String(), "kind": names[1][:1], "itemsize": ndarray.Int(t.Bits() / 8).Number(), "type": b,
		}
		types[t] = b
	}
	return types
})

var families = map[string]ndarray.DType{
	"integer": ndarray.Signed | ndarray.Unsigned, "signedinteger": ndarray.Signed, "unsignedinteger": ndarray.Unsigned,
	"floating": ndarray.Float32 | ndarray.Float64, "complexfloating": ndarray.Complex128,
	"number": ^(ndarray.Weak | ndarray.Bool), "generic": ^ndarray.Weak,
}

func addTypes(np *interp.Module) {
	for t, names := range typeNames {
		for name := range strings.FieldsSeq(names[0]) {
			np.Set(name, scalarTypes()[t])
		}
	}
	abstract := func(name string, instance func(interp.Value) bool) {
		b := interp.NewBuiltin(name, "*args, **named", func(*call) any {
			tensor.Failf("np.%s can be used only in isinstance and annotations", name)
			return nil
		})
		b.Instance = instance
		np.Set(name, b)
	}
	for name, family := range families {
		abstract(name, interp.ScalarOf(family))
	}
	abstract("ndarray", func(v interp.Value) bool { return interp.TypeName(v) == "ndarray" })
}

func toDType(v interp.Value) ndarray.DType {
	switch v := v.(type) {
	case *interp.Builtin:
		if v.DType != 0 {
			return v.DType.Strong()
		}
	case string:
		for t, names := range typeNames {
			if strings.Contains(" "+names[0]+" "+names[1]+" ", " "+strings.TrimLeft(v, "<=|")+" ") && !strings.Contains(v, " ") {
				return t
			}
		}
		tensor.Failf("dtype %q is not supported", v)
	}
	if interp.TypeName(v) == "type" {
		tensor.Failf("dtype object is not supported; int64 is exact at any width here")
	}
	tensor.Failf("expected a dtype, not %s", interp.TypeName(v))
	return 0
}

// dtypeOr returns the argument dtype, or fallback for None.
func dtypeOr(c *call, fallback ndarray.DType) ndarray.DType {
	if !c.Has("dtype") {
		return fallback
	}
	return toDType(c.Arg("dtype"))
}

// record returns a value with the given attributes.
func record(name string, attributes map[string]interp.Value) interp.Value {
	b := interp.NewBuiltin(name, "", func(*call) any { return nil })
	b.Attributes = attributes
	return b
}

var typeFunctions = library{
	"dtype(dtype)": func(c *call) any { return scalarTypes()[dtypeOr(c, ndarray.Float64)] },
	"iinfo(dtype)": func(c *call) any {
		t := toDType(c.Arg("dtype"))
		if !t.In(ndarray.Integers) {
			tensor.Failf("iinfo needs an integer type, not %s", t)
		}
		codes := t.Format().Codes()
		return record("iinfo", map[string]interp.Value{"min": c.Wrap(codes.Lo.Big()), "max": c.Wrap(codes.Hi.Big()), "bits": c.Wrap(t.Bits())})
	},
	"finfo(dtype)": func(c *call) any {
		t, eps, tiny, largest := toDType(c.Arg("dtype")), 0x1p-52, 0x1p-1022, math.MaxFloat64
		if t == ndarray.Float32 {
			eps, tiny, largest = 0x1p-23, 0x1p-126, math.MaxFloat32
		}
		typed := func(v float64) interp.Value { return c.Convert(ndarray.Float(v).Number(), t) }
		return record("finfo", map[string]interp.Value{"eps": typed(eps), "tiny": typed(tiny), "max": typed(largest), "min": typed(-largest)})
	},
	"issubdtype(a, b)": func(c *call) any {
		if b, ok := c.Arg("b").(*interp.Builtin); ok && families[b.Name] != 0 {
			return toDType(c.Arg("a")).In(families[b.Name])
		}
		return toDType(c.Arg("a")) == toDType(c.Arg("b"))
	},
	"result_type|promote_types(*args)": func(c *call) any {
		t := ndarray.PyBool
		for _, v := range c.Rest() {
			if kind := interp.TypeName(v); kind == "function" || kind == "str" {
				t = ndarray.Promote(t, toDType(v))
			} else {
				t = ndarray.Promote(t, c.Operand(v).Type)
			}
		}
		return scalarTypes()[t.Strong()]
	},
	"isscalar(x)":      func(c *call) any { return interp.ScalarOf(^ndarray.DType(0))(c.Arg("x")) },
	"iscomplexobj(x)":  func(c *call) any { return c.Array("x").IsComplex() },
	"astype(x, dtype)": func(c *call) any { return c.Cast(c.Array("x"), toDType(c.Arg("dtype"))).Clone() },

	"errstate|seterr|set_printoptions(**options)": func(*call) any { return nil },
}
