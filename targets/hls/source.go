package hls

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/alkaid-build/alkaid/graph"
)

// partStatements limits the size of a function. The types have destructors, and
// a compiler's time grows faster than the number of those in one function.
const partStatements = 256

// source is the arithmetic of a design on its way to text. A node is a variable
// of as many bits as are demanded of it, in one of a series of parts.
type source struct {
	*printer
	g      *graph.Graph
	demand []int32
	// partOf is the part that computes each node. A kept node is read by later
	// parts, and so is a member of its own part's struct.
	partOf []int32
	kept   []bool
	parts  []part
	part   *part // the one being written

	// inputs says, for each node that is one, where it is among the ports.
	inputs  map[graph.ID]element
	held    map[graph.ID]held
	aliases map[integer]bool
	tables  map[tableUse]int
	romText bytes.Buffer
	// fields declares the state that is passed, and start gives it its first values.
	fields, start bytes.Buffer
}

// element is one value of a port.
type element struct{ port, index int }

// statement is code that comes after all the variables. Reads may hold graph.None.
type statement struct {
	reads []graph.ID
	write func()
}

// part is one function.
type part struct {
	number        int32
	members, body bytes.Buffer
	// ports and reads hold the ports, and the earlier parts, that it uses.
	ports map[int]bool
	reads map[int32]bool
}

func (p *printer) source() ([]byte, error) {
	g := p.design.Logic()
	s := &source{
		printer: p, g: g, demand: g.Demand(), partOf: make([]int32, len(g.Nodes)), kept: make([]bool, len(g.Nodes)),
		inputs: map[graph.ID]element{}, held: map[graph.ID]held{}, aliases: map[integer]bool{}, tables: map[tableUse]int{},
	}
	variables, endings, err := s.plan()
	if err != nil {
		return nil, err
	}
	s.parts = make([]part, (len(variables)+len(endings)+partStatements-1)/partStatements)
	for i := range s.parts {
		s.parts[i] = part{number: int32(i), ports: map[int]bool{}, reads: map[int32]bool{}}
	}
	for i, id := range variables {
		s.part = &s.parts[i/partStatements]
		s.define(id)
	}
	for i, ending := range endings {
		s.part = &s.parts[(len(variables)+i)/partStatements]
		ending.write()
	}
	p.members = s.fields.String()
	return s.text(), nil
}

func (s *source) isVariable(id graph.ID) bool { return s.demand[id] > 0 && !s.g.Range(id).IsPoint() }

// plan lists the statements, which are the variables and then the outputs and any
// changes of state, and finds the values that pass between parts.
func (s *source) plan() (variables []graph.ID, endings []statement, err error) {
	if c := s.design.Circuit; c != nil {
		if endings, err = s.planState(c); err != nil {
			return nil, nil, err
		}
	}
	for number, one := range s.ports {
		for i, id := range one.Elems {
			if e := (element{number, i}); one.output {
				endings = append(endings, statement{[]graph.ID{id}, func() { s.output(e) }})
			} else {
				s.inputs[id] = e
			}
		}
	}
	read := func(id graph.ID, statement int) {
		if id != graph.None && int(s.partOf[id]) != statement/partStatements {
			s.kept[id] = true
		}
	}
	for id := range graph.ID(len(s.g.Nodes)) {
		if !s.isVariable(id) {
			continue
		}
		if op := s.g.Nodes[id].Op; op == graph.Guard || op == graph.Sum && !s.g.IsAdder(id) && !s.wideSums {
			return nil, nil, errors.New("only an optimised graph can be printed as C++")
		}
		for arg := range s.g.Operands(id) {
			read(arg, len(variables))
		}
		if h, ok := s.held[id]; ok {
			read(h.address, len(variables))
		}
		s.partOf[id], variables = int32(len(variables)/partStatements), append(variables, id)
	}
	for i, ending := range endings {
		for _, id := range ending.reads {
			read(id, len(variables)+i)
		}
	}
	return variables, endings, nil
}

// variable spells a node in the current part.
func (s *source) variable(id graph.ID) string {
	if !s.kept[id] {
		return fmt.Sprint("n", id)
	}
	if s.partOf[id] != s.part.number {
		s.part.reads[s.partOf[id]] = true
	}
	return fmt.Sprintf("p%d.n%d", s.partOf[id], id)
}

// use spells an element of a port in the current part.
func (s *source) use(e element) (*port, string) {
	one := &s.ports[e.port]
	s.part.ports[e.port] = true
	return one, one.at(one.local(), e.index)
}

