// Package modulo runs calls on a limited number of units. It gives each call an
// instance and a cycle, such that a new sample can start every II cycles, and
// builds the circuit that feeds the instances and gathers their results.
//
// Cycles count from the one that takes a sample. A cycle modulo the II is its phase.
package modulo

import (
	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/graph/circuit"
	"github.com/alkaid-build/alkaid/graph/num"
	"github.com/alkaid-build/alkaid/perf"
)

// MaxII is the longest interval between samples, in cycles.
const MaxII = 1 << 16

// NoOrigin marks what comes from no one place in the source.
const NoOrigin = -1

// Problem is soft logic with calls cut out of it.
type Problem struct {
	// Logic is a finished graph. Its first Inputs and Outputs ports are the
	// module's. Its other inputs are the calls' results, and its other outputs
	// their operands.
	Logic           *graph.Graph
	Inputs, Outputs int
	// Steady counts the last of those Inputs that are no ports of the module. BuildSteady
	// gives their elements, which do not change while a sample is inside.
	Steady      int
	BuildSteady func(*circuit.Builder) []graph.ID

	Units     []Unit
	Operators []Operator
	// Calls depend only on earlier calls.
	Calls []Call

	// II, unless 0, is the interval between samples. Otherwise it is the least
	// that the units allow.
	II int
	// PeriodNs, unless 0, is a clock that the soft logic is to meet on Device.
	PeriodNs float64
	Device   *perf.Device
	// Valid asks for in_valid and out_valid, and Ready for in_ready and out_ready
	// as well. An II above 1 implies both.
	Valid, Ready bool
	// PortRegisters puts a register straight on every data port.
	PortRegisters bool
	// Stages, unless 0, is the exact latency, to which PortRegisters adds a cycle.
	Stages int
}

// exactLatency returns 0 if any latency will do.
func (p *Problem) exactLatency() int {
	if p.Stages > 0 && p.PortRegisters {
		return p.Stages + 1
	}
	return p.Stages
}

// Unit is a kind of hardware. The calls of all its operators share its instances.
type Unit struct {
	Name string
	// Instances, unless 0, is the most that may be built.
	Instances int
	// Inputs and Outputs are its lanes, each of which carries one value a cycle.
	Inputs  []Lane
	Outputs []num.Format
	// Stalls says that it stands still in cycles that are not enabled.
	Stalls bool
	// Combinational says that an output follows an input within a cycle.
	Combinational bool
	// Registered says that its outputs come straight from registers.
	Registered bool
	// Streams says that its calls are like positions in a picture: they take turns
	// on the instances, in order, and keep step with the units that feed them. Its
	// one operator is busy for a cycle, and gives all results in one cycle.
	Streams bool
	// Rings lets a stream read memories, within a cycle, in place of many taps.
	Rings bool
	// Setup is how many registers, spread through the multiplexers, lie between the
	// operands and the inputs. The cycles of results include them.
	Setup int
	// Build adds one instance and returns its output lanes. Enable is graph.None
	// unless every unit stalls and the module has back-pressure.
	Build func(b *circuit.Builder, instance int, inputs []graph.ID, enable graph.ID) []graph.ID
}

// Lane is an input of a unit. It takes the low bits of an operand that does not fit.
type Lane struct {
	Format num.Format
	// Rests says that the lane must be 0 whenever no call of a real sample
	// drives it, as a start pulse must. Other lanes then carry anything.
	Rests bool
}

// Operator is one way to use a unit.
type Operator struct {
	Name string
	Unit int
	// Busy is the least number of cycles from a call's start to that of the next
	// on the same instance.
	Busy int
	// Operands and Results say where and when each value passes. Modes and pulses
	// are operands that the logic gives a constant.
	Operands, Results []Slot
}

// Slot is a lane of a unit in a cycle, counted from the start of a call.
type Slot struct{ Lane, Cycle int }

// Any stands for an operand whose value does not matter.
const Any = -1

// Call is one use of an operator in each sample.
type Call struct {
	Operator int
	// Operands holds a column of Logic's outputs for each operand slot, and Results
	// a column of its inputs for each result slot. Columns count the elements of
	// all ports, as graph.Elements does. An operand may be Any.
	Operands, Results []int32
}

// Schedule says where and when the calls run.
type Schedule struct {
	II      int `json:"ii"`
	Latency int `json:"latency_cycles"`
	// Bound says, as a phrase, what keeps the II from being less.
	Bound string      `json:"bound"`
	Units []UnitUse   `json:"units"`
	Calls []Placement `json:"calls"`
	Legs  []Leg       `json:"legs"`
}

// UnitUse is how much of a unit a schedule takes.
type UnitUse struct {
	Name string `json:"name"`
	// Origin is for the caller to set, to a tensor node.
	Origin    int32 `json:"origin"`
	Instances int   `json:"instances"`
	Calls     int   `json:"calls"`
	// Busy sums the cycles for which those calls hold an instance.
	Busy int `json:"busy_cycles"`
}

// Placement is the place of one call.
type Placement struct {
	Operator string `json:"operator"`
	Unit     int    `json:"unit"`
	Instance int    `json:"instance"`
	Start    int    `json:"start"`
	// End is the cycle of its last result.
	End int `json:"end"`
}
