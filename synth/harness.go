package synth

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/alkaid-build/alkaid/targets"
)

// A design seldom has few enough port bits for a chip's pins. So before placement
// its inputs become one shift register, and each output feeds a register. This is
// done to the synthesised netlist, where it cannot change the design's own cells.

// flipFlop is a family's plain register cell, whose output is Q.
type flipFlop struct {
	kind, clock, data string
	parameters        map[string]string
}

// module is the part of Yosys's JSON that a placer needs. A bit is a net's number,
// or a string for a constant.
type module struct {
	Attributes json.RawMessage `json:"attributes"`
	Ports      map[string]port `json:"ports"`
	Cells      map[string]any  `json:"cells"`
	Nets       map[string]port `json:"netnames"`
}

type port struct {
	Direction string `json:"direction,omitempty"`
	Bits      []any  `json:"bits"`
}

// wrap returns a netlist whose only ports are a clock and one serial input.
func (f flipFlop) wrap(netlist []byte, top string) ([]byte, error) {
	var file struct{ Modules map[string]json.RawMessage }
	var m module
	if err := json.Unmarshal(netlist, &file); err != nil {
		return nil, err
	}
	if err := json.Unmarshal(file.Modules[top], &m); err != nil || m.Cells == nil || m.Nets == nil {
		return nil, fmt.Errorf("the netlist has no module %s", top)
	}
	last := m.lastNet()
	newNet := func() any { last++; return last }
	clock, serial := newNet(), newNet()
	if p := m.Ports[targets.Clock]; len(p.Bits) == 1 {
		clock = p.Bits[0]
		delete(m.Ports, targets.Clock)
	}
	previous := serial
	for _, name := range slices.Sorted(maps.Keys(m.Ports)) {
		for i, bit := range m.Ports[name].Bits {
			cell := fmt.Sprintf("harness$%s$%d", name, i)
			if m.Ports[name].Direction == "input" {
				m.Cells[cell], previous = f.cell(clock, previous, bit), bit
			} else if _, isNet := bit.(float64); isNet {
				m.Cells[cell] = f.cell(clock, bit, newNet())
			}
		}
	}
	m.Ports = map[string]port{targets.Clock: {"input", []any{clock}}, "harness$serial": {"input", []any{serial}}}
	return json.Marshal(map[string]any{"modules": map[string]module{top: m}})
}

func (m *module) lastNet() (last float64) {
	for _, net := range m.Nets {
		for _, bit := range net.Bits {
			if number, isNet := bit.(float64); isNet {
				last = max(last, number)
			}
		}
	}
	return max(last, 1) // 0 and 1 are never nets
}

func (f flipFlop) cell(clock, data, output any) map[string]any {
	cell := map[string]any{
		"type":            f.kind,
		"port_directions": map[string]string{f.clock: "input", f.data: "input", "Q": "output"},
		"connections":     map[string][]any{f.clock: {clock}, f.data: {data}, "Q": {output}},
	}
	if f.parameters != nil {
		cell["parameters"] = f.parameters
	}
	return cell
}
