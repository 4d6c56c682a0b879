package pdf

import (
	"bufio"
	"bytes"
	"context"
	"encoding/ascii85"
	"errors"
	"io"
	"regexp"
	"slices"
	"strconv"
	"sync"

	"github.com/klauspost/compress/zlib"
)

// PDFium reads what it can of a damaged page and reports nothing, so such a page looks short or
// blank. An inspection goes through the file's objects to learn whether any that text depends on
// is missing or garbled.

const (
	// maxObject is how much of one object is looked at. What lies beyond is taken to be sound.
	maxObject = 16 << 20
	// maxInflated and maxObjects end the inspection of a file that unpacks to too much.
	maxInflated = 1 << 30
	maxObjects  = 4_000_000
)

// patterns are compiled on first use, to keep the program's start quick.
var patterns = sync.OnceValue(func() (p struct{ header, stream, filters, references, reference, first *regexp.Regexp }) {
	p.header = regexp.MustCompile(`(\d+)\s+\d+\s*$`)
	p.stream = regexp.MustCompile(`>>\s*stream[ \t]*(\r\n|\n|\r)?`)
	p.filters = regexp.MustCompile(`/Filter\s*(\[\s*/ASCII85Decode\s*/FlateDecode|\[?\s*/FlateDecode)?`)
	p.references = regexp.MustCompile(`^\s*(\d+\s+\d+\s+R|\[[\d\sR]*|<<(\s*/[^\s/<>]+\s+\d+\s+\d+\s+R)*)`)
	p.reference = regexp.MustCompile(`\b(\d+)\s+\d+\s+R`)
	p.first = regexp.MustCompile(`/First\s+(\d+)`)
	return p
})

// traits say what an object is, and what others take it for.
type traits uint16

const (
	present traits = 1 << iota
	malformed
	notContent // it cannot draw a page
	notPage
	blank // as a page, it names no content
	drawsText
	used // by a page or a font
	usedAsContent
	usedAsPage
)

func (t traits) has(all traits) bool { return t&all == all }

type inspection struct {
	file      window
	encrypted bool // so its streams cannot be checked

	objects map[int]traits // by number

	broken   bool
	inflated int
	unpacked bytes.Buffer
	inflater io.ReadCloser
}

// isDamaged reports whether a file lacks something that its text depends on.
func isDamaged(ctx context.Context, file io.ReaderAt, size int64, encrypted bool) (bool, error) {
	in := &inspection{
		file: window{ctx: ctx, file: file, size: size}, encrypted: encrypted,
		objects: map[int]traits{},
	}
	for at := in.nextKeyword(0); at < size && !in.broken; {
		if in.inflated > maxInflated || len(in.objects) > maxObjects {
			return false, nil
		}
		at = in.object(at)
	}
	if in.file.err != nil {
		return false, in.file.err
	}
	hasBlankPage, hasStrayText := false, false
	for _, t := range in.objects {
		hasBlankPage = hasBlankPage || t.has(usedAsPage|blank)
		hasStrayText = hasStrayText || t.has(drawsText) && !t.has(used)
		// An encrypted file may hide any object but a stream inside another.
		isMissing := !t.has(present) && (t.has(usedAsContent) || t.has(used) && !encrypted)
		if isMissing || t.has(used|malformed) || t.has(usedAsContent|notContent) || t.has(usedAsPage|notPage) {
			return true, nil
		}
	}
	return in.broken || hasBlankPage && hasStrayText, nil
}

// nextKeyword returns the place of the "obj" in the next "endobj" or "12 0 obj", or the file's size.
func (in *inspection) nextKeyword(from int64) int64 {
	for {
		at := in.file.find("obj", from)
		if at == in.file.size {
			return at
		}
		if before := in.before(at); bytes.HasSuffix(before, []byte("end")) || patterns().header.Match(before) {
			return at
		}
		from = at + 1
	}
}

func (in *inspection) before(keyword int64) []byte {
	const longestHeader = 24
	return in.file.read(max(keyword-longestHeader, 0), keyword)
}

// object inspects what follows a keyword, and returns the place of the next one.
func (in *inspection) object(keyword int64) (next int64) {
	start := keyword + int64(len("obj"))
	before := in.before(keyword)
	if bytes.HasSuffix(before, []byte("end")) {
		return in.nextKeyword(start)
	}
	number, _ := strconv.Atoi(string(patterns().header.FindSubmatch(before)[1]))
	in.objects[number] &= used | usedAsContent | usedAsPage // an update replaces it
	in.objects[number] |= present
	next = in.nextKeyword(start)
	if next-start > maxObject {
		next = start + maxObject
	}
	body := in.file.read(start, next)
	stream := patterns().stream.FindIndex(body)
	if stream == nil {
		in.addReferences(body)
		if bytes.Contains(body, []byte("/Pages")) {
			in.mark(body, "/Kids", used|usedAsPage)
		}
		in.objects[number] |= traitsOf(body)
		in.broken = in.broken || next == in.file.size // it was cut off
		return in.nextKeyword(next)
	}
	dictionary := slices.Clone(body[:stream[0]])
	in.addReferences(dictionary)
	in.objects[number] |= notPage | traitsOf(dictionary)&malformed
	start += int64(stream[1])
	end := in.file.find("endstream", start)
	if end == in.file.size {
		in.broken = true
	} else if !in.encrypted && end-start <= maxObject {
		in.stream(number, dictionary, start, end)
	}
	return in.nextKeyword(end)
}

