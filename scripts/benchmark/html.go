//go:build linux

package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"time"
)

func buildXapian(pages, index string) (cost, error) {
	return measureMemory(exec.Command("omindex", "--db", fresh(index), "--url", "/", pages))
}

func (b *bench) htmlBuild() error {
	pages, err := b.copyHTML(b.html, "")
	if err != nil {
		return err
	}
	xapian := pages + ".xapian"
	c, err := inTurns(b.runs, cached(pages, b.building(pages)), cached(pages, func() (cost, error) { return buildXapian(pages, xapian) }))
	if err != nil {
		return errors.Join(err, os.RemoveAll(xapian))
	}
	comparisons("Building from HTML", fmt.Sprintf("The HTML of %s: %s. %s", b.html, describe(pages), b.buildMethod()))
	faster("build, HTML", c[0].took, "omindex", c[1].took, 10)
	compare("size, HTML", diskSize(ours(pages)), "Xapian", diskSize(xapian), 0.42)
	compare("peak memory while building", c[0].memory, "omindex", c[1].memory, noTarget)
	return nil
}

func (b *bench) buildMethod() string {
	if b.runs == 1 {
		return "Each build ran once."
	}
	return fmt.Sprintf("Each time is the median of %d runs that take turns.", b.runs)
}

func (b *bench) htmlSearch() error {
	pages, err := b.copyHTML(b.html, "")
	if err != nil {
		return err
	}
	questions, keywords, err := b.questionsAndKeywords(pages)
	if err != nil {
		return err
	}
	err = once(pages+".xapian", func(index string) error {
		_, err := buildXapian(pages, index)
		return err
	})
	if err := errors.Join(err, b.ensureBuilt(pages)); err != nil {
		return err
	}
	comparisons("Searching HTML", b.queryMethod()+" The time of a process is the median of the queries; `quest` makes no snippets. "+b.warmMethod(warmTurns))
	for _, set := range []querySet{questions, keywords} {
		if err := b.processesBesideQuest(pages, set); err != nil {
			return err
		}
	}
	return b.warmBesideLucene(pages, questions, keywords)
}

func (b *bench) queryMethod() string {
	return fmt.Sprintf("There are %d questions, which are sentences of 5 to 12 words from the pages, "+
		"and as many runs of one to four keywords from their headings.", b.queries)
}

func (b *bench) processesBesideQuest(pages string, set querySet) error {
	const noResults = 1 // our exit status
	var ourTimes, questTimes []time.Duration
	for _, text := range set.queries {
		our, err1 := measure(exec.Command(b.binary(), "search", "--index", ours(pages), text))
		quest, err2 := measure(exec.Command("quest", "--db", pages+".xapian", text))
		if err := errors.Join(ignoreStatus(err1, noResults), err2); err != nil {
			return err
		}
		ourTimes, questTimes = append(ourTimes, our.took), append(questTimes, quest.took)
	}
	compare("one search as a process: "+set.kind, percentile(ourTimes, 50), "quest", percentile(questTimes, 50), 2)
	return nil
}

// ignoreStatus drops the error of a command that ended with this status.
func ignoreStatus(err error, status int) error {
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == status {
		return nil
	}
	return err
}
