package processors

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/internal/diag"
	"github.com/alkaid-build/alkaid/perf"
)

// Timing says what limits a processor's rate.
type Timing struct {
	// Recurrence is the loop through state with the most delay for each iteration
	// that it spans. PeriodNs is the shortest clock that it allows at II 1.
	Recurrence Path
	PeriodNs   float64
	// NsPerLevel turns the delays of Costs into time.
	Costs      *perf.Costs
	NsPerLevel float64
	// Obstacles is what would have to change for II 1 at the clock.
	Obstacles diag.List
	// Cycles is how many an iteration takes for its memories and operators, whatever the
	// clock. WholeNs is the period with no other register inside an iteration.
	Cycles  int
	WholeNs float64
	Lags    []Lag
}

// Analyse returns the timing of a processor that Assemble accepts.
func Analyse(logic Logic, goal Goal) (*Timing, error) {
	l := logic.tied()
	b, conflicts := l.bestBinding()
	c, err := newAssembler(b).finish()
	if err != nil {
		return nil, err
	}
	a := analysis{Timing: &Timing{Costs: goal.Device.Costs(l.graph), Obstacles: conflicts, Cycles: b.cycles()}, goal: goal}
	if a.WholeNs, err = goal.Time(c); err != nil {
		return nil, err
	}
	a.dependences = l.dependences(a.Costs)
	a.Recurrence, a.slowest, a.Lags = a.criticalRecurrence(), a.slowestPath(), a.lags()
	if a.slowest.Levels > 0 {
		a.NsPerLevel = max(a.WholeNs-goal.Device.Timing.RegisterNs, 0) / a.slowest.Levels
	}
	if a.Recurrence.Nodes != nil {
		a.PeriodNs = a.period(a.Recurrence.perIteration())
	}
	if goal.PeriodNs > 0 && a.WholeNs > goal.PeriodNs {
		a.Obstacles = append(a.Obstacles, a.tooSlow())
	}
	return a.Timing, nil
}

// LatencyBound says, as a phrase, why an iteration takes so many cycles at a clock.
func (t *Timing) LatencyBound(cycles int, periodNs float64) string {
	switch {
	case cycles == 1:
		return fmt.Sprintf("logic alone: outputs show in the cycle that sets them, whose longest path takes %.2f ns", t.WholeNs)
	case cycles > t.Cycles:
		return fmt.Sprintf("the clock of %.2f ns: an iteration's slowest path needs %.2f ns", periodNs, t.WholeNs)
	}
	return fmt.Sprintf("what divides the iteration, first at %s: %s", t.Obstacles[0].Pos, t.Obstacles[0].Message)
}

type analysis struct {
	*Timing
	*dependences
	goal    Goal
	slowest Path
}

func (a *analysis) period(levels float64) float64 {
	return float64(levels*a.NsPerLevel) + a.goal.Device.Timing.RegisterNs
}

// tooSlow says why one cycle of the clock is not enough, and what would help.
func (a *analysis) tooSlow() *diag.Error {
	err := diag.Errorf(diag.Pos{}, "a clock of %.4g ns is not met: the slowest path needs %.4g ns", a.goal.PeriodNs, a.WholeNs)
	path := a.slowest
	if a.PeriodNs > a.goal.PeriodNs {
		path = a.Recurrence
		advise(err, "the critical recurrence, through %s, needs %.3g ns an iteration wherever its registers are:", NameState(path.Through), a.PeriodNs)
	} else {
		advise(err, "no recurrence is that slow, so more state along this path would meet the clock:")
	}
	a.noteLines(err, path)
	if at := a.lastWithin(path); at != graph.None {
		note(err, a.posOf(at), "a cycle is full here; keep this result in state and use it an iteration later, or shorten the logic")
	}
	advise(err, "as it stands, it meets a clock of %.0f MHz", math.Floor(1000/a.WholeNs))
	if cut, refusal := a.goal.cut(a.logic); refusal == nil {
		advise(err, "at this clock an iteration takes %d cycles, which `ii: %[1]d` allows", cut.II)
	} else {
		advise(err, "more cycles would not help: %v", a.origins.Locate(refusal))
	}
	return err
}

// noteLines adds the time that a path spends at each line, in the order that it first comes there.
func (a *analysis) noteLines(err *diag.Error, path Path) {
	var lines []diag.Pos
	spent := map[diag.Pos]float64{}
	for _, id := range path.Nodes {
		line, delay := a.posOf(id), a.Costs.Node[id].Delay
		if line.Col = 0; delay > 0 && spent[line] == 0 {
			lines = append(lines, line)
		}
		spent[line] += delay
	}
	for _, line := range lines {
		note(err, line, "%.2f ns", spent[line]*a.NsPerLevel)
	}
}

// lastWithin returns the last operation of a path that ends within the first cycle that the path overruns.
func (a *analysis) lastWithin(path Path) graph.ID {
	last, levels := graph.None, 0.0
	for _, id := range path.Nodes {
		if a.names[id] != "" {
			last, levels = graph.None, 0
		}
		delay := a.Costs.Node[id].Delay
		if levels += delay; a.period(levels) > a.goal.PeriodNs {
			return last
		} else if delay > 0 {
			last = id
		}
	}
	return graph.None
}

// NameState lists the state of a Path, or its start if there is much.
func NameState(through []string) string {
	const most = 6
	if len(through) > most {
		through = append(slices.Clone(through[:most]), fmt.Sprintf("%d more", len(through)-most))
	}
	return strings.Join(through, ", ")
}