func (s *source) define(id graph.ID) {
	// Where the top bits are not demanded, nothing can tell how they are filled.
	bits := int(s.demand[id])
	stored, value := integer{bits, s.g.Range(id).Signed() && bits == s.g.Width(id)}, s.expression(id, bits)
	if stored.signed && bits < s.narrowest {
		stored.bits, value = s.narrowest, fmt.Sprintf("-u(%s(%s))", s.alias(integer{bits: 1}), value)
	}
	if s.kept[id] {
		fmt.Fprintf(&s.part.members, "  %s n%d;\n", s.alias(stored), id)
		fmt.Fprintf(&s.part.body, "  %s = %s;\n", s.variable(id), value)
	} else {
		fmt.Fprintf(&s.part.body, "  const %s n%d = %s;\n", s.alias(stored), id, value)
	}
}

func (s *source) input(id graph.ID) string {
	if h, ok := s.held[id]; ok {
		return s.place(h)
	}
	one, text := s.use(s.inputs[id])
	if one.Format.Frac == 0 {
		return text
	}
	raw := integer{s.storedBits(one.Format), one.Format.Signed}
	return fmt.Sprintf("%s(%s)", s.alias(raw), fmt.Sprintf(s.unpack, text, raw.bits, raw.bits-1))
}

func (s *source) output(e element) {
	one, text := s.use(e)
	raw := integer{s.storedBits(one.Format), one.Format.Signed}
	value := s.operand(one.Elems[e.index], workingType(raw.bits, false))
	if one.Format.Frac == 0 {
		fmt.Fprintf(&s.part.body, "  %s = %s;\n", text, value)
	} else {
		// oneAPI leaves it undefined to set the bits of a variable that has no value yet.
		fmt.Fprintf(&s.part.body, "  %s = 0;\n  %s;\n", text, fmt.Sprintf(s.pack, text, raw.bits-1, s.alias(raw)+"("+value+")"))
	}
}

const conversions = `
// Each variable has its exact width. The arithmetic between them is done in a
// wider type, which compiles several times faster, and which synthesis trims.
template <class T> static unsigned long long u(const T &v) { return v.to_int64(); }
template <class T> static long long s(const T &v) { return v.to_int64(); }
`

func (s *source) text() []byte {
	var out, calls bytes.Buffer
	fmt.Fprintf(&out, "// %s\n\n#include \"%s.hpp\"\n\n#include <cstdint>\n\nnamespace %[2]s_logic {\n\n", banner, s.name)
	for _, t := range slices.SortedFunc(maps.Keys(s.aliases), integer.compare) {
		fmt.Fprintf(&out, "typedef %s %s;\n", s.integer(t.bits, t.signed), t)
	}
	out.WriteString(conversions)
	out.Write(s.romText.Bytes())
	for i := range s.parts {
		s.function(&out, &calls, &s.parts[i])
	}
	parameters := s.afterState(s.stateParameter(), ", ", s.each(", ", func(one *port) string { return one.parameter(one.local()) }))
	if s.state != "" {
		fmt.Fprintf(&out, "\nstatic void start(%s) {\n%s}\n", s.stateParameter(), &s.start)
	}
	fmt.Fprintf(&out, "\nstatic void run(%s) {\n%s%s}\n\n} // namespace %s_logic\n", parameters, s.inline, &calls, s.name)
	if s.state != "" {
		fmt.Fprintf(&out, "\n%s::%[1]s() { %s_logic::start(*this); }\n", s.stateType(), s.name)
	}
	out.WriteString("\n" + s.entry(s.printer))
	return out.Bytes()
}

// function writes a part's struct and function to out, and its call to calls.
func (s *source) function(out, calls *bytes.Buffer, p *part) {
	var parameters, arguments []string
	pass := func(parameter, argument string) {
		parameters, arguments = append(parameters, parameter), append(arguments, argument)
	}
	if s.state != "" {
		pass(s.stateParameter(), innerState)
	}
	for _, number := range slices.Sorted(maps.Keys(p.ports)) {
		one := &s.ports[number]
		pass(one.parameter(one.local()), one.local())
	}
	for _, number := range slices.Sorted(maps.Keys(p.reads)) {
		pass(fmt.Sprintf("const kept%d &p%[1]d", number), fmt.Sprint("p", number))
	}
	if p.members.Len() > 0 {
		pass(fmt.Sprintf("kept%d &p%[1]d", p.number), fmt.Sprint("p", p.number))
		fmt.Fprintf(out, "\nstruct kept%d {\n%s};\n", p.number, &p.members)
		fmt.Fprintf(calls, "  kept%d p%[1]d;\n", p.number)
	}
	fmt.Fprintf(out, "\nstatic void part%d(%s) {\n%s%s}\n", p.number, strings.Join(parameters, ", "), s.inline, &p.body)
	fmt.Fprintf(calls, "  part%d(%s);\n", p.number, strings.Join(arguments, ", "))
}
