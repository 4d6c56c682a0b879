package check

import (
	"bytes"
	"cmp"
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

	// explained is how much of output is the engine's own: all of it, unless a recording differs.
	explained int
	pages     map[string]*classic.Page // by URL
	steps     map[int][]classic.Step   // by how much output there was before them
	served    []string                 // the names of the web's pages that were read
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

	e := &expectation{dialect: dialect, pages: map[string]*classic.Page{}, steps: map[int][]classic.Step{}}
	var out bytes.Buffer
	walking, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	walk := classic.Walk{
		Starts: c.starts, MaxPages: c.maxPages, Read: e.keepPages(dialect.Reader(client)), Warn: func(string) {},
		OnStep: func(step classic.Step) { e.steps[out.Len()] = append(e.steps[out.Len()], step) },
		Trace: func(line string) {
			e.trace = append(e.trace, traceLine{out.Len(), line})
			if len(e.trace) == longestWalk {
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
	e.output = c.recorded[dialect]
	if e.output == nil {
		e.output = out.Bytes()
	}
	e.explained = e.agreed(out.Bytes())
	e.served = proxy.stop().served
	return e, err
}

// keepPages has each page that is read kept, under the URL asked for and the one that it led to.
func (e *expectation) keepPages(read classic.ReadFunc) classic.ReadFunc {
	return func(ctx context.Context, url string) (classic.Page, error) {
		page, err := read(ctx, url)
		kept := page
		kept.Body = bytes.Clone(page.Body)
		if err != nil {
			kept.Terms = func(func([]byte) bool) {}
			kept.Warnings = []string{"cannot be reached, so it has no terms"}
		}
		found := cmp.Or(page.URL, url)
		if e.pages[found] == nil {
			e.pages[found] = &kept
		}
		e.pages[url] = e.pages[found]
		return page, err
	}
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
