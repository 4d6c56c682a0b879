//go:build linux

// Command benchmark runs webSearch beside its peers, and prints the tables of docs/performance.md.
//
//	go run ./scripts/benchmark [-queries postgres.tsv] [-scale]
//
// Run it from the top of the project, on a machine that is doing nothing else.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
)

// bench is the place where a run happens.
type bench struct {
	work   string // a scratch directory
	binary string
}

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "benchmark:", err)
		os.Exit(1)
	}
}

func run() error {
	corpus := flag.String("corpus", "/usr/share/doc/linux-doc-6.1/html", "the folder whose HTML pages are timed")
	queries := flag.String("queries", "", "queries with their relevant pages, to score every engine on -manual")
	manual := flag.String("manual", "/usr/share/doc/postgresql-doc-15/html", "the folder that -queries is about")
	exclude := flag.String("exclude", "bookindex.html", "the page of -manual that the queries came from")
	scale := flag.Bool("scale", false, "in place of the peers, time ten times the corpus and a million generated pages (needs 10 GB of disk)")
	flag.Parse()

	if _, err := os.Stat(*corpus); err != nil {
		return fmt.Errorf("%w; on Debian: apt install linux-doc-6.1", err)
	}
	if err := checkPeers(); err != nil && !*scale {
		return err
	}
	work, err := os.MkdirTemp("", "benchmark")
	if err != nil {
		return err
	}
	defer os.RemoveAll(work)
	b := bench{work, filepath.Join(work, "webSearch")}
	if _, err := measure(exec.Command("make", "-s", "webSearch")); err != nil {
		return err
	}
	if _, err := measure(exec.Command("cp", "webSearch", b.binary)); err != nil {
		return err
	}
	fmt.Printf("%d cores, %s\n\n", runtime.NumCPU(), processorName())

	pages, err := b.copyPages(*corpus, "pages", "", "")
	if err != nil {
		return err
	}
	if *scale {
		return b.scale(pages)
	}
	if err := b.speed(pages); err != nil || *queries == "" {
		return err
	}
	if pages, err = b.copyPages(*manual, "manual", *exclude, ""); err != nil {
		return err
	}
	return b.relevance(pages, *queries)
}

func checkPeers() error {
	var missing error
	for _, peer := range []struct{ install, check string }{
		{"apt install xapian-omega", "omindex --version"},
		{"apt install xapian-tools", "quest --version"},
		{"apt install python3-xapian", python + " -c __import__('xapian')"},
		{"apt install sqlite3", "sqlite3 --version"},
		{"apt install wget2", "wget2 --version"},
		{"npm install --global pagefind", "pagefind --version"},
	} {
		words := strings.Fields(peer.check)
		if exec.Command(words[0], words[1:]...).Run() != nil {
			missing = errors.Join(missing, fmt.Errorf("a peer is missing; install it with: %s", peer.install))
		}
	}
	return missing
}

func processorName() string {
	info, _ := os.ReadFile("/proc/cpuinfo")
	_, rest, _ := strings.Cut(string(info), "model name\t: ")
	name, _, _ := strings.Cut(rest, "\n")
	return name
}

func (b bench) path(name string) string { return filepath.Join(b.work, name) }

// htmlFiles lists the pages below a folder.
func htmlFiles(folder string) (names []string, err error) {
	err = fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && strings.HasSuffix(name, ".html") {
			names = append(names, name)
		}
		return err
	})
	return names, err
}

// copyPages copies a folder's HTML alone, so that every engine reads the same files, and ends
// each page with extra.
func (b bench) copyPages(from, name, exclude, extra string) (string, error) {
	names, err := htmlFiles(from)
	for _, page := range names {
		if page == exclude || err != nil {
			continue
		}
		var data []byte
		if data, err = os.ReadFile(filepath.Join(from, page)); err == nil {
			err = writeFile(filepath.Join(b.path(name), page), append(data, extra...))
		}
	}
	return b.path(name), err
}

func writeFile(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o600)
}
