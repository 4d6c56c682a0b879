package check

import (
	"os/exec"
	"strconv"
)

// runContained runs cmd, and has its children stopped with it. Windows forgets whose they are once it has ended.
func runContained(cmd *exec.Cmd) ending {
	cmd.Cancel = func() error {
		return exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(cmd.Process.Pid)).Run()
	}
	cmd.WaitDelay = pipeDelay
	err := cmd.Run()
	return endingOf(cmd, err)
}
