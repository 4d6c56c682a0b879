package main

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

func TestCheckLeavesNoProcessBehind(t *testing.T) {
	// One child stays in the program's group, and one leaves it. Neither holds the output open.
	const fork = `exec >/dev/null 2>&1; sleep 60 & a=$!; setsid sleep 60 & echo $$ $a $! >new; mv new pids; `
	for _, c := range []struct {
		name, script, timeout string
		signal                syscall.Signal
		status                int
	}{
		{"after it ends", fork, "1m", 0, 1},
		{"after it hangs", fork + "wait", "1s", 0, 1},
		{"when check is ended", fork + "wait", "1m", syscall.SIGTERM, 130},
		{"when check is killed", fork + "wait", "1m", syscall.SIGKILL, -1},
		{"when its supervisor is killed", fork + "kill -KILL $PPID; wait", "1m", 0, 1},
	} {
		t.Run(c.name, func(t *testing.T) {
			cmd := command(t, "webSearch", "check", "--case", "01-one-page", "--timeout", c.timeout, "--", "sh", "-c", c.script)
			cmd.Dir = t.TempDir()
			cmd.Env = append(cmd.Environ(), "TMPDIR="+cmd.Dir)
			if err := cmd.Start(); err != nil {
				t.Fatal(err)
			}
			pids := awaitPIDs(t, filepath.Join(cmd.Dir, "pids"))
			if c.signal != 0 {
				_ = cmd.Process.Signal(c.signal) // the status shows whether it arrived
			}
			if err := cmd.Wait(); cmd.ProcessState.ExitCode() != c.status {
				t.Errorf("ended with %v, want status %d", err, c.status)
			}
			for pid := range strings.FieldsSeq(pids) {
				// A check that is killed cannot wait for its supervisor.
				for deadline := time.Now().Add(20 * time.Second); c.signal == syscall.SIGKILL && isRunning(pid) && time.Now().Before(deadline); {
					time.Sleep(10 * time.Millisecond)
				}
				if isRunning(pid) {
					t.Errorf("process %s of %s is still there", pid, pids)
				}
			}
		})
	}
}

func isRunning(pid string) bool {
	_, err := os.Stat("/proc/" + pid)
	return !errors.Is(err, fs.ErrNotExist)
}

func awaitPIDs(t *testing.T, path string) string {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		if data, err := os.ReadFile(path); err == nil {
			return string(data)
		}
	}
	t.Fatalf("%s never appeared", path)
	return ""
}
