package perf

// PrefersHeaps reports whether portable RTL for the device adds sums as heaps of
// bits, because its tool packs no ternary adders and its carry chain is known.
func (d *Device) PrefersHeaps() bool { return d.Family.HasAMDPrimitives() && !d.Adders.Ternary }
