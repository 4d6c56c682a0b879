package opensearch

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"websearch/internal/index"
	"websearch/internal/indexer"
	"websearch/internal/source"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t testing.TB, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Fatalf("got error %v, want one with %q", err, part)
		}
	}
}

// environment returns a getenv for NAME=VALUE settings.
func environment(settings ...string) func(string) string {
	return func(name string) string {
		for _, setting := range settings {
			if value, ok := strings.CutPrefix(setting, name+"="); ok {
				return value
			}
		}
		return ""
	}
}

func connect(t testing.TB, address string, getenv func(string) string) *Cluster {
	t.Helper()
	c, err := New(address, getenv)
	must(t, err)
	c.firstPause = time.Millisecond
	t.Cleanup(func() { c.Close() })
	return c
}

// A library is an index, and the folders that it is made from.
type library struct {
	t       testing.TB
	dir     string
	folders map[string]string // by base URL
}

func newLibrary(t testing.TB) *library { return &library{t, t.TempDir(), map[string]string{}} }

// put writes files, deletes those that are empty, and indexes them as the source with a base URL.
func (l *library) put(base string, files map[string]string) *library {
	l.t.Helper()
	if l.folders[base] == "" {
		l.folders[base] = l.t.TempDir()
	}
	for name, content := range files {
		path := filepath.Join(l.folders[base], name)
		if content == "" {
			must(l.t, os.Remove(path))
			continue
		}
		must(l.t, os.MkdirAll(filepath.Dir(path), 0o700))
		must(l.t, os.WriteFile(path, []byte(content), 0o600))
	}
	writer, err := index.OpenWriter(l.dir)
	must(l.t, err)
	spec := indexer.Spec{Location: l.folders[base], Options: source.Options{BaseURL: base}}
	_, err = indexer.Run(l.t.Context(), writer, indexer.Job{Spec: spec, Progress: func(indexer.Step, int, int) {}})
	must(l.t, err)
	must(l.t, writer.Close())
	return l
}

func (l *library) job() Job {
	l.t.Helper()
	reader, err := index.Open(l.dir)
	must(l.t, err)
	l.t.Cleanup(func() { reader.Close() })
	publisher, err := PublisherOf(l.dir)
	must(l.t, err)
	return Job{Publisher: publisher, Sources: reader.Sources, Shards: 2}
}

func (l *library) publish(c *Cluster) *Report {
	l.t.Helper()
	report, err := c.Publish(l.t.Context(), l.job())
	must(l.t, err)
	return report
}
