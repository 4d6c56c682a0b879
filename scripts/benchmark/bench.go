//go:build linux

package main

import (
	"errors"
	"fmt"
	"hash/crc32"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"websearch/scripts/benchmark/corpus"
)

// bench is one run. A corpus is a folder in work, and what is made from it lies beside it: text
// has text.ours, text.lucene, text.feed and text.questions.
type bench struct {
	size
	work string
	runs int

	html, judged, manual, exclude string // as the flags give them

	built map[string]bool // the corpora of which this run's binary has made an index
}

// A size says how much work is done.
type size struct {
	htmlPages, textBytes, pdfs, manPages int // at most
	manyPages, fewPages                  int // generated
	messages, mailboxBytes               int // generated
	queries                              int
	warmUp                               time.Duration // of each warm job
}

var (
	fullSize = size{
		htmlPages: math.MaxInt, textBytes: corpus.TextSize, pdfs: math.MaxInt, manPages: math.MaxInt,
		manyPages: 1_000_000, fewPages: 10_000, queries: 500, warmUp: 3 * time.Second,
		messages: 20_000, mailboxBytes: 2_000_000_000,
	}
	smallSize = size{
		htmlPages: 100, textBytes: 2_000_000, pdfs: 2, manPages: 20,
		manyPages: 4000, fewPages: 1000, queries: 20, warmUp: 100 * time.Millisecond,
		messages: 2000, mailboxBytes: 50_000_000,
	}
)

// prepare builds the binary, and copies it so that work on the project cannot change it midway.
func (b *bench) prepare() (err error) {
	if b.work, err = filepath.Abs(b.work); err != nil {
		return err
	}
	if err := os.MkdirAll(b.work, 0o700); err != nil {
		return err
	}
	if _, err := measure(exec.Command("make", "-s", "webSearch")); err != nil {
		return err
	}
	_, err = measure(exec.Command("cp", "webSearch", b.binary()))
	return err
}

func (b *bench) path(name string) string { return filepath.Join(b.work, name) }

func (b *bench) binary() string { return b.path("webSearch") }

// fresh returns a path, with nothing there.
func fresh(path string) string {
	_ = os.RemoveAll(path) // what is made there will fail if this does
	return path
}

// once makes a file or folder unless it is there. It is there only when it is whole.
func once(path string, write func(path string) error) error {
	if _, err := os.Stat(path); err == nil {
		return nil
	}
	partial := fresh(path + ".partial")
	if err := write(partial); err != nil {
		return err
	}
	return os.Rename(partial, path)
}

// copyHTML copies a folder's HTML alone, so that every engine reads the same files.
func (b *bench) copyHTML(from, exclude string) (string, error) {
	pages := b.path(fmt.Sprintf("html-%08x", crc32.ChecksumIEEE([]byte(from+exclude))))
	return pages, once(pages, func(to string) error {
		names, err := corpus.List(from, ".html")
		if err != nil {
			return fmt.Errorf("%s: %w; on Debian: apt install linux-doc-6.1 postgresql-doc-15", from, err)
		}
		names = slices.DeleteFunc(names, func(name string) bool { return name == exclude })
		// A small run takes the top pages, among which a crawl finds its start.
		slices.SortStableFunc(names, func(a, b string) int { return strings.Count(a, "/") - strings.Count(b, "/") })
		return corpus.Copy(to, from, names[:min(len(names), b.htmlPages)])
	})
}

func (b *bench) feed(pages string) (string, error) {
	return pages + ".feed", once(pages+".feed", func(feed string) error { return corpus.WriteFeed(feed, pages) })
}

// A querySet is queries of one kind.
type querySet struct {
	kind    string
	queries []string
}

// draw draws queries from a folder, and keeps them in a file whose extension names their kind.
func draw(file, folder string, count int, how corpus.Draw) (querySet, error) {
	err := once(file, func(file string) error {
		queries, err := corpus.Queries(folder, count, how)
		return errors.Join(err, corpus.WriteFile(file, []byte(strings.Join(queries, "\n")+"\n")))
	})
	if err != nil {
		return querySet{}, err
	}
	queries, err := readLines(file)
	return querySet{strings.TrimPrefix(filepath.Ext(file), "."), queries}, err
}

func (b *bench) questionsAndKeywords(pages string) (questions, keywords querySet, err error) {
	questions, err1 := draw(pages+".questions", pages, b.queries, corpus.Questions())
	keywords, err2 := draw(pages+".keywords", pages, b.queries, corpus.Keywords)
	return questions, keywords, errors.Join(err1, err2)
}

func readLines(file string) ([]string, error) {
	data, err := os.ReadFile(file)
	return strings.Split(strings.TrimSpace(string(data)), "\n"), err
}

// ours returns the path of our index of a corpus.
func ours(pages string) string { return pages + ".ours" }

func (b *bench) indexCommand(index string, args ...string) *exec.Cmd {
	return exec.Command(b.binary(), append([]string{"index", "--index", index}, args...)...)
}

// building returns a job that builds our index of a corpus from nothing.
func (b *bench) building(pages string) job {
	return func() (cost, error) {
		c, err := measureMemory(b.indexCommand(fresh(ours(pages)), pages))
		b.built[pages] = err == nil
		return c, err
	}
}

// ensureBuilt builds our index of a corpus, unless this run has.
func (b *bench) ensureBuilt(pages string) (err error) {
	if !b.built[pages] {
		_, err = b.building(pages)()
	}
	return err
}
