package opensearch

import (
	"context"
	"errors"
	"fmt"
	"net/http"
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
	Type, Reason, Index string
	CausedBy            *refusal  `json:"caused_by"`
	RootCause           []refusal `json:"root_cause"`

	status  int
	wait    time.Duration // that the server asks for
	message string
}

func (r *refusal) Error() string { return r.message }

// root returns the innermost cause; the outer ones say little more than "failed".
func (r *refusal) root() *refusal {
	switch {
	case r.CausedBy != nil && r.CausedBy.Reason != "":
		return r.CausedBy.root()
	case len(r.RootCause) > 0:
		return r.RootCause[0].root()
	}
	return r
}

// refuse makes an error of what the server wrote.
func (c *Cluster) refuse(status int, r refusal) error {
	r.status, r.message = status, fmt.Sprintf("%s answered %d %s", c.server, status, http.StatusText(status))
	if status == http.StatusUnauthorized {
		r.message += fmt.Sprintf("; check %s and %s", usernameVariable, passwordVariable)
	} else if reason := r.root().Reason; reason != "" {
		r.message += ": " + c.safe(reason)
	}
	return &r
}

// refused returns the refusal in an error, or an empty one.
func refused(err error) *refusal {
	r := &refusal{}
	errors.As(err, &r)
	return r
}

// isMissingIndex tells OpenSearch's 404 from that of any other server.
func isMissingIndex(err error) bool { return refused(err).Type == "index_not_found_exception" }

// isBusy reports whether the same request may work in a moment.
func isBusy(err error) bool {
	switch refused(err).status {
	case http.StatusTooManyRequests, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
		return true
	}
	return false
}

// retry calls try until it works, fails for good, or has had its attempts.
func (c *Cluster) retry(ctx context.Context, attempts int, passing func(error) bool, try func() error) error {
	for pause := c.firstPause; ; pause *= 2 {
		err := try()
		if attempts--; err == nil || attempts == 0 || !passing(err) {
			return err
		}
		wait := min(max(pause, refused(err).wait), longestPause*c.firstPause)
		if deadline, ok := ctx.Deadline(); ok && time.Until(deadline) < wait {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(wait):
		}
	}
}

// insist is call, with the patience of a publish.
func (c *Cluster) insist(ctx context.Context, method, path string, body, reply any) error {
	return c.retry(ctx, publishAttempts, isBusy, func() error { return c.call(ctx, method, path, body, reply) })
}
