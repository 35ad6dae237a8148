package text

import (
	"bytes"
	"strings"
	"testing"

	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/graph/graphtest"
)

func parse(t *testing.T, text string) *graph.Graph {
	t.Helper()
	g, err := Parse("g.txt", []byte(text))
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return g
}

func TestRandomGraphsParseBack(t *testing.T) {
	for seed := range uint64(300) {
		g := graphtest.Random(seed, graphtest.Options{Rules: graph.Rules(seed) & graph.AllRules})
		if text := Format(g); !bytes.Equal(parse(t, text).Encode(), g.Encode()) {
			t.Fatalf("seed %d reads back as another graph:\n%s", seed, text)
		}
	}
}

const written = `error_bound 0.25
table squares from -1 = 7 0 3   # a comment
input "a # b" [2] s8 frac 4 origin 1 = %a %b
encoder s8 frac 4 float32 RND SAT mul 0.1 max -Inf
encoder u2 ODD WRAP thresholds [0.5 1e+30]

%d = sum %a -4*%b 5 group 2 origin 3
%w = wrap %d u6
%r = shr %w 5
%t = lookup %r squares
%k = const -2
%m = mux %r %t %k in -2..3
output "y" [] s3 = %m
`

const printed = `error_bound 0.25
table t0 from -1 = 7 0 3
input "a # b" [2] s8 frac 4 origin 1 = %0 %1
encoder s8 frac 4 float32 RND SAT mul 0.1 max -Inf
encoder u2 frac 0 ODD WRAP thresholds [0.5 1e+30]
%2 = sum %0 -4*%1 5 group 2 in -631..644 origin 3
%3 = wrap %2 u6 in 0..63
%4 = shr %3 5 in 0..1
%5 = lookup %4 t0 in 0..3
%6 = const -2
%7 = mux %4 %5 %6 in -2..3
output "y" [] s3 frac 0 = %7
`

func TestNamesAndRangesAreFilledIn(t *testing.T) {
	for _, text := range []string{written, printed, "\ufeff" + strings.ReplaceAll(written, "\n", "\r\n")} {
		if got := Format(parse(t, text)); got != printed {
			t.Errorf("got\n%s", got)
		}
	}
}

func TestErrors(t *testing.T) {
	for _, c := range [][3]string{
		{"wrap %d", "warp %d", `g.txt:8:6: unknown operation "warp"; did you mean "wrap"?`},
		{"wrap %d", "wrap %r", `g.txt:8:11: expected an earlier node, not "%r"`},
		{"%w =", "%a =", "g.txt:8:1: %a is defined twice"},
		{"%w 5", "%w 1", "g.txt:10:1: table 0 does not cover [0, 31]"},
		{"%w 5", "%w 5 6", "g.txt:9:15: expected the end of the line"},
		{"-2..3", "3..-2", "g.txt:12:1: range [3, -2] is empty or too wide"},
		{"[2]", "[2", "g.txt:3:18: expected an integer from 1"},
		{"s3 =", "s2 =", "g.txt: port y: node 7 is missing or does not fit"},
	} {
		if _, err := Parse("g.txt", []byte(strings.Replace(written, c[0], c[1], 1))); err == nil || !strings.HasPrefix(err.Error(), c[2]) {
			t.Errorf("got %v, want %s", err, c[2])
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(written))
	f.Add([]byte(Format(graphtest.Random(1, graphtest.Options{Size: 15}))))
	f.Fuzz(func(t *testing.T, data []byte) {
		if g, err := Parse("g.txt", data); err == nil && Format(parse(t, Format(g))) != Format(g) {
			t.Fatalf("does not read back:\n%s", Format(g))
		}
	})
}
