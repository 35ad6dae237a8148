// Command estimates measures how close the estimates come to synthesis, on
// designs that no device was fitted to. Run it from the repository's root:
//
//	go run ./bench/estimates [-unseen] [area|delay|clocks|speed]...
//
// Synthesis results are cached, so a second run takes seconds.
package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"log"
	"math"
	"os"
	"os/signal"
	"slices"
	"time"

	"github.com/alkaid-build/alkaid/planner"
	"github.com/alkaid-build/alkaid/schema"
)

var (
	corpus = flag.String("corpus", "../shared", "`folder` whose kernels and models join the examples, if it exists")
	fewest = flag.Int("fewest", 20, "leave out designs estimated at fewer `LUTs`, where one LUT is a large error")
	most   = flag.Int("most", 2500, "leave out designs estimated at more `LUTs`")
	unseen = flag.Bool("unseen", false, "take the designs in bench/estimates/unseen in place of the examples and the corpus")
	device = flag.String("device", "", "built-in `device` in place of each study's own")
	jobs   = flag.Int("j", 1, "tools to run at once")
)

// study is one way to build all the designs.
type study struct {
	device string
	// timing returns how to pipeline a design that asks for something itself.
	timing func(index int, own schema.Timing) schema.Timing
}

var studies = map[string]study{
	"area": {"ultrascale-plus-yosys", func(_ int, own schema.Timing) schema.Timing { return own }},
	"delay": {"ice40", func(_ int, own schema.Timing) schema.Timing {
		if own.PeriodNS > 0 { // such clocks are meant for faster chips
			return schema.Timing{Stages: 3}
		}
		return own
	}},
	"clocks": {"ice40", func(index int, _ schema.Timing) schema.Timing {
		return schema.Timing{PeriodNS: []float64{8, 10, 12.5}[index%3]}
	}},
}

func main() {
	log.SetFlags(0)
	flag.Parse()
	if err := run(flag.Args()); err != nil {
		log.Fatal(err)
	}
}

func run(names []string) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	dir, err := os.MkdirTemp("", "alkaid-estimates-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if err := writePool(dir, *corpus); err != nil {
		return err
	}
	if len(names) == 0 {
		names = []string{"area", "delay", "clocks"}
	}
	for _, name := range names {
		switch s, known := studies[name]; {
		case name == "speed":
			err = speed()
		case !known:
			err = fmt.Errorf("unknown study %q", name)
		default:
			s.device = cmp.Or(*device, s.device)
			fmt.Printf("== %s on %s\n", name, s.device)
			err = s.run(ctx, dir)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s study) run(ctx context.Context, dir string) error {
	p, kernels, err := openPool(dir)
	if err != nil {
		return err
	}
	for i, k := range kernels {
		k.Device, k.Timing, k.Budget, k.Emit = s.device, s.timing(i, k.Timing), nil, nil
	}
	var chosen []*schema.Target
	for i, b := range p.Breakdowns(kernels) {
		if b.Err != nil {
			fmt.Printf("%s was not built: %v\n", b.Label, b.Err)
		} else if lut := b.Report.Estimate.LUT; lut >= *fewest && lut <= *most {
			chosen = append(chosen, kernels[i])
		}
	}
	var t tally
	for batch := range slices.Chunk(chosen, max(*jobs, 1)) {
		for _, r := range p.Synth(ctx, batch, planner.SynthOptions{Limit: 3 * time.Minute}) {
			t.add(r)
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
	}
	t.print()
	return nil
}

// tally collects relative errors.
type tally struct {
	lut, ff, delay []float64
	pipelined, met int
}

func (t *tally) add(r planner.Synthesised) {
	if r.Err != nil {
		fmt.Printf("%s was not measured: %v\n", r.Label, r.Err)
		return
	}
	m, e := r.Measured, r.Report.Estimate
	fmt.Printf("%-42s", r.Label)
	compare := func(errors *[]float64, unit string, measured, estimated float64) {
		if measured > 0 {
			*errors = append(*errors, math.Abs(estimated/measured-1))
			fmt.Printf("  %6.5g %s, estimate %+3.0f%%", measured, unit, 100*(estimated/measured-1))
		}
	}
	compare(&t.lut, "LUT", float64(m.LUT), float64(e.LUT))
	compare(&t.delay, "ns", m.DelayNs, e.DelayNs)
	compare(&t.ff, "FF", float64(m.FF), float64(e.FF))
	if r.PeriodNs > 0 && m.DelayNs > 0 && r.Report.LatencyCycles > 1 {
		if t.pipelined++; m.DelayNs <= r.PeriodNs {
			t.met++
		}
		fmt.Printf("  %d stages, slack %+.2f ns", r.Report.LatencyCycles, r.PeriodNs-m.DelayNs)
	}
	fmt.Println()
}

func (t *tally) print() {
	for i, errors := range [][]float64{t.lut, t.delay, t.ff} {
		if len(errors) > 0 {
			slices.Sort(errors)
			percentile := func(p int) float64 { return 100 * errors[(len(errors)*p+99)/100-1] }
			fmt.Printf("%s error on %d designs: median %.1f%%, 90th percentile %.1f%%, worst %.1f%%\n",
				[]string{"LUT", "Delay", "FF"}[i], len(errors), percentile(50), percentile(90), percentile(100))
		}
	}
	if t.pipelined > 0 {
		fmt.Printf("%d of %d designs with several stages meet their clock\n", t.met, t.pipelined)
	}
}
