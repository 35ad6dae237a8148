package text

import (
	"slices"
	"strconv"
	"strings"

	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/graph/num"
	"github.com/alkaid-build/alkaid/graph/tensor"
	"github.com/alkaid-build/alkaid/internal/diag"
	"github.com/alkaid-build/alkaid/internal/textfile"
)

// Parse reads a graph exactly as it is written, and verifies it. Ranges that the
// text states are taken on trust.
func Parse(file string, data []byte) (*graph.Graph, error) {
	data, err := textfile.Decode(data)
	if err != nil {
		return nil, diag.Errorf(diag.Pos{File: file}, "%v", err)
	}
	p := parser{g: &graph.Graph{}, nodes: map[string]graph.ID{}, tables: map[string]int32{}}
	p.pos.File = file
	for line := range strings.Lines(string(data)) {
		p.start(strings.TrimRight(line, "\r\n"))
		if p.statement(); p.next() != "" {
			p.failf("expected the end of the line")
		}
		if p.err != nil {
			return nil, p.err
		}
	}
	if err := p.g.Verify(); err != nil {
		return nil, diag.Errorf(diag.Pos{File: file}, "%v", err)
	}
	return p.g, nil
}

type parser struct {
	scanner
	g       *graph.Graph
	nodes   map[string]graph.ID
	tables  map[string]int32
	columns int32
}

func (p *parser) statement() {
	switch word := p.next(); word {
	case "":
	case "table":
		p.table()
	case "input":
		p.input()
	case "encoder":
		p.encoder()
	case "output":
		port, _ := p.portHeading()
		for p.peek() != "" {
			port.Elems = append(port.Elems, p.operand(p.next()))
		}
		p.g.Outputs = append(p.g.Outputs, port)
	case "error_bound":
		p.g.ErrorBound = p.float(64)
	default:
		p.checkFresh(word)
		p.nodes[word] = p.node()
	}
}

func (p *parser) checkFresh(name string) {
	if _, taken := p.nodes[name]; taken {
		p.failf("%s is defined twice", name)
	} else if !strings.HasPrefix(name, "%") {
		p.failf("expected a name that starts with %%, not %q", name)
	}
}

func (p *parser) operand(name string) graph.ID {
	id, known := p.nodes[name]
	if !known {
		p.failf("expected an earlier node, not %q", name)
	}
	return id
}

func (p *parser) table() {
	name := p.next()
	if _, taken := p.tables[name]; taken {
		p.failf("table %s is defined twice", name)
	}
	p.expect("from")
	t := graph.Table{Base: p.integer(p.next())}
	for p.expect("="); len(t.Values) == 0 || p.peek() != ""; {
		t.Values = append(t.Values, p.integer(p.next()))
	}
	p.tables[name], p.g.Tables = int32(len(p.g.Tables)), append(p.g.Tables, t)
}

// portHeading reads a port up to its elements.
func (p *parser) portHeading() (port graph.Port, origin int32) {
	var err error
	if port.Name, err = strconv.Unquote(p.next()); err != nil {
		p.failf("expected a name in double quotes")
	}
	p.bracketed(func() { port.Shape = append(port.Shape, p.bounded(p.next(), 1, tensor.MaxElements)) })
	port.Format, port.Float32 = p.format()
	origin = p.option("origin")
	p.expect("=")
	return port, origin
}

func (p *parser) input() {
	port, origin := p.portHeading()
	for len(port.Elems) == 0 || p.peek() != "" {
		name := p.next()
		p.checkFresh(name)
		p.nodes[name] = p.g.Append(graph.Node{Op: graph.Input, Imm: p.columns, Origin: origin, Range: port.Format.Codes()})
		port.Elems, p.columns = append(port.Elems, p.nodes[name]), p.columns+1
	}
	p.g.Inputs = append(p.g.Inputs, port)
}

