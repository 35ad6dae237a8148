package verify

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/graph/num"
	"github.com/alkaid-build/alkaid/targets"
)

// script is a job, cycle by cycle. A test bench only plays and records rows, so
// the handshake is planned and judged here, once for every language.
type script struct {
	Job
	// pins has a row for each cycle, and the design's Controls as further ports.
	pins Job
	// delay is how many cycles after a row is applied its outputs are recorded.
	delay int
	// cycles is empty for a design with no handshake.
	cycles []cycle
}

// cycle is what is at the ports just before a clock edge.
type cycle struct {
	reset, inValid, inReady, outValid, outReady bool
	// offered is the sample on the inputs. If outValid, shown is the one whose
	// result is on the outputs, or doomed.
	offered, shown int
}

// A stage holds a sample's number, nothing, or a sample that a reset will discard.
const empty, doomed = -1, -2

func (c cycle) level(port string) bool {
	switch port {
	case targets.Reset:
		return c.reset
	case targets.InValid:
		return c.inValid
	case targets.InReady:
		return c.inReady
	case targets.OutValid:
		return c.outValid
	}
	return c.outReady
}

func newScript(job Job, seed uint64) *script {
	d := job.Design
	if d.Interface == targets.Plain || len(job.Inputs) == 0 {
		return &script{Job: job, pins: withControls(job), delay: d.Latency()}
	}
	s := &script{Job: job, pins: withControls(job), cycles: planCycles(d, len(job.Inputs), seed)}
	inputs, _ := d.Controls()
	s.pins.Inputs = nil
	for _, c := range s.cycles {
		row := slices.Clone(job.Inputs[c.offered])
		for _, port := range inputs {
			row = append(row, levels[c.level(port)])
		}
		s.pins.Inputs = append(s.pins.Inputs, row)
	}
	return s
}

var levels = map[bool]num.Int{false: num.I(0), true: num.I(1)}

// withControls returns a job whose graph has only ports: the data, and then the controls.
func withControls(job Job) Job {
	extend := func(ports []graph.Port, controls []string) []graph.Port {
		ports = slices.Clone(ports)
		for _, name := range controls {
			ports = append(ports, graph.Port{Name: name, Format: num.Format{Bits: 1}, Elems: []graph.ID{graph.None}})
		}
		return ports
	}
	inputs, outputs := job.Design.Controls()
	job.Design.Graph = &graph.Graph{Inputs: extend(job.Design.Graph.Inputs, inputs), Outputs: extend(job.Design.Graph.Outputs, outputs)}
	return job
}

// pipe follows samples through a design that keeps to its interface.
type pipe struct {
	stages []int
	cycles []cycle
}

// step adds a cycle, in which a sample is offered unless it is empty, and reports whether it was taken.
func (p *pipe) step(c cycle, sample int) (taken bool) {
	if c.inValid, c.shown = sample != empty, sample; len(p.stages) == 0 {
		c.inReady = c.outReady
	} else {
		c.shown = p.stages[0]
		c.inReady = !c.reset && (c.outReady || c.shown == empty)
	}
	if c.outValid = c.shown != empty; c.reset {
		p.stages = slices.Repeat([]int{empty}, len(p.stages))
	} else if c.inReady {
		p.stages = append(p.stages, sample)[1:]
	}
	p.cycles = append(p.cycles, c)
	return c.inValid && c.inReady
}

// planCycles resets a full pipeline, and sends a quarter of the samples at full
// rate. Then both ends stall at random, and last the pipeline drains and idles.
func planCycles(d targets.Design, samples int, seed uint64) []cycle {
	const spell, idle = 16, 2 // cycles
	random, stalls := rand.New(rand.NewPCG(seed, 2)), d.Interface == targets.AXIS
	p := &pipe{stages: make([]int, d.Latency())}
	if d.Latency() > 0 {
		p.step(cycle{reset: true, outReady: !stalls}, empty)
		for range d.Latency() {
			p.step(cycle{outReady: !stalls}, doomed)
		}
		p.step(cycle{reset: true, outReady: !stalls}, doomed)
	}
	next, waiting, sourceOdds, sinkOdds := 0, false, 0, 0 // of a stall, in four
	for hurry := true; next < samples || slices.Max(append([]int{empty}, p.stages...)) != empty; {
		if next >= samples/4 && (hurry || len(p.cycles)%spell == 0) {
			hurry, sourceOdds, sinkOdds = false, random.IntN(4), random.IntN(4)
		}
		c, sample := cycle{offered: random.IntN(samples), outReady: !stalls || random.IntN(4) >= sinkOdds}, empty
		if waiting || next < samples && random.IntN(4) >= sourceOdds {
			c.offered, sample, waiting = next, next, true
		}
		if p.step(c, sample) {
			next, waiting = next+1, false
		}
	}
	for range idle {
		p.step(cycle{outReady: true}, empty)
	}
	return p.cycles
}

// results checks the handshake in a trace of pins, and returns the trace of the samples.
func (s *script) results(pins Trace) (Trace, error) {
	t := Trace{Engine: pins.Engine, Ports: s.Design.Graph.Outputs, Unknown: map[Position]bool{}}
	if len(s.cycles) == 0 {
		t.Outputs, t.Unknown = pins.Outputs, pins.Unknown
		return t, nil
	}
	columns := graph.Columns(t.Ports)
	for i, c := range s.cycles {
		if err := s.checkControls(pins, i, columns); err != nil {
			return t, err
		}
		switch row := pins.Outputs[i][:columns]; {
		case c.shown < 0 || c.reset:
		case c.shown == len(t.Outputs):
			for column := range row {
				if pins.Unknown[Position{i, column}] {
					t.Unknown[Position{c.shown, column}] = true
				}
			}
			t.Outputs = append(t.Outputs, row)
		case !slices.EqualFunc(row, t.Outputs[c.shown], num.Int.Equal):
			return t, fmt.Errorf("in cycle %d of %s, the result of sample %d changed while it waited", i, t.Engine, c.shown+1)
		}
	}
	return t, nil
}

func (s *script) checkControls(pins Trace, cycle, firstColumn int) error {
	c := s.cycles[cycle]
	if cycle == 0 && c.reset { // nothing is known yet
		return nil
	}
	_, outputs := s.Design.Controls()
	for i, port := range outputs {
		if want := levels[c.level(port)]; pins.Unknown[Position{cycle, firstColumn + i}] || !pins.Outputs[cycle][firstColumn+i].Equal(want) {
			return fmt.Errorf("in cycle %d of %s, %s should be %s and is not", cycle, pins.Engine, port, want)
		}
	}
	return nil
}
