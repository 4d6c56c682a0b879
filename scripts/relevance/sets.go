package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"websearch/scripts/internal/judge"
)

// A corpus is the pages that go into one index.
type corpus struct {
	name    string
	sources []source
}

// A source is a file or a folder, and the flags that it is indexed with.
type source struct {
	path  string
	flags []string
}

// A set is judged queries, in a part for each corpus that they are about.
type set struct {
	name  string
	parts []part
}

type part struct {
	corpus
	queries []judge.Query
}

// manual returns the HTML of one of Debian's manuals, without the indexes that queries are taken from.
func (o options) manual(name string) (corpus, bool) {
	var folder string
	var excluded []string
	switch name {
	case "git":
		folder, excluded = "git-doc", []string{"howto", "technical", "contrib", "index.html"}
	case "postgres":
		folder, excluded = "postgresql-doc-15/html", []string{"bookindex.html"}
	case "python":
		folder, excluded = "python3.11/html", []string{"genindex*.html", "py-modindex.html"}
	default:
		return corpus{}, false
	}
	flags := []string{"--include", "*.html"}
	for _, glob := range excluded {
		flags = append(flags, "--exclude", glob)
	}
	return corpus{name, []source{{filepath.Join(o.docs, folder), flags}}}, true
}

func (o options) findSets(folder string) ([]set, error) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	var sets []set
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		if archive, ok := strings.CutSuffix(entry.Name(), ".tar.xz"); ok {
			more, err := o.unpackSets(path, filepath.Join(o.work, "unpacked", archive))
			if err != nil {
				return nil, err
			}
			sets = append(sets, more...)
			continue
		}
		name, isFile := strings.CutSuffix(entry.Name(), ".tsv")
		if !isFile {
			path = filepath.Join(path, "questions.tsv")
		}
		if !exists(path) {
			continue
		}
		parts, err := o.readParts(name, path, filepath.Join(folder, name, "pages"))
		if err != nil {
			return nil, err
		}
		sets = append(sets, set{name, parts})
	}
	return sets, nil
}

func (o options) unpackSets(archive, folder string) ([]set, error) {
	if err := makeOnce(folder, func() error { return command("tar", "-xf", archive, "-C", folder) }); err != nil {
		return nil, err
	}
	return o.findSets(folder)
}

func (o options) readParts(name, file, pages string) ([]part, error) {
	about, known := o.manual(family(name))
	if exists(pages) {
		about, known = corpus{name, []source{{path: pages}}}, true
	}
	if known {
		queries, err := judge.Read(file)
		return []part{{about, queries}}, err
	}
	groups, err := judge.ReadGroups(file)
	var parts []part
	for manual, queries := range groups {
		if about, known = o.manual(manual); !known {
			return nil, fmt.Errorf("%s has no pages beside it, and %q is not git, postgres or python", file, manual)
		}
		parts = append(parts, part{about, queries})
	}
	return parts, err
}

// family returns "xquad" for "xquad-th".
func family(name string) string {
	family, _, _ := strings.Cut(name, "-")
	return family
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// indexOf returns where a corpus's index is, after building it if need be.
func (o options) indexOf(c corpus) (string, error) {
	if o.index != "" {
		return o.index, nil
	}
	index := filepath.Join(o.work, "indexes", c.name)
	return index, makeOnce(index, func() error {
		for _, s := range c.sources {
			if err := command(o.binary, append([]string{"index", "--index", index, s.path}, s.flags...)...); err != nil {
				return err
			}
		}
		return nil
	})
}
