package report

import (
	"math"
	"strconv"
	"strings"
	"unicode"
)

func round(v, perUnit float64) float64 { return math.Round(v*perUnit) / perUnit }

func whole(v float64) string      { return strconv.FormatFloat(v, 'f', 0, 64) }
func tenths(v float64) string     { return strconv.FormatFloat(v, 'f', 1, 64) }
func hundredths(v float64) string { return strconv.FormatFloat(v, 'f', 2, 64) }

// Bound returns three digits of an upper bound, rounded up so that it stays one.
func Bound(v float64) string {
	text := strconv.FormatFloat(v, 'g', 3, 64)
	if shown, _ := strconv.ParseFloat(text, 64); shown < v {
		text = strconv.FormatFloat(shown+math.Pow10(int(math.Floor(math.Log10(shown)))-2), 'g', 3, 64)
	}
	return text
}

// Printable replaces control characters, which would break a table or steer a terminal.
func Printable(text string) string {
	return strings.Map(func(c rune) rune {
		if !unicode.IsGraphic(c) {
			return ' '
		}
		return c
	}, text)
}

// shorten cuts text to a number of characters.
func shorten(text string, most int) string {
	if letters := []rune(text); len(letters) > most {
		return string(letters[:most-1]) + "…"
	}
	return text
}
