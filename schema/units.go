package schema

import (
	"fmt"
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/graph/num"
	"github.com/alkaid-build/alkaid/graph/tensor"
)

func lazyPattern(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

var (
	typePattern  = lazyPattern(`^(?:([su])\s*(\d+)|(?:ap_)?(u?)fixed\s*<\s*(\d+)\s*,\s*([-+]?\d+)\s*>)\s*(?:\[([^\[\]]*)\])?$`)
	clockPattern = lazyPattern(`^((?:\d{1,20}\.?\d{0,20}|\.\d{1,20})(?:e[-+]?\d\d?)?)\s*([a-zµμ]+)$`)
)

// ParseType reads a type such as s8, u4[16,4] or fixed<8,3>[2], in any letter
// case and spacing.
func ParseType(text string) (Type, error) {
	parts := typePattern().FindStringSubmatch(strings.ToLower(strings.TrimSpace(text)))
	if parts == nil {
		hint := "write uW, sW, fixed<W,I> or ufixed<W,I>, then an optional shape, as in s8[16,4]"
		if strings.Contains(text, "<") && !strings.ContainsAny(text, ",>") {
			hint = quoteTypes
		}
		return Type{}, fmt.Errorf("%.80q is not a type; %s", text, hint)
	}
	// Atoi saturates, so the checks of range cover its errors too.
	bits, _ := strconv.Atoi(parts[2] + parts[4])
	whole := bits
	if parts[5] != "" {
		whole, _ = strconv.Atoi(parts[5])
	}
	if bits < 1 || bits > graph.MaxWidth {
		return Type{}, fmt.Errorf("the width of %.80q must be from 1 to %d bits", text, graph.MaxWidth)
	}
	if whole < -graph.MaxWidth || whole > graph.MaxWidth {
		return Type{}, fmt.Errorf("the integer bits of %.80q must be from -%d to %[2]d", text, graph.MaxWidth)
	}
	shape, err := parseShape(parts[6])
	return Type{num.Format{Signed: parts[1] != "u" && parts[3] != "u", Bits: bits, Frac: bits - whole}, shape}, err
}

func parseShape(text string) ([]int, error) {
	if strings.TrimSpace(text) == "" {
		return nil, nil
	}
	var shape []int
	size := 1
	for word := range strings.SplitSeq(strings.TrimSuffix(strings.TrimSpace(text), ","), ",") {
		n, err := strconv.Atoi(strings.TrimSpace(word))
		if err != nil || n < 1 {
			return nil, fmt.Errorf("a shape is whole numbers from 1 up with commas between, not [%.80s]", text)
		}
		if n > tensor.MaxElements/size || len(shape) == tensor.MaxDims {
			return nil, fmt.Errorf("a shape has at most %d elements and %d axes", tensor.MaxElements, tensor.MaxDims)
		}
		shape, size = append(shape, n), size*n
	}
	return shape, nil
}

// ParseClock returns the period in nanoseconds of a frequency such as 400MHz or
// a period such as 2.5ns. Two spellings of one clock give the same float64.
func ParseClock(text string) (float64, error) {
	gigahertz := map[string]string{"hz": "1e-9", "khz": "1e-6", "mhz": "1e-3", "ghz": "1"}
	nanoseconds := map[string]string{"ps": "1e-3", "ns": "1", "us": "1e3", "µs": "1e3", "μs": "1e3", "ms": "1e6"}
	parts := clockPattern().FindStringSubmatch(strings.ToLower(strings.TrimSpace(text)))
	if parts == nil || gigahertz[parts[2]]+nanoseconds[parts[2]] == "" {
		return 0, fmt.Errorf("%.80q is not a clock; write a frequency such as 400MHz or a period such as 2.5ns", text)
	}
	value, _ := new(big.Rat).SetString(parts[1])
	unit, _ := new(big.Rat).SetString(gigahertz[parts[2]] + nanoseconds[parts[2]])
	if value.Mul(value, unit).Sign() == 0 {
		return 0, fmt.Errorf("the clock %q must be above zero", text)
	}
	if gigahertz[parts[2]] != "" {
		value.Inv(value)
	}
	period, _ := value.Float64()
	return period, nil
}
