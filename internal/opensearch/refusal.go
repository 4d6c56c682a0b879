package opensearch

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"time"
)

const (
	// publishAttempts waits out about two minutes of refusals.
	publishAttempts = 11
	// searchAttempts waits out about two seconds: someone is watching.
	searchAttempts = 4
	// longestPause bounds the doubling, in units of the first pause.
	longestPause = 120
)

// A refusal is an error that the server reported.
type refusal struct {
	status   int
	kind     string // such as index_not_found_exception
	rootKind string // of its innermost cause
	index    string // that it is about
	wait     time.Duration
	message  string
}

func (r *refusal) Error() string { return r.message }

// A cause is an error as the server writes it.
type cause struct {
	Type      string  `json:"type"`
	Reason    string  `json:"reason"`
	Index     string  `json:"index"`
	CausedBy  *cause  `json:"caused_by"`
	RootCause []cause `json:"root_cause"`
}

// root returns the innermost cause; the outer ones say little more than "failed".
func (c *cause) root() *cause {
	switch {
	case c.CausedBy != nil && c.CausedBy.Reason != "":
		return c.CausedBy.root()
	case len(c.RootCause) > 0:
		return c.RootCause[0].root()
	}
	return c
}

func (c *Cluster) refuse(status int, why cause) *refusal {
	r := &refusal{status: status, kind: why.Type, rootKind: why.root().Type, index: why.Index, message: fmt.Sprintf("%s answered %d %s", c.server, status, http.StatusText(status))}
	if status == http.StatusUnauthorized {
		r.message += fmt.Sprintf("; check %s and %s", usernameVariable, passwordVariable)
	} else if reason := why.root().Reason; reason != "" {
		r.message += ": " + c.safe(reason)
	}
	return r
}

func (c *Cluster) refusalOf(response *http.Response, body []byte) *refusal {
	var reply struct{ Error cause }
	_ = json.Unmarshal(body, &reply) // a gateway's errors are not JSON, and their status says enough
	if to, err := response.Location(); err == nil && response.StatusCode/100 == 3 {
		reply.Error.Reason = fmt.Sprintf("redirects are not followed; it leads to %s", &url.URL{Scheme: to.Scheme, Host: to.Host, Path: to.Path})
	}
	r := c.refuse(response.StatusCode, reply.Error)
	if seconds, err := strconv.ParseUint(response.Header.Get("Retry-After"), 10, 16); err == nil {
		r.wait = time.Duration(seconds) * time.Second
	}
	return r
}

// statusOf returns the status of a refusal, or 0 for any other error.
func statusOf(err error) int {
	if r, ok := errors.AsType[*refusal](err); ok {
		return r.status
	}
	return 0
}

// isMissingIndex tells OpenSearch's 404 from that of any other server.
func isMissingIndex(err error) bool {
	r, ok := errors.AsType[*refusal](err)
	return ok && r.kind == "index_not_found_exception"
}

func isTooManyClauses(err error) bool {
	r, ok := errors.AsType[*refusal](err)
	return ok && (r.rootKind == "too_many_clauses" || r.rootKind == "too_many_nested_clauses")
}

// isBusy reports whether the same request may work in a moment.
func isBusy(err error) bool {
	switch statusOf(err) {
	case http.StatusTooManyRequests, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
		return true
	}
	return false
}

// retry calls try until it works, fails for good, or has had its attempts.
func (c *Cluster) retry(ctx context.Context, attempts int, passing func(error) bool, try func() error) error {
	for next := c.firstPause; ; next *= 2 {
		err := try()
		if attempts--; err == nil || attempts == 0 || !passing(err) {
			return err
		}
		wait := next
		if r, ok := errors.AsType[*refusal](err); ok {
			wait = max(wait, r.wait)
		}
		wait = min(wait, longestPause*c.firstPause)
		if deadline, ok := ctx.Deadline(); ok && time.Until(deadline) < wait {
			return err
		}
		if err := pause(ctx, wait); err != nil {
			return err
		}
	}
}

func pause(ctx context.Context, wait time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(wait):
		return nil
	}
}

// insist is call, with the patience of a publish.
func (c *Cluster) insist(ctx context.Context, method, path string, body, reply any) error {
	return c.retry(ctx, publishAttempts, isBusy, func() error { return c.call(ctx, method, path, body, reply) })
}
