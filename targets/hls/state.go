package hls

import (
	"errors"
	"fmt"
	"strings"

	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/graph/circuit"
	"github.com/alkaid-build/alkaid/graph/circuit/sim"
	"github.com/alkaid-build/alkaid/graph/num"
	"github.com/alkaid-build/alkaid/targets"
)

// A circuit's state is static variables or a struct, and a call is a cycle. It starts
// as a reset leaves it, so only a circuit that shows its controls needs an input for that.

// held is where a circuit keeps the value of an Input node.
type held struct {
	name string
	// address, unless graph.None, is an index into name.
	address graph.ID
}

func checkCircuit(d targets.Design) error {
	if d.Circuit != nil && len(d.Circuit.Blocks) > 0 {
		return errors.New("this back end has no C++ for the operators of a kernel with loadable weights; use verilog or vhdl")
	}
	return nil
}

// innerState names passed state wherever ports go by their local names.
const innerState = "state"

func (p *printer) stateType() string { return p.name + "_state" }

func (p *printer) stateParameter() string { return p.stateType() + " &" + innerState }

// afterState puts a text for the state, if that is passed, before a list of the ports.
func (p *printer) afterState(state, separator, ports string) string {
	switch {
	case p.state == "":
		return ports
	case ports == "":
		return state
	}
	return state + separator + ports
}

func (p *printer) stateDeclaration() string {
	if p.state == "" {
		return ""
	}
	return fmt.Sprintf("// What lasts from one call to the next. It starts as after a reset.\nstruct %s {\n  %[1]s();\n%s};\n\n", p.stateType(), p.members)
}

// planState declares a circuit's state, and returns the statements that end a cycle.
func (s *source) planState(c *circuit.Circuit) (updates []statement, err error) {
	m, err := sim.New(c)
	if err != nil {
		return nil, err
	}
	m.Reset()
	if c.Reset != circuit.Absent && !s.byCycle {
		s.held[c.Source(c.Reset).Elems[0]] = held{"0", graph.None}
	}
	declare := func(id graph.ID, format num.Format) string {
		s.held[id] = held{s.declareValue(fmt.Sprint("state", id), format, m.Get(id)), graph.None}
		return s.held[id].name
	}
	s.romText.WriteString("\n")
	for _, r := range c.Registers {
		port := c.Source(r.Value)
		name := declare(port.Elems[0], port.Format)
		updates = append(updates, s.update(enableOf(c, r.Enable, 0), held{name, graph.None}, port.Format, c.Sink(r.Next).Elems[0]))
		if r.Resets && s.byCycle {
			updates = append(updates, statement{write: func() {
				fmt.Fprintf(&s.part.body, "  if (%s) %s = %s;\n", s.input(c.Source(c.Reset).Elems[0]), name, s.raw(r.Initial, port.Format))
			}})
		}
	}
	for number, memory := range c.Memories {
		for lane := range memory.Lanes {
			name := s.declareLane(fmt.Sprintf("memory%d_%d", number, lane), m.Memories()[number], lane)
			for _, read := range memory.Reads {
				id, word := c.Source(read.Data).Elems[lane], held{name, c.Sink(read.Address).Elems[0]}
				if s.held[id] = word; read.Clocked {
					to, enable := declare(id, memory.Format), enableOf(c, read.Enable, 0)
					updates = append(updates, statement{[]graph.ID{enable, word.address}, func() { s.assign(enable, to, s.place(word)) }})
				}
			}
			for _, write := range memory.Writes {
				word := held{name, c.Sink(write.Address).Elems[0]}
				updates = append(updates, s.update(enableOf(c, write.Enable, lane), word, memory.Format, c.Sink(write.Data).Elems[lane]))
			}
		}
	}
	return updates, nil
}

func enableOf(c *circuit.Circuit, enable circuit.Sink, lane int) graph.ID {
	if enable == circuit.Absent {
		return graph.None
	}
	elems := c.Sink(enable).Elems
	return elems[min(lane, len(elems)-1)]
}

// stored returns the type of a value in the state. Whoever reads it restores the sign of a lone bit.
func (s *source) stored(f num.Format) integer {
	return integer{f.Bits, f.Signed && f.Bits >= s.narrowest}
}

func (s *source) raw(v num.Int, f num.Format) string {
	return s.constant(v, workingType(f.Bits, false))
}

// declareValue returns how the logic spells a new value in the state.
func (s *source) declareValue(name string, f num.Format, first num.Int) string {
	if s.state == "" {
		fmt.Fprintf(&s.romText, "static %s %s = %s;\n", s.alias(s.stored(f)), name, s.raw(first, f))
		return name
	}
	fmt.Fprintf(&s.fields, "  %s %s;\n", s.integer(f.Bits, s.stored(f).signed), name)
	fmt.Fprintf(&s.start, "  %s.%s = %s;\n", innerState, name, s.raw(first, f))
	return innerState + "." + name
}

// declareLane is declareValue for an array. Every lane has one, so that each has its own ports.
func (s *source) declareLane(name string, m *sim.Memory, lane int) string {
	used := m.Depth
	for used > 1 && m.Get((used-1)*m.Lanes+lane).Is(0) {
		used--
	}
	values := make([]string, used)
	for address := range values {
		values[address] = s.raw(m.Get(address*m.Lanes+lane), m.Format)
	}
	stored, list := s.stored(m.Format), strings.Join(values, ",\n  ")
	if s.state == "" {
		// The types' own constructors leave the other entries unset, which in static storage is 0.
		fmt.Fprintf(&s.romText, "static %s %s[%d] = {\n  %s};\n", s.alias(stored), name, m.Depth, list)
		return name
	}
	contents := "unsigned long long"
	if stored.bits > wordBits {
		contents = s.alias(workingType(stored.bits, false))
	}
	fmt.Fprintf(&s.fields, "  %s %s[%d];\n", s.integer(stored.bits, stored.signed), name, m.Depth)
	fmt.Fprintf(&s.start, "  const %s %s[%d] = {\n  %s};\n", contents, name, used, list)
	fmt.Fprintf(&s.start, "  for (int i = 0; i < %d; i++)\n    %s.%s[i] = i < %d ? %[3]s[i] : %[5]s;\n", m.Depth, innerState, name, used, s.raw(num.Int{}, m.Format))
	return innerState + "." + name
}

func (s *source) place(h held) string {
	if h.address == graph.None {
		return h.name
	}
	return fmt.Sprintf("%s[%s]", h.name, s.operand(h.address, workingType(1, false)))
}

func (s *source) update(enable graph.ID, to held, format num.Format, value graph.ID) statement {
	return statement{[]graph.ID{enable, to.address, value}, func() {
		s.assign(enable, s.place(to), s.operand(value, workingType(format.Bits, false)))
	}}
}

func (s *source) assign(enable graph.ID, to, value string) {
	if s.part.body.WriteString("  "); enable != graph.None {
		fmt.Fprintf(&s.part.body, "if (%s) ", s.operand(enable, workingType(1, false)))
	}
	fmt.Fprintf(&s.part.body, "%s = %s;\n", to, value)
}
