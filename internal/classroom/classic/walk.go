// Package classic is the classroom search engine: a random walk, a trie for each page, and
// TF-IDF queries. Its standard output is that of the original C program, byte for byte.
package classic

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"iter"
	"sync"

	"websearch/internal/classroom/trie"
	"websearch/internal/printable"
)

// Page is what the walk needs to know of one page.
type Page struct {
	URL     string // where it was found, if the dialect does not go by the URL as written
	LeftOut bool   // it is neither printed nor counted
	// Terms yields the terms in order. It is run twice, the second time while the next page is read.
	Terms iter.Seq[[]byte]
	Links []string // in order, repeats kept
	// Resolve, if set, turns one of Links into a URL.
	Resolve func(link string) string
	// SkippedRelative is set if the page has relative links, and they are not among Links.
	SkippedRelative bool
	Warnings        []string // about what the page lost

	Body        []byte // as it arrived; valid until the next page is read
	contentType string
}

// A Step is the walk's leaving of a page: by a hop, or by coming to an end there.
type Step struct {
	From   string
	Hop    int    // from 1 for each start URL, or 0 if the walk ends
	Number uint32 // what rand returned
	Link   int    // which link that picks, from 0
}

// ReadFunc reads one page. An error means that it could not be reached.
type ReadFunc func(ctx context.Context, url string) (Page, error)

// Walk is a crawl to be made.
type Walk struct {
	Starts   []Start
	MaxPages int
	Seed     uint32
	Read     ReadFunc
	Warn     func(message string)
	Trace    Tracer // of the walk, and of the queries on its index
	// OnStep, if set, is told of each step before the output that it leads to.
	OnStep func(Step)
}

// walker is a Walk under way.
type walker struct {
	Walk
	out    *bufio.Writer
	random *random
	draws  int
	pages  []indexedPage
	seen   map[string]*exits

	// A page's trie is built while the next page is read.
	builder  trie.Builder
	building sync.WaitGroup

	explainedRelative bool
}

// exits is what is kept of a page in case the walk comes back to it.
type exits struct {
	links           []string
	resolve         func(link string) string
	skippedRelative bool
}

func (e *exits) link(i int) string {
	link := e.links[i]
	if e.resolve != nil {
		link = e.resolve(link)
	}
	return printable.String(link)
}

// Run makes the walk, printing each new page and its terms to out, and returns the index.
func (w Walk) Run(ctx context.Context, out io.Writer) (*Index, error) {
	walker := &walker{
		Walk:   w,
		out:    bufio.NewWriterSize(out, 64<<10),
		random: newRandom(w.Seed),
		seen:   map[string]*exits{},
	}
	defer walker.building.Wait()

	fmt.Fprintln(walker.out, "Indexing...")
	if err := walker.out.Flush(); err != nil {
		return nil, err
	}
	for i, start := range w.Starts {
		if walker.full() {
			w.Trace.printf("start %d: not walked, nor any later one: MAXPAGES (%d) is reached", i+1, w.MaxPages)
			break
		}
		w.Trace.printf("start %d: %s, hop limit %d: %s", i+1, start.URL, start.Hops, walker.novelty(start.URL))
		last, err := walker.walkFrom(ctx, start)
		if err != nil {
			return nil, err
		}
		walker.step(Step{From: last})
	}
	return &Index{walker.pages, w.Trace}, nil
}

func (w *walker) full() bool { return len(w.pages) >= w.MaxPages }

func (w *walker) step(step Step) {
	if w.OnStep != nil {
		w.OnStep(step)
	}
}

// walkFrom returns the URL at which the walk ends.
func (w *walker) walkFrom(ctx context.Context, start Start) (string, error) {
	url := start.URL
	for hop := 1; ; hop++ {
		page, err := w.visit(ctx, url)
		switch {
		case err != nil:
			return "", err
		case hop > start.Hops:
			w.Trace.printf("the walk ends: its hop limit (%d) is reached", start.Hops)
			return url, nil
		case w.full():
			w.Trace.printf("the walk ends: MAXPAGES (%d) is reached, so no number is drawn", w.MaxPages)
			return url, nil
		case len(page.links) == 0:
			w.Trace.printf("the walk ends: %s has no link to follow, so no number is drawn", url)
			if page.skippedRelative && !w.explainedRelative {
				w.explainedRelative = true
				w.Warn(url + ": the walk ends here, because it follows only links that begin http:// or https://, and this page's are relative (--dialect browser follows them)")
			}
			return url, nil
		}
		number := w.random.next()
		chosen := Pick(number, len(page.links))
		w.step(Step{url, hop, number, chosen})
		url = page.link(chosen)
		w.draws++
		w.Trace.printf("hop %d: draw %d is %d; floor(%[3]d / 2^31 * %d links) = link %d, %s: %s",
			hop, w.draws, number, len(page.links), chosen, url, w.novelty(url))
	}
}

func (w *walker) novelty(url string) string {
	if w.seen[url] != nil {
		return "seen before"
	}
	return "new"
}

// visit indexes and prints a page, unless that has been done.
func (w *walker) visit(ctx context.Context, url string) (*exits, error) {
	if page, ok := w.seen[url]; ok {
		return page, ctx.Err()
	}
	page, err := w.Read(ctx, url)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err != nil {
		page = Page{Terms: terms(nil), Warnings: []string{fmt.Sprintf("failed, so it has no terms: %v", err)}}
	}

	found := cmp.Or(page.URL, url)
	if found != url {
		w.Trace.printf("it leads to %s: %s", found, w.novelty(found))
	}
	if w.seen[found] == nil {
		if !page.LeftOut {
			if err := w.print(found, page.Terms); err != nil {
				return nil, err
			}
			w.index(found, page.Terms)
		}
		for _, warning := range page.Warnings {
			w.Warn(found + ": " + printable.String(warning))
		}
		w.seen[found] = &exits{page.Links, page.Resolve, page.SkippedRelative}
	}
	w.seen[url] = w.seen[found]
	return w.seen[url], nil
}

func (w *walker) print(url string, terms iter.Seq[[]byte]) error {
	// A bufio.Writer keeps its first error for Flush.
	fmt.Fprintln(w.out, url)
	for term := range terms {
		line := append(append(w.out.AvailableBuffer(), '\t'), term...)
		_, _ = w.out.Write(append(line, '\n'))
	}
	return w.out.Flush()
}

func (w *walker) index(url string, terms iter.Seq[[]byte]) {
	w.building.Wait()
	w.pages = append(w.pages, indexedPage{url: url})
	page := &w.pages[len(w.pages)-1]
	w.building.Go(func() {
		for term := range terms {
			w.builder.Add(term)
		}
		page.terms = w.builder.Build()
	})
}
