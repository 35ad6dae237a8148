package mapping

import "slices"

// Once it has a cover, the tool looks at each LUT for inputs that the others make
// needless, and for signals at hand that can stand in for one that nothing else reads.

// mostStandIns is how many of the nodes before a LUT are tried.
const mostStandIns = 1000

// substitution trims the LUTs of a cover.
type substitution struct {
	*covering
	*patterns
	prover *prover
	// logic is the nodes as they were before the cover, and live those that it has kept so far.
	logic []node
	live  []int32
	// open holds the sets of patterns on which a LUT varies while its other inputs do not.
	open []signature
}

func substitute(c *covering, logic []node, values *patterns) {
	s := &substitution{covering: c, patterns: values, prover: newProver(), logic: logic}
	for i := int32(1); int(i) < len(c.nodes); i++ {
		if c.readers[i] == 0 {
			continue
		}
		for c.nodes[i].isGate() && s.trim(i) {
		}
		s.live = append(s.live, i)
	}
}

// trim drops or replaces one input of a LUT, if it can.
func (s *substitution) trim(lut int32) bool {
	n := &s.nodes[lut]
	if n.arity <= 2 {
		return false
	}
	for _, own := range [...]bool{true, false} {
		for k, in := range n.inputs() {
			if own != (s.readers[in.node()] == 1 && !s.logic[in.node()].isFree()) {
				continue
			}
			if inputs, ok := s.without(lut, k, own); ok {
				if len(inputs) == int(n.arity) {
					s.readers[inputs[len(inputs)-1].node()]++
				}
				s.release(in.node())
				n.arity = uint8(copy(n.in[:], inputs))
				return true
			}
		}
	}
	return false
}

// without returns inputs that serve a LUT as well as its own, but for the k-th.
func (s *substitution) without(lut int32, k int, replace bool) ([]signal, bool) {
	old, result := s.nodes[lut].inputs(), signal(2*lut)
	others := slices.Concat(old[:k], old[k+1:])
	s.open = s.open[:0]
	if s.findOpen(everyPattern, others, &s.signatures[lut]); len(s.open) == 0 {
		return others, s.prover.determine(s.logic, others, result)
	}
	for j := len(s.live) - 1; replace && j >= max(len(s.live)-mostStandIns, 0); j-- {
		other := s.live[j]
		atHand := s.readers[other] > 0 && s.arrivals[other] < s.arrivals[lut] && other != old[k].node()
		if atHand && s.settles(&s.signatures[other], &s.signatures[lut]) {
			others = append(others, signal(2*other))
			return others, s.prover.determine(s.logic, others, result)
		}
	}
	return nil, false
}

var everyPattern = signature(slices.Repeat([]uint64{^uint64(0)}, patternWords))

// findOpen divides some patterns by the values of inputs, and keeps the sets on which the result varies.
func (s *substitution) findOpen(set signature, inputs []signal, result *signature) {
	var on, off uint64
	for i, word := range set {
		on, off = on|word&result[i], off|word&^result[i]
	}
	switch {
	case on == 0 || off == 0:
	case len(inputs) == 0:
		s.open = append(s.open, set)
	default:
		var high signature
		for i, word := range s.signatures[inputs[0].node()] {
			high[i], set[i] = set[i]&word, set[i]&^word
		}
		s.findOpen(high, inputs[1:], result)
		s.findOpen(set, inputs[1:], result)
	}
}

// settles reports whether, on each open set, the result is a candidate or its complement.
func (s *substitution) settles(candidate, result *signature) bool {
	for k := range s.open {
		var same, opposite uint64
		for i, word := range &s.open[k] {
			differ := candidate[i] ^ result[i]
			if same, opposite = same|word&^differ, opposite|word&differ; same != 0 && opposite != 0 {
				return false
			}
		}
	}
	return true
}

// release takes a reader from a node, and the node itself from its inputs if that was the last.
func (s *substitution) release(i int32) {
	if s.readers[i]--; s.readers[i] == 0 {
		for _, in := range s.nodes[i].inputs() {
			s.release(in.node())
		}
	}
}
