// Command relevance measures how well a webSearch binary ranks, by MRR@10 and by how often the
// first result is right.
//
//	go run ./scripts/relevance -queries postgres.tsv -exclude bookindex.html /usr/share/doc/postgresql-doc-15/html
//	go run ./scripts/relevance -git /usr/share/doc/git-doc
//	go run ./scripts/relevance -queries postgres.tsv -index DIR_OR_URL
//
// A line of the queries file is a query, a tab, and the paths of its relevant pages with spaces
// between them.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"websearch/scripts/internal/judge"
)

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "relevance:", err)
		os.Exit(1)
	}
}

func run() error {
	binary := flag.String("binary", "./webSearch", "the binary to measure")
	queries := flag.String("queries", "", "the file of queries and their relevant pages")
	git := flag.Bool("git", false, "ask for `git COMMAND` for each git-COMMAND.html in the folder")
	exclude := flag.String("exclude", "", "a glob of files to leave out, such as the index that the queries came from")
	index := flag.String("index", "", "an index to measure, in place of a folder to index")
	misses := flag.Bool("misses", false, "list the queries whose first result is wrong")
	flag.Parse()
	if flag.NArg() == 0 && (*git || *index == "") || (*queries == "") != *git {
		return errors.New("give a folder or -index, and -queries or -git; see -help")
	}

	read := func() ([]judge.Query, error) { return judge.Read(*queries) }
	if *git {
		read = func() ([]judge.Query, error) { return gitQueries(flag.Arg(0)) }
	}
	judged, err := read()
	if err != nil {
		return err
	}
	if *index == "" {
		if *index, err = os.MkdirTemp("", "relevance"); err != nil {
			return err
		}
		defer os.RemoveAll(*index)
		build := exec.Command(*binary, "index", "--index", *index, "--include", "*.html", "--exclude", *exclude, flag.Arg(0))
		if output, err := build.CombinedOutput(); err != nil {
			return fmt.Errorf("indexing: %w: %s", err, output)
		}
	}
	rankings, err := judge.Search(*binary, *index, judged)
	if err != nil {
		return err
	}
	for i, q := range judged {
		if rank := q.Rank(rankings[i]); *misses && rank != 1 {
			fmt.Printf("%d\t%s\t%s\t%s\n", rank, q.Text, strings.Join(q.Pages, " "), rankings[i][:min(1, len(rankings[i]))])
		}
	}
	mrr, first := judge.Score(judged, rankings)
	fmt.Printf("%d queries: MRR@10 %.3f, first result right %.1f%%\n", len(judged), mrr, 100*first)
	return nil
}

func gitQueries(folder string) ([]judge.Query, error) {
	files, err := filepath.Glob(filepath.Join(folder, "git-*.html"))
	var queries []judge.Query
	for _, file := range files {
		name := filepath.Base(file)
		queries = append(queries, judge.Query{Text: "git " + name[len("git-"):len(name)-len(".html")], Pages: []string{name}})
	}
	return queries, err
}
