package report

import (
	"math"
	"slices"
	"strconv"
)

// axis maps the values of a metric to pixels.
type axis struct {
	Title string
	Ticks []tick

	low, high float64 // after scale
	from, to  float64
	// floor, on a logarithmic axis, is the value that 0 is drawn at; otherwise it is 0.
	floor float64
}

type tick struct {
	At   float64
	Text string
}

// newAxis spans values, which are not negative, with round ticks at both ends.
func newAxis(title string, values []float64, from, to float64) axis {
	a := axis{Title: title, from: from, to: to}
	if len(values) == 0 {
		values = []float64{0}
	}
	const logarithmicFrom = 200 // the ratio of the largest value to the smallest
	least, most := slices.Min(values), slices.Max(values)
	positive := slices.DeleteFunc(slices.Clone(values), func(v float64) bool { return v <= 0 })
	if len(positive) > 0 && most > logarithmicFrom*slices.Min(positive) {
		a.spanDecades(slices.Min(positive), most, least == 0)
	} else {
		a.spanEvenly(least, most, !slices.ContainsFunc(values, func(v float64) bool { return v != math.Trunc(v) }))
	}
	return a
}

func (a *axis) spanDecades(least, most float64, withZero bool) {
	first, last := int(math.Floor(math.Log10(least))), int(math.Ceil(math.Log10(most)))
	stride := (last-first)/7 + 1
	if withZero {
		first -= stride
	}
	a.Title += " (log scale)"
	a.floor, a.low, a.high = math.Pow10(first), float64(first), float64(last)
	for decade := first; decade <= last; decade += stride {
		a.addTick(math.Pow10(decade))
	}
	if withZero {
		a.Ticks[0].Text = "0"
	}
}

func (a *axis) spanEvenly(least, most float64, wholeNumbers bool) {
	if least == most {
		least, most = 0, max(2*most, 1)
	}
	const mostSteps = 6
	unit := math.Pow10(int(math.Floor(math.Log10((most - least) / mostSteps))))
	step := 10 * unit
	for _, factor := range []float64{5, 2, 1} {
		if factor*unit*mostSteps >= most-least {
			step = factor * unit
		}
	}
	if wholeNumbers {
		step = max(step, 1)
	}
	first, last := math.Floor(least/step), math.Ceil(most/step)
	a.low, a.high = first*step, last*step
	for i := range int(last-first) + 1 {
		a.addTick((first + float64(i)) * step)
	}
}

func (a *axis) addTick(v float64) {
	a.Ticks = append(a.Ticks, tick{a.place(v), strconv.FormatFloat(v, 'g', 8, 64)})
}

func (a *axis) place(v float64) float64 {
	if a.floor > 0 {
		v = math.Log10(max(v, a.floor))
	}
	return round(a.from+float64((v-a.low)/(a.high-a.low)*(a.to-a.from)), 10)
}
