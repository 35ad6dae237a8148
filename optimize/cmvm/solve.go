package cmvm

// Solve returns adders for the outputs of p.
func Solve(p *Problem) *Solution {
	s := new(Solution)
	arity := 2
	if p.Adders.Ternary {
		arity = 3
	}
	for _, out := range p.Outputs {
		var terms []Term
		for _, e := range canonical(out.Entries) {
			triple := e.Weight.Abs().Lsh(1).Add(e.Weight.Abs())
			for bit := 1; bit < triple.BitLen(); bit++ {
				if triple.Bit(bit) != e.Weight.Abs().Bit(bit) {
					terms = append(terms, Term{e.Input, int32(bit - 1), (triple.Bit(bit) == 0) != (e.Weight.Sign() < 0)})
				}
			}
		}
		for len(terms) > 1 {
			n := min(arity, len(terms))
			adder := terms[:n:n]
			sum := Term{int32(len(p.Inputs) + len(s.Adders)), adder[0].Shift, adder[0].Neg}
			for _, t := range adder {
				sum.Shift = min(sum.Shift, t.Shift)
			}
			for i := range adder {
				adder[i].Shift -= sum.Shift
				adder[i].Neg = adder[i].Neg != sum.Neg
			}
			s.Adders = append(s.Adders, adder)
			terms = append(terms[n:], sum)
		}
		s.Outputs = append(s.Outputs, terms[0])
	}
	return s
}
