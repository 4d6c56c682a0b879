package opensearch

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"websearch/internal/index"
)

const orchard, market = "http://orchard.test/", "http://market.test/"

func TestClusterSecondPublishDropsRemovedPages(t *testing.T) {
	c := realCluster(t)
	l := newLibrary(t).put(orchard, fruit("apple", "pear", "plum"))
	if report := l.publish(c); report.Pages != 3 || report.Replaced {
		t.Errorf("first report: %+v", report)
	}
	expect(t, c, "apple pear plum", 1)
	l.put(orchard, map[string]string{"pear.txt": "", "plum.txt": "No longer.", "fig.txt": "A new fruit."})
	if report := l.publish(c); report.Pages != 3 || !report.Replaced {
		t.Errorf("second report: %+v", report)
	}
	expect(t, c, "apple fig", 1)
}

func TestClusterTwoPublishers(t *testing.T) {
	c := realCluster(t)
	first := newLibrary(t).put(orchard, fruit("apple", "pear"))
	second := newLibrary(t).put(market, fruit("lime", "pear")).put(orchard, map[string]string{"apple.txt": "An older fruit."})
	var both sync.WaitGroup
	for _, job := range []Job{first.job(), second.job()} {
		both.Go(func() {
			if _, err := c.Publish(t.Context(), job); err != nil {
				t.Error(err)
			}
		})
	}
	both.Wait()
	expect(t, c, "apple lime pear", 2) // one result for two URLs with one text, and for two texts at one URL

	report := first.put(orchard, fruit("fig")).publish(c)
	if len(report.Others) != 1 || report.Others[0] != second.job().Publisher {
		t.Errorf("the others are %q", report.Others)
	}
	expect(t, c, "apple fig lime pear", 2)

	_, err := c.Publish(t.Context(), Job{Publisher: second.job().Publisher})
	must(t, err)
	expect(t, c, "apple fig pear", 1)
	_, err = c.Publish(t.Context(), Job{Publisher: first.job().Publisher})
	must(t, err)
	if err := searchError(t, c); !errors.Is(err, index.ErrNoIndex) || len(indexes(t, c)) != 0 {
		t.Errorf("with every page withdrawn, a search gives %v and the indexes are %q", err, indexes(t, c))
	}
}

// A second publish of the same index runs just before each request of the first in turn.
func TestClusterOverlappingPublishesLeaveOneIndex(t *testing.T) {
	c := realCluster(t)
	l := newLibrary(t).put(orchard, fruit("apple"))
	l.publish(c)
	job := l.job()
	for step := int32(1); ; step++ {
		var requests atomic.Int32
		slow := connect(t, gateway(t, c, func(w http.ResponseWriter, r *http.Request, server http.Handler) {
			if requests.Add(1) == step {
				if _, err := c.Publish(t.Context(), job); err != nil {
					t.Errorf("step %d: %v", step, err)
				}
			}
			server.ServeHTTP(w, r)
		}), os.Getenv)
		if _, err := slow.Publish(t.Context(), job); err != nil {
			wantError(t, err, "another publish")
		}
		if expect(t, c, "apple", 1); requests.Load() < step {
			return
		}
	}
}

// The sweep of a new publish takes an index for debris just as that index is about to go live.
func TestClusterSweepAndSwapExcludeEachOther(t *testing.T) {
	c := realCluster(t)
	job := newLibrary(t).put(orchard, fruit("apple")).job()
	swept, swapped := c.indexName(), c.indexName()
	must(t, c.fill(t.Context(), swapped, job, 1))
	must(t, c.swap(t.Context(), job.Publisher, swapped))
	if live, err := c.discard(t.Context(), job.Publisher, []string{swapped}); !live || err != nil {
		t.Errorf("discarding a live index gives %v, %v", live, err)
	}
	must(t, c.fill(t.Context(), swept, job, 1))
	must(t, c.change(t.Context(), stopFilling(swept)))
	if err := c.swap(t.Context(), job.Publisher, swept); err == nil {
		t.Error("an index went live after a sweep had claimed it")
	}
	expect(t, c, "apple", 2)
}

func TestClusterFailedPublishLeavesTheAlias(t *testing.T) {
	c := realCluster(t)
	l := newLibrary(t).put(orchard, fruit("apple"))
	l.publish(c)
	job := l.put(orchard, fruit("fig")).job()
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	for _, test := range []struct {
		api   string
		reply http.HandlerFunc
		want  string
	}{
		{"_bulk", answering(http.StatusOK, `{"items":[{"index":{"status":201}},{"index":{"status":400}}]}`), "fig.txt"},
		{"_bulk", answering(http.StatusOK, `{"items":[{"index":{"status":201}},{"index":{"status":201}}]}`), "0 of the 2 pages"},
		{"_bulk", func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }, "no answer"},
		{"_refresh", answering(http.StatusOK, `{"_shards":{"failed":1}}`), "could not be made ready"},
		{"_bulk", func(_ http.ResponseWriter, r *http.Request) {
			_, _ = io.Copy(io.Discard, r.Body)
			interrupt()
			<-r.Context().Done() // or an empty reply might get there first
		}, "context canceled"},
	} {
		_, err := connect(t, gateway(t, c, func(w http.ResponseWriter, r *http.Request, server http.Handler) {
			if strings.HasSuffix(r.URL.Path, test.api) {
				server = test.reply
			}
			server.ServeHTTP(w, r)
		}), os.Getenv).Publish(ctx, job)
		wantError(t, err, test.want, "is as it was")
		expect(t, c, "apple", 1)
	}
}

