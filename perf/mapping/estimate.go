package mapping

import (
	"math"

	"github.com/alkaid-build/alkaid/perf"
	"github.com/alkaid-build/alkaid/targets"
	"github.com/alkaid-build/alkaid/targets/netlist"
)

// largestMapped is the most LUTs, by node costs, that are mapped. Mapping takes
// some 500 bytes and 2 microseconds for each.
const largestMapped = 1_000_000

// Estimate returns the estimate of a design. It counts the netlist's registers,
// and maps the netlist if the device has weights for that. Other figures, and the
// proportions of all the shares, come from the costs of the graph's nodes.
func Estimate(d targets.Design) (perf.Estimate, error) {
	e, err := estimateLogic(d)
	if d.Circuit != nil {
		d.Device.AddState(&e, d.Circuit)
	}
	return e, err
}

func estimateLogic(d targets.Design) (perf.Estimate, error) {
	model := d.Device.Mapping
	e := costsOf(d).Estimate(d.Logic(), d.Schedule)
	if d.Circuit != nil && d.Clocked() {
		e.DelayNs = math.Round((e.DelayNs+d.Device.Timing.RegisterNs)*1000) / 1000
	}
	if e.LUT > largestMapped {
		model = perf.Mapping{}
	}
	if model == (perf.Mapping{}) && (d.Latency() == 0 || d.Circuit != nil) {
		return e, nil
	}
	net, err := netlist.Lower(d)
	if err != nil {
		return e, err
	}
	if e.FF = flipFlops(net); model != (perf.Mapping{}) {
		price(&e, net, d.Device)
	}
	register := 0.0
	if d.Clocked() {
		register = d.Device.Timing.RegisterNs
	}
	scaleShares(&e, max(e.DelayNs-register, 0))
	return e, nil
}

// price sets the figures that a device has weights for.
func price(e *perf.Estimate, net *netlist.Netlist, device *perf.Device) {
	model, circuit := device.Mapping, circuitOf(net, device)
	if model.Area != (perf.AreaTerms{}) {
		e.LUT = int(math.Round(perf.Weigh(circuit.Area.List(), model.Area.List())))
	}
	if model.Delay != (perf.DelayTerms{}) {
		e.DelayNs = math.Round(circuit.delayNs(model.Delay)*1000) / 1000
	}
}

// circuitOf returns the cover that a device's weights are for.
func circuitOf(net *netlist.Netlist, device *perf.Device) *Circuit {
	if device.Mapping.Area.Restructured > 0 {
		if followed := followTool(net, device); followed != nil {
			return followed
		}
	}
	return Map(net, device)
}

// SafePeriod returns the clock period in nanoseconds that a design is expected to
// meet once routed. The device must have delay weights.
func SafePeriod(d targets.Design) (float64, error) {
	model := d.Device.Mapping
	if e := costsOf(d).Estimate(d.Logic(), d.Schedule); e.LUT > largestMapped {
		return e.DelayNs * (1 + model.Margin), nil
	}
	net, err := netlist.Lower(d)
	if err != nil {
		return 0, err
	}
	return circuitOf(net, d.Device).delayNs(model.Delay) * (1 + model.Margin), nil
}

func costsOf(d targets.Design) *perf.Device {
	if d.Primitives {
		return d.Device.WithPrimitives()
	}
	return d.Device
}

func (c *Circuit) delayNs(weights perf.DelayTerms) float64 {
	steps := c.SlowestPath(weights)
	return perf.Weigh(steps.List(), weights.List())
}

func flipFlops(net *netlist.Netlist) (count int) {
	for i := range net.Cells {
		if c := &net.Cells[i]; c.Op == netlist.Register {
			count += int(c.Width)
		}
	}
	return count
}

// scaleShares makes the shares add up to the estimate's totals again.
func scaleShares(e *perf.Estimate, logicNs float64) {
	var total perf.Share
	for _, s := range e.ByOrigin {
		total.LUT, total.FF, total.DelayNs = total.LUT+s.LUT, total.FF+s.FF, total.DelayNs+s.DelayNs
	}
	counted, given := 0, 0
	for i := range e.ByOrigin {
		s := &e.ByOrigin[i]
		if s.LUT > 0 && int(math.Round(total.LUT)) != e.LUT {
			s.LUT *= float64(e.LUT) / total.LUT
		}
		if s.DelayNs > 0 {
			s.DelayNs *= logicNs / total.DelayNs
		}
		if s.FF > 0 {
			counted += s.FF
			s.FF = e.FF*counted/total.FF - given
			given += s.FF
		}
	}
}
