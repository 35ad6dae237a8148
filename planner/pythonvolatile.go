package planner

import (
	"fmt"
	"os"
	"slices"
)

// These are too changeable for a plan to keep, so a target that reads one has its keys worked out in every build.

func (p *Planner) wholeEnvironment() []byte {
	p.disk.Untracked()
	return fmt.Appendf(nil, "%q", slices.Sorted(slices.Values(os.Environ())))
}

func (p *Planner) fileStatus(path string) ([]byte, error) {
	p.disk.Untracked()
	info, err := os.Stat(p.osPath(path))
	if err != nil {
		return nil, err
	}
	return fmt.Appendln(nil, info.Size(), info.ModTime().UnixNano(), info.Mode()), nil
}
