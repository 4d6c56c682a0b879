//go:build linux

// Command benchmark runs webSearch beside its peers, and prints the tables of docs/performance.md.
//
//	go run ./scripts/benchmark -scale                   # every row that has a target
//	go run ./scripts/benchmark -only text -keep DIR     # some parts, keeping their corpora for the next run
//	go run ./scripts/benchmark -small -scale            # only to see that it works
//
// Run it from the top of the project, on a machine that is doing nothing else. It says how to
// install any peer or manual that is missing. To profile searches, see warm_test.go.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"time"
)

// A part is one table.
type part struct {
	name  string
	run   func(*bench) error
	needs []string // keys of installers
}

var parts = []part{
	{"html-build", (*bench).htmlBuild, []string{"omindex"}},
	{"html-search", (*bench).htmlSearch, []string{"omindex", "quest"}},
	{"text-build", (*bench).textBuild, nil},
	{"text-search", (*bench).textSearch, nil},
	{"recoll", (*bench).recoll, []string{"recollindex", "pdftotext", "groff"}},
	{"mail-dir", (*bench).mailDir, []string{"notmuch"}},
	{"mail-box", (*bench).mailBox, nil},
	{"scale-build", (*bench).scaleBuild, nil},
	{"scale-search", (*bench).scaleSearch, nil},
	{"scale-watch", (*bench).scaleWatch, nil},
	{"files", (*bench).files, []string{"plocate", "updatedb"}},
	{"refresh", (*bench).refresh, []string{"wget2"}},
	{"cluster", (*bench).cluster, nil},
	{"others", (*bench).others, []string{"pagefind", "sqlite3"}},
	{"relevance", (*bench).relevance, []string{"omindex", "pagefind", "sqlite3"}},
}

var installers = map[string]string{
	"groff":       "apt install groff",
	"notmuch":     "apt install notmuch",
	"omindex":     "apt install xapian-omega python3-xapian",
	"pagefind":    "npm install --global pagefind",
	"pdftotext":   "apt install poppler-utils",
	"plocate":     "apt install plocate",
	"quest":       "apt install xapian-tools",
	"recollindex": "apt install recollcmd",
	"sqlite3":     "apt install sqlite3",
	"updatedb":    "apt install plocate",
	"wget2":       "apt install wget2",
}

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "benchmark:", err)
		os.Exit(1)
	}
}

func run() error {
	b := &bench{size: fullSize, built: map[string]bool{}}
	only := flag.String("only", "html,text,mail,recoll", "the `parts` to run, each by its name or the start of it: "+partNames())
	scale := flag.Bool("scale", false, "add the parts on a million generated pages, which need 15 GB of disk")
	small := flag.Bool("small", false, "use small inputs, whose figures mean nothing")
	flag.StringVar(&b.work, "keep", "", "a `folder` that keeps corpora, queries and indexes between runs")
	flag.IntVar(&b.runs, "runs", 3, "how many times to run each build, except that of the million pages")
	flag.StringVar(&b.html, "corpus", "/usr/share/doc/linux-doc-6.1/html", "the `folder` whose HTML pages are timed")
	flag.StringVar(&b.judged, "queries", "", "a `file` of queries with their relevant pages; adds the part that scores every engine on -manual")
	flag.StringVar(&b.manual, "manual", "/usr/share/doc/postgresql-doc-15/html", "the `folder` that -queries is about")
	flag.StringVar(&b.exclude, "exclude", "bookindex.html", "the `page` of -manual that the queries came from")
	flag.Parse()
	if flag.NArg() > 0 || b.runs < 1 {
		return errors.New("it takes only flags, and -runs is at least 1; see -help")
	}

	wanted := strings.Split(*only, ",")
	if *scale {
		wanted = append(wanted, "scale")
	}
	if b.judged != "" {
		wanted = append(wanted, "relevance")
	}
	chosen, err := choose(wanted)
	if err != nil {
		return err
	}
	if b.work == "" {
		if b.work, err = os.MkdirTemp("", "benchmark"); err != nil {
			return err
		}
		defer os.RemoveAll(b.work)
	}
	if *small {
		b.size, b.work = smallSize, b.path("small")
	}
	if err := b.prepare(); err != nil {
		return err
	}
	return b.runParts(chosen)
}

// runParts goes on after a part fails, since the others may have taken long to get to.
func (b *bench) runParts(chosen []part) (failures error) {
	fmt.Printf("%d cores, %s, %s\n", runtime.NumCPU(), processorName(), runtime.Version())
	for _, p := range chosen {
		start := time.Now()
		if err := p.run(b); err != nil {
			failures = errors.Join(failures, fmt.Errorf("%s: %w", p.name, err))
			fmt.Fprintf(os.Stderr, "(%s failed)\n", p.name)
			continue
		}
		fmt.Fprintf(os.Stderr, "(%s took %.0f s)\n", p.name, time.Since(start).Seconds())
	}
	return failures
}

func partNames() string {
	var names []string
	for _, p := range parts {
		names = append(names, p.name)
	}
	return strings.Join(names, ", ")
}

// choose returns the parts whose names begin with any of the prefixes, if their peers are installed.
func choose(prefixes []string) (chosen []part, err error) {
	for _, prefix := range prefixes {
		if !slices.ContainsFunc(parts, func(p part) bool { return strings.HasPrefix(p.name, prefix) }) {
			return nil, fmt.Errorf("no part is named %q; there are: %s", prefix, partNames())
		}
	}
	for _, p := range parts {
		if !slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(p.name, prefix) }) {
			continue
		}
		chosen = append(chosen, p)
		for _, program := range p.needs {
			if _, missing := exec.LookPath(program); missing != nil {
				err = errors.Join(err, fmt.Errorf("%s needs %s; install it with: %s", p.name, program, installers[program]))
			}
		}
	}
	return chosen, err
}

func processorName() string {
	info, _ := os.ReadFile("/proc/cpuinfo")
	_, rest, _ := strings.Cut(string(info), "model name\t: ")
	name, _, _ := strings.Cut(rest, "\n")
	return name
}