func TestClusterSwapWhoseReplyIsLost(t *testing.T) {
	c := realCluster(t)
	l := newLibrary(t).put(orchard, fruit("apple"))
	l.publish(c)
	var lost atomic.Bool
	l.put(orchard, fruit("fig")).publish(connect(t, gateway(t, c, func(w http.ResponseWriter, r *http.Request, server http.Handler) {
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(body))
		if r.URL.Path == "/_aliases" && bytes.Contains(body, []byte(`"add"`)) && !lost.Swap(true) {
			server.ServeHTTP(httptest.NewRecorder(), r)
			panic(http.ErrAbortHandler)
		}
		server.ServeHTTP(w, r)
	}), os.Getenv))
	expect(t, c, "apple fig", 1)
}

// A publish replaces the index just before each request of a search in turn.
func TestClusterSearchDuringPublish(t *testing.T) {
	c := realCluster(t)
	l := newLibrary(t).put(orchard, fruit("apple", "fig"))
	l.publish(c)
	for step := range int32(4) {
		job := l.put(orchard, map[string]string{"fig.txt": fmt.Sprintf("The fruit of year %d.", step)}).job()
		var requests atomic.Int32
		expect(t, connect(t, gateway(t, c, func(w http.ResponseWriter, r *http.Request, server http.Handler) {
			if requests.Add(1) == step+1 {
				if _, err := c.Publish(t.Context(), job); err != nil {
					t.Error(err)
				}
			}
			server.ServeHTTP(w, r)
		}), os.Getenv), "apple fig", 1)
	}
}

func TestClusterLeavesOtherIndexesAlone(t *testing.T) {
	c := realCluster(t)
	l := newLibrary(t).put(orchard, fruit("apple"))
	job := l.job()

	ask(t, c, http.MethodPut, "/"+c.alias+"/_doc/1?refresh=true", object{"lang": "theirs", "format": "pdf"})
	_, err := c.Publish(t.Context(), job)
	wantError(t, err, "is an index that webSearch did not make")
	wantError(t, searchError(t, c), "not published by this release")
	ask(t, c, http.MethodDelete, "/"+c.alias, nil)

	theirs := c.alias + "-theirs"
	ask(t, c, http.MethodPut, "/"+theirs, object{"aliases": object{c.alias: object{}}})
	_, err = c.Publish(t.Context(), job)
	wantError(t, err, "leads to the index "+theirs)
	ask(t, c, http.MethodDelete, "/"+theirs+"/_alias/"+c.alias, nil)

	// One has a name like ours, one is a backup with our stamp, and one is ours for another alias.
	ask(t, c, http.MethodPut, "/"+c.indexName(), object{})
	ask(t, c, http.MethodPut, "/"+c.indexName()+"-backup", definition(stamp{c.alias, job.Publisher, format, nil}, 1))
	l.publish(connect(t, c.String()+indexInfix+"2", os.Getenv))
	l.publish(c)
	l.publish(c)
	expect(t, c, "apple", 5)
}

// publishAsOldRelease makes an index with what those of 0.1.0 and 0.2.0 have that later releases look at.
func publishAsOldRelease(t *testing.T, c *Cluster, publisher string, format int) {
	name, keyword := c.indexName(), object{"type": "keyword"}
	ask(t, c, http.MethodPut, "/"+name, object{"aliases": object{c.alias: object{}}, "mappings": object{
		"_meta":      object{"websearch": stamp{Alias: c.alias, Publisher: publisher, Format: format}},
		"properties": object{"format": object{"type": "integer"}, "length": object{"type": "float"}, "url": keyword, "lang": keyword, "source": keyword},
	}})
	ask(t, c, http.MethodPut, "/"+name+"/_doc/1?refresh=true", object{"format": format, "url": orchard + "old.txt", "lang": "en", "source": orchard})
}

func TestClusterPublishingOverOldReleases(t *testing.T) {
	c := realCluster(t)
	first, second := newLibrary(t).put(orchard, fruit("apple")), newLibrary(t).put(market, fruit("lime"))
	for publisher, format := range map[string]int{first.job().Publisher: 101, second.job().Publisher: 202, "gone": 202} {
		publishAsOldRelease(t, c, publisher, format)
	}
	wantError(t, searchError(t, c), "publish again")
	if report := first.publish(c); !report.Replaced || len(report.Outdated) != 2 {
		t.Errorf("first report: %+v", report)
	}
	wantError(t, searchError(t, c), "each of its publishers")
	if report := second.publish(c); !report.Replaced || !slices.Equal(report.Outdated, []string{"gone"}) {
		t.Errorf("second report: %+v", report)
	}
	_, err := c.Publish(t.Context(), Job{Publisher: "gone"})
	must(t, err)
	expect(t, c, "apple lime", 2)
}

// The alias has been searched before, so its survey is known.
func TestClusterNoticesAnOutdatedPublisherThatJoins(t *testing.T) {
	c := realCluster(t)
	newLibrary(t).put(orchard, fruit("apple")).publish(c)
	expect(t, c, "apple", 1)
	publishAsOldRelease(t, c, "old", 202)
	wantError(t, searchError(t, c), "publish again")
}

func TestClusterAnotherAnalysisSaysToPublishAgain(t *testing.T) {
	c := realCluster(t)
	l := newLibrary(t).put(orchard, fruit("apple"))
	job := l.job()
	job.Sources[0].Open[0].Analysis += " of another release"
	_, err := c.Publish(t.Context(), job)
	must(t, err)
	wantError(t, searchError(t, c), "publish again")
	if report := newLibrary(t).put(market, fruit("lime")).publish(c); !slices.Equal(report.Outdated, []string{job.Publisher}) {
		t.Errorf("the outdated publishers are %q", report.Outdated)
	}
	l.publish(c)
	expect(t, c, "apple lime", 2)
}
