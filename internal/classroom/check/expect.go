package check

import (
	"bytes"
	"context"
	"fmt"
	"io"

	"websearch/internal/classroom/classic"
	"websearch/internal/fetch"
)

// longestWalk bounds the trace of a walk that goes round in circles under a huge hop limit.
const longestWalk = 100_000

// An expectation is the right output for a case in one dialect, and the reasons for it.
type expectation struct {
	dialect classic.Dialect
	output  []byte
	trace   []traceLine
	visits  int // the most pages that a program need fetch, repeats included
}

type traceLine struct {
	offset int // how much output there was before it
	text   string
}

// expect runs the engine on a case.
func (s *Suite) expect(ctx context.Context, c *Case, dialect classic.Dialect) (*expectation, error) {
	proxy, err := startProxy(ctx, s.web)
	if err != nil {
		return nil, err
	}
	defer proxy.stop()
	client := fetch.New(fetch.Options{Proxy: proxy.url})
	defer client.Close()

	e := &expectation{dialect: dialect}
	var out bytes.Buffer
	walking, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	walk := classic.Walk{
		Starts: c.starts, MaxPages: c.maxPages, Read: dialect.Reader(client), Warn: func(string) {},
		Trace: func(line string) {
			if e.trace = append(e.trace, traceLine{out.Len(), line}); len(e.trace) == longestWalk {
				stop(fmt.Errorf("the walk of the case %q has more than %d steps; lower its hop limits", c.Name, longestWalk))
			}
		},
	}
	walk.Seed, _ = classic.ParseSeed(c.seed)
	index, err := walk.Run(walking, &out)
	if err != nil {
		return nil, context.Cause(walking) // nothing else ends a walk that prints to memory
	}
	e.visits = len(e.trace) // each visit has a line
	err = index.Answer(bytes.NewReader(c.queries), &out, io.Discard)
	if e.output = c.recorded[dialect]; e.output == nil {
		e.output = out.Bytes()
	}
	return e, err
}

// traceBefore returns the lines of the step that wrote the output just before offset: the hops
// since the previous new page, or one query.
func (e *expectation) traceBefore(offset int) []string {
	var lines []string
	for i, line := range e.trace {
		if line.offset >= offset {
			break
		}
		if i > 0 && line.offset > e.trace[i-1].offset {
			lines = nil
		}
		lines = append(lines, line.text)
	}
	return lines
}

// agreed returns how many bytes at the start of got are right.
func (e *expectation) agreed(got []byte) int {
	n := 0
	for n < len(got) && n < len(e.output) && got[n] == e.output[n] {
		n++
	}
	return n
}
