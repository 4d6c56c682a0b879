//go:build linux

package main

import (
	"errors"
	"fmt"
	"os"

	"websearch/scripts/benchmark/corpus"
)

func (b *bench) textPages() (string, error) {
	return b.path("text"), once(b.path("text"), func(folder string) error { return corpus.WriteText(folder, b.textBytes) })
}

func (b *bench) textBuild() error {
	pages, err := b.textPages()
	if err != nil {
		return err
	}
	feed, err := b.feed(pages)
	if err != nil {
		return err
	}
	l, err := b.startLucene()
	if err != nil {
		return err
	}
	defer l.stop()
	index := pages + ".lucene"
	buildLucene := func() (cost, error) { return l.build(feed, index) }
	first, err := buildLucene()
	if err != nil {
		return errors.Join(err, os.RemoveAll(index))
	}
	c, err := inTurns(b.runs, cached(pages, b.building(pages)), cached(feed, buildLucene))
	if err != nil {
		return errors.Join(err, os.RemoveAll(index))
	}
	comparisons("Building from text", fmt.Sprintf("Debian's manuals as Markdown: %s. %s webSearch is a new process that reads the files. "+
		"Lucene is fed their extracted text (%s) on two threads, and keeps positions and the text, with EnglishAnalyzer and "+
		"default settings. It is timed to the end of its commit, in a JVM that has already built the whole index once (in %s).",
		describe(pages), b.buildMethod(), show(diskSize(feed)), show(first.took)))
	compare("build, text, our reading included", c[0].took, "Lucene", c[1].took, 0.9)
	compare("size, text", diskSize(ours(pages)), "Lucene", diskSize(index), 1.15)
	report("peak memory while building", c[0].memory)
	return nil
}

func (b *bench) textSearch() error {
	pages, err := b.textPages()
	if err != nil {
		return err
	}
	questions, keywords, err := b.questionsAndKeywords(pages)
	if err := errors.Join(err, b.ensureBuilt(pages)); err != nil {
		return err
	}
	comparisons("Searching text", b.queryMethod()+" "+b.warmMethod(warmTurns))
	return b.warmBesideLucene(pages, questions, keywords)
}
