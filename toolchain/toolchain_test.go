//go:build unix

package toolchain_test

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/alkaid-build/alkaid/internal/testenv"
	"github.com/alkaid-build/alkaid/toolchain"
)

// standIn installs a shell script as a tool, in a folder with a space in its name.
func standIn(t *testing.T, script string) (toolchain.Tool, toolchain.Command) {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "my tools")
	if err := os.Mkdir(dir, 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(dir, "stand-in"), []byte("#!/bin/sh\n"+script), 0o755); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", dir+string(os.PathListSeparator)+os.Getenv("PATH"))
	tool, err := toolchain.Find("stand-in")
	if err != nil {
		t.Fatal(err)
	}
	return tool, toolchain.Command{Dir: dir, Log: filepath.Join(dir, "run.log")}
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("error %q does not mention %q", err, part)
		}
	}
}

func TestArgumentsStayText(t *testing.T) {
	tool, c := standIn(t, `printf '%s|' "$@"; echo err >&2`)
	c.Args = []string{"a b", "$HOME;*"}
	if err := tool.Run(t.Context(), c); err != nil {
		t.Fatal(err)
	}
	if log, _ := os.ReadFile(c.Log); string(log) != "a b|$HOME;*|err\n" {
		t.Errorf("log is %q", log)
	}
}

func TestFailureShowsStatusAndLog(t *testing.T) {
	tool, c := standIn(t, "echo no licence; exit 3")
	wantError(t, tool.Run(t.Context(), c), "stand-in failed with exit status 3", c.Log, "no licence")
}

func TestSignalIsNamed(t *testing.T) {
	tool, c := standIn(t, "kill -TERM $$")
	wantError(t, tool.Run(t.Context(), c), "killed by SIGTERM")
}

func TestTimeLimit(t *testing.T) {
	tool, c := standIn(t, "sleep 600")
	c.Limit = 50 * time.Millisecond
	err := tool.Run(t.Context(), c)
	if wantError(t, err, "stand-in", "time limit of 50ms", c.Log); !errors.Is(err, toolchain.ErrTimeLimit) {
		t.Errorf("%v is not ErrTimeLimit", err)
	}
}

func TestCancellingKillsChildren(t *testing.T) {
	tool, c := standIn(t, "sleep 600 > pipe & wait")
	path := filepath.Join(c.Dir, "pipe")
	if err := syscall.Mkfifo(path, 0o600); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	done := make(chan error)
	go func() { done <- tool.Run(ctx, c) }()
	pipe, err := os.Open(path) // returns once the child has the other end
	if err != nil {
		t.Fatal(err)
	}
	defer pipe.Close()
	cancel()
	if err := <-done; !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	if _, err := io.ReadAll(pipe); err != nil { // returns once the child is gone
		t.Error(err)
	}
}

func TestMissingTool(t *testing.T) {
	_, err := toolchain.Find("no-such-simulator")
	if wantError(t, err, "no-such-simulator"); !toolchain.IsMissing(err) {
		t.Errorf("%v is not a MissingError", err)
	}
}

func TestVersions(t *testing.T) {
	for name, want := range map[string]string{toolchain.Icarus: "Icarus", toolchain.Verilator: "Verilator", toolchain.Yosys: "Yosys"} {
		t.Run(name, func(t *testing.T) {
			tool := toolchain.Tool{Name: name, Path: testenv.Tool(t, name)}
			if got, err := tool.Version(t.Context()); err != nil || !strings.HasPrefix(got, want) {
				t.Errorf("version %q, %v", got, err)
			}
		})
	}
}
