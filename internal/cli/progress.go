package cli

import (
	"fmt"
	"io"
	"sync"
	"time"

	"websearch/internal/build"
)

const (
	progressInterval = 100 * time.Millisecond
	clearLine        = "\r\x1b[K"
)

// progress keeps one line of a terminal up to date. Anywhere else it prints nothing.
type progress struct {
	out     io.Writer
	stopped chan struct{}
	drawing sync.WaitGroup

	mu          sync.Mutex
	step        build.Step
	done, total int
}

func startProgress(out io.Writer) *progress {
	p := &progress{out: out, stopped: make(chan struct{})}
	if understandsEscapes(out) {
		p.drawing.Go(p.draw)
	}
	return p
}

func (p *progress) update(step build.Step, done, total int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.step, p.done, p.total = step, done, total
}

func (p *progress) draw() {
	start, ticker := time.Now(), time.NewTicker(progressInterval)
	defer ticker.Stop()
	defer fmt.Fprint(p.out, clearLine)
	for {
		select {
		case <-p.stopped:
			return
		case <-ticker.C:
		}
		p.mu.Lock()
		line := fmt.Sprintf("%s %d of %d pages", [...]string{"Reading", "Indexing"}[p.step], p.done, p.total)
		if p.total == 0 {
			line = "Looking for pages"
		}
		p.mu.Unlock()
		fmt.Fprintf(p.out, "%s%s, %s", clearLine, line, time.Since(start).Truncate(time.Second))
	}
}

func (p *progress) stop() {
	close(p.stopped)
	p.drawing.Wait()
}
