package hls

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/graph/circuit"
	"github.com/alkaid-build/alkaid/targets"
)

// streamBits is the widest word that needs no macro before the first ap_ header,
// so that a caller may include the headers of several blackboxes in any order.
const streamBits = 1024

// Stream is an argument of a blackbox. A call passes one word, which holds
// neighbouring elements of one port, the first of them lowest.
type Stream struct {
	Name   string
	Bits   int
	Output bool

	port         *port
	first, count int
}

// Blackbox is the C++ side of a circuit that Vitis HLS is to take as finished RTL.
type Blackbox struct {
	// Name is that of the function, and the stem of its files.
	Name string
	// Streams are its arguments. They carry the ports' bits in order.
	Streams []Stream

	core   targets.Design
	caller *printer
	// word and index name the variables that pack a stream.
	word, index string
	// pins names the variables of a C model that steps through cycles.
	pins string
}

// NewBlackbox names the function and the streams of a design with a circuit.
func NewBlackbox(d targets.Design) *Blackbox {
	stem := strings.TrimRight(spell(d.Name), "_")
	// Vitis makes a module of the caller, which must not take a block's name.
	if name := naming.Of(d).Module; slices.ContainsFunc(d.Circuit.Blocks, func(b circuit.Block) bool { return b.Module == name }) {
		d.Name = stem + "_top"
	}
	claim := naming.Beside(naming.Of(d))
	b := &Blackbox{Name: stem + "_blackbox", core: d, word: claim("word"), index: claim("i"), pins: claim("pins")}
	d.Circuit = nil
	b.caller = newPrinter(d, vitis)
	b.caller.includes = func(*printer) string { return fmt.Sprintf("#include \"%s.hpp\"\n", b.Name) }
	for i := range b.caller.ports {
		one := &b.caller.ports[i]
		most := max(streamBits/one.Format.Bits, 1)
		for first := 0; first < len(one.Elems); first += most {
			name, count := "fifo_"+strings.TrimRight(one.name, "_"), min(most, len(one.Elems)-first)
			if count < len(one.Elems) {
				name = fmt.Sprint(name, "_", first/most)
			}
			b.Streams = append(b.Streams, Stream{claim(name), count * one.Format.Bits, one.output, one, first, count})
		}
	}
	return b
}

// Files returns the blackbox's header and C model, and a caller that has the files and
// the signature that Vitis gives any design. The function, which may have sums of any
// size but no guards, is what the circuit computes. If it is nil, the C model steps
// through the cycles of the circuit, which must have no blocks.
func (b *Blackbox) Files(function *graph.Graph) ([]targets.File, error) {
	caller := *b.caller
	sameType := func(x, y graph.Port) bool { return x.Format == y.Format && len(x.Elems) == len(y.Elems) }
	if g := caller.design.Graph; function == nil {
		caller.design = b.core
	} else if caller.design.Graph = function; !slices.EqualFunc(g.Inputs, function.Inputs, sameType) || !slices.EqualFunc(g.Outputs, function.Outputs, sameType) {
		return nil, errors.New("internal error: the circuit and its function have different ports")
	}
	model := newPrinter(caller.design, vitis)
	model.name, model.entry, model.wideSums = b.Name, b.modelEntry, true
	source, err := model.source() // first, as it finds the widest expression
	if err != nil {
		return nil, err
	}
	bench, err := caller.bench()
	return []targets.File{
		{Path: b.Name + ".hpp", Data: b.header(model)},
		{Path: b.Name + ".cpp", Data: source},
		{Path: caller.name + ".hpp", Data: b.caller.header()},
		{Path: caller.name + ".cpp", Data: b.callerSource()},
		{Path: caller.name + "_tb.cpp", Data: bench},
		{Path: caller.name + ".tcl", Data: b.script()},
	}, err
}

func (s Stream) declare(reference string) string {
	return fmt.Sprintf("hls::stream<ap_uint<%d> > %s%s", s.Bits, reference, s.Name)
}

