package mapping

import (
	"math/bits"
	"math/rand/v2"
)

// patternWords is how many words of 64 patterns a network is simulated on. The later half give way to counterexamples.
const patternWords, fixedWords = 16, 8

// signature is a node's value on each pattern.
type signature [patternWords]uint64

// patterns holds the signature of each node of a network.
type patterns struct {
	signatures []signature
	random     *rand.PCG
	learnt     int
}

func (s *patterns) word(x signal, i int) uint64 { return s.signatures[x.node()][i] ^ -uint64(x&1) }

// has reports whether a signal has these values.
func (s *patterns) has(x signal, values *signature) bool {
	for i := patternWords - 1; i >= 0; i-- {
		if s.word(x, i) != values[i] {
			return false
		}
	}
	return true
}

// rarity is on how many patterns a node has its rarer value.
func (s *signature) rarity() int {
	ones := 0
	for _, word := range s {
		ones += bits.OnesCount64(word)
	}
	return min(ones, 64*patternWords-ones)
}

// free returns the patterns of an input. Some are mostly zeros or mostly ones, to reach long carries.
func (s *patterns) free() (out signature) {
	for i := range out {
		out[i] = s.random.Uint64()
		for range max(i/2%4-1, 0) * 2 {
			out[i] &= s.random.Uint64()
		}
		out[i] ^= -uint64(i & 1)
	}
	return out
}

// isFree reports whether a node may have any value, whatever it reads.
func (n *node) isFree() bool { return n.kind == source || n.kind == register || n.kind == fixedLUT }

// isChoice reports whether a node that is not free is a multiplexer at most. Others go by their truth table.
func (n *node) isChoice() bool {
	return !n.isGate() && n.function <= innerCarry || n.function == andFunction || n.function == xorFunction || n.function == muxFunction
}

// asChoice writes such a node as a multiplexer.
func (n *node) asChoice() (condition, set, unset signal) {
	switch {
	case n.kind == carry:
		return n.in[1], n.in[0], n.in[2]
	case n.kind == chainSum || n.function == xorFunction:
		return n.in[0], n.in[1].not(), n.in[1]
	case n.function == andFunction:
		return n.in[0], n.in[1], zero
	}
	return n.in[0], n.in[1], n.in[2]
}

func (s *patterns) simulate(n *node) (out signature) {
	s.evaluate(n, out[:], 0)
	return out
}

// evaluate sets out to a node's words, from the first on.
func (s *patterns) evaluate(n *node, out []uint64, first int) {
	if n.isChoice() {
		condition, set, unset := n.asChoice()
		for i := range out {
			out[i] = choose(s.word(condition, first+i), s.word(set, first+i), s.word(unset, first+i))
		}
		return
	}
	var in [mostInputs]uint64
	for i := range out {
		for j, x := range n.inputs() {
			in[j] = s.word(x, first+i)
		}
		out[i] = lookUp(n.function, in[:n.arity])
	}
}

func choose(condition, set, unset uint64) uint64 { return unset ^ condition&(set^unset) }

func lookUp(truth uint64, index []uint64) uint64 {
	top := len(index) - 1
	if top == 0 {
		return choose(index[0], -(truth >> 1 & 1), -(truth & 1))
	}
	return choose(index[top], lookUp(truth>>(1<<top), index[:top]), lookUp(truth, index[:top]))
}

// learn makes a pattern of the prover's counterexample, and reports whether there was room for it.
func (s *patterns) learn(nodes []node, p *prover) bool {
	word, bit := fixedWords+s.learnt/64, uint64(1)<<(s.learnt%64)
	if word == patternWords {
		return false
	}
	s.learnt++
	for _, i := range p.loaded {
		if s.signatures[i][word] &^= bit; p.solver.Holds(p.variables[i]) {
			s.signatures[i][word] |= bit
		}
	}
	for i := 1; i < len(nodes); i++ {
		if n := &nodes[i]; !n.isFree() {
			s.evaluate(n, s.signatures[i][word:word+1], word)
		}
	}
	return true
}
