//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"websearch/internal/parallel"
	"websearch/internal/search"
	"websearch/internal/search/local"
	"websearch/scripts/benchmark/corpus"
)

// recoll prints how we read PDFs and man pages, beside Recoll and its helper programs.
func (b *bench) recoll() error {
	both := b.path("documents")
	pdfs := filepath.Join(both, "pdf")
	if err := once(both, b.copyDocuments); err != nil {
		return err
	}
	alone, _, err := b.besideRecoll(pdfs)
	if err != nil {
		return err
	}
	all, index, err := b.besideRecoll(both)
	if err != nil {
		return err
	}
	comparisons("PDFs and man pages", fmt.Sprintf("The PDFs of r-doc-pdf, debian-reference and debian-history (%s), and the pages of "+
		"manpages and manpages-dev (%s). %s The first time that a user indexes a PDF, webSearch compiles its PDF reader into a cache. "+
		"Recoll has its default settings, but makes no spelling dictionary and keeps its priority. "+
		"A word of `pdftotext` is found if the stored copy has it, and counts as often as both do.",
		describe(pdfs), describe(filepath.Join(both, "man")), b.buildMethod()))
	faster("PDFs and man pages", all.warm, "Recoll", all.recoll, 3)
	faster("PDFs and man pages, with an empty cache", all.cold, "Recoll", all.recoll, 3)
	compare("PDFs alone", alone.warm, "Recoll", alone.recoll, 1.15)
	compare("PDFs alone, with an empty cache", alone.cold, "Recoll", alone.recoll, 1.3)
	return pdfWords(pdfs, index)
}

func (b *bench) copyDocuments(folder string) error {
	pdfs, err1 := corpus.PDFs()
	manPages, err2 := corpus.ManPages()
	if err := errors.Join(err1, err2); err != nil {
		return err
	}
	for _, path := range pdfs[:min(len(pdfs), b.pdfs)] {
		if err := corpus.Copy(filepath.Join(folder, "pdf"), filepath.Dir(path), []string{filepath.Base(path)}); err != nil {
			return err
		}
	}
	for _, path := range manPages[:min(len(manPages), b.manPages)] {
		section := filepath.Dir(path)
		if err := corpus.Copy(filepath.Join(folder, "man", filepath.Base(section)), section, []string{filepath.Base(path)}); err != nil {
			return err
		}
	}
	return nil
}

type recollTimes struct{ cold, recoll, warm time.Duration }

// besideRecoll indexes a folder with each engine, and returns where our index is.
func (b *bench) besideRecoll(folder string) (times recollTimes, index string, err error) {
	index, cache := b.path("documents.ours"), b.path("documents.cache")
	warm := func() (cost, error) {
		build := b.indexCommand(fresh(index), folder)
		build.Env = append(os.Environ(), "XDG_CACHE_HOME="+cache)
		return measure(build)
	}
	cold := func() (cost, error) {
		if err := os.Mkdir(fresh(cache), 0o700); err != nil {
			return cost{}, err
		}
		return warm()
	}
	recoll := func() (cost, error) { return buildRecoll(folder, b.path("documents.recoll")) }
	c, err := inTurns(b.runs, cold, recoll, warm)
	if err != nil {
		return times, "", err
	}
	return recollTimes{c[0].took, c[1].took, c[2].took}, index, nil
}

func buildRecoll(folder, config string) (cost, error) {
	settings := fmt.Appendf(nil, "topdirs = %q\nnoaspell = 1\nidxniceprio = 0\nmonioniceclass = 2\n", folder)
	var types []byte // by default, it knows man pages only in /usr/share/man
	for section := range strings.FieldsSeq("1 2 2type 3 3const 3head 3type 4 5 6 7 8") {
		types = fmt.Appendf(types, ".%s = text/x-man\n", section)
	}
	err := corpus.WriteFile(filepath.Join(fresh(config), "recoll.conf"), settings)
	if err := errors.Join(err, corpus.WriteFile(filepath.Join(config, "mimemap"), types)); err != nil {
		return cost{}, err
	}
	c, err := measure(exec.Command("recollindex", "-c", config))
	if missing, _ := os.ReadFile(filepath.Join(config, "missing")); len(missing) > 0 {
		return c, fmt.Errorf("the peer Recoll lacks helper programs: %s", missing)
	}
	return c, err
}

// pdfWords prints the share of pdftotext's words that an index has stored.
func pdfWords(folder, index string) error {
	const least = 0.98
	names, err := corpus.List(folder, ".pdf")
	if err != nil {
		return err
	}
	engine := search.New(local.New(index))
	defer engine.Close()
	found, wanted := make([]int, len(names)), make([]int, len(names))
	err = parallel.Each(context.Background(), len(names), func(i int) (err error) {
		found[i], wanted[i], err = sharedWords(engine, filepath.Join(folder, names[i]))
		return err
	})
	if err != nil {
		return err
	}
	var allFound, allWanted, worst int
	for i := range names {
		allFound, allWanted = allFound+found[i], allWanted+wanted[i]
		if found[i]*wanted[worst] < found[worst]*wanted[i] {
			worst = i
		}
	}
	share := func(found, wanted int) string { return fmt.Sprintf("%.2f%%", 100*float64(found)/float64(wanted)) }
	row("words of `pdftotext` that are found", share(allFound, allWanted), fmt.Sprintf("%d words", allWanted), "",
		fmt.Sprintf("at least %g%%", 100*least), yesOrNo(float64(allFound) >= least*float64(allWanted)))
	row("the same in the worst file, "+names[worst], share(found[worst], wanted[worst]), fmt.Sprintf("%d words", wanted[worst]), "", "", "")
	return nil
}

func sharedWords(engine search.Engine, path string) (found, wanted int, err error) {
	theirs, err := measure(exec.Command("pdftotext", path, "-"))
	if err != nil {
		return 0, 0, err
	}
	page, err := engine.Page(context.Background(), search.PageRequest{URL: (&url.URL{Scheme: "file", Path: path}).String()})
	if err != nil {
		return 0, 0, fmt.Errorf("%s: %w", path, err)
	}
	stored := map[string]int{}
	for _, block := range page.Blocks {
		for _, word := range wordsOf(block.Text) {
			stored[word]++
		}
	}
	words := wordsOf(theirs.output)
	for _, word := range words {
		if stored[word]--; stored[word] >= 0 {
			found++
		}
	}
	return found, len(words), nil
}

// wordsOf splits text without our analyzer, which is not to judge itself. In scripts that have no
// spaces, each character counts as a word.
func wordsOf(text string) []string {
	var spaced strings.Builder
	for _, r := range strings.ToLower(norm.NFKC.String(text)) {
		switch {
		case unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana):
			spaced.WriteString(" " + string(r) + " ")
		case unicode.IsLetter(r) || unicode.IsDigit(r):
			spaced.WriteRune(r)
		default:
			spaced.WriteByte(' ')
		}
	}
	return strings.Fields(spaced.String())
}
