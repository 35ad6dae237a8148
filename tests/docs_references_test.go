package tests

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/alkaid-build/alkaid/internal/testenv"
)

var (
	codeSpan       = regexp.MustCompile("`([^`]+)`")
	alkaidCall     = regexp.MustCompile(`(?m)(?:^|: |[;&|(] *|=\S+ )(?:\./)?alkaid(?: ([a-z]+))?( [a-z]+)?((?: [^|;&#\n]*)?)`)
	flagWord       = regexp.MustCompile(`[ \[](--?[a-z][\w-]*)`)
	repositoryPath = regexp.MustCompile(`(?m)(?:^| )(?:\./)?((?:bench|cmd|examples|frontend|graph|optimize|python|release|std|tests)/[\w/.-]*\w)`)
	link           = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]+))?\)`)
	heading        = regexp.MustCompile(`(?m)^#+ (.*)$`)
	notInAnchor    = regexp.MustCompile(`[^\pL\pN_ -]`)
)

// TestDocsNameWhatExists covers what TestDocsRun does not: synopses, and slow blocks.
func TestDocsNameWhatExists(t *testing.T) {
	t.Parallel()
	help := helpTexts{}
	for _, p := range pages(t) {
		for _, span := range p.spans() {
			help.check(t, p.path, span)
		}
		for _, b := range p.blocks {
			if b.language == "yaml" {
				help.check(t, b.where, b.text)
			}
			for _, step := range b.steps() {
				help.check(t, b.where, step.commands)
				if out, err := exec.Command(testenv.Tool(t, "bash"), "-n", "-c", step.commands).CombinedOutput(); err != nil {
					t.Errorf("%s: %v\n%s", b.where, err, out)
				}
			}
		}
	}
}

// helpTexts holds what each command prints for --help, which is nothing if there is no such command.
type helpTexts map[string]string

func (h helpTexts) of(command string) string {
	if _, ok := h[command]; !ok {
		out, _ := exec.Command(program, append(strings.Fields(command), "--help")...).Output()
		h[command] = string(out)
	}
	return h[command]
}

// check looks for the commands, flags and files of the repository that some shell text names.
func (h helpTexts) check(t *testing.T, where, text string) {
	for _, call := range alkaidCall.FindAllStringSubmatch(strings.ReplaceAll(text, "\\\n", ""), -1) {
		help := h.of(call[1] + call[2])
		if help == "" {
			t.Errorf("%s: alkaid has no command %s", where, call[1])
		}
		for _, flag := range flagWord.FindAllStringSubmatch(call[3], -1) {
			if !regexp.MustCompile(`(?m)^ +(-\w, )?` + flag[1] + `[ ,]`).MatchString(help) {
				t.Errorf("%s: alkaid %s has no flag %s", where, call[1], flag[1])
			}
		}
	}
	for _, path := range repositoryPath.FindAllStringSubmatch(text, -1) {
		if _, err := os.Stat(filepath.Join(testenv.Root(), path[1])); err != nil {
			t.Errorf("%s: the repository has no %s", where, path[1])
		}
	}
}

func TestDocsLinks(t *testing.T) {
	t.Parallel()
	all, anchors, inReadme := pages(t), map[string]bool{}, []string{"README.md"}
	for _, p := range all {
		for _, title := range heading.FindAllStringSubmatch(p.prose, -1) {
			anchors[p.path+"#"+anchor(title[1])] = true
		}
	}
	for _, p := range all {
		for _, l := range link.FindAllStringSubmatch(codeSpan.ReplaceAllString(p.prose, ""), -1) {
			file := p.path
			if l[1] != "" {
				file = filepath.Join(filepath.Dir(p.path), l[1])
			}
			if _, err := os.Stat(filepath.Join(testenv.Root(), file)); err != nil || l[2] != "" && !anchors[file+"#"+l[2]] {
				t.Errorf("%s: the link %s leads nowhere", p.path, l[0][1:])
			}
			if p.path == "README.md" {
				inReadme = append(inReadme, file)
			}
		}
	}
	for _, p := range all {
		if filepath.Dir(p.path) == "docs" && !slices.Contains(inReadme, p.path) {
			t.Errorf("the README does not link to %s", p.path)
		}
	}
}

// TestDocsManifestsFitTheSchema covers the manifests that a page shows but does not build.
func TestDocsManifestsFitTheSchema(t *testing.T) {
	t.Parallel()
	validate, manifest := schemaValidator(t), regexp.MustCompile(`(?m)^(workspace|defaults|kernels|operators|processors|rules):`)
	for _, p := range pages(t) {
		for _, b := range p.blocks {
			if b.language != "yaml" || !manifest.MatchString(b.text) {
				continue
			}
			if err := validate([]byte(b.text)); err != nil {
				t.Errorf("%s: %v", b.where, err)
			}
		}
	}
}
