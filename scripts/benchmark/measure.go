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
	"slices"
	"strings"
	"syscall"
	"time"
)

// A cost is what one command cost.
type cost struct {
	took   time.Duration
	memory int64 // the peak resident size, in bytes
	output string
}

// measure runs a command. Linux counts this process's peak memory towards a child's, so measure
// memory before doing anything large here.
func measure(cmd *exec.Cmd) (cost, error) {
	var out, complaints bytes.Buffer
	cmd.Stdout, cmd.Stderr = &out, &complaints
	start := time.Now()
	err := cmd.Run()
	c := cost{took: time.Since(start), output: out.String()}
	if err != nil {
		return c, fmt.Errorf("%s: %w: %.500s", cmd, err, complaints.String())
	}
	if usage, ok := cmd.ProcessState.SysUsage().(*syscall.Rusage); ok {
		c.memory = usage.Maxrss * 1024
	}
	return c, nil
}

// medianOf runs something several times, and returns the run of middling time.
func medianOf(times int, once func() (cost, error)) (cost, error) {
	costs := make([]cost, times)
	for i := range costs {
		syscall.Sync() // or one run pays for writing out the last one's files
		var err error
		if costs[i], err = once(); err != nil {
			return cost{}, err
		}
	}
	slices.SortFunc(costs, func(a, b cost) int { return cmp.Compare(a.took, b.took) })
	return costs[times/2], nil
}

func percentile(times []time.Duration, percent int) time.Duration {
	slices.Sort(times)
	return times[len(times)*percent/100]
}

func diskSize(path string) (size int64) {
	_ = filepath.WalkDir(path, func(path string, entry fs.DirEntry, _ error) error {
		if info, err := os.Stat(path); err == nil && !entry.IsDir() {
			size += info.Size()
		}
		return nil
	})
	return size
}

func seconds(d time.Duration) string { return fmt.Sprintf("%.2f s", d.Seconds()) }

func millis(d time.Duration) string { return fmt.Sprintf("%.2f ms", d.Seconds()*1000) }

func megabytes(size int64) string { return fmt.Sprintf("%.0f MB", float64(size)/1e6) }

func ratio[T ~int64](a, b T) string { return fmt.Sprintf("%.2f×", float64(a)/float64(b)) }

func heading(cells ...string) {
	row(cells...)
	row(slices.Repeat([]string{"---"}, len(cells))...)
}

func row(cells ...string) { fmt.Println("| " + strings.Join(cells, " | ") + " |") }
