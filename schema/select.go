package schema

import (
	"errors"
	"io/fs"
	"path"

	"github.com/alkaid-build/alkaid/internal/diag"
)

// Selection is what a command's labels stand for.
type Selection struct {
	Workspace *Workspace
	Patterns  []Pattern
	Targets   []*Target
	// Skipped names those that the patterns select too, but that are to be left as they are.
	Skipped []Label
	// Used holds every target that the selected ones depend on, directly or not.
	// There is no cycle among them.
	Used map[Label]*Target
}

// Patterns reads labels typed in the working folder; none means everything at
// and below it.
func (w *Workspace) Patterns(labels []string) ([]Pattern, error) {
	if len(labels) == 0 {
		labels = []string{"..."}
	}
	patterns := make([]Pattern, len(labels))
	errs := make([]error, len(labels))
	for i, text := range labels {
		patterns[i], errs[i] = ParsePattern(text, w.Here)
	}
	return patterns, errors.Join(errs...)
}

// Select finds the targets that labels stand for, as Patterns reads them. It
// reports all errors of all manifests that it had to read.
func (w *Workspace) Select(labels []string) (*Selection, error) {
	patterns, err := w.Patterns(labels)
	if err != nil {
		return nil, err
	}
	if w.openLibraries(func(string) bool { return false }); len(w.errs) > 0 && w.opened {
		return nil, w.errs.Err()
	}
	s := &Selection{Workspace: w, Patterns: patterns, Used: map[Label]*Target{}}
	selected := map[*Target]bool{}
	for _, p := range patterns {
		for _, k := range w.match(p) {
			if !selected[k] {
				s.Targets, selected[k] = append(s.Targets, k), true
			}
		}
	}
	finished := map[*Target]bool{}
	for _, k := range s.Targets {
		w.followUses([]*Target{k}, finished, s.Used)
	}
	return s, w.errs.Err()
}

func (w *Workspace) match(p Pattern) (targets []*Target) {
	var packages []*Package
	switch {
	case p.Name != "":
		if k := w.find(p.Label, diag.Pos{}); k != nil {
			return []*Target{k}
		}
		return nil
	case p.Recursive:
		packages = w.packagesBelow(p.Package)
	case w.folder(p.Package).pkg != nil:
		w.search(p.Package, func() {})
		packages = []*Package{w.folder(p.Package).pkg}
	}
	if len(packages) == 0 && len(w.errs) == 0 {
		w.noPackage(p.Package, diag.Pos{})
	}
	for _, pkg := range packages {
		targets = append(targets, pkg.Targets...)
	}
	return targets
}

// find returns a target, or nil after noting at pos why there is none.
func (w *Workspace) find(l Label, pos diag.Pos) *Target {
	switch f := w.folder(l.Package); {
	case w.targets[l] != nil || f.broken:
	case f.pkg == nil:
		w.noPackage(l.Package, pos)
	default:
		var names []string
		for _, k := range f.pkg.Targets {
			names = append(names, k.Label.Name)
		}
		w.errs.Addf(pos, "there is no target %s%s", l, diag.Suggest(l.Name, names))
	}
	return w.targets[l]
}

func (w *Workspace) noPackage(pkg string, pos diag.Pos) {
	why := w.folder(pkg).closed
	if info, err := w.disk.Stat(w.OnDisk(pkg)); err == nil && !info.IsDir() {
		why = "it is a file; name a target, as :NAME, or give no label for all of them"
	}
	if why == "" && !w.folder(pkg).lists(pkg) {
		why = "workspace.packages leaves it out"
	} else if why == "" {
		why = "it has no " + yamlManifest + " or " + hclManifest
	}
	w.errs.Addf(pos, "%s is not a package: %s", PackageLabel(pkg), why)
}

// SelectWithFiles is Select for words of which some name files, by path or by
// label: those that end in an extension, and those that exist or that a rule makes.
func (w *Workspace) SelectWithFiles(words []string) (s *Selection, files []string, err error) {
	w.openLibraries(func(string) bool { return false })
	var labels []string
	for _, word := range words {
		if file, err := w.Path(word); err == nil && w.isFile(word, file) {
			files = append(files, file)
		} else {
			labels = append(labels, word)
		}
	}
	if labels == nil {
		return &Selection{Workspace: w, Used: map[Label]*Target{}}, files, w.errs.Err()
	}
	s, err = w.Select(labels)
	return s, files, err
}

func (w *Workspace) isFile(word, file string) bool {
	_, err := w.stat(file)
	return w.HasFile(file) || err != nil && len(path.Ext(word)) > 1
}

// HasFile reports whether there is a file at a path, or a rule that makes one.
func (w *Workspace) HasFile(file string) bool {
	info, err := w.stat(file)
	return err == nil && !info.IsDir() || w.producer(file) != nil
}

func (w *Workspace) stat(file string) (fs.FileInfo, error) {
	return fs.Stat(w.files(cleanPackage(path.Dir(file))), path.Base(file))
}
