package vhdl

import (
	"fmt"

	"github.com/alkaid-build/alkaid/graph/circuit"
	"github.com/alkaid-build/alkaid/targets"
	"github.com/alkaid-build/alkaid/targets/netlist"
	"github.com/alkaid-build/alkaid/targets/rtl"
)

const (
	edgeStart = "  process (" + targets.Clock + ") begin\n    if rising_edge(" + targets.Clock + ") then\n"
	edgeEnd   = "    end if;\n  end process;\n"
)

func (p *printer) declareState(c *circuit.Circuit) {
	for _, r := range c.Registers {
		p.declareSource(r.Value)
		p.Put(" := ")
		p.initial(r)
		p.Put(";\n")
	}
	for i, m := range c.Memories {
		p.declareMemory(i, m)
		for _, read := range m.Reads {
			p.declareSource(read.Data)
			p.Put(" := (others => '0');\n")
		}
	}
	p.declareBlocks(c)
}

func (p *printer) declareSource(s circuit.Source) {
	p.Put("  signal ", p.Inner.Sources[s], " : unsigned")
	p.bounds(0, targets.Width(p.Logic.Inputs[s]))
}

func (p *printer) initial(r circuit.Register) {
	bits := p.Logic.Inputs[r.Value].Format.Bits
	p.literal(r.Initial.Wrap(bits, false), bits)
}

// declareMemory gives every address a word, since a glitch that left the array would end a simulation.
func (p *printer) declareMemory(number int, m circuit.Memory) {
	bits, typeName := m.Lanes*m.Format.Bits, func(int) { p.Numbered(rtl.WordKind, number) }
	p.Fill(fmt.Sprintf("  type $0 is array (0 to %d) of unsigned(%d downto 0);\n  signal %s : $0 := (\n", 1<<len(p.Driven(m.Reads[0].Address))-1, bits-1, p.Inner.Memories[number]), typeName)
	for address := 0; address*m.Lanes < len(m.Contents); address++ {
		p.Put(fmt.Sprintf("    %d => ", address))
		p.literal(m.Word(address), bits)
		p.Put(",\n")
	}
	p.Put("    others => (others => '0'));\n")
}

func (p *printer) driveState(c *circuit.Circuit) {
	const groupRegisters = 4096
	for _, group := range p.RegisterGroups(groupRegisters) {
		p.registerGroup(group)
	}
	for i, m := range c.Memories {
		p.memoryPorts(p.Inner.Memories[i], m)
	}
	for i, b := range c.Blocks {
		p.block(p.Inner.Blocks[i], b)
	}
}

// when writes statements of a clocked process that count where a bit is set.
func (p *printer) when(enable netlist.Bit, statements func(indent string)) {
	const indent = "      "
	switch enable {
	case netlist.Zero:
	case netlist.One:
		statements(indent)
	default:
		p.Fill(indent+"if $0 = '1' then\n", func(int) { p.bit(enable) })
		statements(indent + "  ")
		p.Put(indent, "end if;\n")
	}
}

func (p *printer) registerGroup(group rtl.RegisterGroup) {
	load := func(indent string, value func(circuit.Register)) {
		for _, r := range group.Registers {
			p.Fill(indent+p.Inner.Sources[r.Value]+" <= $0;\n", func(int) { value(r) })
		}
	}
	p.Put("\n", edgeStart)
	p.when(group.Enable, func(indent string) { load(indent, func(r circuit.Register) { p.vector(p.Driven(r.Next)) }) })
	if group.Resets {
		p.Put("      if ", targets.Reset, " = '1' then\n")
		load("        ", p.initial)
		p.Put("      end if;\n")
	}
	p.Put(edgeEnd)
}

func (p *printer) memoryPorts(name string, m circuit.Memory) {
	word := func(address circuit.Sink) { p.Fill(name+"(to_integer($0))", func(int) { p.vector(p.Driven(address)) }) }
	fetch := func(indent string, read circuit.Read) {
		p.Fill(indent+p.Inner.Sources[read.Data]+" <= $0;\n", func(int) { word(read.Address) })
	}
	p.Put("\n", edgeStart)
	for _, read := range m.Reads {
		if read.Clocked {
			p.when(p.Enabled(read.Enable), func(indent string) { fetch(indent, read) })
		}
	}
	for _, write := range m.Writes {
		enables, data := p.Driven(write.Enable), p.Driven(write.Data)
		width := len(data) / len(enables)
		for i, enable := range enables {
			p.when(enable, func(indent string) {
				p.Put(indent)
				if word(write.Address); len(enables) > 1 {
					p.bounds(i*width, width)
				}
				p.Fill(" <= $0;\n", func(int) { p.vector(data[i*width:][:width]) })
			})
		}
	}
	p.Put(edgeEnd)
	for _, read := range m.Reads {
		if !read.Clocked {
			fetch("  ", read)
		}
	}
}
