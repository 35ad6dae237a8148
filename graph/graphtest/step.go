package graphtest

import (
	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/graph/num"
)

// The requests that a builder has methods for, though they are not operations.
const (
	Max = graph.NumOps + iota
	Min
)

// Step is one request to a builder, before any simplification.
type Step struct {
	Op     graph.Op
	Args   []int // earlier steps
	Imm    int
	Signed bool
	Coefs  []num.Int // of a Sum, one per argument
	Value  num.Int   // of a Const, or the offset of a Sum
	Table  graph.Table
	// Node is what the builder answered.
	Node graph.ID
}

func (m *maker) build(s Step) int {
	var args [3]graph.ID
	for i, arg := range s.Args[:min(len(s.Args), len(args))] {
		args[i] = m.node(arg)
	}
	switch s.Op {
	case graph.Sum:
		terms := make([]graph.Term, len(s.Args))
		for i, arg := range s.Args {
			terms[i] = graph.Term{Coef: s.Coefs[i], Arg: m.node(arg)}
		}
		return m.record(s, m.b.Sum(terms, s.Value))
	case graph.Lookup:
		return m.record(s, m.b.Lookup(args[0], s.Table))
	case Max:
		return m.record(s, m.b.Max(args[0], args[1]))
	case Min:
		return m.record(s, m.b.Min(args[0], args[1]))
	}
	return m.record(s, m.b.Make(graph.Node{Op: s.Op, Args: args, Imm: int32(s.Imm), Signed: s.Signed, Range: num.Point(s.Value)}))
}

func (m *maker) op(op graph.Op, args ...int) int { return m.build(Step{Op: op, Args: args}) }

func (m *maker) constant(v num.Int) int { return m.build(Step{Op: graph.Const, Value: v}) }

// number returns a corner-heavy value that fits in bits signed bits.
func (m *maker) number(bits int) num.Int { return Value(m.Rand, num.OfWidth(m.width(bits), true)) }

// operand returns a step, more often a recent one, cut down to at most bits bits.
func (m *maker) operand(bits int) int {
	step := len(m.steps) - 1 - m.IntN(pick(m.Rand, min(len(m.steps), 4), len(m.steps), len(m.steps)))
	if m.rangeOf(step).IsPoint() { // or constants would spread through the graph
		step = m.IntN(step + 1)
	}
	if extra := m.rangeOf(step).Width() - bits; extra > 0 {
		if m.IntN(2) == 0 {
			return m.build(Step{Op: graph.Shr, Args: []int{step}, Imm: extra})
		}
		return m.build(Step{Op: graph.Wrap, Args: []int{step}, Imm: m.width(bits), Signed: m.IntN(2) == 0})
	}
	return step
}

// pair returns two operands. One is often a constant near the values of the other.
func (m *maker) pair(bits int) (x, y int) {
	if x = m.operand(bits); m.IntN(3) > 0 {
		return x, m.operand(bits)
	}
	y = m.constant(pick(m.Rand, Value(m.Rand, m.rangeOf(x)), Value(m.Rand, m.rangeOf(x)), m.number(bits)))
	if m.IntN(3) == 0 {
		return y, x
	}
	return x, y
}

// condition returns a step that is 0 or 1.
func (m *maker) condition() int {
	if step := m.IntN(len(m.steps)); m.rangeOf(step).IsBit() {
		return step
	}
	if m.IntN(4) == 0 {
		return m.build(Step{Op: graph.Wrap, Args: []int{m.operand(m.MaxWidth)}, Imm: 1})
	}
	x, y := m.pair(m.MaxWidth)
	return m.op(pick(m.Rand, graph.Less, graph.Less, graph.Equal), x, y)
}

