package indexer

import (
	"encoding/binary"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"websearch/internal/doc"
	"websearch/internal/index/codec"
	"websearch/internal/source"
	"websearch/internal/source/remote"
	"websearch/internal/weburl"
)

// readFormat2Page reads a page of a catalog that 0.2.0 saved: its state, its cause, its text's id,
// two words of 8 bytes, nine strings and its links. Call it under index.Guard.
func readFormat2Page(c *codec.Cursor) *source.Page {
	const wordSize = 8
	page := &source.Page{State: source.State(c.Byte()), Cause: source.Cause(c.Byte()), Text: doc.ID(c.Take(len(doc.ID{})))}
	details := page.Edit()
	details.Digest = source.SplitDigest(binary.LittleEndian.Uint64(c.Take(wordSize)))
	c.Take(wordSize) // a time that only a journal used
	for _, field := range []*string{&page.URL, &page.Reason, &details.Referrer, &page.Inside, &page.Target, &details.ETag, &details.Modified, &page.Reader, &details.Label} {
		*field = c.Text()
	}
	page.Links = slices.Clone(c.Bytes())
	return page
}

// convertOldSpec keeps a folder of formats 1 and 2 whole: those skipped nothing by rule.
func convertOldSpec(spec Spec) Spec {
	spec.Options.NoIgnore = spec.Kind() == Folder{}
	return spec
}

// convertOldPages fills in the fields that formats 1 and 2 lacked, from those that they overloaded.
func convertOldPages(spec Spec, pages []*source.Page) {
	for _, page := range pages {
		var modified time.Time
		switch {
		case page.Inside != "":
			modified, _ = time.Parse(time.RFC3339, page.Details().Modified)
		case !spec.Kind().IsRemote():
			modified = splitFileTag(page)
			page.ByName = isNamedFile(page)
		default:
			modified, _ = http.ParseTime(page.Details().Modified)
		}
		splitLinks(page)
		if page.HasText() || page.ByName {
			path, _, _ := strings.Cut(page.URL, "?")
			page.Date = source.DateOf(weburl.Unescape(path), nil, modified)
		}
	}
}

// splitFileTag takes apart a file's ETag: its size, time and time of change in base 36 with spaces
// between, and then its trail. It leaves no stamp, so a refresh reads the file's own date.
func splitFileTag(page *source.Page) (modified time.Time) {
	details := page.Edit()
	stamp, _, _ := strings.Cut(details.ETag, "/")
	page.Trail, details.ETag = details.ETag[len(stamp):], ""
	if parts := strings.Fields(stamp); len(parts) > 1 {
		page.Size, _ = strconv.ParseInt(parts[0], 36, 64)
		if nanoseconds, err := strconv.ParseInt(parts[1], 36, 64); err == nil {
			modified = time.Unix(0, nanoseconds)
		}
	}
	return modified
}

func isNamedFile(page *source.Page) bool {
	isLeftOut := page.Cause == source.ByOption || page.Cause == source.HiddenName || page.Cause == source.NotAFile
	return !isLeftOut && page.State != source.Redirected && !strings.HasSuffix(page.URL, "/")
}

// splitLinks takes out of a page's Links what were not links. They began with a pair for each link by
// name: "name:" and the name, then where it led. Those of an archive were its covered URLs.
func splitLinks(page *source.Page) {
	isArchive := page.ByName && !page.HasText()
	details := page.Edit()
	var links []source.Link
	for address, text := range page.Links.All() {
		name, isName := strings.CutPrefix(string(address), "name:")
		switch {
		case isName:
			details.Names = append(details.Names, name)
		case isArchive:
			details.Covered = append(details.Covered, string(address))
		case details.Names == nil:
			return
		default:
			links = append(links, source.Link{URL: string(address), Text: string(text)})
		}
	}
	page.Links = source.PackLinks(links)
}

// convertKeptCopies makes earlier copies of the texts that format 2 showed as current after their
// pages were gone. It did not record when they were last seen, so the last refresh stands for that.
func convertKeptCopies(spec Spec, pages []*source.Page, updated time.Time) {
	if !spec.Kind().IsRemote() {
		return
	}
	for i, page := range pages {
		isGone := page.State == source.Failed && slices.Contains([]source.Cause{source.Notice, source.Gone,
			source.NoText, source.UnknownType, source.Locked, source.Robots}, page.Cause)
		if isGone && page.HasText() && page.Reader != source.TitleOnly {
			gone := remote.Failure(page.URL, page.Cause, page.Reason)
			gone.Date = page.Date
			*gone.Edit() = source.Details{Referrer: page.Details().Referrer, Label: page.Details().Label}
			gone.SetEarlier(page.Text, doc.DateOf(updated.Local()))
			pages[i] = gone
		}
	}
}
