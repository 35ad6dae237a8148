package tests

import (
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"

	"github.com/alkaid-build/alkaid/internal/testenv"
)

// page is a Markdown file, parted into its code blocks and the rest.
type page struct {
	path   string // from the repository's root
	prose  string
	blocks []block
}

// block is a fenced block, or a setup comment, which counts as one of language sh.
type block struct {
	where    string // file:line
	section  string // the anchor of the heading above it
	language string
	text     string
	slow     bool   // it downloads or takes minutes, so it runs only with -large
	checkout bool   // it runs in a copy of the repository
	corpus   bool   // it reads the corpus beside the repository
	fails    bool   // its commands must fail
	fault    string // what is wrong with its first line
}

var (
	blockPattern = regexp.MustCompile("(?ms)^ *```(\\w*)([^\n]*)\n(.*?)^ *```$|^<!-- setup([a-z ]*):(.*?)-->$")
	fileComment  = regexp.MustCompile(`\A(?:#|//) ([\w/-]+\.\w+)\n`)
)

// pages returns all the documentation.
func pages(t *testing.T) []page {
	var found []page
	for _, pattern := range []string{"*.md", "docs/*.md", "examples/*.md"} {
		for _, file := range testenv.Must(filepath.Glob(filepath.Join(testenv.Root(), pattern))) {
			found = append(found, parsePage(testenv.Must(filepath.Rel(testenv.Root(), file)), string(readFile(t, file))))
		}
	}
	return found
}

func parsePage(path, text string) page {
	p := page{path: path, prose: blockPattern.ReplaceAllString(text, "")}
	for _, span := range blockPattern.FindAllStringIndex(text, -1) {
		parts := blockPattern.FindStringSubmatch(text[span[0]:span[1]])
		b := block{where: fmt.Sprintf("%s:%d", path, 1+strings.Count(text[:span[0]], "\n")), language: parts[1], text: parts[3]}
		for _, title := range heading.FindAllStringSubmatch(blockPattern.ReplaceAllString(text[:span[0]], ""), -1) {
			b.section = anchor(title[1])
		}
		if setup := parts[5]; setup != "" {
			b.language, b.text = "sh", setup+"\n"
		}
		b.mark(parts[2] + parts[4])
		p.blocks = append(p.blocks, b)
	}
	return p
}

// mark takes in the words that follow a block's language.
func (b *block) mark(words string) {
	marks := map[string]*bool{"checkout": &b.checkout, "corpus": &b.corpus, "fails": &b.fails, "slow": &b.slow}
	for word := range strings.FieldsSeq(words) {
		if mark := marks[word]; mark != nil {
			*mark = true
		} else {
			b.fault = "the marks are checkout, corpus, fails and slow, not " + word
		}
	}
	if b.language == "" || b.language == "bash" || b.language == "shell" || b.language != "console" && strings.HasPrefix(b.text, "$ ") {
		b.fault = "commands go in a block of language sh or console, and other text in one that names its language"
	}
}

// spans returns the code in a page's tables and running text, as a reader sees it.
func (p page) spans() []string {
	var spans []string
	for _, span := range codeSpan.FindAllStringSubmatch(p.prose, -1) {
		spans = append(spans, strings.ReplaceAll(strings.Join(strings.Fields(span[1]), " "), `\|`, "|"))
	}
	return spans
}

func (p page) name() string {
	return strings.TrimSuffix(strings.ReplaceAll(strings.TrimPrefix(p.path, "docs/"), "/", "-"), ".md")
}

func anchor(title string) string {
	return strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(title), ""), " ", "-")
}

// file returns the name that a comment on the first line gives the block, if any.
func (b block) file() string {
	if name := fileComment.FindStringSubmatch(b.text); name != nil {
		return name[1]
	}
	return ""
}

// step is shell text, and the lines that the page says it prints.
type step struct {
	commands string
	prints   []string
}

func (b block) steps() []step {
	if b.language == "sh" {
		return []step{{commands: b.text}}
	}
	if b.language == "yaml" {
		return workflowSteps(b.text)
	}
	var steps []step
	for line := range strings.Lines(b.text) {
		if command, ok := strings.CutPrefix(line, "$ "); ok && b.language == "console" {
			steps = append(steps, step{commands: command})
		} else if len(steps) > 0 {
			last := &steps[len(steps)-1]
			last.prints = append(last.prints, line)
		}
	}
	return steps
}

// workflowSteps returns the commands of a GitHub workflow, each in a shell of its own. Other YAML has none.
func workflowSteps(text string) []step {
	var workflow struct {
		Jobs map[string]struct{ Steps []struct{ Run string } }
	}
	if !strings.Contains(text, "\njobs:") {
		return nil
	}
	testenv.Must(0, yaml.Unmarshal([]byte(text), &workflow))
	var steps []step
	for _, job := range slices.Sorted(maps.Keys(workflow.Jobs)) {
		for _, s := range workflow.Jobs[job].Steps {
			if s.Run != "" {
				steps = append(steps, step{commands: "(\n" + s.Run + "\n)\n"})
			}
		}
	}
	return steps
}