func (m *maker) addOperation() {
	switch op := pick(m.Rand, graph.Sum, graph.Sum, graph.Sum, graph.Sum, graph.Mul, graph.Shl, graph.Shr, graph.Wrap, graph.Relu,
		graph.Less, graph.Equal, graph.Mux, graph.Mux, graph.And, graph.Or, graph.Xor, graph.Lookup, graph.Guard, Max, Min); op {
	case graph.Sum:
		m.addSum()
	case graph.Mul:
		x := m.operand(m.MaxWidth / 2)
		m.op(op, x, pick(m.Rand, x, m.operand(m.MaxWidth/2), m.operand(m.MaxWidth/2)))
	case graph.Shl:
		shift := m.width(m.MaxWidth/2+1) - 1
		m.build(Step{Op: op, Args: []int{m.operand(m.MaxWidth - shift)}, Imm: shift})
	case graph.Shr, graph.Wrap:
		x := m.operand(m.MaxWidth)
		bits := m.width(min(m.rangeOf(x).Width()+1, m.MaxWidth))
		m.build(Step{Op: op, Args: []int{x}, Imm: bits, Signed: op == graph.Wrap && m.IntN(2) == 0})
	case graph.Relu:
		m.op(op, m.operand(m.MaxWidth))
	case graph.Mux:
		m.addMux()
	case graph.Lookup:
		m.addLookup()
	case graph.Guard:
		if !m.NoGuard {
			m.op(op, pick(m.Rand, m.operand(m.MaxWidth), m.condition()), m.op(graph.And, m.condition(), m.condition()))
		}
	default:
		if m.IntN(4) == 0 {
			m.op(op, m.condition(), m.condition())
			return
		}
		x, y := m.pair(m.MaxWidth - 1)
		m.op(op, x, y)
	}
}

func (m *maker) addSum() {
	count := pick(m.Rand, 1, 1, 2, 2, 2, 3, 3, 4+m.IntN(8))
	for count > 1 && num.I(int64(count)).BitLen()+3 > m.MaxWidth {
		count /= 2
	}
	room := m.MaxWidth - num.I(int64(count)).BitLen() - 1
	s := Step{Op: graph.Sum}
	for range count {
		coef := num.Pow2(m.width(room/2+1) - 1).Mul(num.I(pick[int64](m.Rand, 1, -1)))
		if m.IntN(3) == 0 && (!m.Adders || m.MaxWidth > 8) {
			coef = m.number(min(room/2+1, pick(m.Rand, 4, 8, m.MaxWidth)))
		}
		if m.Adders && coef.BitLen() > 8 {
			coef = num.Pow2(coef.BitLen() - 1)
		}
		s.Coefs, s.Args = append(s.Coefs, coef), append(s.Args, m.operand(max(room-coef.BitLen(), 1)))
	}
	if m.IntN(2) == 0 {
		s.Value = m.number(room)
	}
	m.build(s)
}

func (m *maker) addMux() {
	x, y := m.pair(m.MaxWidth - 1)
	switch m.IntN(5) {
	case 0:
		m.op(graph.Mux, m.op(graph.Less, x, y), pick(m.Rand, x, y), pick(m.Rand, x, y, m.operand(m.MaxWidth-1)))
	case 1:
		m.op(graph.Mux, m.condition(), m.constant(m.number(m.MaxWidth-1)), m.constant(m.number(m.MaxWidth-1)))
	default:
		m.op(graph.Mux, m.condition(), x, y)
	}
}

func (m *maker) addLookup() {
	x := m.operand(min(m.MaxWidth, 6))
	entries := num.OfWidth(m.width(m.MaxWidth-1), m.IntN(2) == 0)
	style, last := m.IntN(6), Value(m.Rand, entries)
	table := graph.Tabulate(m.rangeOf(x), func(i num.Int) num.Int {
		switch {
		case style == 0:
			return entries.Clamp(i.Lsh(1))
		case style == 1:
			return Value(m.Rand, entries).Rsh(1).Lsh(1)
		case style > 2 || i.Bit(0) == 0:
			last = Value(m.Rand, entries)
		}
		return last
	})
	m.build(Step{Op: graph.Lookup, Args: []int{x}, Table: table})
}
