package planner

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/alkaid-build/alkaid/cache"
	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/graph/num"
	"github.com/alkaid-build/alkaid/schema"
	"github.com/alkaid-build/alkaid/targets"
	"github.com/alkaid-build/alkaid/targets/hls"
	"github.com/alkaid-build/alkaid/targets/verilog"
	"github.com/alkaid-build/alkaid/targets/vhdl"
	"github.com/alkaid-build/alkaid/targets/xls"
	"github.com/alkaid-build/alkaid/verify"
)

// backEnd is a language that `emit` may name, and the way to execute it.
type backEnd struct {
	name    string
	reads   timing
	emit    func(targets.Design) ([]targets.File, error)
	execute func(context.Context, verify.Options, verify.Job) (verify.Trace, error)
	// simulators are the engines, beside the back end's own name, that select it.
	simulators []verify.Engine
	// native marks our own format, which gets no folder and needs no outside tool.
	native bool
	// blackboxes says that it can take a circuit as finished RTL; see isBlackbox.
	blackboxes bool
}

// timing is how much a back end is told about time.
type timing int

const (
	untimed   timing = iota
	goal             // the clock or stages asked for, as its own tool places the registers
	scheduled        // our registers
)

// backEnds is the table that manifests, build, test and run all read. The first is the default.
var backEnds = []backEnd{
	{name: "verilog", reads: scheduled, emit: verilog.Language.Project, execute: verify.Verilog, simulators: verify.Engines},
	{name: "vhdl", reads: scheduled, emit: vhdl.Language.Project, execute: verify.VHDL, simulators: []verify.Engine{verify.GHDL}},
	{name: "vitis", reads: goal, emit: withSamples(hls.Vitis), execute: verify.Vitis, blackboxes: true},
	{name: "oneapi", reads: untimed, emit: withSamples(hls.OneAPI), execute: verify.OneAPI},
	{name: "xls", reads: untimed, emit: xls.Emit, execute: verify.XLS},
	{name: "alir", reads: untimed, emit: emitALIR, execute: executeALIR, native: true},
}

// withSamples supplies an emitter with the inputs for its test bench.
func withSamples(emit func(targets.Design) ([]targets.File, error)) func(targets.Design) ([]targets.File, error) {
	return func(d targets.Design) ([]targets.File, error) {
		g := d.Graph
		if d.Circuit != nil { // its outputs are only ports, with nothing to aim at
			g = &graph.Graph{Nodes: g.Nodes, Inputs: g.Inputs}
		}
		d.Samples = benchSamples(g, d.II())
		return emit(d)
	}
}

func benchSamples(g *graph.Graph, ii int) [][]num.Int {
	const seed, most = 1, 32
	count := samplesFor(most, ii)
	rows, _ := verify.Stimulus(g, seed, count)
	return rows[:min(len(rows), count)]
}

func backEndNames() (names []string) {
	for _, b := range backEnds {
		names = append(names, b.name)
	}
	return names
}

// emitted returns the back ends that a target asks for.
func emitted(k *schema.Target) []backEnd {
	return slices.DeleteFunc(slices.Clone(backEnds), func(b backEnd) bool { return !slices.Contains(k.Emit, b.name) })
}

// Engines returns the names that select a back end for execution.
func Engines() (names []verify.Engine) {
	for _, b := range backEnds {
		names = append(append(names, verify.Engine(b.name)), b.simulators...)
	}
	return names
}

func (b backEnd) selectedBy(engine verify.Engine) bool {
	return string(engine) == b.name || slices.Contains(b.simulators, engine)
}

// findBackEnd returns the back end that has a name, or a simulator of that name.
func findBackEnd(name string) (backEnd, error) {
	for _, b := range backEnds {
		if b.selectedBy(verify.Engine(name)) {
			return b, nil
		}
	}
	return backEnd{}, fmt.Errorf("unknown back end or engine %q", name)
}

// folder returns where, in a target's outputs, the back end's files go.
func (b backEnd) folder() string {
	if b.native {
		return ""
	}
	return b.name + "/"
}

