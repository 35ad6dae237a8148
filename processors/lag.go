package processors

import (
	"slices"

	"github.com/alkaid-build/alkaid/graph"
)

// Lag is the quickest way from any input to an output that only state can change.
type Lag struct {
	Input, Output string
	// Through names a piece of state for each iteration that passes on the way.
	Through []string
}

// arrival says how the inputs first reach a node.
type arrival struct {
	reached    bool
	iterations int
	from       feeder
}

// lags returns the longest first. It leaves out an output that an input
// changes at once, or that none changes.
func (d *dependences) lags() (lags []Lag) {
	inputs, arrivals := map[graph.ID]string{}, d.arrivals()
	for _, port := range d.machine.Inputs {
		for _, id := range port.Values {
			inputs[id] = port.Name
		}
	}
	for _, port := range d.machine.Outputs {
		id := graph.None
		for _, value := range port.Values {
			if a := arrivals[value]; a.reached && (id == graph.None || a.iterations < arrivals[id].iterations) {
				id = value
			}
		}
		if id == graph.None || arrivals[id].iterations == 0 {
			continue
		}
		lag := Lag{Output: port.Name}
		for ; arrivals[id].from.id != graph.None; id = arrivals[id].from.id {
			if arrivals[id].from.late {
				lag.Through = append(lag.Through, d.names[id])
			}
		}
		slices.Reverse(lag.Through)
		lag.Input = inputs[id]
		lags = append(lags, lag)
	}
	slices.SortStableFunc(lags, func(a, b Lag) int { return len(b.Through) - len(a.Through) })
	return lags
}

// arrivals spreads from the inputs, an iteration at a time.
func (d *dependences) arrivals() []arrival {
	type step struct {
		to   graph.ID
		from feeder
	}
	onward := make([][]step, len(d.graph.Nodes))
	for id := range graph.ID(len(onward)) {
		for arg := range d.graph.Operands(id) {
			onward[arg] = append(onward[arg], step{id, feeder{id: arg}})
		}
		for _, f := range d.feeders[id] {
			onward[f.id] = append(onward[f.id], step{id, f})
		}
	}
	var now, next []step
	for _, port := range d.machine.Inputs {
		for _, id := range port.Values {
			now = append(now, step{id, feeder{id: graph.None}})
		}
	}
	arrivals := make([]arrival, len(onward))
	for iterations := 0; len(now) > 0; iterations, now, next = iterations+1, next, nil {
		for ; len(now) > 0; now = now[1:] {
			if s := now[0]; !arrivals[s.to].reached {
				arrivals[s.to] = arrival{true, iterations, s.from}
				for _, after := range onward[s.to] {
					if after.from.late {
						next = append(next, after)
					} else {
						now = append(now, after)
					}
				}
			}
		}
	}
	return arrivals
}
