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
	out = codec.AppendField(out, tagURL, page.URL)
	out = codec.AppendIntField(out, tagState, int64(page.State))
	out = codec.AppendIntField(out, tagCause, int64(page.Cause))
	out = codec.AppendField(out, tagReason, page.Reason)
	out = codec.AppendField(out, tagReferrer, page.Referrer)
	out = codec.AppendField(out, tagInside, page.Inside)
	out = codec.AppendField(out, tagHolder, page.Holder)
	out = codec.AppendField(out, tagAttachedTo, page.AttachedTo)
	out = codec.AppendField(out, tagVersion, page.Version)
	out = codec.AppendField(out, tagTarget, page.Target)
	out = codec.AppendField(out, tagETag, page.ETag)
	out = codec.AppendField(out, tagModified, page.Modified)
	out = codec.AppendField(out, tagReader, page.Reader)
	out = codec.AppendField(out, tagLabel, page.Label)
	out = codec.AppendField(out, tagLinks, page.Links)
	out = appendID(out, tagText, &page.Text)
	out = codec.AppendIntField(out, tagWording, int64(page.Digest.Wording))
	out = codec.AppendIntField(out, tagCodes, int64(page.Digest.Codes))
	out = codec.AppendIntField(out, tagSaved, page.Saved)
	out = codec.AppendIntField(out, tagDate, int64(page.Date))
	out = codec.AppendIntField(out, tagSize, page.Size)
	out = codec.AppendField(out, tagFrom, page.From)
	out = codec.AppendField(out, tagTo, page.To)
	out = appendFlag(out, tagByName, page.ByName)
	out = appendID(out, tagEarlier, &page.Earlier)
	out = codec.AppendIntField(out, tagLastSeen, int64(page.LastSeen))
	out = codec.AppendIntField(out, tagStamp, int64(page.Stamp))
	out = codec.AppendIntField(out, tagAnswered, int64(page.Answered))
	out = codec.AppendField(out, tagVia, page.Via)
	out = codec.AppendField(out, tagTrail, page.Trail)
	for _, name := range page.Names {
		out = codec.AppendField(out, tagName, name)
	}
	for _, address := range page.Covered {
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
	block []source.Page
	urls  strings.Builder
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
		case tagReferrer:
			page.Referrer = shared(value, before.Referrer)
		case tagInside:
			page.Inside = shared(value, before.Inside)
		case tagHolder:
			page.Holder = string(value)
		case tagAttachedTo:
			page.AttachedTo = string(value)
		case tagVersion:
			page.Version = string(value)
		case tagTarget:
			page.Target = string(value)
		case tagETag:
			page.ETag = string(value)
		case tagModified:
			page.Modified = string(value)
		case tagReader:
			page.Reader = shared(value, before.Reader)
		case tagLabel:
			page.Label = string(value)
		case tagLinks:
			page.Links = slices.Clone(source.Links(value))
		case tagText:
			copy(page.Text[:], value)
		case tagWording:
			page.Digest.Wording = uint64(value.Int())
		case tagCodes:
			page.Digest.Codes = uint64(value.Int())
		case tagSaved:
			page.Saved = value.Int()
		case tagDate:
			page.Date = doc.Date(value.Int())
		case tagSize:
			page.Size = value.Int()
		case tagFrom:
			page.From = string(value)
		case tagTo:
			page.To = string(value)
		case tagByName:
			page.ByName = true
		case tagEarlier:
			copy(page.Earlier[:], value)
		case tagLastSeen:
			page.LastSeen = doc.Date(value.Int())
		case tagStamp:
			page.Stamp = uint64(value.Int())
		case tagAnswered:
			page.Answered = doc.Date(value.Int())
		case tagVia:
			page.Via = string(value)
		case tagTrail:
			page.Trail = shared(value, before.Trail)
		case tagName:
			page.Names = append(page.Names, string(value))
		case tagCovered:
			page.Covered = append(page.Covered, string(value))
		}
	}
}
