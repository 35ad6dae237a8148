package tests

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/alkaid-build/alkaid/internal/testenv"
)

var (
	// programs are those that could start a command in the docs, beside the repository's own scripts.
	programs = strings.Fields(`alkaid alkaid-build apt apt-get bash bazel-remote bender brew buildbox-casd cargo cat cd conda cp
		curl docker dot export fusesoc g++ gcc ghdl git go golangci-lint icpx iverilog make micromamba mkdir mypy nextpnr-ecp5
		nextpnr-ice40 ninja npm pip pytest python python3 quartus_sh riscv64-unknown-elf-gcc rm ruff sh source sudo tar verilator
		vitis_hls vivado vvp wget yosys`)
	assignments = regexp.MustCompile(`^(\w+=\S+ )+`)
	placeholder = regexp.MustCompile(`…|<\w+>|\w\|\w|[ \[/'][A-Z]+($|[ \]/.'=|])`)
	subcommand  = regexp.MustCompile(`^\S+ [a-z]+$`)
)

// TestDocsRunWhatProseShows holds the commands in tables and running text to those that the pages' scripts run.
func TestDocsRunWhatProseShows(t *testing.T) {
	t.Parallel()
	all := pages(t)
	var script strings.Builder
	for _, p := range all {
		for _, b := range p.blocks {
			for _, step := range b.steps() {
				script.WriteString(step.commands)
			}
		}
	}
	for _, p := range all {
		for _, span := range p.spans() {
			if isCommand(span) && !runs(script.String(), span) {
				t.Errorf("%s: no block or setup comment runs `%s`", p.path, span)
			}
		}
	}
}

func TestDocsTellCommandsFromNames(t *testing.T) {
	const script = "alkaid init && alkaid run :f --input x.csv    # a comment\ntests/run --torch\nzsh -c 'alkaid doctor | cat'\n"
	for span, refused := range map[string]bool{
		"alkaid init":                 false,
		"alkaid run":                  false,
		"alkaid run :f --input x.csv": false,
		"alkaid run LABEL --elf FILE": false,
		"alkaid doctor | cat":         false,
		"tests/run --torch":           false,
		"tests/testdata":              false,
		"yosys":                       false,
		"a + b":                       false,
		"alkaid clean":                true,
		"alkaid run :f":               true,
		"tests/run":                   true,
		"go test ./tests -run GEMMs":  true,
		"KERAS_BACKEND=jax python x":  true,
	} {
		if got := isCommand(span) && !runs(script, span); got != refused {
			t.Errorf("`%s` is refused: %v, want %v", span, got, refused)
		}
	}
}

// isCommand reports whether a code span starts a program, and has no placeholder to fill in.
func isCommand(span string) bool {
	first, arguments, _ := strings.Cut(assignments.ReplaceAllString(span, ""), " ")
	file, err := os.Stat(filepath.Join(testenv.Root(), first))
	isScript := err == nil && file.Mode().IsRegular() && file.Mode()&0o100 != 0
	return (isScript || arguments != "" && slices.Contains(programs, filepath.Base(first))) && !placeholder.MatchString(span)
}

// runs reports whether the script has that whole command. One that only names a subcommand may go on.
func runs(script, command string) bool {
	end := ` *($|#|&&|;|')`
	if subcommand.MatchString(command) {
		end = `( |$)`
	}
	return regexp.MustCompile(`(?m)(^|&&|;|') *` + regexp.QuoteMeta(command) + end).MatchString(script)
}
