package opensearch

import (
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

func items(names ...string) []item {
	var all []item
	for _, name := range names {
		all = append(all, item{"http://h.test/" + name, []byte("{}\n" + name + "\n")})
	}
	return all
}

// mockBulk answers each request with a status for the whole, or else with one for each item.
// It returns a function that lists the requests.
func mockBulk(t *testing.T, whole func(request int, names []string) int, each func(request int, name string) int) (*Cluster, func() string) {
	var mu sync.Mutex
	var requests []string
	c := mock(t, func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		body, _ := io.ReadAll(r.Body)
		names := strings.Fields(strings.ReplaceAll(string(body), "{}", ""))
		requests = append(requests, strings.Join(names, ""))
		if status := whole(len(requests), names); status != http.StatusOK {
			w.WriteHeader(status)
			return
		}
		var replies []string
		for _, name := range names {
			replies = append(replies, fmt.Sprintf(`{"index":{"status":%d,"error":{"reason":"outer","caused_by":{"reason":"inner"}}}}`, each(len(requests), name)))
		}
		fmt.Fprintf(w, `{"items":[%s]}`, strings.Join(replies, ","))
	})
	return c, func() string {
		mu.Lock()
		defer mu.Unlock()
		return strings.Join(requests, " ")
	}
}

func acceptRequest(int, []string) int { return http.StatusOK }
func acceptItem(int, string) int      { return http.StatusCreated }

func TestFailedItemFailsTheBatch(t *testing.T) {
	c, _ := mockBulk(t, acceptRequest, func(_ int, name string) int {
		return map[string]int{"a": http.StatusCreated, "b": http.StatusTooManyRequests, "c": http.StatusBadRequest}[name]
	})
	wantError(t, c.send(t.Context(), "new", items("a", "b", "c")), "http://h.test/c", "400 Bad Request: inner")
	wantError(t, mock(t, answering(http.StatusOK, `{"items":[]}`)).send(t.Context(), "new", items("a")), "every page")
}

func TestOnlyRefusedItemsAreSentAgain(t *testing.T) {
	c, requests := mockBulk(t, func(request int, _ []string) int {
		return []int{http.StatusTooManyRequests, http.StatusOK, http.StatusServiceUnavailable, http.StatusOK}[request-1]
	}, func(request int, name string) int {
		if request == 2 && name != "b" {
			return http.StatusTooManyRequests
		}
		return http.StatusCreated
	})
	if err := c.send(t.Context(), "new", items("a", "b", "c")); err != nil || requests() != "abc abc ac ac" {
		t.Errorf("sent %q, with error %v", requests(), err)
	}
}

func TestSlowClusterIsWaitedForAndStuckOneIsNot(t *testing.T) {
	names := strings.Split("abcdefghijklmnopqrstuvwxyz", "")
	c, _ := mockBulk(t, acceptRequest, func(request int, name string) int {
		if name == names[request-1] {
			return http.StatusCreated
		}
		return http.StatusTooManyRequests
	})
	must(t, c.send(t.Context(), "new", items(names...)))

	c, requests := mockBulk(t, func(int, []string) int { return http.StatusTooManyRequests }, acceptItem)
	if wantError(t, c.send(t.Context(), "new", items("a")), "429"); strings.Count(requests(), "a") != publishAttempts {
		t.Errorf("sent %q", requests())
	}
}

func TestRetryAfterIsObeyed(t *testing.T) {
	arrivals := make(chan time.Time, 2)
	c := mock(t, func(w http.ResponseWriter, _ *http.Request) {
		if arrivals <- time.Now(); len(arrivals) == 1 {
			w.Header().Set("Retry-After", "1")
			w.WriteHeader(http.StatusTooManyRequests)
		}
		fmt.Fprint(w, `{"items":[{"index":{"status":201}}]}`)
	})
	c.firstPause = 10 * time.Millisecond
	must(t, c.send(t.Context(), "new", items("a")))
	if first, second := <-arrivals, <-arrivals; second.Sub(first) < time.Second {
		t.Errorf("asked again after %v", second.Sub(first))
	}
}

func TestTooLargeABatchIsHalved(t *testing.T) {
	c, requests := mockBulk(t, func(_ int, names []string) int {
		if len(names) > 2 || slices.Contains(names, "x") {
			return http.StatusRequestEntityTooLarge
		}
		return http.StatusOK
	}, acceptItem)
	if err := c.send(t.Context(), "new", items("a", "b", "c", "d", "e")); err != nil || requests() != "abcde ab cde c de" {
		t.Errorf("sent %q, with error %v", requests(), err)
	}
	wantError(t, c.send(t.Context(), "new", items("a", "x")), "http://h.test/x", "http.max_content_length")
}

// wordyPages returns pages that take more than one batch, each of which has the word "wordy".
func wordyPages() map[string]string {
	random, pages := rand.New(rand.NewPCG(1, 2)), map[string]string{}
	for page := range 20 {
		var text strings.Builder
		for range 700 {
			fmt.Fprintf(&text, "%0100d ", random.Uint64())
		}
		pages[fmt.Sprintf("wordy%d.txt", page)] = "wordy\n\n" + text.String()
	}
	return pages
}

func TestOldServerIsRefusedBeforeAnythingIsSent(t *testing.T) {
	c := mock(t, func(w http.ResponseWriter, r *http.Request) {
		switch body, _ := io.ReadAll(r.Body); {
		case r.Method == http.MethodGet:
			fmt.Fprint(w, `{}`)
		case strings.Contains(string(body), "must_exist"):
			answering(http.StatusBadRequest, `{"error":{"type":"x_content_parse_exception","reason":"[remove] unknown field [must_exist]"}}`)(w, r)
		default:
			t.Errorf("the server was sent %s %s", r.Method, r.URL)
		}
	})
	_, err := c.Publish(t.Context(), newLibrary(t).put(orchard, fruit("apple")).job())
	wantError(t, err, "OpenSearch 2.12 or later", "unknown field")
}

func TestALongPageIsSentAsLessThanTwiceItsText(t *testing.T) {
	var text strings.Builder
	words := rand.NewZipf(rand.New(rand.NewPCG(5, 6)), 1.2, 1, 2000)
	for range 200_000 {
		n := words.Uint64()
		fmt.Fprintf(&text, "wo%c%c%c ", 'a'+n/26/26, 'a'+n/26%26, 'a'+n%26)
	}
	must(t, eachBatch(t.Context(), newLibrary(t).put(orchard, map[string]string{"book.txt": text.String()}).job(), "new", func(batch []item) error {
		if size := len(batch[0].lines); size > 2*text.Len() {
			t.Errorf("%d bytes of text are sent as %d", text.Len(), size)
		}
		return nil
	}))
}

func TestBatchesAreBoundedByBytes(t *testing.T) {
	pages, batches, sent := wordyPages(), 0, 0
	var mu sync.Mutex
	must(t, eachBatch(t.Context(), newLibrary(t).put("http://h.test/", pages).job(), "new", func(batch []item) error {
		mu.Lock()
		defer mu.Unlock()
		size := 0
		for _, it := range batch {
			size += len(it.lines)
		}
		if batches, sent = batches+1, sent+len(batch); size > batchSize {
			t.Errorf("a batch of %d bytes", size)
		}
		return nil
	}))
	if batches < 2 || sent != len(pages) {
		t.Errorf("%d pages in %d batches", sent, batches)
	}
}
