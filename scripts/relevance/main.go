// Command relevance prints how well webSearch ranks on each set of judged queries in a folder.
//
//	go run ./scripts/relevance FOLDER
//	go run ./scripts/relevance -keep /tmp/indexes -only 'git-*,xquad-th' -worst 20 FOLDER
//	go run ./scripts/relevance -only postgres -index http://localhost:9200/postgres FOLDER
//
// A line of a set is a query, a tab, the paths of its relevant pages with spaces between them,
// and perhaps a tab and the answer's text. The folder holds sets in any of these forms:
//
//	NAME/questions.tsv   about the files in NAME/pages
//	MANUAL-*/questions.tsv, MANUAL.tsv, MANUAL-*.tsv
//	                     about one of Debian's manuals: git, postgres or python
//	NAME.tsv             each line begins with its manual and a tab
//	NAME.tar.xz          more of the above
//
// More sets are made from those, and from Debian's manuals:
//
//	mixed-git-tasks, mixed-typed
//	                     the same questions, each after its manual's name, in one index of the three
//	                     manuals and the pages of man-tasks
//	installed-git-tasks, installed-typed
//	                     the same questions, on each manual's whole folder, with its pictures and scripts
//	headings-pdf, headings-epub
//	                     each heading of three or more words in Debian's policy manual, which must
//	                     lead to its own section
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

type options struct {
	binary, work, docs, index, only string
	worst                           int
}

func main() {
	var o options
	flag.StringVar(&o.binary, "binary", "", "the `binary` to measure (default: build this checkout)")
	flag.StringVar(&o.work, "keep", "", "keep the indexes in this `folder`, and use those that it has")
	flag.StringVar(&o.docs, "docs", "/usr/share/doc", "the `folder` that holds Debian's manuals")
	flag.StringVar(&o.index, "index", "", "search this index or OpenSearch `URL`, and build none")
	flag.StringVar(&o.only, "only", "*", "measure only the sets that match these `globs`, with commas between them")
	flag.IntVar(&o.worst, "worst", 0, "list each set's `N` worst queries")
	flag.Parse()
	if err := o.run(os.Stdout, flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "relevance:", err)
		os.Exit(1)
	}
}

func (o options) run(out io.Writer, folders []string) error {
	if len(folders) == 0 {
		return errors.New("give a folder of sets; see -help")
	}
	scratch, err := os.MkdirTemp("", "relevance")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	if o.work == "" {
		o.work = scratch
	}
	if o.binary == "" {
		o.binary = filepath.Join(scratch, "webSearch")
		if err := command("go", "build", "-o", o.binary, "websearch/cmd/webSearch"); err != nil {
			return err
		}
	}
	var sets []set
	for _, folder := range folders {
		found, err := o.findSets(folder)
		if err != nil {
			return err
		}
		sets = append(sets, found...)
	}
	headings, err := o.headingSets()
	if err != nil {
		return err
	}
	var rows []row
	for _, s := range slices.Concat(sets, o.derivedSets(sets), headings) {
		if !o.wants(s.name) {
			continue
		}
		r, err := o.measure(s)
		if err != nil {
			return fmt.Errorf("%s: %w", s.name, err)
		}
		rows = append(rows, r)
	}
	if len(rows) == 0 {
		return errors.New("no set was found")
	}
	slices.SortFunc(rows, func(a, b row) int { return strings.Compare(a.name, b.name) })
	for _, r := range rows {
		r.printWorst(out, o.worst)
	}
	printTable(out, rows)
	return nil
}

func (o options) wants(name string) bool {
	return slices.ContainsFunc(strings.Split(o.only, ","), func(glob string) bool {
		ok, _ := path.Match(glob, name)
		return ok
	})
}

func command(name string, args ...string) error {
	if output, err := exec.Command(name, args...).CombinedOutput(); err != nil {
		return fmt.Errorf("%s %s: %w: %s", name, args[0], err, output)
	}
	return nil
}

// makeOnce fills a folder, unless an earlier run has finished doing so.
func makeOnce(folder string, fill func() error) error {
	done := folder + ".done"
	if _, err := os.Stat(done); err == nil {
		return nil
	}
	if err := errors.Join(os.RemoveAll(folder), os.MkdirAll(folder, 0o750)); err != nil {
		return err
	}
	if err := fill(); err != nil {
		return err
	}
	return os.WriteFile(done, nil, 0o600)
}
