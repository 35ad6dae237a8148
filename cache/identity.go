package cache

import (
	"fmt"
	"io"
	"os"
	"regexp"
)

// ProgramIdentity returns a string that differs between any two builds of the
// running program, for use in keys.
func ProgramIdentity() (string, error) {
	// Where it exists, this still names the running file after an upgrade has replaced it.
	program, err := os.Open("/proc/self/exe")
	if err != nil {
		path, _ := os.Executable()
		if program, err = os.Open(path); err != nil {
			return "", fmt.Errorf("cannot identify the running program: %w", err)
		}
	}
	defer program.Close()
	return identify(program)
}

// identify returns the Go build ID, which the linker puts near the start of a
// program, or the digest of all of it if it was linked without one.
func identify(program io.Reader) (string, error) {
	const searched = 32 << 10 // as far as the go command looks
	head, err := io.ReadAll(io.LimitReader(program, searched))
	if err != nil {
		return "", err
	}
	buildID := regexp.MustCompile(`Go(?:\x00\x00| build ID: ")([\w-]{20}(?:/[\w-]{20}){3})`)
	if found := buildID.FindSubmatch(head); found != nil {
		return string(found[1]), nil
	}
	rest, err := io.ReadAll(program)
	return Sum(append(head, rest...)).String(), err
}
