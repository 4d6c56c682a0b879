//go:build linux

package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"websearch/internal/opensearch"
	"websearch/internal/parallel"
)

const pythonManual = "/usr/share/doc/python3.11/html"

type object = map[string]any

// cluster compares publishing and answering with the least that the same server could do.
func (b *bench) cluster() error {
	server := strings.TrimRight(os.Getenv("OPENSEARCH_URL"), "/")
	if server == "" {
		return errors.New("it needs a server; run it under scripts/with-opensearch.sh")
	}
	published, plain := server+"/websearch-test-benchmark", server+"/websearch-test-plain"
	pages, err := b.copyHTML(pythonManual, "")
	if err != nil {
		return err
	}
	feed, err1 := b.feed(pages)
	questions, keywords, err2 := b.questionsAndKeywords(pages)
	if err := errors.Join(err1, err2, b.ensureBuilt(pages)); err != nil {
		return err
	}
	publish := func(args ...string) (cost, error) {
		return measure(exec.Command(b.binary(), append([]string{"publish", "--as", "benchmark", published}, args...)...))
	}
	defer func() {
		_, _ = publish("--withdraw")
		_, _ = send(http.MethodDelete, plain, nil)
	}()
	c, err := b.warmInTurns(b.runs,
		func() (cost, error) { return publish("--index", ours(pages), "--shards", "1") },
		func() (cost, error) { return bulkLoad(plain, feed) })
	if err != nil {
		return err
	}
	comparisons("OpenSearch", fmt.Sprintf("The HTML of %s: %s, in one shard. %s The plain load sends text that has been extracted already, "+
		"on all cores. %s The bare `match` gives ten ids and no text. The server's caches are cleared before each pass.",
		pythonManual, describe(pages), b.buildMethod(), b.queryMethod()))
	compare("publishing", c[0].took, "a plain bulk load", c[1].took, 3)

	backend, err := opensearch.New(published, os.Getenv)
	if err != nil {
		return err
	}
	defer backend.Close()
	for _, set := range []querySet{questions, keywords} {
		c, err := b.warmInTurns(b.runs, uncached(published, answers(backend).mean(set.queries)), uncached(plain, bareMatch(plain).mean(set.queries)))
		if err != nil {
			return err
		}
		compare("a whole answer with ten snippets: "+set.kind, c[0].took, "a bare `match`", c[1].took, 6)
	}
	return nil
}

func send(method, url string, body []byte) ([]byte, error) {
	request, err := http.NewRequestWithContext(context.Background(), method, url, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	reply, err := io.ReadAll(response.Body)
	if response.StatusCode/100 != 2 || bytes.Contains(reply, []byte(`"errors":true`)) {
		return nil, fmt.Errorf("%s: %s: %.300s", url, response.Status, reply)
	}
	return reply, err
}

// bulkLoad puts a feed in a new index with the server's English analyzer, and makes it searchable.
func bulkLoad(index, feed string) (cost, error) {
	const definition = `{"settings": {"number_of_shards": 1}, "mappings": {"properties": {"text": {"type": "text", "analyzer": "english"}}}}`
	files, _ := filepath.Glob(filepath.Join(feed, "*"))
	var bodies [][]byte
	for _, file := range files {
		pages, err := readLines(file)
		if err != nil {
			return cost{}, err
		}
		for batch := range slices.Chunk(pages, 50) {
			var body []byte
			for _, page := range batch {
				line, _ := json.Marshal(object{"text": page})
				body = fmt.Appendf(body, "{\"index\":{}}\n%s\n", line)
			}
			bodies = append(bodies, body)
		}
	}
	_, _ = send(http.MethodDelete, index, nil) // the first run has none
	start := time.Now()
	if _, err := send(http.MethodPut, index, []byte(definition)); err != nil {
		return cost{}, err
	}
	err := parallel.Each(context.Background(), len(bodies), func(i int) error {
		_, err := send(http.MethodPost, index+"/_bulk", bodies[i])
		return err
	})
	if err == nil {
		_, err = send(http.MethodPost, index+"/_refresh", nil)
	}
	return cost{took: time.Since(start)}, err
}

func bareMatch(index string) asker {
	return func(text string) (bool, error) {
		body, _ := json.Marshal(object{"query": object{"match": object{"text": text}}, "size": shown, "_source": false})
		reply, err := send(http.MethodPost, index+"/_search", body)
		return bytes.Contains(reply, []byte(`"_id"`)), err
	}
}

// uncached keeps the server from answering a pass with what it remembers of the last.
func uncached(index string, timed job) job {
	return func() (cost, error) {
		if _, err := send(http.MethodPost, index+"/_cache/clear?request=true&query=true", nil); err != nil {
			return cost{}, err
		}
		return timed()
	}
}
