// Package check compares any program with the classic engine, and says where and why they differ.
package check

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"websearch/internal/classroom/classic"
	"websearch/internal/printable"
)

const (
	// A case's time allows for a program like the original, which starts curl and Python for each page.
	baseTime     = 10 * time.Second
	timePerVisit = time.Second
	spareOutput  = 1 << 20 // bytes beyond the longest right output
	// fullReports is how many failures are explained. Later ones mostly have the same cause.
	fullReports = 5
	// hopelessTimeouts is how many cases a program may hang on, from the first, before it is given up.
	hopelessTimeouts = 3
)

// A Checker runs a program on a suite's cases. It runs one at a time, since a program may keep
// scratch files in its folder.
type Checker struct {
	Suite   *Suite
	Program Program
	Dialect classic.Dialect // if empty, either of the original's will do
	Timeout time.Duration   // for each case; if zero, it depends on the length of the walk
	SaveDir string          // if set, each failure's files are written below it
	// Replay returns the command that runs one case alone.
	Replay func(name string) string
}

// Run reports on each case to out, and returns how many failed.
func (k *Checker) Run(ctx context.Context, out io.Writer) (failed int, err error) {
	cases := k.Suite.Cases
	passed, timeouts := 0, 0
	for i := range cases {
		if timeouts == hopelessTimeouts && i == timeouts {
			fmt.Fprintf(out, "It timed out on every case so far. The other %d are not run, and count as failed.\n", len(cases)-i)
			break
		}
		f, err := k.check(ctx, &cases[i])
		if err != nil {
			return 0, err
		}
		if f == nil {
			passed++
			fmt.Fprintln(out, "ok  ", printable.String(cases[i].Name))
			continue
		}
		if f.got.timedOut {
			timeouts++
		}
		f.report(out, i-passed < fullReports, k.Replay(cases[i].Name))
		if err := k.save(f); err != nil {
			return 0, err
		}
	}
	failed = len(cases) - passed
	_, err = fmt.Fprintf(out, "%d passed, %d failed\n", passed, failed)
	return failed, err
}

// check returns nil if the program passes a case.
func (k *Checker) check(ctx context.Context, c *Case) (*failure, error) {
	dialects := []classic.Dialect{classic.Python2, classic.Python3}
	if k.Dialect != "" {
		dialects = []classic.Dialect{k.Dialect}
	}
	var accepted []*expectation
	var limit limits
	for _, dialect := range dialects {
		e, err := k.Suite.expect(ctx, c, dialect)
		if err != nil {
			return nil, err
		}
		accepted = append(accepted, e)
		limit.output = max(limit.output, len(e.output)+spareOutput)
		limit.time = cmp.Or(k.Timeout, baseTime+time.Duration(e.visits)*timePerVisit)
	}
	got, err := k.run(ctx, c, limit)
	if err != nil {
		return nil, err
	}
	// Only whole lines count, or a term that merely begins with b would tell for Python 3.
	rightLines := func(e *expectation) int { return bytes.Count(got.output[:e.agreed(got.output)], []byte("\n")) }
	nearest := accepted[0]
	for _, e := range accepted {
		if got.fault == "" && bytes.Equal(e.output, got.output) {
			return nil, nil
		}
		if rightLines(e) > rightLines(nearest) {
			nearest = e
		}
	}
	return &failure{c, nearest, got}, nil
}

func (k *Checker) save(f *failure) error {
	if k.SaveDir == "" {
		return nil
	}
	dir := filepath.Join(k.SaveDir, f.of.Name)
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	var trace []byte
	for _, line := range f.want.trace {
		trace = fmt.Appendln(trace, line.text)
	}
	for name, data := range map[string][]byte{
		"expected.txt": f.want.output, "got.txt": f.got.output, "stderr.txt": f.got.errors, "trace.txt": trace,
	} {
		if err := os.WriteFile(filepath.Join(dir, name), data, 0o666); err != nil {
			return err
		}
	}
	return nil
}
