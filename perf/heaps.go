package perf

// LargestHeapProduct is the most partial products that a heap takes in by itself.
const LargestHeapProduct = 144

// PrefersHeaps reports whether portable RTL for the device adds sums as heaps of
// bits, because its tool packs no ternary adders and its carry chain is known.
func (d *Device) PrefersHeaps() bool { return d.Family.HasAMDPrimitives() && !d.Adders.Ternary }
