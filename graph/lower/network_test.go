package lower

import (
	"math/bits"
	"math/rand/v2"
	"testing"

	"github.com/alkaid-build/alkaid/graph/tensor"
)

// A network sorts everything if it sorts zeros and ones. Each word holds 64 such cases.
func TestNetworksSortZerosAndOnes(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for _, network := range []tensor.Network{tensor.Smallest, tensor.Batcher, tensor.Bitonic} {
		for size := 1; size <= 40; size++ {
			for word := range 1 << 10 {
				items := make([]uint64, size)
				for lane := range 64 {
					pattern := uint64(word<<6 | lane)
					if size > 16 {
						pattern = r.Uint64()
					}
					for i := range items {
						items[i] |= pattern >> i & 1 << lane
					}
				}
				checkSorted(t, network, items, 0, size-1)
				if first := r.IntN(size); word%8 == 0 {
					checkSorted(t, network, items, first, first+r.IntN(size-first))
				}
			}
		}
	}
}

func checkSorted(t *testing.T, network tensor.Network, items []uint64, first, last int) {
	t.Helper()
	sorted := sortWith(network, items, first, last, func(x, y uint64) (uint64, uint64) { return x & y, x | y })
	for lane := range 64 {
		zeros := 0
		for _, item := range items {
			zeros += bits.OnesCount64(^item & (1 << lane))
		}
		for i := first; i <= last; i++ {
			if sorted[i]>>lane&1 == 1 != (i >= zeros) {
				t.Fatalf("network %d on %d items is wrong at %d of %d..%d", network, len(items), i, first, last)
			}
		}
	}
}

func TestNetworkSizesAreThePublishedOnes(t *testing.T) {
	for network, sizes := range map[tensor.Network]map[int]int{
		tensor.Smallest: {4: 5, 8: 19, 9: 25, 10: 29, 11: 35, 12: 39, 13: 45, 14: 51, 15: 56, 16: 60, 32: 185},
		tensor.Batcher:  {16: 63, 64: 543},
		tensor.Bitonic:  {16: 80, 64: 672},
	} {
		for size, want := range sizes {
			got := 0
			sortWith(network, make([]int, size), 0, size-1, func(x, y int) (int, int) { got++; return x, y })
			if got != want {
				t.Errorf("network %d on %d items has %d comparators, want %d", network, size, got, want)
			}
		}
	}
}
