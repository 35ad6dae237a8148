package report

import (
	"bytes"
	"encoding/csv"
	"encoding/xml"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/alkaid-build/alkaid/perf"
)

func figures(lut, ff int, bound float64) *Figures {
	return &Figures{Estimate: perf.Estimate{LUT: lut, FF: ff}, ErrorBound: bound}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestFront(t *testing.T) {
	s := Sweep{Points: []Point{
		{Figures: figures(10, 5, 0)}, {Figures: figures(10, 5, 0)}, {Figures: figures(10, 6, 0)}, {Figures: figures(20, 1, 0)},
		{Figures: figures(9, 5, 0.5)}, {Figures: figures(1, 0, 0), Error: "over budget"}, {Error: "failed"},
	}}
	for keys, want := range map[string][]int{"": {0, 1, 3, 4}, "lut": {4}, "LUT ff": {3, 4}} {
		metrics, err := ChooseMetrics(strings.Fields(keys))
		check(t, err)
		s.MarkFront(metrics)
		for i, p := range s.Points {
			if p.Pareto != slices.Contains(want, i) {
				t.Errorf("by %q, point %d is on the front: %t", keys, i, p.Pareto)
			}
		}
	}
}

func TestValuesStayText(t *testing.T) {
	const value = `=1+"a,b"</text>&`
	s := Sweep{Keys: []string{"k"}, Points: []Point{{Values: map[string]string{"k": value}, Figures: figures(1, 2, 0)}, {Values: map[string]string{"k": "-3"}, Error: "a\nb"}}}
	s.MarkFront(Metrics)
	var table, plot bytes.Buffer
	check(t, s.WriteCSV(&table))
	rows, err := csv.NewReader(&table).ReadAll()
	if check(t, err); rows[1][1] != "'"+value || rows[2][1] != "-3" || rows[2][len(rows[2])-1] != "a\nb" {
		t.Errorf("got %q", rows)
	}
	var svg struct {
		Texts []string `xml:"text"`
	}
	check(t, s.WriteSVG(&plot, Metrics))
	if check(t, xml.Unmarshal(plot.Bytes(), &svg)); !strings.HasPrefix(svg.Texts[len(svg.Texts)-1], "k="+value) {
		t.Errorf("got %q", svg.Texts)
	}
}

func TestAxesHoldTheirValuesInOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		base, scale := []float64{0, 0, 1, 150_000}[random.IntN(4)], []float64{1e-9, 0.001, 1, 1e4}[random.IntN(4)]
		values := make([]float64, random.IntN(5))
		for i := range values {
			values[i] = base + scale*float64(random.IntN(1<<random.IntN(12)))
		}
		slices.Sort(values)
		a, last := newAxis("", values, 0, 100), 0.0
		for _, v := range values {
			at := a.place(v)
			if !(last <= at && at <= 100) || len(a.Ticks) < 2 || len(a.Ticks) > 10 {
				t.Fatalf("%v: %v is at %v, with the ticks %v", values, v, at, a.Ticks)
			}
			last = at
		}
	}
}

func TestABoundIsNeverRoundedDown(t *testing.T) {
	for v, want := range map[float64]string{0: "0", 0.1: "0.1", 0.12301: "0.124", 9.991e-7: "1e-06", 0.4567: "0.457"} {
		if got := Bound(v); got != want {
			t.Errorf("Bound(%v) = %s, want %s", v, got, want)
		}
	}
}
