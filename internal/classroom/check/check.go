// Package check compares any program with the classic engine, and says where and why they differ.
package check

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"websearch/internal/classroom/classic"
)

const (
	// A case's time allows for a program like the original, which starts curl and Python for each page.
	baseTime     = 10 * time.Second
	timePerVisit = time.Second
	spareOutput  = 1 << 20 // bytes beyond the longest right output
	// fullReports is how many of a program's failures are explained. Later ones mostly have the same cause.
	fullReports = 5
	// hopelessTimeouts is how many cases a program may hang on, from the first, before it is given up.
	hopelessTimeouts = 3
)

// A Checker runs programs on a suite's cases.
type Checker struct {
	Suite    *Suite
	Programs []Program
	Jobs     int             // how many programs may run at once
	Dialect  classic.Dialect // if empty, either of the original's will do
	Timeout  time.Duration   // for each case; if zero, it depends on the length of the walk
	SaveDir  string          // if set, each failure's files are written below it
	// SaveByProgram gives each program a folder of its own there.
	SaveByProgram bool
	// Replay returns the command that runs one case alone.
	Replay func(name string, program []string) string
	// AfterCase, if set, is given the scores so far.
	AfterCase func(scores []Score)
}

// Run returns a score for each program. An error is the check's own, and never a program's fault.
func (k *Checker) Run(ctx context.Context) ([]Score, error) {
	if err := k.prepareSaving(); err != nil {
		return nil, err
	}
	endOrphans := adoptOrphans()
	defer endOrphans()

	scores := make([]Score, len(k.Programs))
	for i, program := range k.Programs {
		scores[i].Program = program.String()
		scores[i].giveUp(program.Err)
	}
	for i := range k.Suite.Cases {
		if err := k.runCase(ctx, &k.Suite.Cases[i], scores); err != nil {
			return nil, err
		}
		if k.AfterCase != nil {
			k.AfterCase(scores)
		}
	}
	return scores, nil
}

// runCase adds one result to each score.
func (k *Checker) runCase(ctx context.Context, c *Case, scores []Score) error {
	var running []int
	for i := range scores {
		if scores[i].stopped == "" {
			running = append(running, i)
		} else {
			scores[i].add(Result{Name: c.Name, Status: notRun, Reason: scores[i].stopped})
		}
	}
	if len(running) == 0 {
		return nil
	}
	t, err := k.newTrial(ctx, c)
	if err != nil {
		return err
	}

	errs := make([]error, len(scores))
	again := make([]bool, len(scores))
	inCompany := k.Jobs > 1 && len(running) > 1
	slots := make(chan struct{}, max(k.Jobs, 1))
	var jobs sync.WaitGroup
	for _, i := range running {
		slots <- struct{}{}
		jobs.Go(func() {
			defer func() { <-slots }()
			f, err := k.try(ctx, k.Programs[i], t)
			switch {
			case err != nil:
				errs[i] = err
			case inCompany && f != nil && !f.got.timedOut:
				again[i] = true
			default:
				errs[i] = k.record(i, &scores[i], c, f)
			}
		})
	}
	jobs.Wait()
	if err := cmp.Or(errs...); err != nil {
		return err
	}

	// Programs may spoil each other's scratch files, so a failure counts only if it also happens alone.
	for _, i := range running {
		if !again[i] {
			continue
		}
		f, err := k.try(ctx, k.Programs[i], t)
		if err != nil {
			return err
		}
		if err := k.record(i, &scores[i], c, f); err != nil {
			return err
		}
	}
	return nil
}

// A trial is a case, with the outputs that pass it and the limits on a run.
type trial struct {
	*Case
	accepted   []*expectation
	timeout    time.Duration
	mostOutput int
}

func (k *Checker) newTrial(ctx context.Context, c *Case) (*trial, error) {
	dialects := []classic.Dialect{classic.Python2, classic.Python3}
	if k.Dialect != "" {
		dialects = []classic.Dialect{k.Dialect}
	}
	t := &trial{Case: c}
	for _, dialect := range dialects {
		e, err := k.Suite.expect(ctx, c, dialect)
		if err != nil {
			return nil, err
		}
		t.accepted = append(t.accepted, e)
		t.mostOutput = max(t.mostOutput, len(e.output)+spareOutput)
		t.timeout = cmp.Or(k.Timeout, baseTime+time.Duration(e.visits)*timePerVisit)
	}
	return t, nil
}

// try returns nil if the program passes.
func (k *Checker) try(ctx context.Context, program Program, t *trial) (*failure, error) {
	got, err := k.run(ctx, program, t)
	if err != nil {
		return nil, err
	}
	// Only whole lines count, or a term that merely begins with b would tell for Python 3.
	rightLines := func(e *expectation) int { return bytes.Count(got.output[:e.agreed(got.output)], []byte("\n")) }
	nearest := t.accepted[0]
	for _, e := range t.accepted {
		if got.fault == "" && bytes.Equal(e.output, got.output) {
			return nil, nil
		}
		if rightLines(e) > rightLines(nearest) {
			nearest = e
		}
	}
	return &failure{t.Case, nearest, got}, nil
}

// record adds a failure, or a pass if f is nil, to the score of program number i.
func (k *Checker) record(i int, score *Score, c *Case, f *failure) error {
	switch {
	case f == nil:
		score.add(Result{Name: c.Name, Status: passed})
		return nil
	case f.got.unstarted:
		score.giveUp(errors.New(f.got.fault))
		score.add(Result{Name: c.Name, Status: notRun, Reason: score.stopped})
		return nil
	}
	result := f.result(score.Failed < fullReports, k.Replay(c.Name, k.Programs[i].Command))
	if k.SaveDir != "" {
		result.Saved = k.saveFolder(i, c)
		if err := f.save(result.Saved, k.Suite.web); err != nil {
			return err
		}
	}
	score.add(result)
	if f.got.timedOut {
		score.timeouts++
	}
	if score.timeouts == hopelessTimeouts && len(score.Cases) == hopelessTimeouts {
		score.stopped = "it timed out on every case so far"
	}
	return nil
}
