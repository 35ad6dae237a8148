package cmvm

// budget is the work that one problem gets, besides annealing.
type budget struct {
	pairs int // of terms that sharing may look at
	swaps int // for each term of a tree
	beam  int // for constants on one input
}

func (m *matrix) budget() budget {
	b := budget{pairs: max(20e6, 48*m.digits), swaps: min(40, 2e6/m.digits), beam: 3}
	switch m.Effort {
	case Fast:
		b = budget{b.pairs / 4, b.swaps / 4, 1}
	case Max:
		b = budget{b.pairs * 4, b.swaps * 8, 12}
	}
	return b
}

// annealingSteps is the work for a form of so many digits.
func (m *matrix) annealingSteps(formDigits int) int {
	entries := 0
	for _, r := range m.rows {
		entries += len(r.entries)
	}
	// Annealing pays most in a larger matrix, where weights have many digits, and
	// where the form has saved few of them. Tiny problems come by the thousand and
	// have little to gain, and huge ones must still end soon.
	digits, perWeight := float64(m.digits), min(float64(m.digits)/float64(entries), 3)
	perDigit := min(max(2500*perWeight*perWeight, 8*digits), 60*digits)
	plateau := float64(15e6 * (1 + min(float64(formDigits)/digits, 1)))
	steps := int(min(perDigit*digits, plateau+float64(digits*digits/2.5), 600e6))
	switch m.Effort {
	case Fast:
		return steps / 16
	case Max:
		return steps * 16
	}
	return steps
}
