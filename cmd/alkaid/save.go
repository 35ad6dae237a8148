package main

import (
	"bytes"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/alkaid-build/alkaid/internal/atomicfile"
)

// checkExtension keeps a flag that lost its value from overwriting the next
// argument, or a source.
func checkExtension(flag, path string, extensions ...string) error {
	if path != "" && !slices.Contains(extensions, strings.ToLower(filepath.Ext(path))) {
		return fmt.Errorf("%s: name a file that ends in %s, not %q", flag, extensions[0], path)
	}
	return nil
}

// save replaces the file at path, unless that is empty, with what write produces.
func save(path string, write func(io.Writer) error) error {
	if path == "" {
		return nil
	}
	var content bytes.Buffer
	if err := write(&content); err != nil {
		return err
	}
	return atomicfile.Write(path, content.Bytes())
}
