package rtl

import (
	"fmt"

	"github.com/alkaid-build/alkaid/targets"
)

// Language is what the files beside a design need to know about its source.
type Language struct {
	BenchExtension string
	Names          func(targets.Design) targets.Names
	Emit           func(targets.Design) ([]targets.File, error)
	Bench          func(targets.Design, Bench) []byte
	// CoreType and BenchCoreType are FuseSoC's file types.
	CoreType, BenchCoreType string
	// Simulator is FuseSoC's name for one, and SimulatorOptions a line of YAML for it.
	Simulator, SimulatorOptions string
	// VivadoRead and QuartusRead are Tcl commands that add the file $source.
	VivadoRead, QuartusRead string
}

// project is a design whose files are being written. Its names are identifiers,
// in which Tcl finds nothing to act on, but which YAML may take for null or a boolean.
type project struct {
	Language
	design        targets.Design
	top           string
	ports         []Port
	source, bench string // paths
}

// Project returns a design's source, and the files that other tools need to use
// it. The test bench is in a folder of its own.
func (l Language) Project(d targets.Design) ([]targets.File, error) {
	names := l.Names(d)
	bench := newBench(d, names.Module) // first, so that printing reuses its memory
	files, err := l.Emit(d)
	if err != nil {
		return nil, err
	}
	p := project{l, d, names.Module, Ports(d, names), files[0].Path, "tb/" + bench.Name + l.BenchExtension}
	constraints := p.constraints()
	return append(files,
		targets.File{Path: p.top + ".f", Data: []byte(p.source + "\n")},
		targets.File{Path: p.top + ".xdc", Data: constraints},
		targets.File{Path: p.top + ".sdc", Data: constraints},
		targets.File{Path: VivadoScript, Data: p.vivado()},
		targets.File{Path: QuartusScript, Data: p.quartus()},
		targets.File{Path: p.top + ".core", Data: p.core(bench.Name)},
		targets.File{Path: "Bender.yml", Data: p.bender()},
		targets.File{Path: p.bench, Data: l.Bench(d, bench)},
	), nil
}

func (p project) core(bench string) []byte {
	return fmt.Appendf(nil, `CAPI=2:
# %s
name: "::%s:0"
description: %q

filesets:
  rtl:
    files: [%q]
    file_type: %s
  tb:
    files: [%q]
    file_type: %s

targets:
  default:
    filesets: [rtl]
    toplevel: %[2]q
  sim:
    filesets: [rtl, tb]
    toplevel: %[8]q
    default_tool: %s
    tools:
      %[9]s:
        %s
`, Banner, p.top, Summary(p.design), p.source, p.CoreType, p.bench, p.BenchCoreType, bench, p.Simulator, p.SimulatorOptions)
}

func (p project) bender() []byte {
	return fmt.Appendf(nil, `# %s
package:
  name: %q

sources:
  - %q
  - target: test
    files:
      - %q
`, Banner, p.top, p.source, p.bench)
}
