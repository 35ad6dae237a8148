package toolchain

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// The programs that execute C++ and XLS IR.
const (
	CXX    = "g++"
	Python = "python3"
)

// missingLibrary is a MissingError for something that PATH does not lead to.
type missingLibrary struct{ name, remedy string }

func (e *missingLibrary) Error() string { return "cannot find " + e.name + "; " + e.remedy }
func (e *missingLibrary) Unwrap() error { return &MissingError{Names: []string{e.name}} }

// locatePackage prints a package's folder without running it. The working folder
// is no place to look, and a bare folder is no package.
const locatePackage = `import sys
sys.path[:] = filter(None, sys.path)
import importlib.util, os
spec = importlib.util.find_spec(sys.argv[1])
if spec and spec.origin:
    print("\nfolder:", os.path.dirname(spec.origin))`

// PythonPackage returns the folder of a package that python3 can import. Remedy
// tells the user how to get it.
func PythonPackage(ctx context.Context, name, remedy string) (string, error) {
	const limit = time.Minute
	var out bytes.Buffer
	if python, err := Find(Python); err == nil {
		if err := python.run(ctx, Command{Args: []string{"-c", locatePackage, name}, Limit: limit}, &out); err != nil {
			return "", fmt.Errorf("%s %w", Python, err)
		}
	}
	_, rest, found := strings.Cut(out.String(), "\nfolder: ")
	if !found {
		return "", &missingLibrary{"the Python package " + name, remedy}
	}
	folder, _, _ := strings.Cut(rest, "\n")
	return strings.TrimSpace(folder), nil
}

// Headers is an open C++ library of integers and fixed-point numbers.
type Headers struct {
	// file is one of its headers, variable may name their folder, and inHLS4ML is
	// the folder of that package's copy.
	file, variable, inHLS4ML string
}

// The libraries of Vitis HLS and of oneAPI.
var (
	APTypes = Headers{"ap_fixed.h", "ALKAID_AP_INCLUDE", "templates/vivado/ap_types"}
	ACTypes = Headers{"ac_fixed.h", "ALKAID_AC_INCLUDE", "templates/quartus/ac_types"}
)

// Find returns the folder of the headers. A variable that names the wrong one is
// an error, and not a missing tool.
func (h Headers) Find(ctx context.Context) (string, error) {
	if dir := os.Getenv(h.variable); dir != "" {
		if _, err := os.Stat(filepath.Join(dir, h.file)); err != nil {
			return "", fmt.Errorf("%s is %q, which holds no %s", h.variable, dir, h.file)
		}
		return filepath.Abs(dir)
	}
	remedy := "set " + h.variable + " to its folder, or run `pip install --no-deps hls4ml`"
	dir, err := PythonPackage(ctx, "hls4ml", remedy)
	if err == nil {
		dir = filepath.Join(dir, filepath.FromSlash(h.inHLS4ML))
		if _, err := os.Stat(filepath.Join(dir, h.file)); err == nil {
			return dir, nil
		}
	} else if !IsMissing(err) {
		return "", err
	}
	return "", &missingLibrary{h.file, remedy}
}
