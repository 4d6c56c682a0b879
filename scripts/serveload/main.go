// Command serveload puts `webSearch serve` under load on loopback, and refreshes its index halfway.
//
//	go run ./scripts/serveload /usr/share/doc/linux-doc-6.1/html
//
// It works on a copy of the folder's HTML files. It fails if any request does, or if the refresh
// is not picked up in time; speed and memory are only reported.
package main

import (
	"bufio"
	"context"
	"crypto/rand"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"sync"
	"time"
)

const (
	// rows is how many times the figures are printed.
	rows = 10
	// pickUpLimit is how soon the server promises to search a refreshed index.
	pickUpLimit = 2 * time.Second
)

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "serveload:", err)
		os.Exit(1)
	}
}

func run() error {
	binary := flag.String("binary", "./webSearch", "the binary to measure")
	clients := flag.Int("clients", 64, "how many clients ask at once, each without a pause")
	duration := flag.Duration("time", 30*time.Second, "how long the load lasts")
	flag.Parse()
	if flag.NArg() != 1 || *clients < 1 || *duration < time.Second {
		return errors.New("give one folder of HTML files, at least one client and at least a second; see -help")
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	dir, err := os.MkdirTemp("", "serveload")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)

	pages, err := copyCorpus(flag.Arg(0), filepath.Join(dir, "pages"))
	if err != nil {
		return err
	}
	index := func() error {
		cmd := exec.CommandContext(ctx, *binary, "index", "--index", filepath.Join(dir, "index"), pages.dir)
		cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
		return cmd.Run()
	}
	if err := index(); err != nil {
		return fmt.Errorf("indexing: %w", err)
	}

	server := exec.CommandContext(ctx, *binary, "serve", "--index", filepath.Join(dir, "index"), "--listen", "127.0.0.1:0")
	token := rand.Text()
	server.Env, server.Stderr = append(os.Environ(), "WEBSEARCH_TOKEN="+token), os.Stderr
	out, err := server.StdoutPipe()
	if err != nil {
		return err
	}
	if err := server.Start(); err != nil {
		return err
	}
	line, err := bufio.NewReader(out).ReadString('\n')
	if err != nil {
		return fmt.Errorf("the server did not start: %w", errors.Join(err, server.Wait()))
	}
	base, _, _ := strings.Cut(strings.TrimPrefix(line, "Serving at "), "/ ")
	l := newLoad(base, token, *clients)

	loading, endLoad := context.WithCancel(ctx)
	var asking, refreshing sync.WaitGroup
	for client := range *clients {
		asking.Go(func() { l.ask(loading, pages, client) })
	}
	var refreshErr error
	refreshing.Go(func() {
		sleep(ctx, *duration/2)
		refreshErr = refresh(l, pages, index)
	})
	l.watch(ctx, server.Process.Pid, *duration)
	refreshing.Wait() // under load, however long it takes
	endLoad()
	asking.Wait()

	if server.Process.Signal(os.Interrupt) != nil {
		_ = server.Process.Kill() // Windows has no signals to send
	}
	stopErr := server.Wait()
	return errors.Join(l.summarize(server.ProcessState.UserTime()+server.ProcessState.SystemTime()), refreshErr, stopErr)
}

func sleep(ctx context.Context, d time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
}

// refresh changes pages, indexes them, and waits until the server finds them.
func refresh(l *load, pages *corpus, index func() error) error {
	if err := errors.Join(pages.change(), index()); err != nil {
		return fmt.Errorf("refreshing: %w", err)
	}
	for start := time.Now(); time.Since(start) < pickUpLimit; time.Sleep(10 * time.Millisecond) {
		body, err := l.get("/api/search?q=" + newWord)
		if err != nil {
			return err
		}
		if hasSnippet(body) {
			fmt.Printf("The changed pages were found %v after the refresh ended.\n", time.Since(start).Round(time.Millisecond))
			return nil
		}
	}
	return fmt.Errorf("the refresh was not picked up within %v", pickUpLimit)
}
