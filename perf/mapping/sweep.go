package mapping

import (
	"math/bits"
	"math/rand/v2"
)

// Tools prove nodes equal and merge them, which halves some designs. Random patterns
// find the candidates. They also stand in for a proof that would take too long,
// since a wrong merge only shifts an estimate.

const (
	patternWords = 16
	// mostSwept is in nodes. Larger designs are networks, with little to merge.
	mostSwept = 250_000
	// fewestRare is how many patterns must give a node its rarer value. Two nodes that
	// seldom change agree too easily, as overflows do.
	fewestRare = 8
	// mostTried is how many inputs a node may depend on for the patterns to show it constant.
	mostTried = 16
)

type signature [patternWords]uint64

// sweeper knows each node's value on the patterns.
type sweeper struct {
	// prover is nil if the patterns alone must do.
	*prover
	signatures []signature
	// supports has a bit for each input behind a node; inputs take the 64 in turn.
	supports []uint64
	inputs   int
	known    map[uint64]signal // by a hash of the signature that starts with 0
	random   *rand.PCG
}

func newSweeper(size int, p *prover) *sweeper {
	return &sweeper{prover: p,
		signatures: make([]signature, 1, size+1), supports: make([]uint64, 1, size+1),
		known: make(map[uint64]signal, size), random: rand.NewPCG(1, 1),
	}
}

// free returns the patterns of an input. Some are mostly zeros or mostly ones, to reach long carries.
func (s *sweeper) free() (out signature) {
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

// asChoice writes a node that is neither free nor a table as a multiplexer.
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

func (s *sweeper) simulate(n *node) (out signature) {
	word := func(x signal, i int) uint64 { return s.signatures[x.node()][i] ^ -uint64(x&1) }
	if n.kind != tableGate {
		condition, set, unset := n.asChoice()
		for i := range out {
			out[i] = choose(word(condition, i), word(set, i), word(unset, i))
		}
		return out
	}
	var in [mostInputs]uint64
	for i := range out {
		for j, x := range n.inputs() {
			in[j] = word(x, i)
		}
		out[i] = lookUp(n.function, in[:n.arity])
	}
	return out
}

func choose(condition, set, unset uint64) uint64 { return unset ^ condition&(set^unset) }

func lookUp(truth uint64, index []uint64) uint64 {
	top := len(index) - 1
	if top == 0 {
		return choose(index[0], -(truth >> 1 & 1), -(truth & 1))
	}
	return choose(index[top], lookUp(truth>>(1<<top), index[:top]), lookUp(truth, index[:top]))
}

// twin returns an earlier signal with the values of a new node, or else takes the node in.
func (s *sweeper) twin(nodes []node, n *node) (signal, bool) {
	var values signature
	var support uint64
	if n.isFree() {
		values, support, s.inputs = s.free(), 1<<(s.inputs%64), s.inputs+1
	} else {
		values = s.simulate(n)
		for _, in := range n.inputs() {
			support |= s.supports[in.node()]
		}
	}
	flip, hash, ones := values[0]&1, uint64(0), 0
	for _, word := range values {
		hash, ones = (hash^hash>>29^word^-flip)*scatter, ones+bits.OnesCount64(word)
	}
	earlier, known := s.known[hash]
	rare := min(ones, 64*patternWords-ones)
	if earlier ^= signal(flip); n.kind == chainSum && nodes[earlier.node()].kind == carry { // the tool comes to the sum first
		known = false
	}
	switch {
	case n.kind == carry && n.function == innerCarry:
	case (known || rare == 0) && s.confirms(nodes, n, earlier, rare, bits.OnesCount64(support|s.supports[earlier.node()])):
		return earlier, true
	case rare > 0:
		s.known[hash] = signal(2*len(s.signatures)) ^ signal(flip)
	}
	s.signatures, s.supports = append(s.signatures, values), append(s.supports, support)
	return 0, false
}

// confirms reports whether a node equals a signal that it agrees with on the
// patterns. With no prover, it goes by how telling they are.
func (s *sweeper) confirms(nodes []node, n *node, twin signal, rare, inputs int) bool {
	switch {
	case inputs <= mostInputs:
		return true
	case s.prover != nil:
		return s.provesEqual(nodes, n, twin)
	}
	return rare >= fewestRare || rare == 0 && inputs <= mostTried
}
