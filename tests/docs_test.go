package tests

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/alkaid-build/alkaid/internal/testenv"
)

// TestDocsRun runs each page as one shell script in an empty folder. docs/contributing.md has the rules for writers.
func TestDocsRun(t *testing.T) {
	t.Parallel()
	needDocsTools(t)
	for _, p := range pages(t) {
		t.Run(p.name(), func(t *testing.T) {
			t.Parallel()
			s := newPageScript(t, p.blocks)
			var out strings.Builder
			if err := s.execute(&out); err != nil {
				t.Fatalf("%v\n%s", err, &out)
			}
		})
	}
}

// TestDocsSlow runs each slow block after the quick ones above it. They go one at a time, as some are benchmarks.
func TestDocsSlow(t *testing.T) {
	if !*large {
		t.Skip("it takes hours: pass -large")
	}
	needDocsTools(t)
	for _, p := range pages(t) {
		for i, b := range p.blocks {
			if !b.slow {
				continue
			}
			t.Run(p.name()+"/"+b.section, func(t *testing.T) {
				s := newPageScript(t, p.blocks[:i])
				s.addSlow(b)
				if err := s.execute(t.Output()); err != nil {
					t.Fatal(err)
				}
			})
		}
	}
}

func needDocsTools(t *testing.T) {
	for _, tool := range []string{"bash", "git", "dot", "iverilog", "ghdl", "yosys", "nextpnr-ice40", "riscv64-unknown-elf-gcc"} {
		testenv.Tool(t, tool)
	}
	testenv.Python(t)
	needHLSLibraries(t)
}

// pageScript is the script of one page. Its workspace holds the folder that it runs in, and what it prints.
type pageScript struct {
	workspace
	text   strings.Builder
	checks []func()
}

// scriptStart stops the servers that a page leaves running. Its checkout is like a fresh clone, with the corpus beside it.
const scriptStart = `set -euo pipefail
trap '[ $? = 0 ] || echo "$where: this block failed"; jobs -p | xargs -r kill; wait' EXIT
mkdir project && cd project
enter_checkout() {
  if [ ! -d "$SCRATCH/checkout" ]; then
    mkdir "$SCRATCH/checkout"
    (cd "$REPO" && git ls-files -coz --exclude-standard | tar -c --null --ignore-failed-read -T -) | tar -xC "$SCRATCH/checkout"
    [ ! -d "$REPO/../shared" ] || ln -s "$REPO/../shared" "$SCRATCH/shared"
    (cd "$SCRATCH/checkout" && git init -q && git add -A && git commit -qm copy)
  fi
  pushd "$SCRATCH/checkout" >/dev/null
}
`

// slowStart allows downloads. It sets CI so that a test which the block runs cannot pass by skipping.
const slowStart = `unset PIP_NO_INDEX PYTHONPATH ALKAID_PROGRAM
export GOPROXY=$DOWNLOADS CI=true
`

// ownPython keeps pip away from the developer's Python.
const ownPython = `python3 -m venv "$SCRATCH/venv" && . "$SCRATCH/venv/bin/activate"
`

// newPageScript starts a script with the blocks that are not slow.
func newPageScript(t *testing.T, blocks []block) *pageScript {
	s := &pageScript{workspace: workspace{t, t.TempDir()}}
	for _, b := range blocks {
		if b.fault != "" {
			t.Fatalf("%s: %s", b.where, b.fault)
		}
		if !b.slow {
			s.add(b)
		}
	}
	return s
}

func (s *pageScript) addSlow(b block) {
	if b.corpus {
		testenv.Shared(s.t)
	}
	s.text.WriteString(slowStart)
	if strings.Contains(b.text, "pip ") {
		s.text.WriteString(ownPython)
	}
	s.add(b)
}

