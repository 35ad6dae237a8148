package num

import (
	"iter"
	"math/bits"
)

// Digits yields the position and sign of each digit of c in canonical signed
// digit form, lowest first. No other sum of signed powers of two is shorter.
func Digits(c Int) iter.Seq2[int, bool] {
	return func(yield func(int, bool) bool) {
		for shift := 0; !c.Is(0); {
			zeros := c.TrailingZeros()
			c, shift = c.Rsh(zeros), shift+zeros
			digit := 2 - c.Low64()&3
			if !yield(shift, digit < 0) {
				return
			}
			c = c.Sub(I(digit))
		}
	}
}

// CountDigits returns how many digits Digits yields.
func CountDigits(c Int) (count int) {
	if small, ok := c.Int64(); ok && small<<2>>2 == small {
		return CountDigits64(small)
	}
	for range Digits(c) {
		count++
	}
	return count
}

// CountDigits64 is CountDigits for a constant of at most 62 bits.
func CountDigits64(c int64) int { return bits.OnesCount64(uint64(c ^ 3*c)) }
