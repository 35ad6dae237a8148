package targets

import (
	"slices"

	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/graph/num"
)

// Row spells one sample for a test bench: the binary digits of all ports as one
// vector, highest first, with the first value lowest. With no bits it is "0".
func Row(ports []graph.Port, values []num.Int) []byte {
	var digits []byte
	for _, p := range ports {
		for _, v := range values[:len(p.Elems)] {
			for i := range p.Format.Bits {
				digits = append(digits, '0'+byte(v.Bit(i)))
			}
		}
		values = values[len(p.Elems):]
	}
	if len(digits) == 0 {
		return []byte("0")
	}
	slices.Reverse(digits)
	return digits
}