func (s *pageScript) add(b block) {
	fmt.Fprintf(&s.text, "where=%s\n", b.where)
	if name := b.file(); name != "" {
		fmt.Fprintf(&s.text, "mkdir -p %s\ncat >%s <<'END OF FILE'\n%sEND OF FILE\n", filepath.Dir(name), name, b.text)
		return
	}
	if b.checkout {
		s.text.WriteString("enter_checkout\n")
		defer s.text.WriteString("popd >/dev/null\n")
	}
	for _, step := range b.steps() {
		s.addStep(b, step)
	}
}

// andList matches a line of commands joined by &&, where set -e lets all but the last one fail.
var andList = regexp.MustCompile(`(?m) && .*[^\\\n]$`)

func (s *pageScript) addStep(b block, step step) {
	commands := "{\n" + andList.ReplaceAllString(step.commands, "$0\n[ $$? = 0 ]") + "}"
	if len(step.prints) > 0 {
		log := filepath.Join(s.dir, fmt.Sprint(len(s.checks), ".log"))
		commands += fmt.Sprintf(" 2>&1 | tee '%s'", log)
		s.checks = append(s.checks, func() {
			if got := string(readFile(s.t, log)); !shows(got, step.prints) {
				s.t.Errorf("%s: %sprinted:\n%sbut the page shows:\n%s", b.where, step.commands, got, strings.Join(step.prints, ""))
			}
		})
	}
	if b.fails {
		commands = "if " + commands + "; then echo 'it should have failed'; exit 1; fi"
	}
	s.text.WriteString(commands + "\n")
}

// shows reports whether output has the lines in that order. Spacing does not count, and … stands for any text in a line.
func shows(output string, lines []string) bool {
	pattern := "(?m)"
	for _, line := range lines {
		if words := strings.Fields(regexp.QuoteMeta(line)); len(words) > 0 {
			pattern += `^ *` + strings.ReplaceAll(strings.Join(words, `[ \t]+`), "…", ".*") + ` *$(?s:.*)`
		}
	}
	return regexp.MustCompile(pattern).MatchString(output)
}

func (s *pageScript) execute(out io.Writer) error {
	s.write("page.sh", []byte(scriptStart+s.text.String()))
	shell := exec.CommandContext(s.t.Context(), "bash", "page.sh")
	shell.Dir, shell.Env = s.dir, s.environment()
	shell.Stdout, shell.Stderr = out, out
	if err := shell.Run(); err != nil {
		return err
	}
	s.t.Logf("%v of CPU", shell.ProcessState.UserTime()+shell.ProcessState.SystemTime())
	for _, check := range s.checks {
		check()
	}
	return nil
}

// environment keeps a page from downloading or installing anything, and from the developer's caches and git settings.
func (s *pageScript) environment() []string {
	s.write("gitconfig", []byte("[user]\nname = test\nemail = test@example.com\n[init]\ndefaultBranch = main\n"))
	bin := filepath.Join(s.dir, "bin")
	inherited := slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "ALKAID_REMOTE_") || strings.HasPrefix(v, "GIT_") })
	return append(inherited,
		"REPO="+testenv.Root(), "SCRATCH="+s.dir,
		"PATH="+strings.Join([]string{bin, filepath.Dir(program), os.Getenv("PATH")}, string(os.PathListSeparator)),
		"ALKAID_CACHE="+filepath.Join(s.dir, "cache"), "ALKAID_PROGRAM="+program,
		"PYTHONPATH="+filepath.Join(testenv.Root(), "python"), "PYTHONDONTWRITEBYTECODE=1", "PIP_NO_INDEX=1",
		"DOWNLOADS="+strings.TrimSpace(string(testenv.Must(exec.Command("go", "env", "GOPROXY").Output()))),
		"GOBIN="+bin, "GOPROXY=off", "GOFLAGS=-trimpath", // so that a copy of the repository finds its packages compiled
		"GIT_CONFIG_GLOBAL="+filepath.Join(s.dir, "gitconfig"), "GIT_ALLOW_PROTOCOL=file")
}
