package planner

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/alkaid-build/alkaid/schema"
)

// readState reads what Python can depend on beside the content of files. Each has
// a name that no clean path can be, and so is tracked just as a file is:
//
//	env://NAME        an environment variable, or with no name all of them
//	status://PATH     a file's size, date and mode
//	exists://PATH     whether there is a file or a folder
//	folder://PATH     the names in a folder
//	modules://PATH    those of them that can be imported
func (p *Planner) readState(name string) (text []byte, isState bool, err error) {
	kind, path, isState := strings.Cut(name, "://")
	switch {
	case !isState:
		return nil, false, nil
	case kind == "env" && path == "":
		return p.wholeEnvironment(), true, nil
	case kind == "status":
		text, err := p.fileStatus(path)
		return text, true, err
	case kind == "env":
		value, isSet := p.disk.LookupEnv(path)
		return fmt.Append(nil, isSet, value), true, nil
	case kind == "exists":
		info, err := p.disk.Stat(p.osPath(path))
		return fmt.Append(nil, err == nil && info.IsDir()), true, err
	}
	entries, err := p.disk.ReadDir(p.osPath(path))
	for _, entry := range entries {
		if entry.Name() != "__pycache__" && (kind == "folder" || importable(entry)) {
			text = fmt.Appendf(text, "%s/", entry.Name())
		}
	}
	return text, true, err
}

// isOwnFile tells the files that a target read from CPython's installation, and from what is not a file.
func isOwnFile(k *schema.Target, name string) bool {
	return !k.InPython || !filepath.IsAbs(name) && !strings.Contains(name, "://")
}

// importable errs towards yes. The names of installed packages' metadata hold their versions.
func importable(entry fs.DirEntry) bool {
	if extension := filepath.Ext(entry.Name()); extension != "" {
		return slices.Contains([]string{".py", ".pyc", ".so", ".pyd", ".pth", ".dist-info", ".egg-info", ".egg-link"}, extension)
	}
	return !entry.Type().IsRegular() && !strings.Contains(entry.Name(), "-")
}
