package interp

import (
	"slices"
	"strings"

	"github.com/alkaid-build/alkaid/frontend/kernel/syntax"
	"github.com/alkaid-build/alkaid/graph/tensor"
)

// procedure adapts a function that returns None.
func procedure(f func(*Call)) func(*Call) any {
	return func(c *Call) any {
		f(c)
		return nil
	}
}

func (c *Call) list() *list { return c.Arg("self").(*list) }

func (c *Call) dict() *Dict { return c.Arg("self").(*Dict) }

var sequenceMethods = Library{
	"count(self, x)": func(c *Call) any {
		var count Value = intValue(0)
		for item := range c.guardedItems(c.Arg("self")) {
			count = c.binary("+", count, truthValue(c.Both(item.cond, c.equal(item.value, c.Arg("x")))))
		}
		return count
	},
	"index(self, x)": func(c *Call) any { return c.indexOf() },
}

func (c *Call) indexOf() Value {
	var choices []guarded
	for i, item := range c.Items(c.Arg("self")) {
		if hit := c.equal(item, c.Arg("x")); !hit.IsZero() {
			choices = append(choices, guarded{hit, intValue(i)})
		}
	}
	if choices == nil {
		tensor.Failf("ValueError: the item is not in the sequence")
	}
	return c.firstOrRaise(choices)
}

var namedTupleMethods = Library{
	"_asdict(self)":                func(c *Call) any { return c.recordItems(c.Arg("self")) },
	"_replace(self, /, **changes)": replaceFields,
}

func (c *Call) recordItems(v Value) Value {
	o, ok := v.(*object)
	if !ok {
		tensor.Failf("expected a dataclass or named tuple, not %s", TypeName(v))
	}
	return c.collection(syntax.Dict, c.pairs(o.attributes))
}

func replaceFields(c *Call) any {
	names, values := c.binary("|", c.recordItems(c.Arg("self")), c.Arg("changes")).(*Dict).Entries()
	keywords := make([]Keyword, len(names))
	for i, name := range names {
		keywords[i] = Keyword{name.(string), values[i]}
	}
	return c.Call(c.Arg("self").(*object).class, nil, keywords)
}

var listMethods = Library{
	"append(self, x)": procedure(func(c *Call) { c.extend(c.list(), c.Arg("x")) }),
	"extend(self, x)": procedure(func(c *Call) { c.inPlace("+", c.list(), c.Arg("x")) }),
	"insert(self, i, x)": procedure(func(c *Call) {
		c.setItems(c.list(), sliceValue{c.Arg("i"), c.Arg("i"), None}, Tuple{c.Arg("x")})
	}),
	"pop(self, i=-1)": func(c *Call) any { return c.pop(c.list(), c.Arg("i")) },
	"remove(self, x)": procedure(func(c *Call) { c.deleteIndex(c.list(), c.indexOf()) }),
	"clear(self)":     procedure(func(c *Call) { c.edit(c.list()).listContents = listContents{} }),
	"copy(self)":      func(c *Call) any { return c.copy(c.list(), false) },
	"reverse(self)": procedure(func(c *Call) {
		c.Spend(len(c.list().items))
		slices.Reverse(c.edit(c.list()).items)
	}),
	"sort(self, key=None, reverse=False)": procedure(func(c *Call) {
		items := c.sorted(c.Items(c.list()))
		c.edit(c.list()).items = items
	}),
}

var dictMethods = Library{
	"keys(self)":                   func(c *Call) any { return Tuple(c.Items(c.dict())) },
	"files":                        func(c *Call) any { return c.newList(c.Items(c.dict())) },
	"values(self)":                 func(c *Call) any { return Tuple(c.Items(Tuple(c.dict().read().values))) },
	"items(self)":                  func(c *Call) any { return Tuple(c.pairs(c.dict())) },
	"get(self, key, default=None)": func(c *Call) any { return c.lookup(c.dict(), c.Arg("key"), c.Arg("default")) },
	"copy(self)":                   func(c *Call) any { return c.copy(c.dict(), false) },
	"setdefault(self, key, default=None)": func(c *Call) any {
		if c.get(c.dict(), c.Arg("key")) == nil {
			c.Put(c.dict(), c.Arg("key"), c.Arg("default"))
		}
		return c.get(c.dict(), c.Arg("key"))
	},
	"pop(self, key, default=...)": func(c *Call) any {
		if value := c.remove(c.dict(), c.Arg("key")); value != nil {
			return value
		} else if !c.given("default") {
			c.raiseKeyError(c.Arg("key"))
		}
		return c.Arg("default")
	},
	"update(self, other='', /, **named)": procedure(func(c *Call) {
		for _, item := range append(c.pairs(c.Arg("other")), c.pairs(c.Arg("named"))...) {
			pair := c.unpack(item, 2)
			c.Put(c.dict(), pair[0], pair[1])
		}
	}),
}

