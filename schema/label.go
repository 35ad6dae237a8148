package schema

import (
	"fmt"
	"path"
	"strings"
)

// Label names a target.
type Label struct {
	Package string // "" for the root
	Name    string
}

// String returns the label in full, as //dsp/fir:lowpass.
func (l Label) String() string { return "//" + l.Package + ":" + l.Name }

// Pattern selects one target or, with no Name, all those of a package.
type Pattern struct {
	Label
	Recursive bool // also those of the packages below
}

// ParsePattern reads //pkg:name, //pkg or //pkg/..., or one of them relative to
// the package `from`: :name, name, sub:name, sub/ or sub/... .
func ParsePattern(text, from string) (Pattern, error) {
	if strings.HasPrefix(text, "@") {
		return Pattern{}, fmt.Errorf("%q: built-in libraries are %s", text, unsupported)
	}
	var p Pattern
	rest, absolute := strings.CutPrefix(text, "//")
	if absolute {
		from = ""
	}
	folder, name, named := strings.Cut(rest, ":")
	switch {
	case text == "" || strings.HasPrefix(rest, "/") || named && (name == "" || path.Base(folder) == "..."):
		return p, fmt.Errorf("%q is not a label; write //package:name, :name or //package/... for all below", text)
	case named:
		p.Name = name
	case path.Base(folder) == "...":
		folder, p.Recursive = path.Dir(folder), true
	case !absolute && !strings.ContainsAny(folder, "/."):
		folder, p.Name = "", folder
	}
	if p.Package = cleanPackage(path.Join(from, folder)); p.Package == ".." || strings.HasPrefix(p.Package, "../") {
		return p, fmt.Errorf("%q is outside the workspace", text)
	}
	return p, nil
}

func cleanPackage(folder string) string {
	if folder = path.Clean(folder); folder == "." {
		return ""
	}
	return folder
}

// Matches reports whether the pattern selects a target of that label.
func (p Pattern) Matches(l Label) bool {
	if p.Recursive {
		return p.Package == "" || strings.HasPrefix(l.Package+"/", p.Package+"/")
	}
	return l.Package == p.Package && (p.Name == "" || p.Name == l.Name)
}

// maxName keeps the files that are named after a target within what file systems allow.
const maxName = 128

// Identifier returns text with whatever a target's name may not hold replaced.
// A name is also a module, a folder and a function, so it is plain ASCII.
func Identifier(text string) string {
	name := strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' {
			return r
		}
		return '_'
	}, text)
	if name == "" || name[0] <= '9' {
		name = "_" + name
	}
	return name[:min(len(name), maxName)]
}
