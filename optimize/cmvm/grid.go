package cmvm

import (
	"github.com/alkaid-build/alkaid/graph/num"
)

// grid is a matrix of machine integers, a row for each sum. The forms that look
// for likeness between rows work on it.
type grid [][]int64

// grid returns the weights, or nil if they are too wide, sparse or many.
func (m *matrix) grid() grid {
	const widest, sparsest, largest = 24, 4, 1 << 20
	entries, cells := 0, len(m.rows)*len(m.Inputs)
	for _, r := range m.rows {
		entries += len(r.entries)
	}
	if len(m.rows) < 3 || len(m.Inputs) < 2 || cells > min(sparsest*entries, largest) {
		return nil
	}
	g := newGrid(len(m.rows), len(m.Inputs))
	for r := range m.rows {
		for _, e := range m.rows[r].entries {
			if e.Weight.BitLen() > widest {
				return nil
			}
			g[r][e.Input] = e.Weight.Low64()
		}
	}
	return g
}

func newGrid(rows, columns int) grid {
	g, cells := make(grid, rows), make([]int64, rows*columns)
	for r := range g {
		g[r] = cells[r*columns:][:columns]
	}
	return g
}

func (g grid) transposed() grid {
	t := newGrid(len(g[0]), len(g))
	for r, row := range g {
		for c, v := range row {
			t[c][r] = v
		}
	}
	return t
}

// less returns row - factor*other.
func less(row []int64, factor int64, other []int64) []int64 {
	rest := make([]int64, len(row))
	for i, v := range row {
		rest[i] = v - factor*other[i]
	}
	return rest
}

// digitsLess counts the digits of row - factor*other.
func digitsLess(row []int64, factor int64, other []int64) (digits int) {
	for i, v := range row {
		digits += num.CountDigits64(v - factor*other[i])
	}
	return digits
}

func digitsOf(row []int64) int { return digitsLess(row, 0, row) }

// spellRow is spell for a weight on every node.
func spellRow(row []int64) []term {
	entries := make([]Entry, len(row))
	for i, v := range row {
		entries[i] = Entry{int32(i), num.I(v)}
	}
	return spell(entries)
}
