package mapping

import (
	"math/bits"
	"math/rand/v2"
)

// Tools prove nodes equal and merge them, which halves some designs. Here random
// patterns stand in for proof, since a wrong merge only shifts an estimate.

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
	signatures []signature
	// supports has a bit for each input behind a node; inputs take the 64 in turn.
	supports []uint64
	inputs   int
	// carries marks the nodes that are. A chain's own sum never gives way to one.
	carries []bool
	known   map[uint64]signal // by a hash of the signature that starts with 0
	random  *rand.PCG
}

func newSweeper(size int) *sweeper {
	return &sweeper{
		signatures: make([]signature, 1, size+1), supports: make([]uint64, 1, size+1),
		carries: []bool{false}, known: make(map[uint64]signal, size), random: rand.NewPCG(1, 1),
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

func (s *sweeper) simulate(n *node) (out signature) {
	var in [mostInputs]uint64
	for i := range out {
		for j, x := range n.inputs() {
			in[j] = s.signatures[x.node()][i] ^ -uint64(x&1)
		}
		switch {
		case n.kind == carry:
			out[i] = choose(in[1], in[0], in[2])
		case n.kind == chainSum || n.kind != tableGate && n.function == xorFunction:
			out[i] = in[0] ^ in[1]
		case n.kind == tableGate:
			out[i] = lookUp(n.function, in[:n.arity])
		case n.function == andFunction:
			out[i] = in[0] & in[1]
		default:
			out[i] = choose(in[0], in[1], in[2])
		}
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
func (s *sweeper) twin(n *node) (signal, bool) {
	var values signature
	var support uint64
	if n.kind == source || n.kind == register || n.kind == fixedLUT {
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
	switch rare := min(ones, 64*patternWords-ones); {
	case n.kind == carry && n.function == innerCarry:
	case known && !(n.kind == chainSum && s.carries[earlier.node()]):
		return earlier ^ signal(flip), true
	case rare == 0 && bits.OnesCount64(support) <= mostTried:
		return signal(flip), true
	case rare >= fewestRare:
		s.known[hash] = signal(2*len(s.signatures)) ^ signal(flip)
	}
	s.carries = append(s.carries, n.kind == carry)
	s.signatures, s.supports = append(s.signatures, values), append(s.supports, support)
	return 0, false
}
