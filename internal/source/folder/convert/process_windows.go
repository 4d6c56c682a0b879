package convert

import (
	"os/exec"
	"strconv"
)

// runContained runs cmd, and ends the processes that it starts with it.
func runContained(cmd *exec.Cmd) error {
	cmd.Cancel = func() error {
		return exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(cmd.Process.Pid)).Run()
	}
	return cmd.Run()
}
