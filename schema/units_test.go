package schema

import (
	"fmt"
	"testing"
)

func TestParseType(t *testing.T) {
	for text, want := range map[string]string{
		"s8": "s8 []", " S8 [ 4 ] ": "s8 [4]", "u1[16, 4]": "u1 [16 4]", "u4[3,]": "u4 [3]",
		"fixed<8,3>": "fixed<8,3> []", "UFixed < 4 , -2 > [2]": "ufixed<4,-2> [2]", "ap_fixed<8,8>": "s8 []",
	} {
		if got, err := ParseType(text); err != nil || fmt.Sprint(got.Format, got.Shape) != want {
			t.Errorf("%q: got %v, %v; want %s", text, got, err, want)
		}
	}
	for _, text := range []string{
		"", "s0", "s5000", "s1 6", "int8", "s8[0]", "s8[1 6]", "s8[4][4]", "fixed<8>",
		"s99999999999999999999", "fixed<8,99999999999999999999>", "u1[65536,65536,65536,65536]",
	} {
		if got, err := ParseType(text); err == nil {
			t.Errorf("%q: got %v, want an error", text, got)
		}
	}
}

func TestParseClock(t *testing.T) {
	for text, want := range map[string]float64{
		"400MHz": 2.5, "200 mhz": 5, "2.5ns": 2.5, "0.4 GHz": 2.5, "3300ps": 3.3, "4e8Hz": 2.5, "1µs": 1000,
	} {
		if got, err := ParseClock(text); err != nil || got != want {
			t.Errorf("%q: got %v, %v; want %v", text, got, err, want)
		}
	}
	for _, text := range []string{"", "400", "0MHz", "-1ns", "2,5ns", "fast", "1e999ns", "4 parsecs"} {
		if got, err := ParseClock(text); err == nil {
			t.Errorf("%q: got %v, want an error", text, got)
		}
	}
}
