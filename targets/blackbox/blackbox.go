// Package blackbox presents a circuit to Vitis HLS as a function that C++ can call:
// a header and a C model, the RTL behind Vitis's pins, and the JSON that joins them.
//
// Every argument is a stream, so a caller relies on handshakes and not on counting
// cycles. That is what lets a block with no clock enable run on while its caller stalls.
package blackbox

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/graph/circuit"
	"github.com/alkaid-build/alkaid/perf"
	"github.com/alkaid-build/alkaid/targets"
	"github.com/alkaid-build/alkaid/targets/hls"
	"github.com/alkaid-build/alkaid/targets/rtl"
	"github.com/alkaid-build/alkaid/targets/verilog"
)

// Emit returns the files for a design whose circuit has a ready/valid handshake,
// computes a function, and is estimated to have a cost. The JSON comes first.
// The function may be nil if the circuit has no blocks.
func Emit(d targets.Design, function *graph.Graph, cost perf.Estimate) ([]targets.File, error) {
	box := hls.NewBlackbox(d)
	code, err := box.Files(function)
	if err != nil {
		return nil, err
	}
	d.Name = box.Name + "_core"
	core, err := verilog.Emit(d)
	if err != nil {
		return nil, err
	}
	hardware := append([]targets.File{{Path: box.Name + ".v", Data: wrapper(box, d)}}, core...)
	if err := checkNames(hardware, d.Circuit.Blocks, box.Name); err != nil {
		return nil, err
	}
	for i, f := range hardware {
		// Vitis's simulator wants a timescale in every file, as its own have one.
		if rtl.IsVerilog(f.Path) && !bytes.HasPrefix(f.Data, []byte("`timescale")) {
			hardware[i].Data = slices.Concat([]byte("`timescale 1ns / 1ps\n"), f.Data)
		}
	}
	text, err := describe(box, d, hardware, cost).encode()
	return slices.Concat([]targets.File{{Path: box.Name + ".json", Data: text}}, hardware, code), err
}

// checkNames refuses a block that is named as the wrapper, or whose file is.
func checkNames(hardware []targets.File, blocks []circuit.Block, name string) error {
	if slices.ContainsFunc(blocks, func(b circuit.Block) bool { return b.Module == name }) ||
		slices.ContainsFunc(hardware[1:], func(f targets.File) bool { return strings.EqualFold(f.Path, hardware[0].Path) }) {
		return fmt.Errorf("the blackbox is called %s, and so is an operator's module or file; rename one", name)
	}
	return nil
}
