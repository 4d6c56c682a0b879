//go:build linux

package main

import (
	"bufio"
	"bytes"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"websearch/scripts/benchmark/corpus"
)

//go:embed Lucene.java
var luceneSource []byte

// lucene is a running Lucene.java.
type lucene struct {
	process  *exec.Cmd
	commands io.WriteCloser
	replies  *bufio.Reader
	errors   bytes.Buffer
}

// findOpenSearch returns where scripts/with-opensearch.sh installs the server.
func findOpenSearch() (string, error) {
	cache, _ := os.UserCacheDir()
	if os.Getuid() == 0 {
		cache = "/var/cache"
	}
	found, _ := filepath.Glob(filepath.Join(cache, "webSearch-tests/opensearch-*/installed"))
	if found == nil {
		return "", errors.New("a peer is missing; install Lucene and its Java with: scripts/with-opensearch.sh true")
	}
	return filepath.Dir(found[len(found)-1]), nil
}

func (b *bench) startLucene() (*lucene, error) {
	prefix, err := findOpenSearch()
	if err != nil {
		return nil, err
	}
	source := b.path("Lucene.java")
	if err := corpus.WriteFile(source, luceneSource); err != nil {
		return nil, err
	}
	jars, _ := filepath.Glob(filepath.Join(prefix, "libexec/opensearch/lib/lucene-*.jar"))
	// Lucene asks for these two options, with which it uses vector instructions and madvise.
	l := &lucene{process: exec.Command(filepath.Join(prefix, "lib/jvm/bin/java"), "--add-modules=jdk.incubator.vector",
		"--enable-native-access=ALL-UNNAMED", "--class-path", strings.Join(jars, ":"), source)}
	l.process.Stderr = &l.errors
	if l.commands, err = l.process.StdinPipe(); err != nil {
		return nil, err
	}
	replies, err := l.process.StdoutPipe()
	if err != nil {
		return nil, err
	}
	l.replies = bufio.NewReader(replies)
	return l, l.process.Start()
}

func (l *lucene) stop() {
	l.commands.Close()
	_ = l.process.Wait() // ask reports a failure
}

// ask runs a command, and returns the time that Lucene measured. Each must count something.
func (l *lucene) ask(command ...string) (c cost, err error) {
	fmt.Fprintln(l.commands, strings.Join(command, "\t"))
	var count int
	if _, err := fmt.Fscanln(l.replies, &c.took, &count); err != nil {
		l.stop()
		return c, fmt.Errorf("the peer Lucene failed: %w: %s", err, &l.errors)
	}
	if count == 0 {
		return c, fmt.Errorf("the peer Lucene found no pages to %s", command[0])
	}
	return c, nil
}

func (l *lucene) build(feed, index string) (cost, error) { return l.ask("build", feed, fresh(index)) }

// searching returns a job that asks each query once, and costs their mean time.
func (l *lucene) searching(queries []string, top int) job {
	return func() (cost, error) {
		c, err := l.ask(append([]string{"search", strconv.Itoa(top)}, queries...)...)
		c.took /= time.Duration(len(queries))
		return c, err
	}
}

// openLucene has Lucene open its index of a corpus, which is built unless an earlier run left one.
func (b *bench) openLucene(l *lucene, pages string) error {
	feed, err := b.feed(pages)
	if err != nil {
		return err
	}
	err = once(pages+".lucene", func(index string) error {
		_, err := l.build(feed, index)
		return err
	})
	if err == nil {
		_, err = l.ask("open", pages+".lucene")
	}
	return err
}