// traitsOf judges an object that is not a stream.
func traitsOf(body []byte) (t traits) {
	count := func(token string) int { return bytes.Count(body, []byte(token)) }
	if !isWellFormed(body) {
		t |= malformed
	}
	if !bytes.HasPrefix(bytes.TrimSpace(body), []byte("[")) && !bytes.HasPrefix(bytes.TrimSpace(body), []byte("null")) {
		t |= notContent
	}
	if count("<<") != count(">>") || count("[") != count("]") {
		t |= notPage
	}
	if count("/Contents")+count("/Kids") == 0 {
		t |= blank
	}
	return t
}

// addReferences notes the objects that pages and their fonts are made of.
func (in *inspection) addReferences(objects []byte) {
	in.mark(objects, "/Contents", used|usedAsContent)
	for _, key := range []string{"/Pages", "/Font", "/DescendantFonts", "/ToUnicode", "/XObject", "/Resources"} {
		in.mark(objects, key, used)
	}
}

// mark adds traits to the objects that a key's values refer to.
func (in *inspection) mark(objects []byte, key string, t traits) {
	for {
		_, after, found := bytes.Cut(objects, []byte(key))
		if !found {
			return
		}
		objects = after
		for _, reference := range patterns().reference.FindAllSubmatch(patterns().references.Find(after), -1) {
			number, _ := strconv.Atoi(string(reference[1]))
			in.objects[number] |= t
		}
	}
}

func (in *inspection) stream(number int, dictionary []byte, start, end int64) {
	has := func(name string) bool { return bytes.Contains(dictionary, []byte(name)) }
	if has("/BitsPerComponent") || has("/ImageMask") || has("/EmbeddedFile") || has("/Metadata") {
		return
	}
	data := in.file.read(start, end)
	switch filters := patterns().filters.FindSubmatch(dictionary); {
	case filters == nil:
		if !isWellFormed(data) {
			in.objects[number] |= notContent
		}
	case len(filters[1]) == 0: // one of the rare ones
		return
	case len(bytes.TrimSpace(data)) == 0:
		return
	default:
		var err error
		data, err = in.inflate(data, bytes.Contains(filters[1], []byte("85")))
		in.broken = in.broken || err != nil
	}
	if !has("/Type") && !has("/Subtype") && !has("/Length1") && bytes.Contains(data, []byte(" Tf")) {
		in.objects[number] |= drawsText
	}
	if first := patterns().first.FindSubmatch(dictionary); first != nil && has("/ObjStm") {
		size, _ := strconv.Atoi(string(first[1]))
		in.addPacked(data[:min(size, len(data))])
		in.addReferences(data)
	}
}

// addPacked notes the objects of an object stream, from its list of their numbers and places.
func (in *inspection) addPacked(list []byte) {
	isNumber := true
	for field := range bytes.FieldsSeq(list) {
		if isNumber {
			number, _ := strconv.Atoi(string(field))
			in.objects[number] |= present
		}
		isNumber = !isNumber
	}
}

// inflate returns data that lasts until the next call.
func (in *inspection) inflate(data []byte, isASCII85 bool) ([]byte, error) {
	var packed io.Reader = bytes.NewReader(data)
	if isASCII85 {
		digits, _, _ := bytes.Cut(bytes.TrimPrefix(data, []byte("<~")), []byte("~"))
		packed = bufio.NewReader(ascii85.NewDecoder(bytes.NewReader(digits)))
	}
	var err error
	if used, ok := in.inflater.(zlib.Resetter); ok {
		err = used.Reset(packed, nil)
	} else {
		in.inflater, err = zlib.NewReader(packed)
	}
	if err != nil {
		return nil, err
	}
	in.unpacked.Reset()
	_, err = in.unpacked.ReadFrom(io.LimitReader(in.inflater, maxObject))
	in.inflated += in.unpacked.Len()
	// Some programs flush a stream, and never end it.
	if errors.Is(err, io.ErrUnexpectedEOF) && bytes.HasSuffix(bytes.TrimRight(data, "\r\n"), []byte("\x00\x00\xff\xff")) {
		err = nil
	}
	return in.unpacked.Bytes(), err
}
