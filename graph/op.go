package graph

import "github.com/alkaid-build/alkaid/graph/num"

// Op is a kind of node. Below, a, b and c are its Args.
type Op uint8

// The operations.
const (
	Input  Op = iota // element Imm of all input ports, flattened in order
	Const            // Range.Lo
	Sum              // Graph.Offset plus Graph.Terms; sums with one nonzero Imm are one matrix product
	Mul              // a * b
	Shl              // a * 2^Imm
	Shr              // floor(a / 2^Imm)
	Wrap             // the low Imm bits of a, read as Signed or not
	Relu             // max(a, 0)
	Less             // 1 if a < b, else 0
	Equal            // 1 if a = b, else 0
	Mux              // b if a is 1, c if a is 0
	And              // a & b in two's complement
	Or               // a | b
	Xor              // a ^ b
	Lookup           // the entry for a in Tables[Imm], which covers the range of a
	Guard            // a; where b is 1 the source has no value, as for log(0). If Imm is 1, the guards behind a do not count
	NumOps
)

type opInfo struct {
	name     string
	arity    int // Args in use
	commutes bool
}

var ops = [NumOps]opInfo{
	Input:  {name: "input"},
	Const:  {name: "const"},
	Sum:    {name: "sum"},
	Mul:    {name: "mul", arity: 2, commutes: true},
	Shl:    {name: "shl", arity: 1},
	Shr:    {name: "shr", arity: 1},
	Wrap:   {name: "wrap", arity: 1},
	Relu:   {name: "relu", arity: 1},
	Less:   {name: "less", arity: 2},
	Equal:  {name: "equal", arity: 2, commutes: true},
	Mux:    {name: "mux", arity: 3},
	And:    {name: "and", arity: 2, commutes: true},
	Or:     {name: "or", arity: 2, commutes: true},
	Xor:    {name: "xor", arity: 2, commutes: true},
	Lookup: {name: "lookup", arity: 1},
	Guard:  {name: "guard", arity: 2},
}

func (op Op) String() string { return ops[op].name }

// Arity returns how many of a node's Args are operands. A sum has Terms instead.
func (op Op) Arity() int { return ops[op].arity }

// Apply is the meaning of every operation but Input: it returns the value of
// node id, given those of all earlier nodes.
func (g *Graph) Apply(id ID, values []num.Int) num.Int {
	n := &g.Nodes[id]
	if n.Op == Sum {
		total := g.Offset(id)
		for _, t := range g.Terms(id) {
			total = total.Add(t.Coef.Mul(values[t.Arg]))
		}
		return total
	}
	var args [3]num.Int
	for i, arg := range n.Args[:n.Op.Arity()] {
		args[i] = values[arg]
	}
	return g.apply(n, args[0], args[1], args[2])
}

func (g *Graph) apply(n *Node, a, b, c num.Int) num.Int {
	switch n.Op {
	case Const:
		return n.Range.Lo
	case Mul:
		return a.Mul(b)
	case Shl:
		return a.Lsh(int(n.Imm))
	case Shr:
		return a.Rsh(int(n.Imm))
	case Wrap:
		return a.Wrap(int(n.Imm), n.Signed)
	case Relu:
		return num.Max(a, num.Int{})
	case Less:
		return bit(a.Less(b))
	case Equal:
		return bit(a.Equal(b))
	case Mux:
		if a.Is(1) {
			return b
		}
		return c
	case And:
		return a.And(b)
	case Or:
		return a.Or(b)
	case Xor:
		return a.Xor(b)
	case Lookup:
		return g.Tables[n.Imm].At(a)
	case Guard:
		return a
	}
	panic("graph: no meaning for " + n.Op.String())
}

func bit(set bool) num.Int {
	if set {
		return num.I(1)
	}
	return num.Int{}
}

// Values returns every node's value for one sample of raw inputs. It is the
// plain reference; package eval is the fast one.
func (g *Graph) Values(inputs []num.Int) []num.Int {
	values := make([]num.Int, len(g.Nodes))
	g.Evaluate(inputs, values)
	return values
}

// Evaluate is Values, into a slice that has room for every node.
func (g *Graph) Evaluate(inputs, values []num.Int) {
	for id := range g.Nodes {
		if n := &g.Nodes[id]; n.Op == Input {
			values[id] = inputs[n.Imm]
		} else {
			values[id] = g.Apply(ID(id), values)
		}
	}
}
