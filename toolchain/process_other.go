//go:build !unix

package toolchain

import "os/exec"

// killAsGroup does nothing: without process groups only the tool itself is killed.
func killAsGroup(*exec.Cmd) {}

func signalName(*exec.ExitError) string { return "" }
