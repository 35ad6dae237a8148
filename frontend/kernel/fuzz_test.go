package kernel

import (
	"errors"
	"flag"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/alkaid-build/alkaid/frontend/kernel/interp"
	"github.com/alkaid-build/alkaid/frontend/kernel/ndarray"
	"github.com/alkaid-build/alkaid/frontend/kernel/syntax"
	"github.com/alkaid-build/alkaid/graph/tensor"
	"github.com/alkaid-build/alkaid/internal/diag"
)

// addSeeds adds each top-level definition of the test kernels, with its parameters dropped.
func addSeeds(f *testing.F) {
	files, _ := filepath.Glob("testdata/kernels/*.py")
	header := regexp.MustCompile(`^def \w+\(.*`)
	for _, file := range files {
		source, err := os.ReadFile(file)
		if err != nil {
			f.Fatal(err)
		}
		for definition := range strings.SplitSeq(string(source), "\n\n\n") {
			f.Add(header.ReplaceAllString(definition, "def f():"))
		}
	}
}

func checkDiagnostic(t *testing.T, err error) {
	if located := (*diag.Error)(nil); err != nil && (!errors.As(err, &located) || located.Pos.File == "") {
		t.Errorf("an error with no place: %v", err)
	}
}

func FuzzParse(f *testing.F) {
	addSeeds(f)
	f.Fuzz(func(t *testing.T, source string) {
		_, err := syntax.Parse("k.py", []byte(source))
		checkDiagnostic(t, err)
	})
}

// runBriefly evaluates the function f of a source with few steps left. Its globals
// x, a, b, i and n are run-time values.
func runBriefly(source string) error {
	const header = "import numpy as np, math, itertools, functools, operator, collections, dataclasses, copy, os, pathlib, alkaid_build\n" +
		"x = port.reshape(2, 4); a = x[0]; b = x[1, :3] / 2; i = a & 1; n = x[0, 0]\n"
	r := request(header+source, 8)
	b, globals := tensor.NewBuilder(), map[string]interp.Value{}
	in := newInterp(b, r.Files, &interp.Program{Globals: globals})
	return in.Run(func() {
		globals["port"] = in.Wrap(inputArray(b, r.Inputs[0]))
		in.Spend(ndarray.MaxSteps - 200_000)
		function := in.Load(r.Source, r.Function)
		in.Blame(function)
		declareOutputs(in, in.Call(function, nil, nil))
	})
}

func FuzzTrace(f *testing.F) {
	addSeeds(f)
	f.Fuzz(func(t *testing.T, source string) { checkDiagnostic(t, runBriefly(source)) })
}

var oddCalls = flag.Int("odd", 20, "calls with odd arguments for each library function")

// Every library function must answer any arguments with a result or an error, never a panic.
func TestOddArguments(t *testing.T) {
	arguments := strings.Fields(`x x x a a b i n 0 1 2 -1 3 -9 0.5 None True 'ab' '' [] () (1,) (0,1) [1,2,3] [[1,2],[3,4]] [n,1] {} {1:2}
		x[:0] x[:,:0] a[a>0] x>0 a*1j 1j np.nan np.inf np.uint8 np.uint8(3) abs range(3) slice(1) ... 2**70 [(v)for(v)in(a)if(v)]`)
	receivers := map[string][]string{
		"builtins": {""}, "numpy": {"np."}, "ndarray": {"x.", "n.", "a[a>0].", "x[:0].", "(a*1j)."}, "list": {"[1,n].", "[]."},
		"deque": {"collections.deque([1,n],2)."}, "tuple": {"(1,n)."}, "dict": {"{1:n}."}, "set": {"{1}."}, "str": {"'a{}'."}, "Path": {"pathlib.Path('a')."}, "ufunc": {"np.add.", "np.maximum."},
	}
	random := rand.New(rand.NewPCG(3, 4))
	for _, section := range supported() {
		prefixes := receivers[section.module]
		if prefixes == nil {
			prefixes = []string{strings.Replace(section.module, "numpy", "np", 1) + "."}
		}
		for _, name := range slices.Repeat(section.names, *oddCalls) {
			args := make([]string, random.IntN(3)+random.IntN(3))
			for i := range args {
				args[i] = arguments[random.IntN(len(arguments))]
			}
			call := prefixes[random.IntN(len(prefixes))] + name + "(" + strings.Join(args, ", ") + ")"
			func() {
				defer func() {
					if r := recover(); r != nil {
						t.Errorf("%s: %v", call, r)
					}
				}()
				checkDiagnostic(t, runBriefly("def f(): return "+call))
			}()
		}
	}
}
