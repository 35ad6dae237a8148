package mapping

import (
	"math/bits"
	"math/rand/v2"

	"github.com/alkaid-build/alkaid/perf/mapping/sat"
)

// Tools prove nodes equal and merge them, which halves some designs. Random patterns
// find the candidates. They also stand in for proofs in a design that has used up its
// steps or is too large for any, since a wrong merge only shifts an estimate.

const (
	// mostSwept is in nodes. Larger designs are networks, with little to merge.
	mostSwept = 250_000
	// fewestRare is how many patterns must give a node its rarer value. Two nodes that
	// seldom change agree too easily, as overflows do.
	fewestRare = 8
	// mostCompared is with how many similar nodes a new one is compared.
	mostCompared = 500
)

// sweeper finds the nodes that equal an earlier one.
type sweeper struct {
	patterns
	// prover is nil if the patterns alone must do.
	prover *prover
	// supports has a bit for each input behind a node. Inputs take one at random, as
	// taking them in turn would give the like bits of many words the same few.
	supports []uint64
	// Similar nodes agree on the fixed words. Latest holds the last of each kind, by a hash, and similar the one before each.
	latest  map[uint64]int32
	similar []int32
}

func newSweeper(size int, p *prover) *sweeper {
	return &sweeper{patterns: patterns{signatures: make([]signature, 1, size+1), random: rand.NewPCG(1, 1)}, prover: p,
		supports: make([]uint64, 1, size+1), latest: make(map[uint64]int32, size), similar: make([]int32, 1, size+1)}
}

// twin returns an earlier signal with the values of a new node, or else takes the node in.
func (s *sweeper) twin(nodes []node, n *node) (signal, bool) {
	var values signature
	var support uint64
	if n.isFree() {
		values, support = s.free(), 1<<(s.random.Uint64()%64)
	} else {
		values = s.simulate(n)
		for _, in := range n.inputs() {
			support |= s.supports[in.node()]
		}
	}
	hash := uint64(0)
	for _, word := range values[:fixedWords] {
		hash = (hash ^ hash>>29 ^ word ^ -(values[0] & 1)) * scatter
	}
	similar := s.latest[hash]
	if n.kind != carry || n.function != innerCarry {
		if earlier, ok := s.search(nodes, n, &values, support, similar); ok {
			return earlier, true
		}
		s.latest[hash] = int32(len(nodes))
	}
	s.signatures, s.supports, s.similar = append(s.signatures, values), append(s.supports, support), append(s.similar, similar)
	return 0, false
}

// search looks for a node's twin among the constants and some similar nodes. Each candidate that
// proves different leaves a pattern to show it, which updates the node's values.
func (s *sweeper) search(nodes []node, n *node, values *signature, support uint64, similar int32) (signal, bool) {
	for {
		rare := values.rarity()
		twin, found := signal(values[0]&1), rare == 0
		if !found {
			twin, found = s.match(values, similar)
		}
		switch {
		case !found || n.kind == chainSum && nodes[twin.node()].kind == carry: // the tool comes to the sum first
			return 0, false
		case bits.OnesCount64(support|s.supports[twin.node()]) <= mostInputs:
			return twin, true
		case s.prover == nil || s.prover.steps <= 0 && rare >= fewestRare:
			return twin, rare >= fewestRare
		}
		if answer := s.prover.canDiffer(nodes, n, twin); answer != sat.Satisfiable || !s.learn(nodes, s.prover) {
			return twin, answer == sat.Unsatisfiable
		}
		if *values = s.simulate(n); s.has(twin, values) { // the counterexample was no more than local
			return 0, false
		}
	}
}

// match returns the latest signal that has these values, of a node and those that are similar to it.
func (s *sweeper) match(values *signature, from int32) (signal, bool) {
	for range mostCompared {
		if twin := signal(2*from) | signal((values[0]^s.signatures[from][0])&1); from == 0 || s.has(twin, values) {
			return twin, from != 0
		}
		from = s.similar[from]
	}
	return 0, false
}
