//go:build unix

package toolchain

import (
	"cmp"
	"os/exec"
	"syscall"

	"golang.org/x/sys/unix"
)

// killAsGroup makes cancelling cmd kill its children too.
func killAsGroup(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}

// signalName returns the signal that ended a process, or "".
func signalName(exit *exec.ExitError) string {
	status, ok := exit.Sys().(syscall.WaitStatus)
	if !ok || !status.Signaled() {
		return ""
	}
	return cmp.Or(unix.SignalName(status.Signal()), status.Signal().String())
}
