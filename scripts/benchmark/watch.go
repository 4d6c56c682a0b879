//go:build linux

package main

import (
	"bufio"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"websearch/internal/search/local"
	"websearch/scripts/benchmark/corpus"
)

const (
	watchedEdits = 5
	pollInterval = 10 * time.Millisecond
	patience     = 5 * time.Minute
	// pause lets the watcher finish with one edit before the next.
	pause = time.Second
)

func (b *bench) scaleWatch() error {
	pages, err := b.manyIndexed()
	if err != nil {
		return err
	}
	edits := editor{}
	defer edits.undo()
	random := rand.New(rand.NewPCG(3, 4))
	editSomePage := func() (string, error) {
		return edits.addWord(filepath.Join(pages, corpus.GeneratedPath(random.IntN(b.manyPages))))
	}
	if _, err := editSomePage(); err != nil { // the first check is silent unless it finds a change
		return err
	}
	start := time.Now()
	stop, err := b.startWatching(ours(pages))
	if err != nil {
		return err
	}
	defer stop()
	firstCheck := time.Since(start)

	backend := local.New(ours(pages))
	defer backend.Close()
	times := make([]time.Duration, watchedEdits)
	for i := range times {
		time.Sleep(pause)
		word, err := editSomePage()
		if err != nil {
			return err
		}
		if times[i], err = timeUntilFound(candidates(backend), word); err != nil {
			return err
		}
	}
	comparisons(fmt.Sprintf("Watching %d generated pages", b.manyPages), fmt.Sprintf("A new word is added to a page while "+
		"`index --watch` runs, and is timed from the write until a search in another process finds it. It is the median of %d edits.", watchedEdits))
	limit("one changed page", percentile(times, 50), 2*time.Second)
	report("the slowest of those edits", slices.Max(times))
	report("the first check, of every file", firstCheck)
	return nil
}

// startWatching runs `index --watch`, and returns when it has reported a refresh.
func (b *bench) startWatching(index string) (stop func(), err error) {
	watcher := b.indexCommand(index, "--watch")
	watcher.Stderr = os.Stderr
	out, err := watcher.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := watcher.Start(); err != nil {
		return nil, err
	}
	interrupt := func() { _ = watcher.Process.Signal(os.Interrupt) } // it may have ended
	stop = func() {
		interrupt()
		_ = watcher.Wait() // an interrupted command's status says nothing
	}
	defer time.AfterFunc(patience, interrupt).Stop()
	for lines := bufio.NewScanner(out); lines.Scan(); {
		if strings.HasPrefix(lines.Text(), "Indexed ") {
			return stop, nil
		}
	}
	stop()
	return nil, errors.New("index --watch did not report its first check")
}

func timeUntilFound(ask asker, word string) (time.Duration, error) {
	for start := time.Now(); time.Since(start) < patience; time.Sleep(pollInterval) {
		if found, err := ask(word); found || err != nil {
			return time.Since(start), err
		}
	}
	return 0, fmt.Errorf("an edit was not found in %s", patience)
}

// An editor holds what edited pages were, so that a corpus that is kept stays the same.
type editor map[string][]byte

// addWord adds a word that no index has seen to an HTML page.
func (e editor) addWord(path string) (string, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	if e[path] == nil {
		e[path] = data
	}
	word := []byte("yex")
	for range 12 {
		word = append(word, 'a'+rand.N[byte](26))
	}
	return string(word), corpus.WriteFile(path, slices.Concat(data, []byte("<p>"), word))
}

func (e editor) undo() {
	for path, data := range e {
		if err := corpus.WriteFile(path, data); err != nil {
			fmt.Fprintln(os.Stderr, "benchmark:", err)
		}
	}
}
