package check

import (
	"bytes"
	"os"
	"slices"
	"strconv"

	"golang.org/x/sys/unix"
)

// adoptOrphans makes this process the parent of any descendant whose own parent ends, and returns
// a function that ends the children gained since. That catches those that leave the program's
// group, as the command timeout does. Any other child that is started meanwhile must have been waited for by then.
func adoptOrphans() (endOrphans func()) {
	_ = unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) // without it, there are none to find
	// A shell that replaced itself by this process may have left it children.
	spared := children()
	return func() {
		for found := true; found; { // ending one hands over its own children
			found = false
			for _, pid := range children() {
				if !slices.Contains(spared, pid) && unix.Kill(pid, unix.SIGKILL) == nil {
					_, _ = unix.Wait4(pid, nil, 0, nil)
					found = true
				}
			}
		}
	}
}

func children() []int {
	var pids []int
	self := strconv.Itoa(os.Getpid())
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		stat, _ := os.ReadFile("/proc/" + entry.Name() + "/stat") // PID (NAME) STATE PARENT ...
		if fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:]); len(fields) > 1 && string(fields[1]) == self {
			pids = append(pids, pid)
		}
	}
	return pids
}
