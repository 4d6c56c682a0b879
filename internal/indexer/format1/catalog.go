package format1

import (
	"encoding/binary"
	"encoding/json"
	"strings"

	"websearch/internal/source"
)

// A catalog is a string of JSON, which is this, then the pages in strings that are zstd frames.
type catalogHead struct {
	Spec  Source   `json:"spec"`
	Scope string   `json:"scope"`
	Notes []string `json:"notes"`
}

// readHead returns a catalog's head and where it ends. It goes without the checksums, which a file that is cut short has lost.
func readHead(file checkedFile) (head catalogHead, end int, ok bool) {
	c := cursor{rest: file}
	text := c.bytes()
	end = len(file) - len(c.rest)
	ok = json.Unmarshal(text, &head) == nil && head.Spec.Location != ""
	return head, end, ok
}

// readCatalog returns as much of a catalog as makes sense, and reports whether it is whole. The
// pages have the ids of format 1.
func readCatalog(file checkedFile) (head catalogHead, pages []*source.Page, whole bool) {
	head, end, ok := readHead(file)
	whole = ok && file.read(0, file.size()) != nil
	frames := cursor{rest: file[end:]}
	if whole {
		frames.rest = file[end:file.size()]
	}
	for len(frames.rest) > 0 {
		size := frames.number()
		plain, err := decoder().DecodeAll(frames.take(min(size, len(frames.rest))), nil)
		c := cursor{rest: plain}
		for len(c.rest) > 0 {
			if page := readPage(&c); !c.bad {
				pages = append(pages, page)
			}
		}
		whole = whole && err == nil && !c.bad
	}
	return head, pages, whole
}

func readPage(c *cursor) *source.Page {
	page := &source.Page{State: source.State(c.number())}
	details := page.Edit()
	var digest [8]byte
	c.fixed(page.Text[:])
	c.fixed(digest[:])
	for _, field := range []*string{&page.URL, &page.Reason, &details.Referrer, &page.Target, &details.ETag, &details.Modified} {
		*field = string(c.bytes())
	}
	details.Digest, page.Links = source.SplitDigest(binary.LittleEndian.Uint64(digest[:])), c.bytes()
	if page.State == source.Skipped || page.State == source.Failed {
		page.Cause = causeOf(page)
	}
	return page
}

// causeOf goes by the wording of a page's reason, which is all that format 1 kept, and is frozen with it.
func causeOf(page *source.Page) source.Cause {
	for _, known := range []struct {
		cause    source.Cause
		prefixes []string
	}{
		{source.ByOption, []string{"matches ", "a link to a file that is left out"}},
		{source.HiddenName, []string{"its name begins with a dot"}},
		{source.UnknownType, []string{"not HTML", "holds binary data"}},
		{source.NoText, []string{"it has no text"}},
		{source.TooLarge, []string{"larger than"}},
		{source.Forbidden, []string{"401", "403", "permission denied", "redirects to a sign-in page"}},
		{source.Gone, []string{"404", "410"}},
		{source.Robots, []string{"robots.txt"}},
		{source.NoIndex, []string{"it asks not to be indexed"}},
		{source.Limit, []string{"more links from", "not reached within", "reached only after", "its URL is longer"}},
		{source.Trap, []string{"a crawler trap"}},
		{source.NotAFile, []string{"not a regular file", "a broken link", "a link "}},
	} {
		for _, prefix := range known.prefixes {
			if strings.HasPrefix(page.Reason, prefix) {
				return known.cause
			}
		}
	}
	if page.State == source.Failed {
		return source.Unreachable
	}
	return source.Other
}
