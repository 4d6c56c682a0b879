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

// inTurns runs each job several times, and returns its run of middling time. The jobs take turns,
// so that a slow spell of the machine does not fall on one of them.
func inTurns(times int, jobs ...func() (cost, error)) ([]cost, error) {
	runs := make([][]cost, len(jobs))
	medians := make([]cost, len(jobs))
	for range times {
		for i, job := range jobs {
			syscall.Sync() // or one run pays for writing out the last one's files
			c, err := job()
			if err != nil {
				return medians, err
			}
			runs[i] = append(runs[i], c)
		}
	}
	for i, costs := range runs {
		slices.SortFunc(costs, func(a, b cost) int { return cmp.Compare(a.took, b.took) })
		medians[i] = costs[times/2]
	}
	return medians, nil
}

func medianOf(times int, job func() (cost, error)) (cost, error) {
	medians, err := inTurns(times, job)
	return medians[0], err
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
