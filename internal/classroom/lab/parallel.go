package lab

import (
	"bufio"
	"bytes"
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"websearch/internal/classroom/prompt"
	"websearch/internal/classroom/top"
	"websearch/internal/printable"
)

const parallelResults = 100

// Parallel is a master with one worker goroutine for each index.
type Parallel struct {
	workers []worker
	running sync.WaitGroup
}

// worker is the master's ends of one worker's channels. A worker replies once when it has
// loaded its index, and then once to each word.
type worker struct {
	words   chan<- string
	replies <-chan reply
}

type reply struct {
	hits []hit
	err  error
}

// StartParallel loads the index in dir or, if it has none, those in its subfolders. Close the result.
func StartParallel(dir string, warn func(string)) (*Parallel, error) {
	folders, err := indexedFolders(dir, warn)
	if err != nil {
		return nil, err
	}
	p := &Parallel{}
	for _, folder := range folders {
		words, replies := make(chan string, 1), make(chan reply, 1)
		p.workers = append(p.workers, worker{words, replies})
		p.running.Go(func() { work(folder, words, replies) })
	}
	for _, w := range p.workers {
		if loaded := <-w.replies; loaded.err != nil {
			p.Close()
			return nil, loaded.err
		}
	}
	return p, nil
}

func work(folder string, words <-chan string, replies chan<- reply) {
	index, err := loadFolderIndex(folder)
	replies <- reply{err: err}
	for word := range words {
		replies <- reply{hits: index.lookup(word)}
	}
}

// Close stops the workers, and waits for every one.
func (p *Parallel) Close() {
	for _, w := range p.workers {
		close(w.words)
	}
	p.running.Wait()
}

func indexedFolders(dir string, warn func(string)) ([]string, error) {
	if missingFile(dir) == "" {
		return []string{dir}, nil
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	var folders []string
	for _, entry := range entries {
		folder := filepath.Join(dir, entry.Name())
		if info, err := os.Stat(folder); err != nil || !info.IsDir() {
			continue
		}
		if missing := missingFile(folder); missing == "" {
			folders = append(folders, folder)
		} else {
			warn(fmt.Sprintf("%s has no %s file, and is left out", printable.String(folder), missing))
		}
	}
	if len(folders) == 0 {
		return nil, fmt.Errorf("%s: no index: neither it nor any subfolder holds the files %s and %s; make them with \"webSearch lab parallel-index\"",
			dir, indexName, namesName)
	}
	return folders, nil
}

// missingFile names the first of an index's two files that dir lacks, if any.
func missingFile(dir string) string {
	for _, name := range []string{indexName, namesName} {
		if !isFile(filepath.Join(dir, name)) {
			return name
		}
	}
	return ""
}

// Answer prints the files that have each word of in most often. It prompts only if interactive.
func (p *Parallel) Answer(in io.Reader, out io.Writer, interactive bool) error {
	text := ""
	if interactive {
		text = "Enter a word (Ctrl-D to quit): "
	}
	w := bufio.NewWriter(out)
	return prompt.Loop(in, w, text, func(line string) bool {
		for token := range bytes.FieldsFuncSeq([]byte(typed(line)), isIndexSpace) {
			for _, h := range p.search(lookupKey(appendIndexWord(nil, token))) {
				fmt.Fprintf(w, "%d    %s\n", h.count, printable.String(h.file))
			}
		}
		return true
	})
}

func (p *Parallel) search(word string) []hit {
	for _, w := range p.workers {
		w.words <- word
	}
	var hits []hit
	for _, w := range p.workers {
		hits = append(hits, (<-w.replies).hits...)
	}
	return top.Best(parallelResults, slices.Values(hits), func(a, b hit) int {
		return cmp.Or(cmp.Compare(b.count, a.count), strings.Compare(a.file, b.file))
	})
}
