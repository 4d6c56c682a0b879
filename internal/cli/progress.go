package cli

import (
	"fmt"
	"io"
	"sync"
	"time"

	"websearch/internal/indexer"
)

const (
	progressInterval = 100 * time.Millisecond
	clearLine        = "\r\x1b[K"

	// firstLogLine is when a log first hears of a run. Each later line waits twice as long.
	firstLogLine = 5 * time.Second
)

// progress keeps one line of a terminal up to date. Anywhere else it adds a line now and then.
type progress struct {
	out     io.Writer
	start   time.Time
	stopped chan struct{}
	drawing sync.WaitGroup

	mu          sync.Mutex
	step        indexer.Step
	done, total int
}

// meter returns where a run's progress is to go: to a terminal, or to a log that takes the summary
// as well. Cron mails whatever comes on an error stream of its own, so that gets none.
func (s Streams) meter() io.Writer {
	if understandsEscapes(s.Err) || sameFile(s.Out, s.Err) {
		return s.Err
	}
	return io.Discard
}

func startProgress(out io.Writer) *progress {
	p := &progress{out: out, start: time.Now(), stopped: make(chan struct{})}
	if understandsEscapes(out) {
		p.drawing.Go(p.draw)
	} else {
		p.drawing.Go(p.log)
	}
	return p
}

func (p *progress) update(step indexer.Step, done, total int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.step, p.done, p.total = step, done, total
}

func (p *progress) line() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	work := "Looking for pages"
	if p.total > 0 {
		work = fmt.Sprintf("%s %d of %d pages", [...]string{"Reading", "Indexing"}[p.step], p.done, p.total)
	}
	return fmt.Sprintf("%s, %s", work, time.Since(p.start).Truncate(time.Second))
}

// wait reports whether the run is still going after a time.
func (p *progress) wait(d time.Duration) bool {
	select {
	case <-p.stopped:
		return false
	case <-time.After(d):
		return true
	}
}

func (p *progress) draw() {
	for p.wait(progressInterval) {
		fmt.Fprint(p.out, clearLine, p.line())
	}
	fmt.Fprint(p.out, clearLine)
}

func (p *progress) log() {
	for pause := firstLogLine; p.wait(pause); pause *= 2 {
		fmt.Fprintln(p.out, p.line())
	}
}

func (p *progress) stop() {
	close(p.stopped)
	p.drawing.Wait()
}
