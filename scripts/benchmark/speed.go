//go:build linux

package main

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

	"websearch/internal/extract"
	"websearch/scripts/internal/judge"
	"websearch/scripts/internal/nginx"
)

const (
	repeats    = 5 // of anything that takes a few seconds at most
	queryCount = 500
)

// speed prints the table of speeds and sizes.
func (b bench) speed(pages string) error {
	first, err1 := b.buildOurs(pages) // for its memory, before this process has grown
	xapian, err2 := b.buildXapian(pages)
	pagefind, err3 := b.buildPagefind(pages)
	builds, err4 := inTurns(repeats, func() (cost, error) { return b.buildOurs(pages) }, func() (cost, error) { return b.buildFTS5(pages) })
	if err := errors.Join(err1, err2, err3, err4); err != nil {
		return err
	}
	ours, fts5 := builds[0], builds[1]
	size := func(name string) int64 { return diskSize(b.path(name)) }
	heading("work", "webSearch", "Xapian", "SQLite FTS5", "Pagefind", "ratio")
	row("build from the folder", seconds(ours.took), seconds(xapian.took), seconds(fts5.took), seconds(pagefind.took),
		ratio(xapian.took, ours.took)+" faster than Xapian")
	row("index size", megabytes(size("ours")), megabytes(size("xapian")), megabytes(size("fts5")), megabytes(size("pagefind")),
		ratio(size("ours"), size("xapian"))+" Xapian's")
	row("peak memory while building", megabytes(first.memory), megabytes(xapian.memory), "", megabytes(pagefind.memory),
		ratio(first.memory, xapian.memory)+" Xapian's")

	if err := b.searches(pages); err != nil {
		return err
	}
	idle, edit, err := b.refreshes(pages, repeats)
	if err != nil {
		return err
	}
	row("refresh, nothing changed", seconds(idle.took), "", "", "", ratio(idle.took, ours.took)+" a build")
	row("refresh, one page changed", seconds(edit.took), "", "", "", ratio(edit.took, ours.took)+" a build")
	return b.crawls(pages)
}

// headingQueries returns seeded queries of one to four words in a row from the pages' headings.
func headingQueries(pages string) ([]judge.Query, error) {
	names, err := htmlFiles(pages)
	random := rand.New(rand.NewPCG(1, 2))
	var queries []judge.Query
	for err == nil && len(queries) < queryCount {
		var data []byte
		data, err = os.ReadFile(filepath.Join(pages, names[random.IntN(len(names))]))
		headings := slices.DeleteFunc(extract.HTML(data).Blocks, func(b extract.Block) bool { return b.Kind != extract.Heading })
		if len(headings) == 0 {
			continue
		}
		words := strings.FieldsFunc(strings.ToLower(headings[random.IntN(len(headings))].Text), func(r rune) bool {
			return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_'
		})
		if count := 1 + random.IntN(4); count <= len(words) {
			start := random.IntN(len(words) - count + 1)
			queries = append(queries, judge.Query{Text: strings.Join(words[start:start+count], " ")})
		}
	}
	return queries, err
}

func (b bench) searches(pages string) error {
	queries, err := headingQueries(pages)
	if err != nil {
		return err
	}
	var ourTimes, questTimes []time.Duration
	for _, q := range queries {
		ours, err1 := measure(exec.Command(b.binary, "search", "--index", b.path("ours"), q.Text))
		quest, err2 := measure(exec.Command("quest", "--db", b.path("xapian"), q.Text))
		if strings.Contains(ours.output, "No results.") {
			err1 = nil
		}
		if err := errors.Join(err1, err2); err != nil {
			return err
		}
		ourTimes, questTimes = append(ourTimes, ours.took), append(questTimes, quest.took)
	}
	ours, quest := percentile(ourTimes, 50), percentile(questTimes, 50)
	row("one search as a process", millis(ours), millis(quest), "", "", ratio(ours, quest)+" Xapian's")

	timeOf := func(rank func([]judge.Query) (ranking, error)) func() (cost, error) {
		return func() (cost, error) {
			r, err := rank(queries)
			return cost{took: r.Mean}, err
		}
	}
	warm, err := inTurns(repeats, timeOf(b.rankOurs), timeOf(b.rankXapian), timeOf(b.rankFTS5))
	if err != nil {
		return err
	}
	row("ranking the top ten, warm", millis(warm[0].took), millis(warm[1].took), millis(warm[2].took), "", ratio(warm[0].took, warm[1].took)+" Xapian's")
	return nil
}

// refreshes times our index's refresh with no change, and with a paragraph added to one page.
func (b bench) refreshes(pages string, times int) (idle, edit cost, err error) {
	names, err := htmlFiles(pages)
	if err != nil {
		return idle, edit, err
	}
	if idle, err = medianOf(times, func() (cost, error) { return b.index("ours") }); err != nil {
		return idle, edit, err
	}
	random := rand.New(rand.NewPCG(3, 4))
	edit, err = medianOf(times, func() (cost, error) {
		path := filepath.Join(pages, names[random.IntN(len(names))])
		data, err := os.ReadFile(path)
		if err := errors.Join(err, writeFile(path, append(data, "<p>An afterthought."...))); err != nil {
			return cost{}, err
		}
		c, err := b.index("ours")
		if err == nil && !strings.Contains(c.output, " 1 changed") {
			err = fmt.Errorf("the edit went unseen: %s", c.output)
		}
		return c, err
	})
	return idle, edit, err
}

func (b bench) crawls(pages string) error {
	server, err := nginx.Start(b.work, pages)
	if err != nil {
		return err
	}
	defer server.Stop()
	if err := server.WriteSitemap(); err != nil {
		return err
	}
	download := func() (cost, error) {
		c, err := measure(exec.Command("wget2", "--quiet", "--recursive", "--level=0", "--no-proxy", "--follow-tags=a/href", "--ignore-tags=link,script,img",
			"--directory-prefix", b.fresh("wget"), server.URL))
		if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == 8 {
			err = nil // some links lead to files that are not pages, and so were not copied
		}
		return c, err
	}
	runs, err := inTurns(repeats, func() (cost, error) { return b.buildOurs(pages) },
		func() (cost, error) { return b.buildOurs(server.URL) }, func() (cost, error) { return b.index("ours") }, download)
	if err != nil {
		return err
	}
	build, crawl, refresh, wget := runs[0].took, runs[1].took, runs[2].took, runs[3].took
	row("crawl and index from nginx", seconds(crawl), "", "", "", ratio(crawl, build)+" a build; wget2 downloads alone in "+seconds(wget))
	row("crawl again, nothing changed", seconds(refresh), "", "", "", ratio(refresh, crawl)+" a crawl")
	return nil
}
