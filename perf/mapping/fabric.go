package mapping

import "github.com/alkaid-build/alkaid/perf"

// fabric is what sets a family's logic apart.
type fabric struct {
	lutInputs int
	// fullInputs makes a LUT well filled. Up to joinedInputs, multiplexers that take no LUT join several.
	fullInputs, joinedInputs int
	// pinPs holds the delays from the pins of a LUT of each size, fastest first.
	pinPs [widestCut + 1][widestCut]int32
	// sweeps says that the tool merges equal nodes, even those of chains.
	sweeps bool
	// restructures says that the figures here are close enough to the tool's for followTool,
	// and followsClosely that it pays to follow every step.
	restructures, followsClosely bool
	// selectChain says that a chain takes a LUT's exclusive or of its operands, and
	// forms the sum itself. Otherwise it takes the operands, and a LUT forms the sum.
	selectChain bool
	// pairedChain says that places come in pairs, whose LUTs are spent even on
	// a comparison, and can subtract.
	pairedChain bool
	// longestSoftSum is the widest sum that is left to plain logic.
	longestSoftSum int
	shiftRegisters bool
	// timesCells says that chains have the delays of AMD's cells, pin by pin.
	timesCells bool
	// These are the delays out of a register, and along one place of any other chain.
	registerPs, placePs int32
}

// Rough delays in picoseconds. They only tell the cover which paths have time to spare.
const lutPs, chainPs = 700, 300

func fabricOf(d *perf.Device) fabric {
	f := fabric{lutInputs: min(d.Logic.Table.LUTInputs, mostInputs), longestSoftSum: 2, placePs: 30}
	f.fullInputs = f.lutInputs - 1
	for size := range f.pinPs {
		f.pinPs[size] = [...]int32{lutPs, lutPs, lutPs, lutPs, lutPs, lutPs, lutPs, lutPs}
	}
	switch d.Family {
	case perf.ICE40:
		f.placePs, f.restructures = 125, true
	case perf.ECP5:
		f.pairedChain, f.longestSoftSum, f.restructures = true, 4, true
	case perf.UltraScalePlus:
		f.useYosysLibrary()
	default:
		f.selectChain = true
	}
	return f
}

// useYosysLibrary sets the delays that Yosys gives ABC for AMD's cells. Each pin's includes 300 ps of wire.
func (f *fabric) useYosysLibrary() {
	f.selectChain, f.shiftRegisters, f.sweeps, f.restructures = true, true, true, f.lutInputs == mostInputs
	f.followsClosely, f.fullInputs, f.joinedInputs = true, f.lutInputs, widestCut
	f.timesCells, f.registerPs = true, 303
	for size := range mostInputs + 1 {
		f.pinPs[size] = [...]int32{427, 538, 707, 772, 931, 942, 0, 0}
	}
	f.pinPs[7] = [...]int32{770, 824, 935, 1104, 1169, 1328, 1339, 0}
	f.pinPs[8] = [...]int32{765, 892, 946, 1057, 1226, 1291, 1450, 1461}
}