func (b *Blackbox) signature() string {
	var parameters []string
	for _, s := range b.Streams {
		parameters = append(parameters, "\n    "+s.declare("&"))
	}
	return fmt.Sprintf("void %s(%s)", b.Name, strings.Join(parameters, ","))
}

func (b *Blackbox) header(model *printer) []byte {
	var out bytes.Buffer
	fmt.Fprintf(&out, `// %s

#pragma once

%s#include <hls_stream.h>

// The RTL that %s.json describes. A call reads a word from each input, and
// writes one to each output. A word holds elements in C order, the first lowest.
`, banner, vitisIncludes(model), b.Name)
	for _, s := range b.Streams {
		direction, part := "in", ""
		if s.Output {
			direction = "out"
		}
		if s.count < len(s.port.Elems) {
			part = fmt.Sprintf("elements %d to %d of ", s.first, s.first+s.count-1)
		}
		fmt.Fprintf(&out, "//   %s (%s): %s%s\n", s.Name, direction, part, targets.Describe(s.port.Port, s.port.name))
	}
	fmt.Fprintf(&out, "%s;\n", b.signature())
	return out.Bytes()
}

// move writes the code that takes one side's streams into their ports, or else fills them from those.
func (b *Blackbox) move(out *strings.Builder, outputs, read bool) {
	for _, s := range b.Streams {
		if s.Output != outputs {
			continue
		}
		bits, loop, element, field := s.port.Format.Bits, "", s.port.name, b.word
		if s.port.isArray() {
			loop = fmt.Sprintf("for (int %s = 0; %[1]s < %d; %[1]s++)\n      ", b.index, s.count)
			element = fmt.Sprintf("%s[%d + %s]", element, s.first, b.index)
			field = fmt.Sprintf("%s.range(%d * %s + %d, %[2]d * %[3]s)", b.word, bits, b.index, bits-1)
		}
		if element += fmt.Sprintf(".range(%d, 0)", bits-1); read {
			fmt.Fprintf(out, "  {\n    ap_uint<%d> %s = %s.read();\n    %s%s = ap_uint<%d>(%s);\n  }\n", s.Bits, b.word, s.Name, loop, element, bits, field)
		} else {
			fmt.Fprintf(out, "  {\n    ap_uint<%d> %s = 0;\n    %s%s = ap_uint<%d>(%s);\n    %s.write(%[2]s);\n  }\n", s.Bits, b.word, loop, field, bits, element, s.Name)
		}
	}
}

// modelEntry is the C model's definition of the blackbox.
func (b *Blackbox) modelEntry(p *printer) string {
	var out strings.Builder
	fmt.Fprintf(&out, "%s {\n#pragma HLS INLINE off\n", b.signature())
	for _, one := range b.caller.ports {
		fmt.Fprintf(&out, "  %s %s;\n", one.element, one.at(one.name, len(one.Elems)))
	}
	b.move(&out, false, true)
	if p.byCycle {
		b.stepCycles(&out)
	} else {
		fmt.Fprintf(&out, "  %s_logic::run(%s);\n", p.name, b.caller.arguments())
	}
	b.move(&out, true, false)
	return out.String() + "}\n"
}

// stepCycles writes the code that offers the circuit a sample, and runs it until the result shows.
func (b *Blackbox) stepCycles(out *strings.Builder) {
	var inputs, outputs []string
	for _, one := range b.caller.ports {
		if one.output {
			outputs = append(outputs, one.name)
		} else {
			inputs = append(inputs, one.name)
		}
	}
	arguments := slices.Concat(inputs, []string{"0", b.pins + ".offered", "1"}, outputs, []string{b.pins + ".taken", b.pins + ".done"})
	fmt.Fprintf(out, `  struct {
    ap_uint<1> offered = 1, taken = 0, done = 0;
  } %s;
  while (!%[1]s.done) {
    %s_logic::run(%s);
    %[1]s.offered = %[1]s.offered && !%[1]s.taken;
  }
`, b.pins, b.Name, strings.Join(arguments, ", "))
}
