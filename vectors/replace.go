package vectors

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/alkaid-build/alkaid/internal/diag"
)

// replaceFile has write fill a new file, which takes the place of path only if
// all goes well. A link at path is followed, and the old file's mode is kept.
func replaceFile(path string, write func(*os.File) error) error {
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		target = path
	}
	old, err := os.Stat(target)
	if err == nil && !old.Mode().IsRegular() {
		return diag.Errorf(diag.Pos{File: path}, "not a regular file")
	}
	f, err := os.OpenFile(filepath.Join(filepath.Dir(target), ".alkaid-"+rand.Text()), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return fileError(path, err)
	}
	if old != nil {
		_ = f.Chmod(old.Mode()) // not every file system has modes
	}
	err = write(f)
	if closing := f.Close(); err == nil {
		err = closing
	}
	if err == nil {
		err = os.Rename(f.Name(), target)
	}
	if err != nil {
		os.Remove(f.Name())
	}
	return fileError(path, err)
}

// fileError words a system's error in terms of the path that the user gave.
func fileError(path string, err error) error {
	var failed *fs.PathError
	if errors.As(err, &failed) {
		return diag.Errorf(diag.Pos{File: path}, "cannot %s the file: %v", failed.Op, failed.Err)
	}
	return err
}
