package lower

import (
	"math/bits"
	"slices"

	"github.com/alkaid-build/alkaid/graph/tensor"
)

// exchange returns the lesser and the greater of two items.
type exchange[T any] func(x, y T) (T, T)

// sortWith sorts through a network. Only results first to last need be right.
func sortWith[T any](network tensor.Network, items []T, first, last int, order exchange[T]) []T {
	items = slices.Clone(items)
	if network == tensor.Bitonic {
		bitonicSort(items, order)
		return items
	}
	if fromTop := len(items) - first; fromTop <= last {
		copy(items[first:], mergeSort(network, items, fromTop, order.reversed()))
		slices.Reverse(items[first:])
	} else {
		copy(items, mergeSort(network, items, last+1, order))
	}
	return items
}

func (order exchange[T]) reversed() exchange[T] {
	return func(x, y T) (T, T) {
		low, high := order(x, y)
		return high, low
	}
}

// mergeSort returns the keep least items in order. What cannot be among them is
// dropped before each merge.
func mergeSort[T any](network tensor.Network, items []T, keep int, order exchange[T]) []T {
	size := len(items)
	switch {
	case size == 1:
		return items
	case network == tensor.Smallest && size < len(smallestNetworks) && smallestNetworks[size] != "" && 2*keep > size:
		items = slices.Clone(items)
		applyNetwork(smallestNetworks[size], items, order)
	default:
		half := size / 2
		items = oddEvenMerge(mergeSort(network, items[:half], keep, order), mergeSort(network, items[half:], keep, order), order)
	}
	return items[:min(keep, len(items))]
}

// oddEvenMerge is Batcher's merge, for lists of any lengths.
func oddEvenMerge[T any](x, y []T, order exchange[T]) []T {
	if len(x) == 0 || len(y) == 0 {
		return slices.Concat(x, y)
	}
	if len(x) == 1 && len(y) == 1 {
		low, high := order(x[0], y[0])
		return []T{low, high}
	}
	even := oddEvenMerge(everyOther(x), everyOther(y), order)
	odd := oddEvenMerge(everyOther(x[1:]), everyOther(y[1:]), order)
	out, pairs := []T{even[0]}, min(len(odd), len(even)-1)
	for i := range pairs {
		low, high := order(odd[i], even[i+1])
		out = append(out, low, high)
	}
	return slices.Concat(out, odd[pairs:], even[pairs+1:])
}

func everyOther[T any](items []T) (out []T) {
	for i := 0; i < len(items); i += 2 {
		out = append(out, items[i])
	}
	return out
}

func bitonicSort[T any](items []T, order exchange[T]) {
	if half := len(items) / 2; half > 0 {
		bitonicSort(items[:half], order)
		slices.Reverse(items[:half])
		bitonicSort(items[half:], order)
		bitonicMerge(items, order)
	}
}

// bitonicMerge sorts items that fall and then rise.
func bitonicMerge[T any](items []T, order exchange[T]) {
	if len(items) < 2 {
		return
	}
	half := 1 << (bits.Len(uint(len(items)-1)) - 1)
	for i := range len(items) - half {
		items[i], items[i+half] = order(items[i], items[i+half])
	}
	bitonicMerge(items[:half], order)
	bitonicMerge(items[half:], order)
}

// The smallest networks known, where they beat Batcher's. A comparator is two
// hexadecimal wire numbers. Leaving out the top wires of a network gives one for
// fewer items.
const (
	network9  = "03 17 25 48 07 24 38 56 02 13 45 78 14 36 57 01 24 35 68 23 45 67 12 34 56"
	network10 = "08 19 27 35 46 02 14 58 79 03 24 57 69 01 36 89 15 23 48 67 12 35 46 78 23 45 67 34 56"
	network12 = "08 17 26 3b 4a 59 01 25 34 69 78 ab 02 16 5a 9b 03 12 46 57 8b 9a 14 35 68 7a 13 25 69 8a " +
		"23 45 67 89 46 57 34 56 78"
	network13 = "0c 1a 29 37 5b 68 16 23 4b 79 8a 04 12 36 78 9a bc 46 59 8b ac 05 38 47 6b 9a 01 25 69 78 ab " +
		"13 24 56 9a 12 34 57 68 23 45 67 89 34 56"
	network16 = "0d 1c 2f 3e 48 56 7b 9a 05 17 29 34 6d 8e af bc 01 23 45 68 79 ab cd ef 02 13 4a 5b 67 89 ce df " +
		"12 3c 46 57 8a 9b de 14 26 58 7a 9d be 24 36 9c bd 35 68 79 ac 34 56 78 9a bc 67 89"
)

var smallestNetworks = [...]string{
	9: network9, 10: network10, 11: network12, 12: network12, 13: network13, 14: network16, 15: network16, 16: network16,
}

func applyNetwork[T any](network string, items []T, order exchange[T]) {
	wire := func(at int) int { return slices.Index([]byte("0123456789abcdef"), network[at]) }
	for at := 0; at < len(network); at += len("00 ") {
		if low, high := wire(at), wire(at+1); high < len(items) {
			items[low], items[high] = order(items[low], items[high])
		}
	}
}
