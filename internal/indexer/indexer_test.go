package indexer

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"websearch/internal/index"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

type project struct {
	t           *testing.T
	dir, folder string
	writer      *index.Writer
}

func (p project) must(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}

func newProject(t *testing.T, pages int) project {
	dir := t.TempDir()
	writer, err := index.OpenWriter(dir)
	p := project{t, dir, t.TempDir(), writer}
	p.must(err)
	t.Cleanup(func() { p.must(writer.Close()) })
	for i := range pages {
		p.write(i, fmt.Sprintf("<p>Page %d. %s", i, strings.Repeat("Some words. ", 20)))
	}
	return p
}

func (p project) write(page int, content string) {
	p.must(os.WriteFile(filepath.Join(p.folder, fmt.Sprintf("%d.html", page)), []byte(content), 0o600))
}

// run refreshes the folder, and returns how many pages had to be indexed.
func (p project) run() (report *Report, indexed int) {
	totals := make(chan int, 1)
	report, err := Run(p.t.Context(), p.writer, Job{Spec: Spec{Location: p.folder}, Progress: func(step Step, done, total int) {
		if step == Indexing && done == total {
			totals <- total
		}
	}})
	p.must(err)
	close(totals)
	return report, <-totals
}

func TestRefreshIndexesOnlyWhatChanged(t *testing.T) {
	p := newProject(t, 100)
	if report, indexed := p.run(); report.Added != 100 || indexed != 100 {
		t.Fatalf("indexed %d: %+v", indexed, report)
	}
	if report, indexed := p.run(); report.Added+report.Changed+report.Removed != 0 || indexed != 0 {
		t.Errorf("with no change, indexed %d: %+v", indexed, report)
	}
	p.write(1, `<p>Now see <a href="2.html">the second</a>.`)
	if report, indexed := p.run(); report.Changed != 1 || indexed != 2 {
		t.Errorf("with one page changed, and the link text of another, indexed %d: %+v", indexed, report)
	}
}

func TestSegmentsStayFew(t *testing.T) {
	p := newProject(t, 50)
	for i := range 40 {
		p.write(i, fmt.Sprintf("<p>Edition %d.", i))
		if report, _ := p.run(); report.Pages != 50 {
			t.Fatalf("%d pages", report.Pages)
		}
		if segments := len(p.writer.Sources()[0].Segments); segments > 5 {
			t.Fatalf("%d segments after %d edits", segments, i+1)
		}
	}
}

func TestEditThatKeepsSizeAndTimeIsSeen(t *testing.T) {
	p := newProject(t, 1)
	path := filepath.Join(p.folder, "0.html")
	p.write(0, "old")
	info, err := os.Stat(path)
	p.must(err)
	p.run()
	p.write(0, "new")
	p.must(os.Chtimes(path, info.ModTime(), info.ModTime()))
	if report, _ := p.run(); report.Changed != 1 {
		t.Errorf("got %+v", report)
	}
}

func TestCancelledRunChangesNothing(t *testing.T) {
	p := newProject(t, 50)
	p.run()
	before := p.writer.Sources()[0].Segments
	for i := range 50 {
		p.write(i, fmt.Sprint("changed ", i))
	}
	for _, at := range []Step{Gathering, Indexing} {
		ctx, cancel := context.WithCancel(t.Context())
		_, err := Run(ctx, p.writer, Job{Spec: Spec{Location: p.folder}, Progress: func(step Step, _, _ int) {
			if step == at {
				cancel()
			}
		}})
		cancel()
		same := slices.EqualFunc(before, p.writer.Sources()[0].Segments, func(a, b index.SegmentInfo) bool { return a.File == b.File && a.Live == b.Live })
		if !errors.Is(err, context.Canceled) || !same {
			t.Errorf("step %d: error %v, same segments %v", at, err, same)
		}
	}
}

func TestPageOfAnArchiveIsReadAgainAfterItsSegmentIsLost(t *testing.T) {
	p := newProject(t, 0)
	const response = "HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n<p>Archived."
	archive := fmt.Sprintf("WARC/1.0\r\nWARC-Type: response\r\nWARC-Target-URI: http://h.test/\r\n"+
		"Content-Type: application/http; msgtype=response\r\nContent-Length: %d\r\n\r\n%s\r\n\r\n", len(response), response)
	p.must(os.WriteFile(filepath.Join(p.folder, "a.warc"), []byte(archive), 0o600))
	time.Sleep(50 * time.Millisecond) // or the file is too new to be taken as unchanged
	p.run()
	p.must(os.Remove(filepath.Join(p.dir, p.writer.Sources()[0].Segments[0].Name)))
	if report, _ := p.run(); report.Pages != 1 || report.Repair == nil || len(report.Repair.Lost) != 0 {
		t.Errorf("got %+v", report)
	}
}
