package perf

// Mapping prices a design after its netlist has been covered with LUTs and carry
// chains. Where a part is present, its figure replaces the sum of node costs in a
// design's estimate. No optimiser reads it.
type Mapping struct {
	Area  AreaTerms  `yaml:"area,omitempty"`
	Delay DelayTerms `yaml:"delay_ns,omitempty"`
	// Margin is the share by which a routed design may be slower than Delay says
	// and still meet its clock.
	Margin float64 `yaml:"margin,omitempty"`
}

// AreaTerms holds a number for each kind of mapped cell: how many a design has,
// or how many of the tool's LUTs one stands for.
type AreaTerms struct {
	// Sum is a LUT that belongs to a carry chain, and Counter one that adds bits up without.
	// Where logic is restructured, any LUT that holds a whole function counts as a Sum.
	Sum     float64 `yaml:"sum"`
	Counter float64 `yaml:"counter"`
	Compare float64 `yaml:"compare"`
	Mux     float64 `yaml:"mux"`
	Gate    float64 `yaml:"gate"`
	// Table is a LUT that holds entries of a table, and TableMux one that chooses among them.
	Table    float64 `yaml:"table"`
	TableMux float64 `yaml:"table_mux"`
	Inverter float64 `yaml:"inverter"`
	// Shift is a shift register that fits a LUT.
	Shift float64 `yaml:"shift"`
	// Carry is a place on a carry chain.
	Carry float64 `yaml:"carry"`
	// Deep is an extra for a full Compare or Mux LUT on a slowest path, where tools trade area for speed.
	Deep float64 `yaml:"deep"`
	// DeepTable is the like for each LUT of a wide table that has a pattern.
	DeepTable float64 `yaml:"deep_table,omitempty"`
	// Restructured is a LUT of logic that was restructured before it was mapped, whatever it served.
	// Without this weight, no logic is.
	Restructured float64 `yaml:"restructured,omitempty"`
}

// List returns the terms in a fixed order.
func (t *AreaTerms) List() []*float64 {
	return []*float64{&t.Sum, &t.Counter, &t.Compare, &t.Mux, &t.Gate, &t.Table, &t.TableMux, &t.Inverter, &t.Shift, &t.Carry, &t.Deep, &t.DeepTable, &t.Restructured}
}

// DelayTerms holds a number for each kind of step on a path: how many the path
// has, or the nanoseconds of one.
type DelayTerms struct {
	// Register is the flip-flops at both ends.
	Register float64 `yaml:"register"`
	// LUT and Chain are a wire into a LUT or a carry chain, and Carry one place along the chain.
	LUT   float64 `yaml:"lut"`
	Chain float64 `yaml:"chain"`
	Carry float64 `yaml:"carry"`
	// Fanout is an extra for each doubling of a wire's readers, and Spread one on
	// every wire for each doubling of the design's size.
	Fanout float64 `yaml:"fanout"`
	Spread float64 `yaml:"spread"`
}

// List returns the terms in a fixed order.
func (t *DelayTerms) List() []*float64 {
	return []*float64{&t.Register, &t.LUT, &t.Chain, &t.Carry, &t.Fanout, &t.Spread}
}

// Weigh returns the sum of counts times their weights.
func Weigh(counts, weights []*float64) (total float64) {
	for i, count := range counts {
		total += float64(*count * *weights[i])
	}
	return total
}
