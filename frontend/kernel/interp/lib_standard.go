package interp

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/alkaid-build/alkaid/frontend/kernel/syntax"
	"github.com/alkaid-build/alkaid/graph/tensor"
)

// standardLibrary is the part of Python's own library that sources can use.
type standardLibrary struct {
	builtins *Module
	modules  map[string]*Module
	methods  map[string]*Module // by TypeName
}

var standard = sync.OnceValue(func() *standardLibrary {
	os := NewModule("os")
	os.Set("path", NewModule("os.path", osPath))
	sys := NewModule("sys")
	sys.Set("path", NewModule("sys.path", searchPath))
	typing := NewModule("typing", Library{"cast(kind, x)": func(c *Call) any { return c.Arg("x") }})
	typing.Set("NamedTuple", &class{name: "NamedTuple", isRecord: true, isTuple: true})
	typing.Set("TYPE_CHECKING", truthValue(never))
	enum := NewModule("enum")
	enum.Set("IntEnum", &class{name: "IntEnum"})
	return &standardLibrary{
		builtins: builtinsModule(),
		modules: byName(os, sys, typing, enum, mathModule(), operatorModule(), itertoolsModule(), cmathModule(),
			NewModule("functools", functools), NewModule("dataclasses", dataclasses), NewModule("collections", collections),
			NewModule("copy", copying), NewModule("pathlib", pathlib)),
		methods: byName(NewModule("list", sequenceMethods, listMethods), NewModule("tuple", sequenceMethods, namedTupleMethods),
			NewModule("deque", dequeMethods), NewModule("dict", dictMethods), NewModule("set", setMethods), NewModule("str", stringMethods), NewModule("Path", pathMethods)),
	}
})

func byName(modules ...*Module) map[string]*Module {
	named := map[string]*Module{}
	for _, m := range modules {
		named[m.name] = m
	}
	return named
}

// Standard returns the builtins, the standard modules and the methods of Python's own types, by name.
func Standard() map[string]*Module {
	all := byName(standard().builtins)
	maps.Copy(all, standard().modules)
	maps.Copy(all, standard().methods)
	return all
}

func operatorModule() *Module {
	library := Library{
		"neg(a)":        func(c *Call) any { return c.unary("-", c.Arg("a")) },
		"invert(a)":     func(c *Call) any { return c.unary("~", c.Arg("a")) },
		"abs(a)":        func(c *Call) any { return c.unary("abs", c.Arg("a")) },
		"not_(a)":       func(c *Call) any { return truthValue(c.Not(c.IsTrue(c.Arg("a")))) },
		"getitem(a, b)": func(c *Call) any { return c.Index(c.Arg("a"), c.Arg("b")) },
		"itemgetter(key)": func(outer *Call) any {
			return NewBuiltin("itemgetter", "x", func(c *Call) any { return c.Index(c.Arg("x"), outer.Arg("key")) })
		},
		"attrgetter(name)": func(outer *Call) any {
			return NewBuiltin("attrgetter", "x", func(c *Call) any { return c.attribute(c.Arg("x"), outer.Str("name")) })
		},
	}
	for op, name := range operatorNames {
		if name == "and" || name == "or" {
			name += "_"
		}
		apply := (*Interp).binary
		if strings.Contains(op, "=") || op == "<" || op == ">" {
			apply = (*Interp).compare
		}
		library[name+"(a, b)"] = func(c *Call) any { return apply(c.Interp, op, c.Arg("a"), c.Arg("b")) }
	}
	return NewModule("operator", library)
}

var functools = Library{
	"reduce(f, iterable, initial=...)": func(c *Call) any {
		next, total := c.iterateDense(c.Arg("iterable")), c.Arg("initial")
		if !c.given("initial") {
			if total = next(); total == nil {
				tensor.Failf("reduce() of no items needs an initial value")
			}
		}
		for item := next(); item != nil; item = next() {
			total = c.Invoke(c.Arg("f"), total, item)
		}
		return total
	},
	"partial(f, /, *args, **named)": func(c *Call) any { return &partial{c.Arg("f"), c.Rest(), c.Keywords()} },
	"cache(f)":                      memoize,
	"lru_cache(maxsize=128, typed=False)": func(c *Call) any {
		decorator := NewBuiltin("lru_cache", "f", memoize)
		if TypeName(c.Arg("maxsize")) == "function" {
			return c.Invoke(decorator, c.Arg("maxsize"))
		}
		return decorator
	},
	"wraps(wrapped)": func(*Call) any { return NewBuiltin("wraps", "f", func(c *Call) any { return c.Arg("f") }) },
}

// memoize remembers the results of calls on constants. Under a run-time
// condition it remembers only numbers, which no path can change.
func memoize(outer *Call) any {
	results := map[any]Value{}
	return NewBuiltin("cached", "*args, **named", func(c *Call) any {
		key, constant := c.hashItems(slices.Concat(c.Rest(), c.pairs(c.Arg("named"))))
		result := results[key]
		if result == nil {
			result = c.Call(outer.Arg("f"), c.Rest(), c.Keywords())
		}
		if constant && (len(c.open) == 0 || isScalar(result) && TypeName(result) != "ndarray") {
			results[key] = result
		}
		return result
	})
}

var dataclasses = Library{
	"dataclass(cls=None, frozen=False, slots=False, eq=True, order=False, kw_only=False, repr=True)": func(c *Call) any {
		decorator := NewBuiltin("dataclass", "cls", func(c *Call) any {
			original, ok := c.Arg("cls").(*class)
			if !ok {
				return c.Arg("cls")
			}
			record := *original
			record.isRecord = true
			return &record
		})
		if c.Has("cls") {
			return c.Invoke(decorator, c.Arg("cls"))
		}
		return decorator
	},
	"field(default=None, default_factory=None, repr=True)": func(c *Call) any {
		if c.Has("default_factory") {
			return &descriptor{"factory", c.Arg("default_factory")}
		}
		return c.Arg("default")
	},
	"replace(self, /, **changes)": replaceFields,
	"asdict(x)":                   func(c *Call) any { return c.recordItems(c.Arg("x")) },
	"astuple(x)":                  func(c *Call) any { return Tuple(c.recordItems(c.Arg("x")).(*Dict).table.values) },
}

var collections = Library{
	"namedtuple(name, fields, defaults='')": func(c *Call) any {
		names := c.Arg("fields")
		if text, ok := names.(string); ok {
			names = wrapAll(c.Interp, strings.Fields(strings.ReplaceAll(text, ",", " ")))
		}
		record := &class{name: c.Str("name"), members: map[string]Value{}, isRecord: true, isTuple: true}
		fields, defaults := c.Items(names), c.Items(c.Arg("defaults"))
		for i, field := range fields {
			record.fields = append(record.fields, ToString(field))
			if at := i - len(fields) + len(defaults); at >= 0 {
				record.members[ToString(field)] = defaults[at]
			}
		}
		return record
	},
	"deque(iterable='', maxlen=None)": newDeque,
	"OrderedDict(x='')":               func(c *Call) any { return c.collection(syntax.Dict, c.pairs(c.Arg("x"))) },
	"defaultdict(factory)": func(c *Call) any {
		d := c.NewDict()
		d.missing = c.Arg("factory")
		return d
	},
}

var copying = Library{
	"copy(x)":     func(c *Call) any { return c.copy(c.Arg("x"), false) },
	"deepcopy(x)": func(c *Call) any { return c.copy(c.Arg("x"), true) },
}
