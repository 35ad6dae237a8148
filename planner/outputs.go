package planner

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/alkaid-build/alkaid/cache"
	"github.com/alkaid-build/alkaid/internal/atomicfile"
	"github.com/alkaid-build/alkaid/schema"
)

// ledgerName is the file in which an output folder lists what was written to
// it. Nothing else there is ever removed.
const ledgerName = ".alkaid-files"

type ledger struct {
	// Label is set if the folder belongs to a manifest's target.
	Label *schema.Label `json:"target,omitempty"`
	Files []string      `json:"files"`
}

// readLedger returns an empty ledger for one that is missing or damaged.
func readLedger(dir string) (l ledger, raw []byte) {
	raw, _ = os.ReadFile(filepath.Join(dir, ledgerName))
	if json.Unmarshal(raw, &l) != nil {
		return ledger{}, raw
	}
	return l, raw
}

// outputFile is a file that belongs in an output folder.
type outputFile struct {
	cache.Output
	read func() ([]byte, error)
}

// files returns a step's outputs, named by their paths in an output folder.
func (s *step) files() (files []outputFile) {
	for _, o := range s.outputs {
		files = append(files, outputFile{o, func() ([]byte, error) { return s.bytes(o.Name) }})
	}
	return files
}

// publish makes dir hold files, and none of its earlier outputs besides. A file
// that is already right is not touched.
func publish(dir string, label *schema.Label, files []outputFile) error {
	next := ledger{Label: label}
	for _, f := range files {
		next.Files = append(next.Files, f.Name)
	}
	raw, err := json.Marshal(next)
	if err != nil {
		return err
	}
	// The ledger comes first, so that an interrupted build leaves no unlisted file.
	if last, lastRaw := readLedger(dir); !bytes.Equal(raw, lastRaw) {
		obsolete := slices.DeleteFunc(last.Files, func(name string) bool { return slices.Contains(next.Files, name) })
		if err := errors.Join(removeFiles(dir, obsolete), atomicfile.Write(filepath.Join(dir, ledgerName), raw)); err != nil {
			return err
		}
	}
	for _, f := range files {
		if err := restore(filepath.Join(dir, filepath.FromSlash(f.Name)), f); err != nil {
			return err
		}
	}
	return nil
}

func restore(path string, f outputFile) error {
	if holds(path, f.Digest) {
		return nil
	}
	data, err := f.read()
	if err != nil {
		return err
	}
	return atomicfile.Write(path, data)
}

func holds(path string, want cache.Digest) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return err == nil && cache.Digest(hash.Sum(nil)) == want
}

// retract removes all that was written to dir.
func retract(dir string) error {
	l, _ := readLedger(dir)
	if err := removeFiles(dir, l.Files); err != nil {
		return err
	}
	return removeFiles(dir, []string{ledgerName})
}

// removeFiles also removes the subfolders that this empties. Whatever a ledger
// says, it reaches nothing outside dir.
func removeFiles(dir string, names []string) error {
	root, err := os.OpenRoot(dir)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil
	} else if err != nil {
		return err
	}
	defer root.Close()
	for _, name := range names {
		if info, err := root.Lstat(name); err != nil || info.IsDir() {
			continue
		}
		if err := root.Remove(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		for folder := path.Dir(name); folder != "."; folder = path.Dir(folder) {
			if info, err := root.Lstat(folder); err != nil || !info.IsDir() || root.Remove(folder) != nil {
				break // it is a link, or not empty
			}
		}
	}
	return nil
}

// OutputDir returns a target's output folder, as a path from the root.
func OutputDir(l schema.Label) string { return path.Join(schema.OutputFolder, l.Package, l.Name) }

// sweep retracts the outputs of each target that a pattern covers and keep does
// not hold, and removes the folders that are left empty.
func sweep(root string, pattern schema.Pattern, keep map[schema.Label]bool) error {
	var visit func(dir string) error
	visit = func(dir string) error {
		full := filepath.Join(root, filepath.FromSlash(dir))
		entries, _ := os.ReadDir(full) // where there is no folder there are no outputs
		var errs []error
		for _, entry := range entries {
			if entry.IsDir() {
				errs = append(errs, visit(path.Join(dir, entry.Name())))
			} else if entry.Name() == ledgerName {
				if l, _ := readLedger(full); l.Label != nil && OutputDir(*l.Label) == dir && pattern.Matches(*l.Label) && !keep[*l.Label] {
					errs = append(errs, retract(full))
					removeEmptyFolders(root, dir)
				}
			}
		}
		return errors.Join(errs...)
	}
	return visit(OutputDir(pattern.Label))
}

// removeEmptyFolders works upwards from dir, a path from the root.
func removeEmptyFolders(root, dir string) {
	for ; dir != "."; dir = path.Dir(dir) {
		// Unlike os.Remove, this leaves alone a link that puts the outputs on another disk.
		if syscall.Rmdir(filepath.Join(root, filepath.FromSlash(dir))) != nil {
			return
		}
	}
}

// Clean removes the files that builds wrote for the targets that patterns
// select, whether or not those still exist.
func Clean(root string, patterns []schema.Pattern) error {
	var errs []error
	for _, pattern := range patterns {
		errs = append(errs, sweep(root, pattern, nil))
	}
	return errors.Join(errs...)
}
