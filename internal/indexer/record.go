package indexer

import (
	"slices"
	"strings"

	"websearch/internal/doc"
	"websearch/internal/index/codec"
	"websearch/internal/source"
)

// A page is saved as a run of fields; see codec.AppendField. A tag is never given another meaning.
const (
	tagURL        = 1
	tagState      = 2
	tagCause      = 3
	tagReason     = 4
	tagReferrer   = 5
	tagInside     = 6
	tagTarget     = 7
	tagETag       = 8
	tagModified   = 9
	tagReader     = 10
	tagLabel      = 11
	tagLinks      = 12
	tagText       = 13
	tagWording    = 14
	tagSaved      = 15
	tagDate       = 16
	tagSize       = 17
	tagFrom       = 18
	tagTo         = 19
	tagByName     = 20
	tagEarlier    = 21
	tagLastSeen   = 22
	tagStamp      = 23
	tagTrail      = 24
	tagName       = 25 // once for each
	tagCovered    = 26 // once for each
	tagHolder     = 40
	tagVersion    = 41
	tagAttachedTo = 42
	tagCodes      = 27
	tagAnswered   = 50
	tagVia        = 51
)

func appendPage(out []byte, page *source.Page) []byte {
	details := page.Details()
	out = codec.AppendField(out, tagURL, page.URL)
	out = codec.AppendIntField(out, tagState, int64(page.State))
	out = codec.AppendIntField(out, tagCause, int64(page.Cause))
	out = codec.AppendField(out, tagReason, page.Reason)
	out = codec.AppendField(out, tagReferrer, details.Referrer)
	out = codec.AppendField(out, tagInside, page.Inside)
	out = codec.AppendField(out, tagHolder, details.Holder)
	out = codec.AppendField(out, tagAttachedTo, details.AttachedTo)
	out = codec.AppendField(out, tagVersion, details.Version)
	out = codec.AppendField(out, tagTarget, page.Target)
	out = codec.AppendField(out, tagETag, details.ETag)
	out = codec.AppendField(out, tagModified, details.Modified)
	out = codec.AppendField(out, tagReader, page.Reader)
	out = codec.AppendField(out, tagLabel, details.Label)
	out = codec.AppendField(out, tagLinks, page.Links)
	out = appendID(out, tagText, &page.Text)
	out = codec.AppendIntField(out, tagWording, int64(details.Digest.Wording))
	out = codec.AppendIntField(out, tagCodes, int64(details.Digest.Codes))
	out = codec.AppendIntField(out, tagSaved, details.Saved)
	out = codec.AppendIntField(out, tagDate, int64(page.Date))
	out = codec.AppendIntField(out, tagSize, page.Size)
	out = codec.AppendField(out, tagFrom, details.From)
	out = codec.AppendField(out, tagTo, details.To)
	out = appendFlag(out, tagByName, page.ByName)
	out = appendID(out, tagEarlier, &details.Earlier)
	out = codec.AppendIntField(out, tagLastSeen, int64(details.LastSeen))
	out = codec.AppendIntField(out, tagStamp, int64(page.Stamp))
	out = codec.AppendIntField(out, tagAnswered, int64(details.Answered))
	out = codec.AppendField(out, tagVia, details.Via)
	out = codec.AppendField(out, tagTrail, page.Trail)
	for _, name := range details.Names {
		out = codec.AppendField(out, tagName, name)
	}
	for _, address := range details.Covered {
		out = codec.AppendField(out, tagCovered, address)
	}
	return codec.EndFields(out)
}

func appendID(out []byte, tag int, id *doc.ID) []byte {
	if *id == (doc.ID{}) {
		return out
	}
	return codec.AppendField(out, tag, id[:])
}

func appendFlag(out []byte, tag int, set bool) []byte {
	if !set {
		return out
	}
	return codec.AppendIntField(out, tag, 1)
}

// shared returns a field's value, as the string that another page has if that is the same.
func shared(value []byte, other string) string {
	if string(value) == other {
		return other
	}
	return string(value)
}

// A pageReader reads pages one after another. It allocates them and their URLs in blocks, since the
// collector is slow to go through a million small objects, and neighbours share their equal strings.
type pageReader struct {
	block    []source.Page
	urls     strings.Builder
	referrer string // the last that was read
}

const pagesInBlock = 128

func (r *pageReader) url(value []byte) string {
	const usualLength = 100
	if r.urls.Cap()-r.urls.Len() < len(value) {
		r.urls = strings.Builder{}
		r.urls.Grow(pagesInBlock * usualLength)
	}
	start := r.urls.Len()
	r.urls.Write(value)
	return r.urls.String()[start:]
}

// read reads the next page. Call it under index.Guard.
func (r *pageReader) read(c *codec.Cursor) *source.Page {
	if len(r.block) == cap(r.block) {
		r.block = make([]source.Page, 0, pagesInBlock)
	}
	r.block = r.block[:len(r.block)+1]
	page, before := &r.block[len(r.block)-1], &r.block[max(0, len(r.block)-2)]
	var details *source.Details
	for {
		switch tag, value := c.Field(); tag {
		case 0:
			return page
		case tagURL:
			page.URL = r.url(value)
		case tagState:
			page.State = source.State(value.Int())
		case tagCause:
			page.Cause = source.Cause(value.Int())
		case tagReason:
			page.Reason = shared(value, before.Reason)
		case tagInside:
			page.Inside = shared(value, before.Inside)
		case tagTarget:
			page.Target = string(value)
		case tagReader:
			page.Reader = shared(value, before.Reader)
		case tagLinks:
			page.Links = slices.Clone(source.Links(value))
		case tagText:
			copy(page.Text[:], value)
		case tagDate:
			page.Date = doc.Date(value.Int())
		case tagSize:
			page.Size = value.Int()
		case tagByName:
			page.ByName = true
		case tagStamp:
			page.Stamp = uint64(value.Int())
		case tagTrail:
			page.Trail = shared(value, before.Trail)
		default:
			if details == nil {
				details = page.Edit()
			}
			r.readDetail(details, tag, value)
		}
	}
}

func (r *pageReader) readDetail(details *source.Details, tag int, value codec.Cursor) {
	switch tag {
	case tagReferrer:
		r.referrer = shared(value, r.referrer)
		details.Referrer = r.referrer
	case tagHolder:
		details.Holder = string(value)
	case tagAttachedTo:
		details.AttachedTo = string(value)
	case tagVersion:
		details.Version = string(value)
	case tagETag:
		details.ETag = string(value)
	case tagModified:
		details.Modified = string(value)
	case tagLabel:
		details.Label = string(value)
	case tagWording:
		details.Digest.Wording = uint64(value.Int())
	case tagCodes:
		details.Digest.Codes = uint64(value.Int())
	case tagSaved:
		details.Saved = value.Int()
	case tagFrom:
		details.From = string(value)
	case tagTo:
		details.To = string(value)
	case tagEarlier:
		copy(details.Earlier[:], value)
	case tagLastSeen:
		details.LastSeen = doc.Date(value.Int())
	case tagAnswered:
		details.Answered = doc.Date(value.Int())
	case tagVia:
		details.Via = string(value)
	case tagName:
		details.Names = append(details.Names, string(value))
	case tagCovered:
		details.Covered = append(details.Covered, string(value))
	}
}
