package mapping

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/alkaid-build/alkaid/perf"
	"github.com/alkaid-build/alkaid/targets"
	"github.com/alkaid-build/alkaid/targets/netlist"
)

// Sample is a design, and what a tool measured for it.
type Sample struct {
	Design targets.Design
	// LUT and DelayNs are 0 where they are not known.
	LUT     int
	DelayNs float64
}

// Weights that a fit starts from, and stays near where the samples say little.
var (
	plainArea  = perf.AreaTerms{Sum: 1, Counter: 1, Compare: 1, Mux: 1, Gate: 1, Table: 1, TableMux: 1, Inverter: 1, Shift: 1}
	plainDelay = perf.DelayTerms{Register: 1, LUT: 1, Chain: 0.8, Carry: 0.1}
)

// Fit returns a copy of a device whose estimates have the least relative
// error on the samples. The costs that steer the optimiser stay as they are, so
// the device builds the same logic as before.
func Fit(device *perf.Device, samples []Sample) (*perf.Device, error) {
	fitted := *device
	fitted.Mapping.Area = plainArea
	var area []observation
	var timed []timedCircuit
	for _, s := range samples {
		net, err := netlist.Lower(s.Design)
		if err != nil {
			return nil, err
		}
		circuit := Map(net, device)
		if s.LUT > 0 { // the weights serve both ways to cover a design
			area = append(area, observation{counts: circuit.Area.List(), value: float64(s.LUT)})
			if followed := followTool(net, device); followed != nil {
				circuit, fitted.Mapping.Area.Restructured = followed, 1
				area = append(area, observation{counts: circuit.Area.List(), value: float64(s.LUT)})
			}
		}
		if s.DelayNs > 0 {
			levels := slices.Max(costsOf(s.Design).Costs(s.Design.Graph).Arrivals(s.Design.Schedule))
			timed = append(timed, timedCircuit{circuit, levels, s.DelayNs})
		}
	}
	fitRobustly(fitted.Mapping.Area.List(), area)
	if len(timed) > 0 {
		fitTiming(&fitted, timed)
	}
	return &fitted, nil
}

type timedCircuit struct {
	*Circuit
	levels, ns float64
}

func fitTiming(d *perf.Device, timed []timedCircuit) {
	// Which path is slowest depends on the weights, so the two are found in turn.
	const rounds = 5
	weights, seen, once := plainDelay, make([]observation, len(timed)), 1.0
	for range rounds {
		for i, t := range timed {
			steps := t.SlowestPath(weights)
			seen[i] = observation{counts: steps.List(), value: t.ns}
		}
		weights = plainDelay
		leastSquares(weights.List(), seen)
	}
	excess := make([]float64, len(timed))
	for i, t := range timed {
		excess[i] = t.ns/t.delayNs(weights) - 1
		seen[i] = observation{counts: []*float64{&t.levels, &once}, value: t.ns}
	}
	slices.Sort(excess)
	d.Mapping.Delay, d.Mapping.Margin = weights, rounded(max(excess[len(excess)*95/100], 0))
	d.Timing = perf.Timing{NsPerLevel: 1, RegisterNs: 1}
	leastSquares([]*float64{&d.Timing.NsPerLevel, &d.Timing.RegisterNs}, seen)
	d.Timing.NsPerLevel = max(d.Timing.NsPerLevel, 1/precision)
}

// observation is counts whose weighted sum should be a measured value.
type observation struct {
	counts []*float64
	value  float64
	// doubt divides its error by 1 more than itself.
	doubt float64
}

const precision = 1000.0

func rounded(v float64) float64 { return math.Round(v*precision) / precision }

// fitRobustly is leastSquares, but an error beyond the usual counts only linearly.
// Otherwise the few designs on which the tool has been lucky or not would set the weights.
func fitRobustly(weights []*float64, seen []observation) {
	const rounds, usual = 10, 0.02
	starts := make([]float64, len(weights))
	for j, w := range weights {
		starts[j] = *w
	}
	for range rounds {
		for i, o := range seen {
			seen[i].doubt = math.Sqrt(max(math.Abs(perf.Weigh(o.counts, weights)/o.value-1)/usual, 1)) - 1
		}
		for j, w := range weights {
			*w = starts[j]
		}
		leastSquares(weights, seen)
	}
}

// leastSquares moves weights from their present values to the best that are not negative.
func leastSquares(weights []*float64, seen []observation) {
	// Moving a weight by 1 counts like an error of pull on one observation, and
	// a weight that came out negative is tied to 0.
	const pull, tie = 0.1, 1e6
	rows, goals := mat.NewDense(len(seen)+len(weights), len(weights), nil), mat.NewVecDense(len(seen)+len(weights), nil)
	for i, o := range seen {
		for j, count := range o.counts {
			rows.Set(i, j, *count/o.value/(1+o.doubt))
		}
		goals.SetVec(i, 1/(1+o.doubt))
	}
	hold := func(j int, near, strength float64) {
		rows.Set(len(seen)+j, j, strength)
		goals.SetVec(len(seen)+j, near*strength)
	}
	for j, w := range weights {
		hold(j, *w, pull)
	}
	var solution mat.VecDense
	for range len(weights) + 1 {
		_ = solution.SolveVec(rows, goals) // the held rows give the matrix full rank
		lowest := mat.Min(&solution)
		if rounded(lowest) >= 0 {
			break
		}
		hold(slices.Index(solution.RawVector().Data, lowest), 0, tie)
	}
	for j, w := range weights {
		*w = math.Abs(rounded(solution.AtVec(j)))
	}
}
