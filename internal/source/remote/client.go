// Package remote turns a URL into a page, for the sources that fetch theirs from servers. It keeps
// each server's pace, tries again what may pass, and sends credentials only where they belong.
package remote

import (
	"runtime"
	"time"

	"websearch/internal/fetch"
	"websearch/internal/format"
)

// Waits are the times that a Client allows, so that tests can shorten them.
type Waits struct {
	Timeout time.Duration // for one request
	BackOff time.Duration // before the first retry; it doubles for each later one
}

// UsualWaits returns the waits that users get.
func UsualWaits() Waits { return Waits{Timeout: 30 * time.Second, BackOff: 250 * time.Millisecond} }

// A Client holds what the Hosts of one run share.
type Client struct {
	fetcher *fetch.Client
	waits   Waits

	// Each request takes a buffer, and keeps it until its body has been read into a page. There
	// are more of them than connections, so that the next request need not wait for that.
	buffers chan []byte
}

// NewClient returns a Client for so many connections in all. Close it when done.
func NewClient(connections int, waits Waits) *Client {
	c := &Client{
		fetcher: fetch.New(fetch.Options{Timeout: waits.Timeout, MaxBytes: format.MaxSize, Decode: true}),
		waits:   waits,
		buffers: make(chan []byte, connections+runtime.GOMAXPROCS(0)),
	}
	for range cap(c.buffers) {
		c.buffers <- nil
	}
	return c
}

// Close drops the idle connections.
func (c *Client) Close() { c.fetcher.Close() }
