package num

import "math/bits"

// OnesCount returns how many bits of |a| are set.
func (a Int) OnesCount() int {
	if a.wide == nil {
		return bits.OnesCount64(magnitude(a.word))
	}
	count := 0
	for _, w := range a.wide.Bits() {
		count += bits.OnesCount(uint(w))
	}
	return count
}