func (p *parser) encoder() {
	if len(p.g.Inputs) == 0 {
		p.failf("an encoder must follow an input")
		return
	}
	var e graph.Encoder
	e.Quantizer.Format, e.Float32 = p.format()
	e.Quantizer.Rounding = num.Rounding(p.choice("rounding", roundingNames))
	e.Quantizer.Overflow = num.Overflow(p.choice("overflow", num.OverflowNames))
	for slices.Contains(stepNames, p.peek()) {
		e.Steps = append(e.Steps, graph.Step{Op: graph.StepOp(p.choice("step", stepNames)), Operand: float32(p.float(32))})
	}
	if p.accept("thresholds") {
		p.bracketed(func() { e.Thresholds = append(e.Thresholds, p.float(64)) })
	}
	port := &p.g.Inputs[len(p.g.Inputs)-1]
	port.Encoders = append(port.Encoders, e)
}

// opNames starts after graph.Input, which only a port defines.
var opNames = func() (names []string) {
	for op := graph.Input + 1; op < graph.NumOps; op++ {
		names = append(names, op.String())
	}
	return names
}()

func (p *parser) node() graph.ID {
	start := p.pos
	p.expect("=")
	n := p.operation(graph.Input + 1 + graph.Op(p.choice("operation", opNames)))
	stated := n.Op == graph.Const
	if !stated && p.accept("in") {
		lo, hi, _ := strings.Cut(p.next(), "..")
		n.Range, stated = num.Range{Lo: p.integer(lo), Hi: p.integer(hi)}, true
	}
	if n.Origin = p.option("origin"); p.err != nil {
		return graph.None
	}
	id := p.g.Append(n)
	err := p.g.VerifyNode(id)
	if err == nil && !stated {
		p.g.Nodes[id].Range = impliedRange(p.g, id)
		err = p.g.VerifyNode(id)
	}
	if err != nil {
		p.pos = start
		p.failf("%v", err)
	}
	return id
}

func (p *parser) operation(op graph.Op) graph.Node {
	n := graph.Node{Op: op}
	for i := range op.Arity() {
		n.Args[i] = p.operand(p.next())
	}
	switch op {
	case graph.Const:
		n.Range = num.Point(p.integer(p.next()))
	case graph.Sum:
		return p.sum()
	case graph.Shl, graph.Shr:
		n.Imm = int32(p.bounded(p.next(), 0, 4*graph.MaxWidth))
	case graph.Guard:
		n.Imm = p.option("only")
	case graph.Wrap:
		signed, bits := p.typeName()
		n.Signed, n.Imm = signed, int32(bits)
	case graph.Lookup:
		name := p.next()
		table, known := p.tables[name]
		if n.Imm = table; !known {
			p.failf("expected an earlier table, not %q", name)
		}
	}
	return n
}

func (p *parser) sum() graph.Node {
	var terms []graph.Term
	var offset num.Int
	for !slices.Contains([]string{"", "group", "in", "origin"}, p.peek()) {
		word := p.next()
		if strings.HasPrefix(word, "%") {
			word = "1*" + word
		}
		if coef, name, isTerm := strings.Cut(word, "*"); isTerm {
			terms = append(terms, graph.Term{Coef: p.integer(coef), Arg: p.operand(name)})
		} else {
			offset = offset.Add(p.integer(word))
		}
	}
	n := p.g.SumNode(terms, offset)
	n.Imm = p.option("group")
	return n
}

// impliedRange asks a builder for the range of a node on independent operands.
func impliedRange(g *graph.Graph, id graph.ID) num.Range {
	n := g.Nodes[id]
	if n.Op == graph.Sum {
		r := num.Point(g.Offset(id))
		for _, t := range g.Terms(id) {
			r = r.Add(g.Range(t.Arg).Scale(t.Coef))
		}
		return r
	}
	b := graph.NewBuilder(0)
	for i, arg := range b.AddInput(graph.Port{}, n.Op.Arity()) {
		b.Nodes[arg].Range, n.Args[i] = g.Range(n.Args[i]), arg
	}
	if n.Op == graph.Lookup {
		return b.Range(b.Lookup(n.Args[0], g.Tables[n.Imm]))
	}
	return b.Range(b.Make(n))
}
