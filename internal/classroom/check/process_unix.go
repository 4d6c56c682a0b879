//go:build unix

package check

import (
	"os/exec"
	"syscall"
)

// contain gives cmd a session of its own, and returns a function that ends whatever it left running.
func contain(cmd *exec.Cmd) (endAll func()) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	endOrphans := adoptOrphans()
	return func() {
		if cmd.Process != nil {
			_ = cmd.Cancel() // which fails if none is left
			endOrphans()
		}
	}
}
