// Command crawlbench crawls a folder of HTML from a real nginx on loopback, and from a server that
// adds 20 ms to each reply. It compares both with indexing the folder itself, and fails if a page
// is fetched twice or a refresh downloads one.
//
//	go run ./scripts/crawlbench /usr/share/doc/postgresql-doc-15/html
//
// It needs nginx, such as Debian's nginx-light, and starts its own on a free port.
package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"websearch/scripts/internal/nginx"
)

const (
	addedDelay  = 20 * time.Millisecond
	connections = 4 // the crawler's default
)

var (
	binary  = flag.String("binary", "./webSearch", "the binary to measure")
	runs    = flag.Int("runs", 3, "how often to run each step; the quickest run counts")
	exclude = flag.String("exclude", "", "a glob of pages to leave out")
	keep    = flag.String("keep", "", "a new directory to leave the crawled index in, for scripts/relevance")
	sitemap = flag.Bool("sitemap", false, "have nginx serve a sitemap, for a folder with unlinked pages")
	slow    = flag.Bool("slow", true, "also crawl with 20 ms added to each reply")
)

func main() {
	flag.Parse()
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "crawlbench:", err)
		os.Exit(1)
	}
}

// A measure is the quickest of several runs.
type measure struct {
	took  time.Duration
	cpu   time.Duration // steadier than took on a busy machine
	pages int
}

// index runs the binary on a source, and keeps the time if it is the best so far.
func (m *measure) index(dir string, args ...string) error {
	began := time.Now()
	cmd := exec.Command(*binary, append([]string{"index", "--index", dir, "--exclude", *exclude}, args...)...)
	output, err := cmd.CombinedOutput()
	if err != nil {
		return fmt.Errorf("%w: %s", err, output)
	}
	took, cpu := time.Since(began), cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime()
	m.took, m.cpu = min(took, cmp.Or(m.took, took)), min(cpu, cmp.Or(m.cpu, cpu))
	_, rest, _ := strings.Cut(string(output), ": ") // Indexed SOURCE: N pages
	_, err = fmt.Sscan(rest, &m.pages)
	return err
}

func run() error {
	if flag.NArg() != 1 || *runs < 1 {
		return errors.New("give one folder of HTML; see -help")
	}
	root, err := filepath.Abs(flag.Arg(0))
	if err != nil {
		return err
	}
	work, err := os.MkdirTemp("", "crawlbench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(work)
	server, err := nginx.Start(work, root)
	if err != nil {
		return err
	}
	defer server.Stop()
	if *sitemap {
		if err := server.WriteSitemap(); err != nil {
			return err
		}
	}

	var folder, crawl, refresh measure
	var crawled, refreshed nginx.Traffic
	for i := range *runs { // in turns, so that a busy spell slows them alike
		dir := filepath.Join(work, strconv.Itoa(i))
		if err := folder.index(dir+"-folder", "--include", "*.html", root); err != nil {
			return err
		}
		if i == 0 && *keep != "" {
			dir = *keep
		}
		if crawled, err = server.Watch(func() error { return crawl.index(dir, server.URL) }); err != nil {
			return err
		}
		if refreshed, err = server.Watch(func() error { return refresh.index(dir, server.URL) }); err != nil {
			return err
		}
		if crawled.Repeats > 0 || refreshed.Bodies > 0 {
			return fmt.Errorf("%d URLs were fetched twice, and a refresh downloaded %d pages", crawled.Repeats, refreshed.Bodies)
		}
	}
	ratio := func(a, b time.Duration) float64 { return a.Seconds() / b.Seconds() }
	fmt.Printf("folder   %6.2f s  %d pages\n", folder.took.Seconds(), folder.pages)
	fmt.Printf("nginx    %6.2f s  %d pages, %.2f times the folder (%.2f by CPU time); %d requests, none twice\n",
		crawl.took.Seconds(), crawl.pages, ratio(crawl.took, folder.took), ratio(crawl.cpu, folder.cpu), crawled.Requests)
	fmt.Printf("refresh  %6.2f s  %.2f times the crawl; %d requests, no page downloaded\n",
		refresh.took.Seconds(), ratio(refresh.took, crawl.took), refreshed.Requests)
	if !*slow {
		return nil
	}

	var requests, serving atomic.Int64
	files := http.FileServer(http.Dir(root))
	delayed := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		began := time.Now()
		time.Sleep(addedDelay)
		files.ServeHTTP(w, r)
		serving.Add(int64(time.Since(began)))
	}))
	defer delayed.Close()
	var slowed measure
	for i := range *runs {
		if err := slowed.index(filepath.Join(work, fmt.Sprint(i, "-slow")), delayed.URL); err != nil {
			return err
		}
	}
	ideal := time.Duration(slowed.pages) * addedDelay / connections
	fmt.Printf("+20 ms   %6.2f s  %d pages, %.2f times pages × 20 ms ÷ %d connections; a reply took %.1f ms\n",
		slowed.took.Seconds(), slowed.pages, ratio(slowed.took, ideal), connections, float64(serving.Load()/requests.Load())/1e6)
	return nil
}
