package verify

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/graph/num"
)

// ExhaustiveBits is the most input bits for which Stimulus tries every value.
const ExhaustiveBits = 16

// sampler draws inputs for one graph.
type sampler struct {
	g       *graph.Graph
	random  *rand.Rand
	columns []column
	// corners holds, for each column, the ends of its type and the values on
	// either side of each constant that it is compared with.
	corners [][]num.Int
	cones   cones
}

// Stimulus returns rows of raw inputs for g, the same for the same seed. If the
// inputs have at most ExhaustiveBits bits, or count is enough, the rows are
// every possible input. Otherwise there are count of them: corners, rows that
// drive sums to their extremes and comparisons to their edges, and random ones.
func Stimulus(g *graph.Graph, seed uint64, count int) (rows [][]num.Int, exhaustive bool) {
	s := &sampler{g: g, random: rand.New(rand.NewPCG(seed, 0)), columns: columnsOf(g.Inputs), cones: newCones(g)}
	if bits := totalBits(g.Inputs); bits <= ExhaustiveBits || !num.I(int64(count)).Less(num.Pow2(bits)) {
		return s.everything(bits), true
	}
	longest := s.findCorners()
	for i := range min(longest, (count+1)/2) {
		rows = append(rows, s.row(func(c int) num.Int { return s.corners[c][i%len(s.corners[c])] }))
	}
	rows = append(rows, s.aimedRows((count-len(rows))/2)...)
	for len(rows) < count {
		cornersInFour := []int{0, 0, 1, 3, 4}[len(rows)%5]
		rows = append(rows, s.row(func(c int) num.Int {
			if s.random.IntN(4) < cornersInFour {
				return s.corners[c][s.random.IntN(len(s.corners[c]))]
			}
			return s.any(c)
		}))
	}
	return rows, false
}

// everything returns all inputs, shuffled so that a wrong latency shows at once.
func (s *sampler) everything(bits int) [][]num.Int {
	rows := make([][]num.Int, 1<<bits)
	for i, code := range s.random.Perm(len(rows)) {
		rows[i] = s.row(func(c int) num.Int {
			format := s.columns[c].port.Format
			v := num.I(int64(code)).Wrap(format.Bits, format.Signed)
			code >>= format.Bits
			return v
		})
	}
	return rows
}

func (s *sampler) row(value func(column int) num.Int) []num.Int {
	row := make([]num.Int, len(s.columns))
	for c := range row {
		row[c] = value(c)
	}
	return row
}

// any returns a uniform integer, or a float of about the size of those that the
// column is compared with.
func (s *sampler) any(c int) num.Int {
	port := s.columns[c].port
	if port.Float32 {
		return s.anyFloat(s.corners[c][len(floatCorners):])
	}
	return num.Random(s.random, port.Format)
}

func (s *sampler) anyFloat(thresholds []num.Int) num.Int {
	const mantissaBits, one = 23, 127 << 23
	if len(thresholds) > 0 { // within half a binade of one
		near := thresholds[s.random.IntN(len(thresholds))]
		return near.Add(num.I(s.random.Int64N(1<<mantissaBits)-1<<(mantissaBits-1))).Wrap(32, false)
	}
	return num.I(s.random.Int64N(2)<<31 | (one - 8<<mantissaBits + s.random.Int64N(16<<mantissaBits)))
}

const floatSign, floatInfinity = 1 << 31, 0x7f800000

var floatCorners = []int64{
	0, floatSign, floatInfinity, floatSign | floatInfinity,
	0x7fc00000, floatSign | 0x7fc00000, floatInfinity + 1, math.MaxUint32, // NaNs
	1, floatSign | 1, floatInfinity - 1, floatSign | (floatInfinity - 1), 0x3f800000, floatSign | 0x3f800000,
}

// findCorners fills in corners, and returns the most that a column has.
func (s *sampler) findCorners() (longest int) {
	edges := s.edges()
	s.corners = make([][]num.Int, len(s.columns))
	for c, col := range s.columns {
		slices.SortFunc(edges[c], num.Int.Cmp)
		edges[c] = slices.CompactFunc(edges[c], num.Int.Equal)
		s.random.Shuffle(len(edges[c]), func(i, j int) { edges[c][i], edges[c][j] = edges[c][j], edges[c][i] })
		s.corners[c] = append(typeCorners(col.port), edges[c]...)
		longest = max(longest, len(s.corners[c]))
	}
	return longest
}

func typeCorners(port *graph.Port) []num.Int {
	var values []num.Int
	if port.Float32 {
		for _, bits := range floatCorners {
			values = append(values, num.I(bits))
		}
		return values
	}
	codes, one := port.Format.Codes(), num.I(1)
	for _, v := range []num.Int{codes.Lo, codes.Hi, {}, one, one.Neg(), codes.Lo.Add(one), codes.Hi.Sub(one)} {
		values = append(values, codes.Clamp(v))
	}
	return values
}
