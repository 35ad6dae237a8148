// Package atomicfile replaces files so that no reader sees half of one.
package atomicfile

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// Write puts data at path, making its folder if need be. It does not wait for
// the disk, so after a power cut a reader must check what it finds.
func Write(path string, data []byte) error {
	dir := filepath.Dir(path)
	temporary := filepath.Join(dir, ".tmp-"+rand.Text())
	err := os.WriteFile(temporary, data, 0o666)
	if errors.Is(err, fs.ErrNotExist) {
		if err = os.MkdirAll(dir, 0o777); err != nil {
			return err
		}
		err = os.WriteFile(temporary, data, 0o666)
	}
	if err == nil {
		err = os.Rename(temporary, path)
	}
	if err != nil {
		_ = os.Remove(temporary) // it may never have been made
		return &fs.PathError{Op: "write", Path: path, Err: errors.Unwrap(err)}
	}
	return nil
}
