//go:build linux

package main

import (
	"fmt"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"strings"

	"websearch/scripts/benchmark/corpus"
	"websearch/scripts/internal/nginx"
)

// refresh prints what it costs to bring an index up to date, and to crawl in place of reading files.
func (b *bench) refresh() error {
	pages, err := b.copyHTML(b.html, "")
	if err != nil {
		return err
	}
	names, err := corpus.List(pages, ".html")
	if err != nil {
		return err
	}
	edits := editor{}
	defer edits.undo()
	defer delete(b.built, pages)
	random := rand.New(rand.NewPCG(3, 4))
	idle := func() (cost, error) { return measure(b.indexCommand(ours(pages))) }
	edited := func() (cost, error) {
		if _, err := edits.addWord(filepath.Join(pages, names[random.IntN(len(names))])); err != nil {
			return cost{}, err
		}
		c, err := idle()
		if err == nil && !strings.Contains(c.output, " 1 changed") {
			err = fmt.Errorf("the edit went unseen: %s", c.output)
		}
		return c, err
	}
	c, err := inTurns(b.runs, b.building(pages), idle, edited)
	if err != nil {
		return err
	}
	comparisons("Refreshing and crawling", "The HTML corpus, as a folder and from nginx on loopback. "+b.buildMethod())
	compare("refresh, nothing changed", c[1].took, "a build", c[0].took, noTarget)
	compare("refresh, one page changed", c[2].took, "a build", c[0].took, noTarget)
	return b.crawls(pages)
}

func (b *bench) crawls(pages string) error {
	const brokenLinks = 8 // wget2's exit status: some links lead to files that are not pages, and so were not copied
	server, err := nginx.Start(b.work, pages)
	if err != nil {
		return err
	}
	defer server.Stop()
	if err := server.WriteSitemap(); err != nil {
		return err
	}
	index := b.path("crawl.ours")
	crawl := func() (cost, error) { return measure(b.indexCommand(fresh(index), server.URL)) }
	again := func() (cost, error) { return measure(b.indexCommand(index)) }
	download := func() (cost, error) {
		c, err := measure(exec.Command("wget2", "--quiet", "--recursive", "--level=0", "--no-proxy", "--follow-tags=a/href",
			"--ignore-tags=link,script,img", "--directory-prefix", fresh(b.path("crawl.wget")), server.URL))
		return c, ignoreStatus(err, brokenLinks)
	}
	c, err := inTurns(b.runs, b.building(pages), crawl, again, download)
	if err != nil {
		return err
	}
	compare("crawl and index", c[1].took, "a build", c[0].took, noTarget)
	compare("crawl and index", c[1].took, "wget2, which only downloads", c[3].took, noTarget)
	compare("crawl again, nothing changed", c[2].took, "a crawl", c[1].took, noTarget)
	return nil
}
