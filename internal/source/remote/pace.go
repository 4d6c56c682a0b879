package remote

import (
	"context"
	"sync"
	"time"
)

const (
	slowMargin     = 200 * time.Millisecond // a reply is slow past three times the usual wait, plus this
	slowRun        = 4                      // slow replies in a row that mean a server under strain
	recovery       = 10                     // good replies in a row that earn a connection back
	maxBrake       = 5 * time.Second
	failuresToDown = 12 // failed requests in a row that raise the question of an outage
)

// A pace decides when the next request to a host may start. It halves the connections when the
// server slows or refuses, and adds them back one by one.
type pace struct {
	turn chan struct{} // held by the request at the head of the line
	wake chan struct{} // tells it to look again

	mu          sync.Mutex
	most, limit int // connections: as set, and for now
	active      int
	delay       time.Duration // between requests, as set
	brake       time.Duration // between requests, for a server that says "too many" even of one at a time
	last        time.Time     // when a request last started
	pausedUntil time.Time
	narrowed    time.Time // when the limit last fell
	usual       time.Duration
	slow, good  int
	failures    int
	patience    int  // the failures that it takes
	checking    bool // for an outage, so other requests wait and keep their retries
}

func newPace(connections int) *pace {
	return &pace{
		turn: make(chan struct{}, 1), wake: make(chan struct{}, 1),
		most: connections, limit: connections, patience: failuresToDown,
	}
}

// acquire waits for a connection, first come first served.
func (p *pace) acquire(ctx context.Context) error {
	p.turn <- struct{}{}
	defer func() { <-p.turn }()
	for ctx.Err() == nil {
		p.mu.Lock()
		wait, free := p.untilNext(), p.active < p.limit && !p.checking
		if free && wait <= 0 {
			p.active++
			p.last = time.Now()
			p.mu.Unlock()
			return nil
		}
		p.mu.Unlock()
		if wait > 0 {
			sleep(ctx, wait)
			continue
		}
		select {
		case <-p.wake:
		case <-ctx.Done():
		}
	}
	return ctx.Err()
}

func (p *pace) untilNext() time.Duration {
	return max(time.Until(p.pausedUntil), max(p.delay, p.brake)-time.Since(p.last))
}

// awaitTime waits out the delays for a request that needs no connection of its own.
func (p *pace) awaitTime(ctx context.Context) {
	p.mu.Lock()
	wait := max(p.untilNext(), 0)
	p.last = time.Now().Add(wait)
	p.mu.Unlock()
	sleep(ctx, wait)
}

func (p *pace) release() {
	p.mu.Lock()
	p.active--
	p.mu.Unlock()
	select {
	case p.wake <- struct{}{}:
	default:
	}
}

func (p *pace) setDelay(delay time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.delay = delay
}

// pause holds back every request that has not started.
func (p *pace) pause(wait time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if until := time.Now().Add(wait); until.After(p.pausedUntil) {
		p.pausedUntil = until
	}
}

// answered notes a good reply, and how long its headers took.
func (p *pace) answered(latency time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.failures = 0
	if p.usual == 0 {
		p.usual = latency
	}
	// A server that is slow with one connection is not slow because of us: that is its usual.
	if latency > 3*p.usual+slowMargin && p.limit > 1 {
		if p.slow, p.good = p.slow+1, 0; p.slow >= slowRun {
			p.narrow(time.Now().Add(-latency))
		}
		return
	}
	p.usual += (latency - p.usual) / 16
	p.brake -= p.brake / 16
	if p.slow, p.good = 0, p.good+1; p.good >= recovery && p.brake < time.Millisecond {
		p.good, p.brake, p.limit = 0, 0, min(p.limit+1, p.most)
	}
}

// narrow halves the connections, once for all the requests that were under way together.
func (p *pace) narrow(began time.Time) {
	if p.good = 0; began.After(p.narrowed) {
		p.limit, p.narrowed, p.slow = max(p.limit/2, 1), time.Now(), 0
	}
}

// strained notes that the server could not cope with a request.
func (p *pace) strained(began time.Time) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.narrow(began)
}

// spaceOut widens the gap between requests, to step at first, if only one connection is left.
func (p *pace) spaceOut(step time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.limit == 1 {
		p.brake = min(max(2*p.brake, step), maxBrake)
	}
}

// failed notes a failed request, and reports whether the caller is to check for an outage and
// then call checked.
func (p *pace) failed(timedOut bool) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.failures++; timedOut {
		p.failures += 2 // or finding out would take many minutes
	}
	if p.checking || p.failures < p.patience {
		return false
	}
	p.checking = true
	return true
}

// checked lets requests go on. A site that is up has many broken pages, so it is asked less often.
func (p *pace) checked() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.checking, p.failures, p.patience = false, 0, min(2*p.patience, 16*failuresToDown)
}
