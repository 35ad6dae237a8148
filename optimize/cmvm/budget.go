package cmvm

// budget is the work that one problem gets.
type budget struct {
	pairs int // of terms that sharing may look at
	steps int // of annealing
	swaps int // for each term of a tree
	beam  int // for constants on one input
}

func (m *matrix) budget() budget {
	entries := 0
	for _, r := range m.rows {
		entries += len(r.entries)
	}
	// Annealing pays most in a larger matrix, and where weights have many digits.
	// Tiny problems come by the thousand and have little to gain, and huge ones
	// must still end soon.
	digits, perWeight := float64(m.digits), min(float64(m.digits)/float64(entries), 3)
	perDigit := min(max(2500*perWeight*perWeight, 8*digits), 60*digits)
	steps := int(min(perDigit*digits, 30e6+float64(digits*digits/2.5), 600e6))
	b := budget{
		pairs: max(20e6, 48*m.digits),
		steps: steps,
		swaps: min(40, 2e6/m.digits),
		beam:  3,
	}
	switch m.Effort {
	case Fast:
		b = budget{b.pairs / 4, b.steps / 16, b.swaps / 4, 1}
	case Max:
		b = budget{b.pairs * 4, b.steps * 16, b.swaps * 8, 12}
	}
	return b
}