func setOperation(op string) func(*Call) any {
	return func(c *Call) any { return c.binary(op, c.dict(), c.newSet(c.Items(unordered(c.Arg("other"))))) }
}

var setMethods = Library{
	"add(self, x)":              procedure(func(c *Call) { c.Put(c.dict(), c.Arg("x"), None) }),
	"discard|remove(self, x)":   procedure(func(c *Call) { c.remove(c.dict(), c.Arg("x")) }),
	"copy(self)":                func(c *Call) any { return c.copy(c.dict(), false) },
	"union(self, other)":        setOperation("|"),
	"intersection(self, other)": setOperation("&"),
	"difference(self, other)":   setOperation("-"),
	"update(self, other)": procedure(func(c *Call) {
		c.inPlace("|", c.dict(), c.newSet(c.Items(unordered(c.Arg("other")))))
	}),
}

// self returns the string whose method is called, and counts the work on it.
func (c *Call) self() string {
	c.Spend(len(c.Str("self")) / 4)
	return c.Str("self")
}

func stripper(trim func(string, string) string) func(*Call) any {
	return func(c *Call) any { return trim(c.self(), c.Str("chars")) }
}

func padder(align string) func(*Call) any {
	return func(c *Call) any {
		fill := "0"
		if c.Has("fill") {
			fill = c.Str("fill")
		}
		c.reserve(min(max(c.Int("width"), 0), MaxLength+1) * len(fill))
		return pad(c.self(), c.Int("width"), fill, align, false)
	}
}

var stringMethods = Library{
	"format(self, /, *args, **named)": formatMethod,
	"join(self, items)":               func(c *Call) any { return c.concatenate(c.Items(c.Arg("items")), c.Str("self")) },
	"lower(self)":                     func(c *Call) any { return strings.ToLower(c.self()) },
	"upper(self)":                     func(c *Call) any { return strings.ToUpper(c.self()) },
	`strip(self, chars=' \t\n\r')`:    stripper(strings.Trim),
	`lstrip(self, chars=' \t\n\r')`:   stripper(strings.TrimLeft),
	`rstrip(self, chars=' \t\n\r')`:   stripper(strings.TrimRight),
	"removeprefix(self, chars)":       stripper(strings.TrimPrefix),
	"removesuffix(self, chars)":       stripper(strings.TrimSuffix),
	"startswith(self, x)":             func(c *Call) any { return strings.HasPrefix(c.self(), c.Str("x")) },
	"endswith(self, x)":               func(c *Call) any { return strings.HasSuffix(c.self(), c.Str("x")) },
	"count(self, x)":                  func(c *Call) any { return strings.Count(c.self(), c.Str("x")) },
	"isdigit(self)":                   func(c *Call) any { return c.self() != "" && strings.Trim(c.self(), "0123456789") == "" },
	"encode(self)":                    func(c *Call) any { return bytesValue(c.self()) },
	"zfill(self, width)":              padder(""),
	"ljust(self, width, fill=' ')":    padder("<"),
	"rjust(self, width, fill=' ')":    padder(">"),
	"index(self, x)":                  func(c *Call) any { return c.indexOf() },
	"find(self, x)": func(c *Call) any {
		before, _, found := strings.Cut(c.self(), c.Str("x"))
		if !found {
			return -1
		}
		return c.length(before)
	},
	"replace(self, old, new)": func(c *Call) any {
		c.reserve(len(c.self()) + strings.Count(c.self(), c.Str("old"))*len(c.Str("new")))
		return strings.ReplaceAll(c.self(), c.Str("old"), c.Str("new"))
	},
	"split(self, sep=None)": func(c *Call) any {
		if !c.Has("sep") {
			return c.newList(wrapAll(c.Interp, strings.Fields(c.self())))
		}
		return c.newList(wrapAll(c.Interp, strings.Split(c.self(), c.Str("sep"))))
	},
}

// copy is copy.copy, or copy.deepcopy without its memory of shared parts.
func (in *Interp) copy(v Value, deep bool) Value {
	in.descend()
	defer func() { in.depth-- }()
	items := func(values []Value) []Value {
		in.Spend(len(values))
		out := slices.Clone(values)
		for i := 0; deep && i < len(out); i++ {
			out[i] = in.copy(out[i], true)
		}
		return out
	}
	switch v := v.(type) {
	case *array:
		return in.wrapArray(in.Operand(v).Clone())
	case Tuple:
		return Tuple(items(v))
	case *list:
		return in.newList(items(v.dense()))
	case *deque:
		return &deque{in.copy(v.items, deep).(*list), v.limit}
	case *object:
		return &object{v.class, in.copy(v.attributes, deep).(*Dict)}
	case *Dict:
		out := in.NewDict()
		out.isSet, out.missing = v.isSet, v.missing
		for i, value := range items(v.read().values) {
			in.Put(out, v.table.keys[i], value)
		}
		return out
	}
	return v
}
