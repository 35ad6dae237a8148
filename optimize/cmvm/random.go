package cmvm

import "math/rand/v2"

// random is a generator that starts from the same seed every time.
type random struct{ source rand.PCG }

// below returns a number from 0 to n-1.
func (r *random) below(n int) int { return int(r.source.Uint64() >> 32 * uint64(n) >> 32) }

// unit returns a number above 0 and at most 1.
func (r *random) unit() float32 { return float32(r.source.Uint64()>>40+1) / (1 << 24) }

// tolerance returns the largest rise in cost that the Metropolis rule accepts
// this time.
func (r *random) tolerance(temperature float32) float32 {
	const ln2 = 0.693
	return float32(-ln2 * temperature * log2(float64(r.unit())))
}

// cooled returns the temperature after done of all steps.
func cooled(hot, cold float32, done, all int) float32 {
	return hot + float32((cold-hot)*(float32(done)/float32(all)))
}
