package eval

import (
	"slices"

	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/graph/num"
)

// guards is a graph extended with the logic that says which values are
// undefined, so that the machine needs no notion of it.
type guards struct {
	graph.Graph
	undefined []graph.ID // for each original node, a bit, or None if it is always defined
	any       graph.ID   // set if any output is undefined
	zero, one graph.ID
	built     map[logic]graph.ID
}

type logic struct {
	op   graph.Op
	args [3]graph.ID
}

// trackGuards returns nil if no guard can reach an output of g.
func trackGuards(g *graph.Graph) *guards {
	if !slices.ContainsFunc(g.Nodes, func(n graph.Node) bool { return n.Op == graph.Guard }) {
		return nil
	}
	t := &guards{Graph: *g, undefined: make([]graph.ID, len(g.Nodes)), any: graph.None, built: map[logic]graph.ID{}}
	t.zero, t.one = graph.ID(len(g.Nodes)), graph.ID(len(g.Nodes)+1)
	t.Nodes = append(slices.Clip(g.Nodes), graph.Node{Op: graph.Const}, graph.Node{Op: graph.Const, Range: num.Span(1, 1)})
	for id := range g.Nodes {
		t.undefined[id] = t.track(graph.ID(id))
	}
	for id := range graph.Elements(g.Outputs) {
		t.any = t.or(t.any, t.undefined[id])
	}
	if t.built = nil; t.any == graph.None {
		return nil
	}
	return t
}

func (t *guards) track(id graph.ID) graph.ID {
	n, bit := t.Nodes[id], graph.None
	if n.Op == graph.Guard && n.Imm != 0 {
		return t.or(t.undefined[n.Args[1]], n.Args[1])
	}
	if n.Op == graph.Mux {
		if x, y := t.undefined[n.Args[1]], t.undefined[n.Args[2]]; x == y {
			bit = x
		} else {
			bit = t.gate(graph.Mux, n.Args[0], t.orZero(x), t.orZero(y))
		}
		return t.or(t.undefined[n.Args[0]], bit)
	}
	for arg := range t.Operands(id) {
		bit = t.or(bit, t.undefined[arg])
	}
	switch {
	case n.Op == graph.Guard:
		bit = t.or(bit, n.Args[1])
	case bit != graph.None && (n.Op == graph.And || n.Op == graph.Or) && t.Range(n.Args[0]).IsBit() && t.Range(n.Args[1]).IsBit():
		for _, arg := range n.Args[:2] {
			passes := arg // whether the value leaves the result to the other operand
			if n.Op == graph.Or {
				passes = t.gate(graph.Xor, arg, t.one, 0)
			}
			bit = t.gate(graph.And, bit, t.or(t.undefined[arg], passes), 0)
		}
	}
	return bit
}

func (t *guards) orZero(bit graph.ID) graph.ID {
	if bit == graph.None {
		return t.zero
	}
	return bit
}

func (t *guards) or(x, y graph.ID) graph.ID {
	if x == y || x == graph.None || y == graph.None {
		return max(x, y)
	}
	return t.gate(graph.Or, x, y, 0)
}

func (t *guards) gate(op graph.Op, x, y, z graph.ID) graph.ID {
	key := logic{op, [3]graph.ID{x, y, z}}
	id, ok := t.built[key]
	if !ok {
		id = graph.ID(len(t.Nodes))
		t.Nodes, t.built[key] = append(t.Nodes, graph.Node{Op: op, Args: key.args, Range: num.Span(0, 1)}), id
	}
	return id
}

// cause follows an undefined sample from an output back to the guard where it began.
func (t *guards) cause(inputs []num.Int) graph.ID {
	values := t.Values(inputs)
	at, candidates := graph.None, slices.Collect(graph.Elements(t.Outputs))
	for {
		i := slices.IndexFunc(candidates, func(id graph.ID) bool { return values[t.orZero(t.undefined[id])].Is(1) })
		if i < 0 {
			return at
		}
		at = candidates[i]
		candidates = slices.Collect(t.Operands(at))
		if t.Nodes[at].Op == graph.Mux {
			candidates = []graph.ID{candidates[0], candidates[2-values[candidates[0]].Low64()]}
		} else if t.Nodes[at].Op == graph.Guard && t.Nodes[at].Imm != 0 {
			candidates = candidates[1:]
		}
	}
}
