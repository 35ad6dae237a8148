// Package benchmarks holds the small designs that device models are fitted on.
package benchmarks

import (
	_ "embed"
	"errors"
	"os"
	"path/filepath"

	"github.com/alkaid-build/alkaid/perf"
)

var (
	//go:embed manifest.yaml
	manifest []byte
	//go:embed circuits.py
	source []byte
)

// Write makes an empty folder a workspace that builds the designs for a device.
func Write(dir string, device *perf.Device) error {
	write := func(name string, data []byte) error { return os.WriteFile(filepath.Join(dir, name), data, 0o666) }
	return errors.Join(write("alkaid.yaml", manifest), write("circuits.py", source), write("device.yaml", device.Encode()))
}
