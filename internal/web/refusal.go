package web

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"websearch/internal/index"
	"websearch/internal/query"
	"websearch/internal/search"
)

// A refusal is an error that is fit for a visitor to read: what happened, and what to do.
type refusal struct {
	status       int
	What, Advice string
}

func (r *refusal) Error() string { return r.What + " " + r.Advice }

// explain says what went wrong without an engine's own words, which may name a path or a cluster.
func (h *handler) explain(err error) *refusal {
	if known, ok := errors.AsType[*refusal](err); ok {
		return known
	}
	switch {
	case errors.Is(err, query.ErrTooLong):
		return &refusal{http.StatusBadRequest, fmt.Sprintf("The query is longer than the limit of %d bytes.", query.MaxLength), "Use fewer words."}
	case errors.Is(err, search.ErrNoPage):
		return &refusal{http.StatusNotFound, "That page is not in the index.",
			"It may have been moved or deleted since the link was made. Search for its name, or for words that were in it."}
	case errors.Is(err, index.ErrNoIndex):
		return &refusal{http.StatusServiceUnavailable, "Nothing is indexed yet.", "Run `webSearch index FOLDER` or `webSearch index URL`."}
	case errors.Is(err, context.DeadlineExceeded), errors.Is(err, context.Canceled):
		return &refusal{http.StatusServiceUnavailable, "The search took too long.", "Try again, or use fewer words."}
	}
	h.report(err)
	if _, damaged := errors.AsType[*index.DamageError](err); damaged {
		return &refusal{http.StatusInternalServerError, "The index is damaged.",
			"Run `webSearch index` to repair it, and then search again. The server needs no restart."}
	}
	return &refusal{http.StatusInternalServerError, "The index could not be read.", "The server's output says why. Put that right, and search again."}
}

// report passes on a failure, but not again for every key that someone types.
func (h *handler) report(err error) {
	h.reportMu.Lock()
	defer h.reportMu.Unlock()
	if h.Report != nil && (err.Error() != h.lastReport || time.Since(h.reportedAt) > time.Minute) {
		h.lastReport, h.reportedAt = err.Error(), time.Now()
		h.Report(err)
	}
}
