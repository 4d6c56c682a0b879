//go:build linux

package main

import (
	"bytes"
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"syscall"
	"time"
)

// A cost is what one run of a job cost.
type cost struct {
	took   time.Duration
	memory int64 // the peak resident size, in bytes
	output string
}

// A job is work that is timed.
type job func() (cost, error)

// measure runs a command.
func measure(cmd *exec.Cmd) (cost, error) {
	var out, complaints bytes.Buffer
	cmd.Stdout, cmd.Stderr = &out, &complaints
	start := time.Now()
	err := cmd.Run()
	c := cost{took: time.Since(start), output: out.String()}
	if err != nil {
		return c, fmt.Errorf("%s: %w: %.500s", cmd, err, complaints.String())
	}
	return c, nil
}

// measureMemory also finds a command's peak memory. Linux starts a child's peak at this process's,
// so that is first brought down.
func measureMemory(cmd *exec.Cmd) (cost, error) {
	const resetPeak = "5"
	debug.FreeOSMemory()
	if err := os.WriteFile("/proc/self/clear_refs", []byte(resetPeak), 0); err != nil {
		return cost{}, err
	}
	c, err := measure(cmd)
	if err != nil {
		return c, err
	}
	if usage, ok := cmd.ProcessState.SysUsage().(*syscall.Rusage); ok {
		c.memory = usage.Maxrss * 1024
	}
	return c, nil
}

// inTurns runs each job several times, and returns its run of middling time. The jobs take turns,
// so that a slow spell of the machine does not fall on one of them.
func inTurns(times int, jobs ...job) ([]cost, error) {
	runs := make([][]cost, len(jobs))
	for range times {
		for i, job := range jobs {
			syscall.Sync() // or one run pays for writing out the last one's files
			c, err := job()
			if err != nil {
				return nil, err
			}
			runs[i] = append(runs[i], c)
		}
	}
	medians := make([]cost, len(jobs))
	for i, costs := range runs {
		slices.SortFunc(costs, func(a, b cost) int { return cmp.Compare(a.took, b.took) })
		medians[i] = costs[times/2]
	}
	return medians, nil
}

func percentile(times []time.Duration, percent int) time.Duration {
	return slices.Sorted(slices.Values(times))[len(times)*percent/100]
}

// cached makes a job begin with its input in the system's cache. Some systems drop
// what has not been read for a few seconds.
func cached(input string, timed job) job {
	return func() (cost, error) {
		err := filepath.WalkDir(input, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Type().IsRegular() {
				_, err = os.ReadFile(path)
			}
			return err
		})
		if err != nil {
			return cost{}, err
		}
		return timed()
	}
}

// contents counts the files at or below a path, and their bytes.
func contents(path string) (files int, size int64) {
	_ = filepath.WalkDir(path, func(path string, entry fs.DirEntry, _ error) error {
		if info, err := os.Stat(path); err == nil && !entry.IsDir() {
			files++
			size += info.Size()
		}
		return nil
	})
	return files, size
}

func diskSize(path string) int64 {
	_, size := contents(path)
	return size
}
