package verilog

import (
	"strings"

	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/targets"
)

// Clock is the name of a pipelined module's clock port.
const Clock = "clk"

// Names holds what a design's module and ports are called in Verilog.
type Names struct {
	Module          string
	Inputs, Outputs []string
}

// NamesOf returns the names that Emit uses. A character other than an ASCII
// letter, a digit or "_" becomes "_", and a name that is empty or starts with a
// digit gets "_" in front. Then "_" is appended for as long as the name is a
// reserved word, "clk" or taken. The module chooses first, then the ports whose
// names need no change, and outputs before inputs.
func NamesOf(d targets.Design) Names {
	g, taken := d.Graph, map[string]bool{Clock: true}
	free := func(name string) bool { return !taken[name] && !reserved[name] }
	claim := func(name string) string {
		for name = identifier(name); !free(name); {
			name += "_"
		}
		taken[name] = true
		return name
	}
	names := Names{claim(d.Name), make([]string, len(g.Inputs)), make([]string, len(g.Outputs))}
	for _, rename := range []bool{false, true} {
		assign := func(names []string, ports []graph.Port) {
			for i, p := range ports {
				if names[i] == "" && (rename || identifier(p.Name) == p.Name && free(p.Name)) {
					names[i] = claim(p.Name)
				}
			}
		}
		assign(names.Outputs, g.Outputs)
		assign(names.Inputs, g.Inputs)
	}
	return names
}

func identifier(name string) string {
	name = strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' {
			return r
		}
		return '_'
	}, name)
	if name == "" || name[0] <= '9' {
		return "_" + name
	}
	return name
}

// separator returns what to put between the kind and the number of an inner
// name, so that none can be the name of the module or a port.
func (n Names) separator() string {
	outer := append(append([]string{n.Module}, n.Inputs...), n.Outputs...)
	separator := "_"
	for _, name := range outer {
		for _, kind := range append(kinds[:], tableKind, indexKind, partKind) {
			rest, ok := strings.CutPrefix(name, kind)
			if number := strings.TrimLeft(rest, "_"); ok && number != "" && number[0] <= '9' {
				separator = max(separator, rest[:len(rest)-len(number)]+"_")
			}
		}
	}
	return separator
}

// reserved holds the keywords of Verilog and SystemVerilog, the words that
// Icarus and Verilator add to them, and the device cells that a module may use.
var reserved = wordSet(`
	accept_on alias always always_comb always_ff always_latch and assert assign assume automatic
	before begin bind bins binsof bit break buf bufif0 bufif1 byte case casex casez cell chandle
	checker class clocking cmos config const constraint context continue cover covergroup coverpoint
	cross deassign default defparam design disable dist do edge else end endcase endchecker endclass
	endclocking endconfig endfunction endgenerate endgroup endinterface endmodule endpackage
	endprimitive endprogram endproperty endsequence endspecify endtable endtask enum event eventually
	expect export extends extern final first_match for force foreach forever fork forkjoin function
	generate genvar global highz0 highz1 if iff ifnone ignore_bins illegal_bins implements implies
	import incdir include initial inout input inside instance int integer interconnect interface
	intersect join join_any join_none large let liblist library local localparam logic longint
	macromodule matches medium modport module nand negedge nettype new nexttime nmos nor
	noshowcancelled not notif0 notif1 null or output package packed parameter pmos posedge primitive
	priority program property protected pull0 pull1 pulldown pullup pulsestyle_ondetect
	pulsestyle_onevent pure rand randc randcase randsequence rcmos real realtime ref reg reject_on
	release repeat restrict return rnmos rpmos rtran rtranif0 rtranif1 s_always s_eventually
	s_nexttime s_until s_until_with scalared sequence shortint shortreal showcancelled signed small
	soft solve specify specparam static string strong strong0 strong1 struct super supply0 supply1
	sync_accept_on sync_reject_on table tagged task this throughout time timeprecision timeunit tran
	tranif0 tranif1 tri tri0 tri1 triand trior trireg type typedef union unique unique0 unsigned
	until until_with untyped use uwire var vectored virtual void wait wait_order wand weak weak0
	weak1 while wildcard wire with within wor xnor xor

	bool mailbox process randomize semaphore std wone wreal

	CARRY4 CARRY8 LUT6_2`)

func wordSet(text string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(text) {
		set[word] = true
	}
	return set
}
