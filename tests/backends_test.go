package tests

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/alkaid-build/alkaid/internal/testenv"
	"github.com/alkaid-build/alkaid/planner"
	"github.com/alkaid-build/alkaid/toolchain"
)

// needHLSLibraries looks for what executes C++ and XLS IR.
func needHLSLibraries(t *testing.T) {
	testenv.Tool(t, toolchain.CXX)
	_, ap := toolchain.APTypes.Find(t.Context())
	_, ac := toolchain.ACTypes.Find(t.Context())
	_, xls := toolchain.PythonPackage(t.Context(), "xls", "see requirements.txt")
	testenv.Found(t, "an HLS library", errors.Join(ap, ac, xls))
}

// executedBackEnds are those that an outside tool runs.
func executedBackEnds() []string {
	return slices.DeleteFunc(planner.Vocabulary().BackEnds, func(name string) bool { return name == "alir" })
}

func needEveryBackEnd(t *testing.T) {
	needHLSLibraries(t)
	testenv.Tool(t, toolchain.Icarus)
	testenv.Tool(t, toolchain.GHDL)
}

// testBackEnds makes the workspace's targets emit some back ends, and tests some or all of them.
func (w workspace) testBackEnds(names []string, labels ...string) {
	needEveryBackEnd(w.t)
	emit := "emit: [" + strings.Join(names, ", ") + "]"
	root := readFile(w.t, filepath.Join(w.dir, "alkaid.yaml"))
	if old := regexp.MustCompile(`emit: \[.*\]`); old.Match(root) {
		w.write("alkaid.yaml", old.ReplaceAll(root, []byte(emit)))
	} else if defaults := []byte("defaults:\n"); bytes.Contains(root, defaults) {
		w.write("alkaid.yaml", bytes.Replace(root, defaults, fmt.Appendf(nil, "%s  %s\n", defaults, emit), 1))
	} else {
		w.write("alkaid.yaml", append(root, "defaults: {"+emit+"}"...))
	}
	out, err := w.command(append([]string{"test", "-k", "--strict", "--samples", "200"}, labels...)...).Output()
	tested := len(regexp.MustCompile(`(?m)^\S+ +`+names[0]+` `).FindAll(out, -1))
	for _, name := range names {
		if passed := len(regexp.MustCompile(`(?m)^\S+ +`+name+` +passed`).FindAll(out, -1)); err != nil || passed == 0 || passed != tested {
			w.t.Fatalf("%v; %s passed for %d of %d targets:\n%s", err, name, passed, tested, out)
		}
	}
	w.t.Logf("%s", out)
}

func TestExamplesInEveryBackEnd(t *testing.T) {
	t.Parallel()
	w := copyOf(t, filepath.Join(testenv.Root(), "examples"), "examples")
	w.write("alkaid.yaml", readFile(t, filepath.Join(testenv.Root(), "alkaid.yaml")))
	if *large {
		w.testBackEnds(executedBackEnds())
		for _, withProcessors := range []string{"am_receiver", "processors", "riscv"} { // ALIR has no state
			w.check(os.RemoveAll(filepath.Join(w.dir, "examples", withProcessors)))
		}
		w.testBackEnds([]string{"alir"})
	} else {
		w.testBackEnds(planner.Vocabulary().BackEnds, "//examples/trigger:decision", "//examples/trigger:centroid")
	}
}

func TestExampleWorkspacesInEveryBackEnd(t *testing.T) {
	if !*large {
		t.Skip("needs -large")
	}
	t.Parallel()
	examples := copyOf(t, filepath.Join(testenv.Root(), "examples"), "")
	workspace{t, filepath.Join(examples.dir, "radio")}.testBackEnds(executedBackEnds())
	soc := workspace{t, filepath.Join(examples.dir, "soc")}
	soc.testBackEnds(executedBackEnds(), ":packed_dot", ":activate", ":cpu")
	// An operator inherits only some back ends, so it needs a list of its own.
	soc.write("alkaid.yaml", bytes.Replace(readFile(t, filepath.Join(soc.dir, "alkaid.yaml")), []byte("  dot4:\n"), []byte("  dot4:\n    emit: []\n"), 1))
	soc.testBackEnds(executedBackEnds(), ":dot4")
}

func TestSharedKernelsInEveryBackEnd(t *testing.T) {
	if !*large {
		t.Skip("needs -large")
	}
	t.Parallel()
	copyOf(t, testenv.Shared(t, "kernels"), "").testBackEnds(planner.Vocabulary().BackEnds)
}

func TestHLSEngines(t *testing.T) {
	t.Parallel()
	needHLSLibraries(t)
	testscript.Run(t, testscript.Params{Dir: "testdata/hls", Setup: setUp, Cmds: commands})
}
