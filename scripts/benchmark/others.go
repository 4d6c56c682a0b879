//go:build linux

package main

import (
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"

	"websearch/scripts/benchmark/corpus"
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

func buildPagefind(pages string) (cost, error) {
	return measureMemory(exec.Command("pagefind", "--site", pages, "--output-path", fresh(pages+".pagefind")))
}

// buildFTS5 gives SQLite the text that Lucene gets.
func (b *bench) buildFTS5(pages string) (cost, error) {
	feed, err := b.feed(pages)
	if err != nil {
		return cost{}, err
	}
	files, err := corpus.List(feed, "")
	if err != nil {
		return cost{}, err
	}
	script := "create virtual table pages using fts5(url unindexed, title, body, tokenize='porter unicode61');\n" +
		".mode ascii\n.separator \"\\t\" \"\\n\"\nbegin;\n"
	for _, file := range files {
		script += fmt.Sprintf(".import %q pages\n", filepath.Join(feed, file))
	}
	sqlite := exec.Command("sqlite3", "-bail", fresh(pages+".fts5"))
	sqlite.Stdin = strings.NewReader(script + "commit;\n")
	return measure(sqlite)
}

// others prints the builds of the peers that have no target.
func (b *bench) others() error {
	pages, err := b.copyHTML(b.html, "")
	if err != nil {
		return err
	}
	c, err := inTurns(b.runs, b.building(pages),
		func() (cost, error) { return buildPagefind(pages) }, func() (cost, error) { return b.buildFTS5(pages) })
	if err != nil {
		return err
	}
	comparisons("Other engines", "The HTML corpus. SQLite is fed extracted text on one thread, and stores it. "+b.buildMethod())
	compare("build", c[0].took, "Pagefind", c[1].took, noTarget)
	compare("build", c[0].took, "SQLite FTS5", c[2].took, noTarget)
	compare("size", diskSize(ours(pages)), "Pagefind", diskSize(pages+".pagefind"), noTarget)
	compare("size", diskSize(ours(pages)), "SQLite FTS5", diskSize(pages+".fts5"), noTarget)
	compare("peak memory while building", c[0].memory, "Pagefind", c[1].memory, noTarget)
	return nil
}

// rankByScript runs a script that reads queries, and prints the top ten URLs of each as JSON.
func rankByScript(script *exec.Cmd, queries []judge.Query) (urls [][]string, err error) {
	script.Stdin = strings.NewReader(judge.Lines(queries))
	c, err := measure(script)
	if err == nil {
		err = json.Unmarshal([]byte(c.output), &urls)
	}
	return urls, err
}

// rankFTS5 asks for any of the words, as the others do, with a title worth ten times the body.
func rankFTS5(index string, queries []judge.Query) (urls [][]string, err error) {
	var script strings.Builder
	for _, q := range queries {
		words := strings.Fields(strings.NewReplacer(`"`, " ", "'", " ").Replace(q.Text))
		fmt.Fprintf(&script, `select group_concat(url, ' ') from (select url from pages where pages match '"%s"'
			order by bm25(pages, 0, 10, 1) limit %d);`+"\n", strings.Join(words, `" OR "`), judge.Depth)
	}
	sqlite := exec.Command("sqlite3", index)
	sqlite.Stdin = strings.NewReader(script.String())
	c, err := measure(sqlite)
	for line := range strings.Lines(c.output) {
		urls = append(urls, strings.Fields(line))
	}
	return urls, err
}

func (b *bench) relevance() error {
	if b.judged == "" {
		return errors.New("it needs -queries")
	}
	queries, err1 := judge.Read(b.judged)
	pages, err2 := b.copyHTML(b.manual, b.exclude)
	if err := errors.Join(err1, err2); err != nil {
		return err
	}
	_, err1 = buildXapian(pages, pages+".xapian")
	_, err2 = buildPagefind(pages)
	_, err3 := b.buildFTS5(pages)
	if err := errors.Join(err1, err2, err3, b.ensureBuilt(pages)); err != nil {
		return err
	}
	section("Relevance", fmt.Sprintf("The %d queries of %s on %s.", len(queries), filepath.Base(b.judged), b.manual),
		"engine", "MRR@10", "first result right")
	for _, engine := range []struct {
		name string
		rank func() ([][]string, error)
	}{
		{"webSearch", func() ([][]string, error) { return judge.Search(b.binary(), ours(pages), queries) }},
		{"Xapian", func() ([][]string, error) {
			return rankByScript(exec.Command(python, "-c", xapianScript, pages+".xapian"), queries)
		}},
		{"Pagefind", func() ([][]string, error) {
			return rankByScript(exec.Command("node", "--input-type=module", "-e", pagefindScript, pages+".pagefind"), queries)
		}},
		{"SQLite FTS5", func() ([][]string, error) { return rankFTS5(pages+".fts5", queries) }},
	} {
		urls, err := engine.rank()
		if err != nil {
			return err
		}
		mrr, first := judge.Score(queries, urls)
		row(engine.name, fmt.Sprintf("%.3f", mrr), fmt.Sprintf("%.1f%%", 100*first))
	}
	return nil
}
