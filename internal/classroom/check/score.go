package check

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"unicode/utf8"
)

// A Score is how one program did. Its JSON is documented, and gradebooks depend on it.
type Score struct {
	Program string   `json:"program"`
	Passed  int      `json:"passed"`
	Failed  int      `json:"failed"`          // those that were not run included
	Error   string   `json:"error,omitempty"` // why the program could not be started
	Cases   []Result `json:"cases"`

	timeouts int
	stopped  string // why no further case is run
}

// A Result is how a program did on one case.
type Result struct {
	Name   string `json:"name"`
	Status string `json:"status"`
	Reason string `json:"reason,omitempty"`
	Line   int    `json:"line,omitempty"` // the first of the output that differs
	Report string `json:"report,omitempty"`
	Saved  string `json:"saved,omitempty"`
}

// The statuses of a Result.
const (
	passed = "passed"
	failed = "failed"
	notRun = "not run"
)

func (s *Score) add(result Result) {
	s.Cases = append(s.Cases, result)
	if result.Status == passed {
		s.Passed++
	} else {
		s.Failed++
	}
}

// giveUp notes why the program cannot be started, unless err is nil.
func (s *Score) giveUp(err error) {
	if err != nil {
		s.Error = err.Error()
		s.stopped = s.Error
	}
}

// WriteLatest reports on the latest case of a program that is checked by itself, out of total.
func (s *Score) WriteLatest(out io.Writer, total int) {
	latest := s.Cases[len(s.Cases)-1]
	switch latest.Status {
	case notRun:
		return
	case passed:
		fmt.Fprintln(out, "ok  ", visible(latest.Name))
	case failed:
		fmt.Fprint(out, latest.Report)
	}
	if left := total - len(s.Cases); s.stopped != "" && left > 0 {
		fmt.Fprintf(out, "It timed out on every case so far. The other %d are not run, and count as failed.\n", left)
	}
}

// WriteRows prints a line for each program, with its score and its first failure.
func WriteRows(out io.Writer, scores []Score) error {
	const widestColumn = 48 // a longer name pushes out only its own row
	width := 0
	for _, score := range scores {
		if length := utf8.RuneCountInString(visible(score.Program)); length <= widestColumn {
			width = max(width, length)
		}
	}
	for _, score := range scores {
		total := strconv.Itoa(len(score.Cases))
		fraction := fmt.Sprintf("%*d/%s", len(total), score.Passed, total)
		name := visible(score.Program)
		row := fmt.Sprintf("ok   %s  %s", fraction, name)
		if score.Failed > 0 {
			row = fmt.Sprintf("FAIL %s  %-*s  %s", fraction, width, name, visible(score.firstFailure()))
		}
		if _, err := fmt.Fprintln(out, row); err != nil {
			return err
		}
	}
	return nil
}

func (s *Score) firstFailure() string {
	first := s.Cases[slices.IndexFunc(s.Cases, func(r Result) bool { return r.Status != passed })]
	if first.Status == notRun {
		return first.Reason
	}
	return first.Name + ": " + first.Reason
}