// checkPortKeys refuses the keys that only RTL can honour. Our own format holds
// the function and not its ports' timing, so it goes with any.
func (t *target) checkPortKeys() error {
	for _, b := range emitted(t.Target) {
		switch {
		case b.reads == scheduled || b.native || t.isBlackbox(b):
		case t.Interface != targets.Plain:
			return fmt.Errorf("the %s back end cannot give `interface: %s`; only verilog and vhdl can", b.name, targets.InterfaceNames[t.Interface])
		case t.PortRegisters:
			return fmt.Errorf("the %s back end cannot give `port_registers`; only verilog and vhdl can", b.name)
		}
	}
	return nil
}

// view returns the key and the design of a back end, which cover only what it reads.
func (t *target) view(b backEnd) (cache.Key, func() (targets.Design, error)) {
	if t.isBlackbox(b) {
		return t.blackboxView()
	}
	kind := "emit " + b.name
	if t.isIteration(b) {
		return t.iterationView(kind)
	}
	if b.reads == scheduled || t.assembled != nil && !t.isFunction(b) {
		return t.designKey(kind).With("period", fmt.Sprint(t.Timing.PeriodNS)), t.design
	}
	key := t.planner.key(kind).WithDigest("graph", t.optimized.digest(graphBlob)).With("name", t.Label.Name)
	d := targets.Design{Name: t.Label.Name, Unbound: t.assembled != nil && !b.native}
	if d.Unbound {
		key = key.With("operators", "unbound")
	}
	if b.reads == goal {
		d.Device, d.PeriodNs, d.Stages = t.device.Device, t.Timing.PeriodNS, t.Timing.Stages
		key = key.WithDigest("device", t.device.digest).With("goal", fmt.Sprint(t.Timing))
	}
	return key, func() (_ targets.Design, err error) {
		d.Graph, err = t.graph()
		return d, err
	}
}

// emit returns the step of a back end, whose outputs are named by their paths
// in the output folder.
func (t *target) emit(b backEnd) (*step, error) {
	if err := t.reachFunction(b); err != nil {
		return nil, err
	}
	kind := "emit"
	if t.isBlackbox(b) {
		if err := t.implementStalling(); err != nil {
			return nil, err
		}
		kind, b.emit = "blackbox", t.emitBlackbox
	} else if t.isIteration(b) {
		kind = "iteration" // which a farm is not sent, as it has no processor's declaration
	}
	key, design := t.view(b)
	return t.do(kind, key, func() (products []product, err error) {
		d, err := design()
		if err != nil {
			return nil, err
		}
		files, err := b.emit(d)
		for _, f := range files {
			products = append(products, product{name: path.Join(b.folder(), f.Path), data: f.Data})
		}
		return products, err
	})
}

// execute puts samples through the very files that a back end emits.
func (t *target) execute(ctx context.Context, b backEnd, o verify.Options, inputs [][]num.Int) (job verify.Job, trace verify.Trace, err error) {
	if !slices.Contains(b.simulators, o.Engine) {
		o.Engine = verify.Auto
	}
	if job.Files, err = t.emittedFiles(b); err != nil {
		return job, trace, err
	}
	_, design := t.view(b)
	if job.Design, err = design(); err != nil {
		return job, trace, err
	}
	job.Inputs, job.Stateful = inputs, t.Processor != nil
	job.ByCycle = job.Design.TakesCycles() && !t.isBlackbox(b)
	if job.Preamble, err = t.weightWrites(job.Design); err != nil {
		return job, trace, err
	}
	trace, err = b.execute(ctx, o, job)
	return job, trace, err
}

// emittedFiles returns a back end's files, with paths from its own folder.
func (t *target) emittedFiles(b backEnd) (files []targets.File, err error) {
	s, err := t.emit(b)
	if err != nil {
		return nil, err
	}
	for _, o := range s.outputs {
		data, err := s.bytes(o.Name)
		if err != nil {
			return nil, err
		}
		files = append(files, targets.File{Path: strings.TrimPrefix(o.Name, b.folder()), Data: data})
	}
	return files, nil
}
