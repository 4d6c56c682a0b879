package lab

import (
	"context"
	"errors"
	"fmt"
	"mime"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"websearch/internal/classroom/browse"
	"websearch/internal/classroom/listfile"
	"websearch/internal/fetch"
	"websearch/internal/printable"
)

const (
	fetchWorkers = 8
	maxRedirects = 10
)

// Loader reads the pages that a URL file lists.
type Loader struct {
	Client *fetch.Client
	Warn   func(message string)
}

// summary is what an engine keeps of a page.
type summary[T any] struct {
	entry string // as written in the URL file
	words T
}

// summarize reads the pages of a URL file concurrently, and returns what digest makes of each
// one's visible text. Pages and warnings come in the file's order, whichever page arrives first.
func summarize[T any](ctx context.Context, l Loader, urlFile string, digest func(text string) T) ([]summary[T], error) {
	entries, err := readEntries(urlFile)
	if err != nil {
		return nil, err
	}
	digests, failures := make([]T, len(entries)), make([]error, len(entries))
	jobs := make(chan int)
	var workers sync.WaitGroup
	for range fetchWorkers {
		workers.Go(func() {
			for i := range jobs {
				var text string
				if text, failures[i] = l.visibleText(ctx, entries[i].Text); failures[i] == nil {
					digests[i] = digest(text)
				}
			}
		})
	}
	for i := range entries {
		jobs <- i
	}
	close(jobs)
	workers.Wait()
	if err := ctx.Err(); err != nil {
		return nil, err
	}

	var pages []summary[T]
	for i, entry := range entries {
		if failures[i] != nil {
			l.Warn(printable.String(fmt.Sprintf("%s:%d: %s is left out: %v", urlFile, entry.Number, entry.Text, failures[i])))
		} else {
			pages = append(pages, summary[T]{printable.String(entry.Text), digests[i]})
		}
	}
	if len(entries) == 0 {
		l.Warn(urlFile + " lists no URL")
	}
	return pages, nil
}

// readEntries returns the entries of a URL file. White space separates them, except
// within a line that is the name of a local file.
func readEntries(path string) ([]listfile.Line, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	lines, err := listfile.Read(path, file)
	var entries []listfile.Line
	for _, line := range lines {
		fields := strings.Fields(line.Text)
		if len(fields) > 1 && isFile(line.Text) {
			fields = []string{line.Text}
		}
		for _, field := range fields {
			entries = append(entries, listfile.Line{Number: line.Number, Text: field})
		}
	}
	return entries, err
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}

func (l Loader) visibleText(ctx context.Context, entry string) (string, error) {
	body, contentType, err := l.get(ctx, entry)
	if err != nil {
		return "", err
	}
	mediaType, _, _ := mime.ParseMediaType(contentType)
	isText := strings.HasPrefix(mediaType, "text/") || mediaType == "application/xhtml+xml"
	if sniffed := http.DetectContentType(body); !isText && !strings.HasPrefix(sniffed, "text/") {
		return "", fmt.Errorf("it is %s, not text", sniffed)
	}
	text := browse.UTF8(body, contentType)
	if mediaType == "text/plain" {
		return string(text), nil
	}
	return string(browse.HTML(text).Text), nil
}

func (l Loader) get(ctx context.Context, entry string) (body []byte, contentType string, err error) {
	path, isLocal := fetch.FilePath(entry)
	before, _, hasScheme := strings.Cut(entry, "://")
	hasScheme = hasScheme && !strings.ContainsAny(before, "/?#") // not a.test/go?to=http://b.test
	if !isLocal && !hasScheme && isFile(entry) {
		path, isLocal = entry, true
	}
	switch {
	case isLocal:
		switch strings.ToLower(filepath.Ext(path)) {
		case ".txt":
			contentType = "text/plain"
		case ".html", ".htm":
			contentType = "text/html"
		}
		body, err = l.Client.File(path)
		return body, contentType, err
	case hasScheme:
		return l.follow(ctx, entry)
	case isDigits(entry): // which a browser would take for an IP address
		return nil, "", errors.New("it is a number, and this engine takes no hop limits")
	case entry[0] == '/' || entry[0] == '.':
		return nil, "", errors.New("no such file")
	}
	return l.follow(ctx, "http://"+entry)
}

// follow fetches a web page, following redirects as far as other web pages.
func (l Loader) follow(ctx context.Context, entry string) (body []byte, contentType string, err error) {
	address := browse.Normalize(entry)
	written, _ := url.Parse(entry) // for the credentials, which Normalize drops
	for redirects := range maxRedirects + 1 {
		target, err := url.Parse(address)
		if err != nil || target.Scheme != "http" && target.Scheme != "https" {
			if redirects > 0 {
				return nil, "", errors.New("it redirects to something other than an http or https URL")
			}
			return nil, "", errors.New("it is not a valid http or https URL")
		}
		if written != nil && written.Scheme == target.Scheme && strings.EqualFold(written.Host, target.Host) {
			target.User = written.User
		}
		response, err := l.Client.Get(ctx, fetch.Request{
			URL:      target,
			WantBody: func(r *fetch.Response) bool { return r.Status < 300 },
		})
		if err != nil {
			return nil, "", err
		}
		if !response.Declined {
			return response.Body, response.Header.Get("Content-Type"), nil
		}
		location := response.Header.Get("Location")
		if response.Status >= 400 || location == "" {
			return nil, "", fmt.Errorf("status %d %s", response.Status, http.StatusText(response.Status))
		}
		address = browse.Resolver(address)(location)
	}
	return nil, "", fmt.Errorf("more than %d redirects", maxRedirects)
}
