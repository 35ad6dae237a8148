package schedule

import (
	"slices"
	"strings"
	"testing"

	"github.com/alkaid-build/alkaid/graph"
)

func TestMeetFollowsTheTimer(t *testing.T) {
	d, whole := device(t), layers(1, 8, 24)
	// Each timer scales the node delays, so the plain pipeliner knows the answer.
	for _, scale := range []float64{0.4, 0.8, 1, 1.3, 2} {
		timer := func(g *graph.Graph, s *graph.Schedule) (float64, error) {
			return scale * d.Timing.Period(slices.Max(d.Costs(g).Arrivals(s))), nil
		}
		for _, clock := range []float64{4, 5.5, 9} {
			g, s, err := Meet(whole, d, Goal{PeriodNs: clock}, timer)
			if err != nil {
				t.Fatal(err)
			}
			most := pipeline(t, whole, d, Goal{PeriodNs: clock / scale / closeEnough}).Latency
			if ns, _ := timer(g, s); ns > clock || s.Latency > most || !valid(g, s) {
				t.Errorf("scale %v, clock %v: %d stages of %v ns, and %d would do", scale, clock, s.Latency, ns, most)
			}
		}
	}
}

func TestMeetRefusesAClockThatNoPlanMeets(t *testing.T) {
	timer := func(*graph.Graph, *graph.Schedule) (float64, error) { return 5, nil }
	for clock, want := range map[float64]string{4: "the fastest pipeline found needs 5 ns (200 MHz)", 0.1: "no register can divide"} {
		if _, _, err := Meet(layers(1, 4, 4), device(t), Goal{PeriodNs: clock}, timer); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
