package schema

import (
	"fmt"
	"strconv"

	"github.com/alkaid-build/alkaid/graph/num"
	"github.com/alkaid-build/alkaid/internal/diag"
)

// Limits on one manifest.
const (
	maxManifestBytes = 8 << 20
	maxWeight        = 2_000_000 // see node.weight
	maxDepth         = 100
)

// node is a value in either syntax. Aliases and variables share nodes.
type node struct {
	pos diag.Pos
	// value is nil, or a bool, num.Int, float64, string, []*node or fields.
	value any
	// weight is the number of values here once all sharing is undone, with long
	// strings counting as several.
	weight int
	// unordered marks a computed map, which has lost the order it was written in.
	unordered bool
}

// field is one entry of a map.
type field struct {
	key string
	pos diag.Pos // of the key
	*node
}

type fields []field

func (fs fields) find(key string) (field, bool) {
	for _, f := range fs {
		if f.key == key {
			return f, true
		}
	}
	return field{}, false
}

// treeBuilder makes nodes and gathers the errors that both syntaxes can have.
type treeBuilder struct {
	file string
	errs diag.List
	// spent is the weight of all values that have been copied or computed.
	spent int
}

// spend accounts for work on n, and reports whether the limit still holds.
func (b *treeBuilder) spend(n *node) bool {
	if b.spent <= maxWeight {
		if b.spent += n.weight; b.spent > maxWeight {
			b.tooLarge(n.pos)
		}
	}
	return b.spent <= maxWeight
}

// fail notes an error, and returns a null to stand in for the value.
func (b *treeBuilder) fail(pos diag.Pos, format string, args ...any) *node {
	b.errs.Addf(pos, format, args...)
	return &node{pos: pos, weight: 1}
}

func (b *treeBuilder) node(pos diag.Pos, value any) *node {
	n := &node{pos: pos, value: value, weight: 1}
	switch v := value.(type) {
	case string:
		n.weight += len(v) / 16
	case []*node:
		for _, item := range v {
			n.weight += item.weight
		}
	case fields:
		seen := make(map[string]diag.Pos, len(v))
		for _, f := range v {
			if first, repeated := seen[f.key]; repeated {
				b.errs.Addf(f.pos, "%q is given twice; the first is at %s", f.key, first)
			}
			seen[f.key] = f.pos
			n.weight += f.weight
		}
	}
	if n.weight > maxWeight {
		return b.tooLarge(pos)
	}
	return n
}

func (b *treeBuilder) tooLarge(pos diag.Pos) *node {
	return b.fail(pos, "this expands to more than %d values", maxWeight)
}

func (b *treeBuilder) tooDeep(pos diag.Pos) *node {
	return b.fail(pos, "values are nested more than %d deep", maxDepth)
}

// String describes the value for a message.
func (n *node) String() string {
	switch v := n.value.(type) {
	case nil:
		return "nothing"
	case string:
		return fmt.Sprintf("%.80q", v)
	case []*node:
		return "a list"
	case fields:
		return "a map"
	}
	return fmt.Sprint(n.value)
}

// plain returns the value in the form of Entry.Value.
func (n *node) plain() any {
	switch v := n.value.(type) {
	case []*node:
		list := make([]any, len(v))
		for i, item := range v {
			list[i] = item.plain()
		}
		return list
	case fields:
		dict := make(Dict, len(v))
		for i, f := range v {
			dict[i] = Entry{f.key, f.plain()}
		}
		return dict
	}
	return n.value
}

// parseNumber reads a decimal number: an integer of any width that a graph can
// hold, or a float if it has a point or an exponent.
func parseNumber(text string) (any, bool) {
	const longest = 1300
	if len(text) > longest {
		return nil, false
	}
	if whole, ok := num.Parse(text); ok {
		return whole, true
	}
	f, err := strconv.ParseFloat(text, 64)
	return f, err == nil
}
