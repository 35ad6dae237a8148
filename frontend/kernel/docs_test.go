package kernel

import (
	"flag"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/alkaid-build/alkaid/frontend/kernel/interp"
	"github.com/alkaid-build/alkaid/frontend/kernel/numpy"
	"github.com/alkaid-build/alkaid/internal/testenv"
)

var update = flag.Bool("update", false, "rewrite the list of names in docs/kernels.md")

type section struct {
	module string
	names  []string
}

// supported lists the members of every module and type.
func supported() (sections []section) {
	var add func(name string, m *interp.Module)
	add = func(name string, m *interp.Module) {
		var inner, plain []string
		for _, member := range m.Names() {
			if _, isModule := m.Get(member).(*interp.Module); isModule {
				inner = append(inner, member)
			} else {
				plain = append(plain, member)
			}
		}
		if plain != nil {
			sections = append(sections, section{name, plain})
		}
		for _, member := range inner {
			add(name+"."+member, m.Get(member).(*interp.Module))
		}
	}
	np := numpy.Modules()["numpy"]
	add("numpy", np)
	add("ndarray", numpy.ArrayMembers())
	add("ufunc", np.Get("add").(*interp.Builtin).Members())
	add("alkaid_build", numpy.Modules()["alkaid_build"])
	standard := interp.Standard()
	for _, name := range slices.Sorted(maps.Keys(standard)) {
		add(name, standard[name])
	}
	return sections
}

func TestDocsListWhatIsSupported(t *testing.T) {
	const heading = "| Module or type | Names |\n|---|---|\n"
	path := filepath.Join(testenv.Root(), "docs", "kernels.md")
	page, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	want, _, _ := strings.Cut(string(page), heading)
	want += heading
	for _, s := range supported() {
		want += "| `" + s.module + "` | `" + strings.Join(s.names, " ") + "` |\n"
	}
	if *update {
		if err := os.WriteFile(path, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if string(page) != want {
		t.Error("the list in docs/kernels.md is out of date; run go test ./frontend/kernel -run Docs -update")
	}
}
