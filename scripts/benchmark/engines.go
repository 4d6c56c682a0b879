//go:build linux

package main

import (
	"bufio"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"websearch/internal/extract"
	"websearch/internal/parallel"
	"websearch/internal/search"
	"websearch/internal/search/local"
	"websearch/scripts/internal/judge"
)

// python is Debian's own, which has its Xapian bindings.
const python = "/usr/bin/python3"

var (
	//go:embed rank_xapian.py
	xapianScript string
	//go:embed rank_pagefind.mjs
	pagefindScript string
)

// fresh returns the path for an index, with nothing there.
func (b bench) fresh(name string) string {
	_ = os.RemoveAll(b.path(name)) // the build will fail if this does
	return b.path(name)
}

func (b bench) index(name string, args ...string) (cost, error) {
	return measure(exec.Command(b.binary, append([]string{"index", "--index", b.path(name)}, args...)...))
}

func (b bench) buildOurs(source string) (cost, error) {
	b.fresh("ours")
	return b.index("ours", source)
}

func (b bench) buildXapian(pages string) (cost, error) {
	return measure(exec.Command("omindex", "--db", b.fresh("xapian"), "--url", "/", pages))
}

func (b bench) buildPagefind(pages string) (cost, error) {
	return measure(exec.Command("pagefind", "--site", pages, "--output-path", b.fresh("pagefind")))
}

// buildFTS5 feeds SQLite from our own extractor, on every core, and without menus as we index.
func (b bench) buildFTS5(pages string) (cost, error) {
	names, err := htmlFiles(pages)
	if err != nil {
		return cost{}, err
	}
	in, out := io.Pipe()
	defer in.Close()
	go func() {
		rows := bufio.NewWriter(out)
		var mu sync.Mutex
		err := parallel.Each(context.Background(), len(names), func(i int) error {
			data, err := os.ReadFile(filepath.Join(pages, names[i]))
			doc := extract.HTML(data)
			mu.Lock()
			defer mu.Unlock()
			fmt.Fprintf(rows, "%s\x1f%s\x1f", names[i], doc.Title)
			for _, block := range doc.Blocks {
				if block.Kind != extract.Nav {
					fmt.Fprintln(rows, block.Text)
				}
			}
			return errors.Join(err, rows.WriteByte('\x1e'))
		})
		out.CloseWithError(errors.Join(err, rows.Flush()))
	}()
	sqlite := exec.Command("sqlite3", b.fresh("fts5"),
		"create virtual table pages using fts5(url unindexed, title, body, tokenize='porter unicode61')", ".import --ascii /dev/stdin pages")
	sqlite.Stdin = in
	return measure(sqlite)
}

// A ranking is the top ten for each query, and the mean time that finding them took once warm.
type ranking struct {
	URLs [][]string
	Mean time.Duration
}

func (b bench) rankOurs(queries []judge.Query) (r ranking, err error) {
	engine := search.New(local.New(b.path("ours")))
	defer engine.Close()
	r.URLs = make([][]string, len(queries))
	for range 2 { // the first pass warms up
		start := time.Now()
		for i, q := range queries {
			response, err := engine.Search(context.Background(), search.Request{Query: q.Text, Top: judge.Depth})
			if err != nil {
				return r, err
			}
			r.URLs[i] = nil
			for _, result := range response.Results {
				r.URLs[i] = append(r.URLs[i], result.URL)
			}
		}
		r.Mean = time.Since(start) / time.Duration(len(queries))
	}
	return r, nil
}

// rankByScript runs a script that reads queries and prints a ranking as JSON.
func rankByScript(script *exec.Cmd, queries []judge.Query) (r ranking, err error) {
	script.Stdin = strings.NewReader(judge.Lines(queries))
	c, err := measure(script)
	if err == nil {
		err = json.Unmarshal([]byte(c.output), &r)
	}
	return r, err
}

func (b bench) rankXapian(queries []judge.Query) (ranking, error) {
	return rankByScript(exec.Command(python, "-c", xapianScript, b.path("xapian")), queries)
}

func (b bench) rankPagefind(queries []judge.Query) (ranking, error) {
	return rankByScript(exec.Command("node", "--input-type=module", "-e", pagefindScript, b.path("pagefind")), queries)
}

// rankFTS5 asks for any of the words, as the others do, with a title worth ten times the body.
func (b bench) rankFTS5(queries []judge.Query) (ranking, error) {
	var script strings.Builder
	for _, q := range queries {
		words := strings.Fields(strings.NewReplacer(`"`, " ", "'", " ").Replace(q.Text))
		fmt.Fprintf(&script, `select group_concat(url, ' ') from (select url from pages where pages match '"%s"'
			order by bm25(pages, 0, 10, 1) limit %d);`+"\n", strings.Join(words, `" OR "`), judge.Depth)
	}
	sqlite := exec.Command("sqlite3", b.path("fts5"))
	sqlite.Stdin = strings.NewReader(script.String())
	c, err := measure(sqlite)
	r := ranking{Mean: c.took / time.Duration(len(queries))}
	for line := range strings.Lines(c.output) {
		r.URLs = append(r.URLs, strings.Fields(line))
	}
	return r, err
}

func (b bench) relevance(pages, file string) error {
	queries, err := judge.Read(file)
	if err != nil {
		return err
	}
	fmt.Println()
	heading("engine", "MRR@10", "first result right")
	for _, engine := range []struct {
		name  string
		build func(string) (cost, error)
		rank  func([]judge.Query) (ranking, error)
	}{
		{"webSearch", b.buildOurs, func(queries []judge.Query) (ranking, error) {
			urls, err := judge.Search(b.binary, b.path("ours"), queries)
			return ranking{URLs: urls}, err
		}},
		{"Xapian", b.buildXapian, b.rankXapian},
		{"Pagefind", b.buildPagefind, b.rankPagefind},
		{"SQLite FTS5", b.buildFTS5, b.rankFTS5},
	} {
		if _, err := engine.build(pages); err != nil {
			return err
		}
		r, err := engine.rank(queries)
		if err != nil {
			return err
		}
		mrr, first := judge.Score(queries, r.URLs)
		row(engine.name, fmt.Sprintf("%.3f", mrr), fmt.Sprintf("%.1f%%", 100*first))
	}
	return nil
}
