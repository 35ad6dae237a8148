package report

import (
	"math"
	"strconv"
	"strings"
	"unicode"
)

func round(v, perUnit float64) float64 { return math.Round(v*perUnit) / perUnit }

func whole(v float64) string       { return strconv.FormatFloat(math.Round(v), 'f', 0, 64) }
func tenths(v float64) string      { return strconv.FormatFloat(v, 'f', 1, 64) }
func hundredths(v float64) string  { return strconv.FormatFloat(v, 'f', 2, 64) }
func significant(v float64) string { return strconv.FormatFloat(v, 'g', 3, 64) }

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
