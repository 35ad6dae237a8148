package cmvm

var kSteps, kSwaps = float64(10000), int(float64(20))

// Solve returns adders for the outputs of p.
func Solve(p *Problem) *Solution {
	m := newMatrix(p)
	net := m.network(m.directForm())
	if m.digits > len(p.Inputs) && m.digits > 3 {
		net.share(max(20e6, 48*m.digits))
		newEditor(net).anneal(int(kSteps * float64(m.digits)))
	}
	s, _ := net.build(kSwaps)
	return s
}
