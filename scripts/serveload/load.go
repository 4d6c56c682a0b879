package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync"
	"time"
)

// A load is the clients' shared tally.
type load struct {
	base   string
	token  string
	client *http.Client
	start  time.Time

	mu           sync.Mutex
	waits        []time.Duration // of each search that was answered
	withSnippets int
	errors       int
	firstError   error
}

func newLoad(base, token string, clients int) *load {
	transport := &http.Transport{MaxIdleConnsPerHost: clients + 1, ReadBufferSize: 16 << 10}
	return &load{base: base, token: token, client: &http.Client{Transport: transport, Timeout: 30 * time.Second}, start: time.Now()}
}

func (l *load) get(path string) ([]byte, error) {
	request, err := http.NewRequest(http.MethodGet, l.base+path, nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+l.token)
	response, err := l.client.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	whole := bytes.HasSuffix(body, []byte("</html>\n")) || bytes.HasSuffix(body, []byte("]}\n"))
	if err == nil && (response.StatusCode != http.StatusOK || !whole) {
		err = fmt.Errorf("%s: %s, with %d bytes", path, response.Status, len(body))
	}
	return body, err
}

func hasSnippet(body []byte) bool {
	return bytes.Contains(body, []byte(`"snippet":"`)) || bytes.Contains(body, []byte(`class="snippet"`))
}

// ask is one client.
func (l *load) ask(ctx context.Context, pages *corpus, client int) {
	for r := rand.New(rand.NewPCG(1, uint64(client))); ctx.Err() == nil; {
		start := time.Now()
		body, err := l.get(pages.request(r))
		wait, found := time.Since(start), hasSnippet(body)

		l.mu.Lock()
		if err != nil {
			if l.errors++; l.firstError == nil {
				l.firstError = err
			}
		} else if l.waits = append(l.waits, wait); found {
			l.withSnippets++
		}
		l.mu.Unlock()
	}
}

// watch prints the rate, the waits and the server's memory as time passes.
func (l *load) watch(ctx context.Context, pid int, duration time.Duration) {
	fmt.Printf("%6s %11s %8s %8s %7s %9s %9s\n", "second", "searches/s", "median", "99th", "errors", "private", "resident")
	seen, last := 0, l.start
	for row := 1; row <= rows && ctx.Err() == nil; row++ {
		sleep(ctx, time.Until(l.start.Add(duration*time.Duration(row)/rows)))
		l.mu.Lock()
		waits, errors, now := slices.Clone(l.waits[seen:]), l.errors, time.Now()
		l.mu.Unlock()
		fmt.Printf("%6.0f %11.0f %8v %8v %7d %9s %9s\n", now.Sub(l.start).Seconds(), float64(len(waits))/now.Sub(last).Seconds(),
			percentile(waits, 50), percentile(waits, 99), errors, memory(pid, "RssAnon"), memory(pid, "VmRSS"))
		seen, last = seen+len(waits), now
	}
}

func percentile(waits []time.Duration, percent int) time.Duration {
	if len(waits) == 0 {
		return 0
	}
	slices.Sort(waits)
	return waits[len(waits)*percent/100].Round(time.Millisecond)
}

// memory reads a figure of Linux's. Resident memory counts the mapped index; private does not.
func memory(pid int, field string) string {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	_, rest, _ := strings.Cut(string(status), field+":")
	var kilobytes int
	if _, err := fmt.Sscan(rest, &kilobytes); err != nil {
		return "unknown"
	}
	return fmt.Sprintf("%d MiB", kilobytes>>10)
}

func (l *load) summarize(serverTime time.Duration) error {
	n, seconds := len(l.waits), time.Since(l.start).Seconds()
	fmt.Printf("%d searches, %.0f a second (%.0f with snippets); median %v, 99th percentile %v; %d errors\n",
		n, float64(n)/seconds, float64(l.withSnippets)/seconds, percentile(l.waits, 50), percentile(l.waits, 99), l.errors)
	fmt.Printf("The server used %.2f cores, or %v for each search.\n",
		serverTime.Seconds()/seconds, (serverTime / time.Duration(max(n, 1))).Round(time.Microsecond))
	return l.firstError
}
