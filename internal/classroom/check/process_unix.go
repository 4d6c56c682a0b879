//go:build unix

package check

import (
	"os/exec"
	"syscall"
)

// runContained runs cmd in a session of its own, and ends whatever it leaves in its process group.
func runContained(cmd *exec.Cmd) ending {
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.WaitDelay = pipeDelay
	err := cmd.Run()
	if cmd.Process != nil {
		_ = cmd.Cancel() // which fails if none is left
	}
	return endingOf(cmd, err)
}
