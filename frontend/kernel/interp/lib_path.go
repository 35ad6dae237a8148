package interp

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/alkaid-build/alkaid/graph/tensor"
)

// workspaceRoot starts the absolute paths that a source sees, such as __file__, so
// that nothing depends on where the workspace is.
const workspaceRoot = "/<workspace>/"

// ReadFile reads a file that the source names.
func (in *Interp) ReadFile(name string) []byte {
	file, inside := strings.CutPrefix(in.absolute(name), workspaceRoot)
	if !inside {
		tensor.Failf("%s is outside the workspace; name files relative to the manifest or to __file__", name)
	}
	data, err := in.Files(file)
	if err != nil {
		tensor.Failf("cannot read %s: %v", file, cause(err))
	}
	in.Spend(len(data) / 8)
	return data
}

// cause drops the path from an error of the file system.
func cause(err error) error {
	if failure := (*fs.PathError)(nil); errors.As(err, &failure) {
		return failure.Err
	}
	return err
}

func (in *Interp) absolute(name string) string {
	return path.Clean(joinPaths([]Value{path.Join(workspaceRoot, in.Dir), name}))
}

func joinPaths(parts []Value) (joined string) {
	for _, part := range parts {
		if name := ToString(part); path.IsAbs(name) {
			joined = name
		} else {
			joined = path.Join(joined, name)
		}
		checkLength(len(joined))
	}
	return joined
}

var osPath = Library{
	"join(*parts)":           func(c *Call) any { return joinPaths(c.Rest()) },
	"dirname(self)":          func(c *Call) any { return path.Dir(c.self()) },
	"basename(self)":         func(c *Call) any { return path.Base(c.self()) },
	"abspath|realpath(self)": func(c *Call) any { return c.absolute(c.self()) },
}

// addRoot makes a folder of the workspace one that imports search.
func (c *Call) addRoot(at int) {
	if folder, inside := strings.CutPrefix(c.absolute(c.Str("folder"))+"/", workspaceRoot); inside {
		c.Spend(len(c.roots))
		c.roots = slices.Insert(c.roots, min(max(at, 0), len(c.roots)), path.Clean(folder))
	}
}

var searchPath = Library{
	"insert(index, folder)": procedure(func(c *Call) { c.addRoot(c.Int("index")) }),
	"append(folder)":        procedure(func(c *Call) { c.addRoot(len(c.roots)) }),
}

var pathlib = Library{"Path(*parts)": func(c *Call) any { return pathValue(path.Clean(joinPaths(c.Rest()))) }}

var pathMethods = Library{
	"parent": func(c *Call) any { return pathValue(path.Dir(c.self())) },
	"parents": func(c *Call) any {
		var parents Tuple
		for at := c.self(); at != path.Dir(at); at = path.Dir(at) {
			c.Spend(len(at))
			parents = append(parents, pathValue(path.Dir(at)))
		}
		return parents
	},
	"name":                   func(c *Call) any { return path.Base(c.self()) },
	"stem":                   func(c *Call) any { return strings.TrimSuffix(path.Base(c.self()), path.Ext(c.self())) },
	"resolve|absolute(self)": func(c *Call) any { return pathValue(c.absolute(c.self())) },
	"joinpath(*parts)":       func(c *Call) any { return pathValue(joinPaths(c.Rest())) },
	"with_name(self, name)":  func(c *Call) any { return pathValue(path.Join(path.Dir(c.self()), c.Str("name"))) },
	"with_suffix(self, suffix)": func(c *Call) any {
		return pathValue(strings.TrimSuffix(c.self(), path.Ext(c.self())) + c.Str("suffix"))
	},
}
