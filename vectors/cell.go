package vectors

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/graph/num"
	"github.com/alkaid-build/alkaid/internal/npy"
)

// longestNumber bounds a decimal's digits and its exponent. It is enough for
// the widest value of a graph.
const longestNumber = 4 * graph.MaxWidth

// cell is one number of a vector file.
type cell struct {
	float float64 // the nearest
	value num.Fixed
	exact bool // whether value is set: the number is a binary fraction
	// dtype is the type of the array, or Float64 for text that prints one.
	dtype   npy.DType
	text    string // as written, if it was text
	decimal decimal
}

func cellOf(a *npy.Array, i int) cell {
	c := cell{float: a.Float(i), dtype: a.DType}
	c.value, c.exact = a.Exact(i)
	return c
}

func (c cell) String() string {
	switch {
	case c.text != "":
		return c.text
	case c.dtype.Kind == npy.Float:
		return strconv.FormatFloat(c.float, 'g', -1, max(8*c.dtype.Size, 32))
	}
	return c.value.String()
}

var namedValues = map[string]float64{
	"true": 1, "false": 0, "nan": math.NaN(), "-nan": math.NaN(),
	"inf": math.Inf(1), "+inf": math.Inf(1), "-inf": math.Inf(-1),
	"infinity": math.Inf(1), "+infinity": math.Inf(1), "-infinity": math.Inf(-1),
}

// parseCell reads a decimal exactly.
func parseCell(text string, decimalComma bool) (cell, error) {
	c := cell{text: text}
	if decimalComma {
		if strings.Contains(text, ".") {
			return c, fmt.Errorf("%q has a point in a file with decimal commas; save it with decimal points and no thousands separators", text)
		}
		text = strings.Replace(text, ",", ".", 1)
	}
	text = strings.Replace(text, "\u2212", "-", 1) // the typographic minus
	d, ok := parseDecimal(text)
	if !ok {
		if c.float, ok = namedValues[strings.ToLower(text)]; !ok {
			return c, notANumber(c.text)
		}
		c.value, c.exact = num.FromFloat(c.float)
		return c, nil
	}
	c.float, _ = strconv.ParseFloat(text, 64) // too large a number becomes an infinity
	c.value, c.exact = d.binary()
	c.decimal = d
	return c, nil
}

// asPrinted lets a decimal that is no binary fraction, but is how a float64
// prints, stand for that float64.
func (c cell) asPrinted() cell {
	if c.exact || c.decimal.digits == "" {
		return c
	}
	const shortest = -1 // next to a power of two, not always the nearest
	for _, precision := range []int{shortest, len(c.decimal.digits) - 1} {
		if printed, _ := parseDecimal(strconv.FormatFloat(c.float, 'e', precision, 64)); printed == c.decimal {
			c.value, c.exact = num.FromFloat(c.float)
			c.dtype = npy.Float64
			break
		}
	}
	return c
}

func notANumber(text string) error {
	switch {
	case text == "":
		return errors.New("the cell is empty")
	case strings.Contains(text, ","):
		return fmt.Errorf("the comma in %.40q could mark decimals or thousands; save the file with decimal points and no thousands separators", text)
	}
	return fmt.Errorf("%.40q is not a decimal number", text)
}

// decimal is digits * 10^exp. Digits has no zero at either end.
type decimal struct {
	negative bool
	digits   string
	exp      int
}

func parseDecimal(text string) (d decimal, ok bool) {
	if len(text) > longestNumber {
		return d, false
	}
	if text, d.negative = strings.CutPrefix(text, "-"); !d.negative {
		text = strings.TrimPrefix(text, "+")
	}
	whole, text := cutDigits(text)
	fraction := ""
	if strings.HasPrefix(text, ".") {
		fraction, text = cutDigits(text[1:])
	}
	if text != "" {
		var err error
		if d.exp, err = strconv.Atoi(text[1:]); err != nil || text[0] != 'e' && text[0] != 'E' || d.exp < -longestNumber || d.exp > longestNumber {
			return d, false
		}
	}
	digits := whole + fraction
	trimmed := strings.TrimRight(digits, "0")
	d.digits, d.exp = strings.TrimLeft(trimmed, "0"), d.exp-len(fraction)+len(digits)-len(trimmed)
	return d, digits != ""
}

func cutDigits(text string) (digits, rest string) {
	n := 0
	for n < len(text) && '0' <= text[n] && text[n] <= '9' {
		n++
	}
	return text[:n], text[n:]
}

// binary returns d if it is a binary fraction.
func (d decimal) binary() (num.Fixed, bool) {
	small, err := strconv.ParseInt(cmp.Or(d.digits, "0"), 10, 64)
	mant := num.I(small)
	if err != nil {
		mant, _ = num.Parse(d.digits)
	}
	if d.negative {
		mant = mant.Neg()
	}
	if d.exp >= 0 {
		return num.Fixed{Mant: mant.Mul(pow5(d.exp)), Exp: d.exp}, true
	}
	mant, rest := mant.DivMod(pow5(-d.exp))
	return num.Fixed{Mant: mant, Exp: d.exp}, rest.Is(0)
}

func pow5(n int) num.Int {
	const mostInAWord = 27
	if n > mostInAWord {
		return num.FromBig(new(big.Int).Exp(big.NewInt(5), big.NewInt(int64(n)), nil))
	}
	power := int64(1)
	for range n {
		power *= 5
	}
	return num.I(power)
}
