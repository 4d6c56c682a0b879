package check

import (
	"os/exec"
	"strconv"
)

// contain has cmd's children stopped with it. Windows forgets whose they are once it has ended.
func contain(cmd *exec.Cmd) (endAll func()) {
	cmd.Cancel = func() error {
		return exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(cmd.Process.Pid)).Run()
	}
	return func() {}
}
