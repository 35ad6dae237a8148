// Package tests drives the alkaid command as its users do.
package tests

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/alkaid-build/alkaid/internal/testenv"
	"github.com/alkaid-build/alkaid/perf"
	_ "github.com/alkaid-build/alkaid/planner" // so that go test reruns these tests when the compiler changes
)

// program is the path of the command under test.
var program string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "alkaid-bin")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	program = filepath.Join(dir, "alkaid")
	if out, err := exec.Command("go", "build", "-buildvcs=false", "-o", program, "../cmd/alkaid").CombinedOutput(); err != nil {
		panic(fmt.Sprintf("%v\n%s", err, out))
	}
	m.Run()
}

// TestScripts runs testdata/*.txtar, in which a line "# needs: TOOL" names an outside tool.
func TestScripts(t *testing.T) {
	// go test notes this read, and so also reruns them when the command changes.
	if _, err := os.ReadDir("../cmd/alkaid"); err != nil {
		t.Fatal(err)
	}
	scripts, err := filepath.Glob("testdata/*.txtar")
	if err != nil || len(scripts) == 0 {
		t.Fatalf("no scripts: %v", err)
	}
	for _, script := range scripts {
		t.Run(strings.TrimSuffix(filepath.Base(script), ".txtar"), func(t *testing.T) {
			t.Parallel()
			for line := range strings.Lines(string(readFile(t, script))) {
				if tool, ok := strings.CutPrefix(line, "# needs: "); ok {
					testenv.Tool(t, strings.TrimSpace(tool))
				}
			}
			testscript.Run(t, testscript.Params{Files: []string{script}, Setup: setUp, Cmds: commands})
		})
	}
}

func setUp(env *testscript.Env) error {
	env.Setenv("ALKAID_CACHE", filepath.Join(env.WorkDir, ".cache"))
	device, err := perf.Builtin(perf.Default)
	if err != nil {
		return err
	}
	env.Setenv("DEVICE", filepath.Join(env.WorkDir, ".device"))
	return os.WriteFile(env.Getenv("DEVICE"), device.Encode(), 0o666)
}

var commands = map[string]func(ts *testscript.TestScript, negated bool, args []string){
	// alkaid ARGS... must succeed.
	"alkaid": func(ts *testscript.TestScript, _ bool, args []string) { expectStatus(ts, "0", args) },
	// exits STATUS ARGS... runs alkaid, which must exit with that status.
	"exits": func(ts *testscript.TestScript, _ bool, args []string) { expectStatus(ts, args[0], args[1:]) },
	// replace FILE OLD NEW edits a file in place.
	"replace": func(ts *testscript.TestScript, _ bool, args []string) {
		text := ts.ReadFile(args[0])
		if !strings.Contains(text, args[1]) {
			ts.Fatalf("%s does not hold %q", args[0], args[1])
		}
		ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.ReplaceAll(text, args[1], args[2])), 0o666))
	},
	// cmptree A B compares two folders byte for byte.
	"cmptree": func(ts *testscript.TestScript, _ bool, args []string) {
		a, errA := describeTree(ts.MkAbs(args[0]))
		b, errB := describeTree(ts.MkAbs(args[1]))
		if errA != nil || errB != nil || a == "" || a != b {
			ts.Fatalf("the folders differ (%v, %v):\n%s\nand\n%s", errA, errB, a, b)
		}
	},
}

func expectStatus(ts *testscript.TestScript, want string, args []string) {
	if got := fmt.Sprint(exitStatus(ts.Exec(program, args...))); got != want {
		ts.Fatalf("exit status %s, want %s", got, want)
	}
}

func exitStatus(err error) int {
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return exit.ExitCode()
	} else if err != nil {
		return -1
	}
	return 0
}

// describeTree lists the files under dir with their digests.
func describeTree(dir string) (string, error) {
	var list strings.Builder
	tree := os.DirFS(dir)
	err := fs.WalkDir(tree, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(tree, path)
		fmt.Fprintf(&list, "%s %x\n", path, sha256.Sum256(data))
		return err
	})
	return list.String(), err
}

func readFile(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}
