package report

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/alkaid-build/alkaid/internal/textfile"
)

// Snapshot is what a later report is compared with. Its JSON is that of a
// target in the output of `alkaid report --json`.
type Snapshot struct {
	Label   string   `json:"label"`
	Figures *Figures `json:"report"`
	Parts   []Part   `json:"parts"` // nil if they were not saved
}

// snapshotTag opens the element in which a page keeps its snapshots.
const snapshotTag = `<script type="application/json" id="alkaid-report">`

// ReadSnapshots reads an HTML report, the output of a command's --json, or a
// build's report.json.
func ReadSnapshots(data []byte) ([]Snapshot, error) {
	text, err := textfile.Decode(data)
	if err != nil {
		return nil, err
	}
	if _, embedded, ok := bytes.Cut(text, []byte(snapshotTag)); ok {
		text, _, _ = bytes.Cut(embedded, []byte("</script>"))
	}
	var file struct {
		Targets []Snapshot
		Label   string
		*Figures
	}
	err = json.Unmarshal(text, &file)
	saved := slices.DeleteFunc(append(file.Targets, Snapshot{Label: file.Label, Figures: file.Figures}), func(s Snapshot) bool {
		return s.Label == "" || s.Figures == nil
	})
	if err != nil || len(saved) == 0 {
		return nil, errors.New("this holds no saved report, or is cut short; save one with `alkaid report --html FILE` or `alkaid report --json > FILE`")
	}
	return saved, nil
}

// Change is how a design differs from a saved report.
type Change struct {
	Label  string   `json:"label"` // in the saved report
	Before *Figures `json:"before"`
	// Parts holds those whose area changed, the largest change first.
	Parts []PartChange `json:"parts"`
}

// PartChange is a part at two times. Where it did not exist, its figures are 0.
type PartChange struct {
	Place
	Status string  `json:"status"` // changed, new or gone
	OldLUT float64 `json:"lut_before"`
	LUT    float64 `json:"lut"`
	OldFF  int     `json:"ff_before"`
	FF     int     `json:"ff"`
}

// Compare returns the change from one snapshot to a later one.
func Compare(before, after Snapshot) *Change {
	change := &Change{Label: before.Label, Before: before.Figures, Parts: []PartChange{}}
	if before.Parts == nil {
		return change
	}
	earlier, gone := matchParts(before.Parts, after.Parts)
	for i, part := range after.Parts {
		if old := earlier[i]; old == nil {
			change.Parts = append(change.Parts, PartChange{part.Place, "new", 0, part.LUT, 0, part.FF})
		} else {
			change.Parts = append(change.Parts, PartChange{part.Place, "changed", old.LUT, part.LUT, old.FF, part.FF})
		}
	}
	for _, old := range gone {
		change.Parts = append(change.Parts, PartChange{old.Place, "gone", old.LUT, 0, old.FF, 0})
	}
	change.Parts = slices.DeleteFunc(change.Parts, func(p PartChange) bool { return p.size() == 0 })
	slices.SortStableFunc(change.Parts, func(a, b PartChange) int { return cmp.Compare(b.size(), a.size()) })
	return change
}

func (p PartChange) size() float64 {
	return math.Abs(math.RoundToEven(p.LUT)-math.RoundToEven(p.OldLUT)) + math.Abs(float64(p.FF-p.OldFF))
}

// matchParts finds the earlier self of each part. A line that has moved is known
// by its text, one that was edited by its position, and a layer by its name.
func matchParts(before, after []Part) (earlier []*Part, gone []*Part) {
	earlier = make([]*Part, len(after))
	taken := map[*Part]bool{}
	for _, identity := range []func(Place) Place{
		func(p Place) Place { return p },
		func(p Place) Place { return Place{Name: p.Name, Source: p.Source} },
		func(p Place) Place { return Place{Name: p.Name, Where: p.Where} },
	} {
		free := map[Place][]*Part{}
		for i := range before {
			if old := &before[i]; !taken[old] {
				free[identity(old.Place)] = append(free[identity(old.Place)], old)
			}
		}
		for i, part := range after {
			if id := identity(part.Place); earlier[i] == nil && len(free[id]) > 0 {
				earlier[i], free[id] = free[id][0], free[id][1:]
				taken[earlier[i]] = true
			}
		}
	}
	for i := range before {
		if !taken[&before[i]] {
			gone = append(gone, &before[i])
		}
	}
	return earlier, gone
}

// difference spells out how far a metric has moved, such as "+12 (+3.5%)".
func (m Metric) difference(before, after *Figures) string {
	return difference(m.Of(before), m.Of(after), m.format)
}

// LUTDifference spells out the change in LUTs.
func (p PartChange) LUTDifference() string {
	return difference(math.RoundToEven(p.OldLUT), math.RoundToEven(p.LUT), whole)
}

// FFDifference spells out the change in flip-flops.
func (p PartChange) FFDifference() string { return difference(float64(p.OldFF), float64(p.FF), whole) }

const unchanged = "same"

func difference(before, after float64, format func(float64) string) string {
	size, sign := format(math.Abs(after-before)), "+"
	if strings.Trim(size, "0.") == "" {
		return unchanged
	}
	if after < before {
		sign = "-"
	}
	if before == 0 {
		return sign + size
	}
	return sign + size + " (" + sign + tenths(100*math.Abs(after-before)/before) + "%)"
}
