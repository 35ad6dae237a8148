package xls

import (
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/alkaid-build/alkaid/graph/circuit"
	"github.com/alkaid-build/alkaid/graph/circuit/sim"
	"github.com/alkaid-build/alkaid/graph/num"
	"github.com/alkaid-build/alkaid/targets"
	"github.com/alkaid-build/alkaid/targets/netlist"
)

// state is what a circuit's function takes first and returns first: a tuple of
// the bits of all registers, and then an array for each memory.
type state struct {
	*circuit.Circuit
	name string
	// held lists the sources in those bits, lowest first, and lows says where each is.
	held []circuit.Source
	lows map[circuit.Source]int
	bits int
	// reads has the memory and address of each source that is a word read at once.
	reads map[circuit.Source]read
}

type read struct {
	memory  int
	address circuit.Sink
}

func newState(c *circuit.Circuit, name string) (*state, error) {
	if len(c.Blocks) > 0 {
		return nil, errors.New("there is no XLS IR for operators with loadable weights; use verilog or vhdl")
	}
	s := &state{Circuit: c, name: name, lows: map[circuit.Source]int{}, reads: map[circuit.Source]read{}}
	hold := func(source circuit.Source) {
		s.held, s.lows[source] = append(s.held, source), s.bits
		s.bits += targets.Width(*c.Source(source))
	}
	for _, r := range c.Registers {
		hold(r.Value)
	}
	for i, m := range c.Memories {
		for _, r := range m.Reads {
			if r.Clocked {
				hold(r.Data)
			} else {
				s.reads[r.Data] = read{i, r.Address}
			}
		}
	}
	return s, nil
}

func wordBits(m *circuit.Memory) int { return m.Lanes * m.Format.Bits }

func arrayType(m *circuit.Memory) string {
	return fmt.Sprintf("%s[%d]", bitsType(wordBits(m)), m.Depth)
}

func (s *state) tupleType() string {
	types := []string{bitsType(s.bits)}
	for i := range s.Memories {
		types = append(types, arrayType(&s.Memories[i]))
	}
	return tupleType(types)
}

// start returns a function that gives the state as a reset leaves it.
func (s *state) start(name string, id int) (string, error) {
	m, err := sim.New(s.Circuit)
	if err != nil {
		return "", err
	}
	m.Reset()
	var registers big.Int
	for _, source := range s.held {
		port := s.Source(source)
		for i, id := range port.Elems {
			place(&registers, s.lows[source]+i*port.Format.Bits, port.Format.Bits, m.Get(id))
		}
	}
	values := []string{fmt.Sprintf("%#x", &registers)}
	for _, memory := range m.Memories() {
		words := make([]string, memory.Depth)
		for address := range words {
			var word big.Int
			for lane := range memory.Lanes {
				place(&word, lane*memory.Format.Bits, memory.Format.Bits, memory.Get(address*memory.Lanes+lane))
			}
			words[address] = word.String()
		}
		values = append(values, "["+strings.Join(words, ", ")+"]")
	}
	return fmt.Sprintf("// The state after a reset.\nfn %s() -> %s {\n  ret literal.%d: %[2]s = literal(value=(%[4]s), id=%[3]d)\n}\n\n",
		name, s.tupleType(), id, strings.Join(values, ", ")), nil
}

func place(word *big.Int, low, bits int, v num.Int) {
	v = v.Wrap(bits, false)
	for i := range v.BitLen() {
		word.SetBit(word, low+i, v.Bit(i))
	}
}

// inner returns the node of a source that is no port.
func (p *printer) inner(source circuit.Source) string {
	s, width := p.state, targets.Width(p.g.Inputs[source])
	if r, ok := s.reads[source]; ok {
		return p.word(r.memory, p.array(r.memory), r.address)
	}
	if low, ok := s.lows[source]; ok {
		return p.slice(p.node(s.bits, "tuple_index", s.name, "index=0"), s.bits, low, width)
	}
	return p.node(width, "literal", "value=0") // the reset, for which a caller goes back to the start
}

func (p *printer) array(memory int) string {
	return p.typed(arrayType(&p.state.Memories[memory]), "tuple_index", p.state.name, fmt.Sprint("index=", memory+1))
}

func (p *printer) driven(sink circuit.Sink) netlist.Bits {
	return slices.Concat(p.net.Outputs[sink]...)
}

func (p *printer) indices(address circuit.Sink) string {
	return "indices=[" + p.vector(p.driven(address)) + "]"
}

func (p *printer) word(memory int, array string, address circuit.Sink) string {
	return p.node(wordBits(&p.state.Memories[memory]), "array_index", array, p.indices(address))
}

// loaded returns what a source holds next, given the value that an enable lets in.
func (p *printer) loaded(source circuit.Source, enable circuit.Sink, value string) string {
	if enable == circuit.Absent {
		return value
	}
	return p.choose(targets.Width(p.g.Inputs[source]), p.vector(p.driven(enable)), value, p.source(source))
}

// nextState returns the node of the state after a cycle.
func (p *printer) nextState() string {
	s := p.state
	var held, arrays []string
	for _, r := range s.Registers {
		next, bits := p.loaded(r.Value, r.Enable, p.vector(p.driven(r.Next))), s.Source(r.Value).Format.Bits
		if r.Resets && p.ports[s.Reset] != "" {
			next = p.choose(bits, p.ports[s.Reset], p.node(bits, "literal", fmt.Sprint("value=", r.Initial.Wrap(bits, false))), next)
		}
		held = append(held, next)
	}
	for i, m := range s.Memories {
		array := p.array(i)
		for _, r := range m.Reads {
			if r.Clocked {
				held = append(held, p.loaded(r.Data, r.Enable, p.word(i, array, r.Address)))
			}
		}
		for _, w := range m.Writes {
			array = p.written(i, array, w)
		}
		arrays = append(arrays, array)
	}
	return p.typed(s.tupleType(), "tuple", slices.Insert(arrays, 0, p.concat(s.bits, held))...)
}

func (p *printer) written(memory int, array string, w circuit.Write) string {
	enables, data, old := p.driven(w.Enable), p.driven(w.Data), p.word(memory, array, w.Address)
	width, pieces := len(data)/len(enables), make([]string, len(enables))
	for i := range pieces {
		pieces[i] = p.choose(width, p.vector(enables[i:i+1]), p.vector(data[i*width:][:width]), p.slice(old, len(data), i*width, width))
	}
	return p.typed(arrayType(&p.state.Memories[memory]), "array_update", array, p.concat(len(data), pieces), p.indices(w.Address))
}
