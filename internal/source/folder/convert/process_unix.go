//go:build unix

package convert

import (
	"os/exec"
	"syscall"
)

// runContained runs cmd away from the terminal, and ends the processes that it starts with it.
func runContained(cmd *exec.Cmd) error {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	return cmd.Run()
}
