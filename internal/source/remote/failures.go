package remote

import (
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strconv"
	"strings"
	"time"

	"websearch/internal/fetch"
	"websearch/internal/source"
)

// retries is how many more times a request is made after a failure that may pass.
const retries = 3

// MayPass reports whether a request failed in a way that another may not.
func MayPass(response *fetch.Response, err error) bool {
	if err != nil {
		_, badCertificate := errors.AsType[*tls.CertificateVerificationError](err)
		lookup, isLookup := errors.AsType[*net.DNSError](err)
		return !badCertificate && (!isLookup || !lookup.IsNotFound) && !errors.Is(err, fetch.ErrTooLarge) && !errors.Is(err, fetch.ErrEncoding)
	}
	status := response.Status
	return status == http.StatusRequestTimeout || status == http.StatusTooManyRequests ||
		status >= 500 && status != http.StatusNotImplemented
}

func worthRetrying(response *fetch.Response, err error, attempt int) bool {
	if errors.Is(err, fetch.ErrTimeout) {
		return attempt == 0 && response == nil // each try costs the whole limit, and a slow body stays slow
	}
	return attempt < retries && MayPass(response, err)
}

// retryAfter reads seconds or a date. A date is by the server's clock, which may not be ours.
func retryAfter(header http.Header) time.Duration {
	value := header.Get("Retry-After")
	if seconds, err := strconv.ParseFloat(value, 64); err == nil && seconds > 0 {
		return time.Duration(min(seconds, 1e9) * float64(time.Second))
	}
	until, err := http.ParseTime(value)
	if err != nil {
		return 0
	}
	if now, err := http.ParseTime(header.Get("Date")); err == nil {
		return until.Sub(now)
	}
	return time.Until(until)
}

// Describe words a network error without the ports and addresses that differ from run to run.
func Describe(err error) string {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return "the server closed the connection early"
	}
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return strings.TrimPrefix(err.Error(), "tls: ")
	}
	op, ok := errors.AsType[*net.OpError](err)
	if !ok {
		return err.Error()
	}
	lookup, isLookup := errors.AsType[*net.DNSError](err)
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	text := err.Error()
	if isLookup {
		text = "cannot look up " + lookup.Name + ": " + lookup.Err
	}
	if op.Op == "proxyconnect" {
		return "the proxy cannot be reached: " + text
	}
	return text
}

// StatusText writes a status as "404 Not Found".
func StatusText(status int) string {
	return strings.TrimSpace(fmt.Sprintf("%d %s", status, http.StatusText(status)))
}

func causeOf(status int) source.Cause {
	switch status {
	case http.StatusNotFound, http.StatusGone:
		return source.Gone
	case http.StatusUnauthorized, http.StatusForbidden:
		return source.Forbidden
	}
	return source.Unreachable
}

// Failure returns a page that could not be read this time.
func Failure(address string, cause source.Cause, reason string) *source.Page {
	return &source.Page{URL: address, State: source.Failed, Cause: cause, Reason: reason}
}

// IsPassing reports whether a page merely failed to answer, so that its text stays current.
func IsPassing(page *source.Page) bool {
	return page.State == source.Failed && page.Cause != source.Gone && page.Cause != source.SignIn
}

// KeepCopy returns a failed page with all that the last run knew of it. Previous may be nil.
func KeepCopy(failed, previous *source.Page) *source.Page {
	if previous == nil || previous.Inside != "" {
		return failed
	}
	page := *previous
	page.State, page.Cause, page.Reason = source.Failed, failed.Cause, failed.Reason
	if !page.HasText() {
		details := page.Edit()
		details.ETag, details.Modified = "", "" // "not modified" would not say what it was
	}
	return &page
}
