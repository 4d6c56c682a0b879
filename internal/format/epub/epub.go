// Package epub reads a book as one document, with its chapters in the order of its spine.
package epub

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"websearch/internal/decode"
	"websearch/internal/doc"
	"websearch/internal/format/html"
	"websearch/internal/format/zipped"
)

// The limits of all the chapters together.
const (
	maxMarkup = 128 << 20
	maxPieces = doc.MaxParts // blocks, spans and anchors
)

const containerPart = "META-INF/container.xml"

type book struct {
	file     *zipped.File
	document doc.Document
	chapters []string          // names of parts, in order
	anchors  map[string]string // of each chapter
	labels   map[string]string // what the table of contents calls each chapter

	markup, pieces int
}

// Read reads an EPUB file of version 2 or 3.
func Read(ctx context.Context, file io.ReaderAt, size int64) (*doc.Document, error) {
	f, err := zipped.Open(ctx, file, size)
	if err != nil {
		return nil, err
	}
	b := &book{file: f, anchors: map[string]string{}, labels: map[string]string{}}
	f.Need(containerPart)
	name, _ := f.Find("", f.Tree(containerPart).First("rootfile").Attr("full-path"))
	if f.Need(name) {
		root := f.Tree(name)
		b.describe(ctx, root.Child("metadata"))
		b.readSpine(name, root)
		b.checkRights()
	}
	for _, chapter := range b.chapters {
		b.readChapter(ctx, chapter)
	}
	if f.Err() != nil {
		return nil, f.Err()
	}
	if len(b.document.Blocks) == 0 {
		return nil, f.NoText()
	}
	b.document.Type, b.document.Partial = doc.EPUB, f.Partial()
	return &b.document, nil
}

func (b *book) describe(ctx context.Context, metadata *zipped.Node) {
	d := &b.document
	d.Title = doc.Line(metadata.First("title").Text())
	d.Lang = doc.Line(metadata.First("language").Text())
	d.Date = dateOf(metadata)
	for _, field := range []string{"creator", "subject"} {
		for n := range metadata.All(field) {
			if keyword := doc.Line(n.Text()); keyword != "" {
				d.Keywords = append(d.Keywords, keyword)
			}
		}
	}
	// Shops and calibre write the description in HTML.
	if description, err := html.Read(ctx, []byte(metadata.First("description").Text())); err == nil {
		var text strings.Builder
		for _, block := range description.Blocks {
			text.WriteString(block.Text + " ")
		}
		d.Description = doc.Line(text.String())
	}
}

// dateOf returns when a book was published or, failing that, when its file was last changed.
func dateOf(metadata *zipped.Node) time.Time {
	var published, changed []string
	for n := range metadata.All("date") {
		if event := n.Attr("event"); event == "" || event == "publication" {
			published = append(published, n.Text())
		} else {
			changed = append(changed, n.Text())
		}
	}
	for n := range metadata.All("meta") {
		if n.Attr("property") == "dcterms:modified" {
			changed = append(changed, n.Text())
		}
	}
	return doc.FirstDate(append(published, changed...)...)
}

func (b *book) readSpine(from string, root *zipped.Node) {
	byID := map[string]string{}
	for item := range root.Child("manifest").All("item") {
		name, _ := b.file.Find(from, item.Attr("href"))
		mediaType := item.Attr("media-type")
		if !strings.HasPrefix(mediaType, "image/") {
			byID[item.Attr("id")] = name
		}
		if mediaType == "application/x-dtbncx+xml" || slices.Contains(strings.Fields(item.Attr("properties")), "nav") {
			b.readContents(name)
		}
	}
	for item := range root.Child("spine").All("itemref") {
		if name := byID[item.Attr("idref")]; name != "" && b.anchors[name] == "" {
			if !b.file.Expect(name) {
				continue
			}
			b.chapters = append(b.chapters, name)
			b.anchors[name] = "ch" + strconv.Itoa(len(b.chapters))
		}
	}
}

// readContents reads a table of contents: an NCX file, or a page of links.
func (b *book) readContents(name string) {
	add := func(href, label string) {
		address, _, _ := strings.Cut(href, "#")
		if chapter, ok := b.file.Find(name, address); ok && b.labels[chapter] == "" {
			b.labels[chapter] = doc.Line(label)
		}
	}
	var addPoints func(*zipped.Node)
	addPoints = func(parent *zipped.Node) {
		for point := range parent.All("navPoint") {
			add(point.Child("content").Attr("src"), point.Child("navLabel").Text())
			addPoints(point)
		}
	}
	contents := b.file.Optional(name)
	addPoints(contents)
	for link := range contents.First("nav").All("a") {
		add(link.Attr("href"), link.Text())
	}
}

// checkRights refuses a book whose chapters are encrypted. Many others scramble only their fonts.
func (b *book) checkRights() {
	for reference := range b.file.Tree("META-INF/encryption.xml").All("CipherReference") {
		if name, _ := b.file.Find("", reference.Attr("URI")); b.anchors[name] != "" {
			b.file.Fail(fmt.Errorf("%w: the book has DRM", doc.ErrLocked))
		}
	}
}

func (b *book) readChapter(ctx context.Context, name string) {
	data := b.file.Bytes(name)
	if b.markup += len(data); b.markup > maxMarkup {
		b.file.Exceed("%d MB of chapters", maxMarkup>>20)
	}
	if b.file.Err() != nil {
		return
	}
	text, warning := decode.HTML(data, "")
	chapter, err := html.ReadXHTML(ctx, text)
	if err != nil {
		b.file.Fail(fmt.Errorf("%s: %w", doc.Line(name), err))
		return
	}
	if !slices.ContainsFunc(chapter.Blocks, func(block doc.Block) bool { return block.Role != doc.Menu }) {
		return
	}
	d := &b.document
	d.Warning, d.Lang = cmp.Or(d.Warning, warning), cmp.Or(d.Lang, chapter.Lang)
	blocks := withHeading(chapter.Blocks, b.labels[name])
	for i := range blocks {
		b.adopt(&blocks[i], name)
	}
	blocks[0].Anchors = append(blocks[0].Anchors, b.anchors[name])
	if b.pieces > maxPieces {
		b.file.Exceed("%d paragraphs, cells, anchors and styled runs", maxPieces)
		return
	}
	d.Blocks = append(d.Blocks, blocks...)
}

// withHeading names a chapter that has no heading, as in books that only style a paragraph.
func withHeading(blocks []doc.Block, label string) []doc.Block {
	const level = 2
	if label == "" || slices.ContainsFunc(blocks, func(block doc.Block) bool { return block.Kind == doc.Heading }) {
		return blocks
	}
	if !strings.EqualFold(doc.Line(blocks[0].Text), label) {
		blocks = slices.Insert(blocks, 0, doc.Block{Text: label})
	}
	blocks[0].Kind, blocks[0].Level = doc.Heading, level
	return blocks
}

// adopt makes a chapter's anchors and links those of the book, where ids may repeat.
func (b *book) adopt(block *doc.Block, chapter string) {
	b.pieces += 1 + len(block.Spans) + len(block.Anchors)
	for i, id := range block.Anchors {
		block.Anchors[i] = b.anchors[chapter] + "-" + id
	}
	for i, span := range block.Spans {
		if span.Style != doc.Hyper {
			continue
		}
		if strings.Contains(span.Href, "://") || strings.HasPrefix(span.Href, "mailto:") {
			b.document.Links = append(b.document.Links, doc.Link{Href: span.Href, Text: doc.Line(block.Text[span.Start:span.End])})
		} else {
			block.Spans[i].Href = b.innerLink(chapter, span.Href)
		}
	}
	block.Spans = slices.DeleteFunc(block.Spans, func(s doc.Span) bool { return s.Style == doc.Hyper && s.Href == "" })
}

// innerLink returns where a link leads in the book, or "" if that is no chapter.
func (b *book) innerLink(chapter, href string) string {
	address, fragment, _ := strings.Cut(href, "#")
	if address != "" {
		chapter, _ = b.file.Find(chapter, address)
	}
	switch anchor := b.anchors[chapter]; {
	case anchor == "":
		return ""
	case fragment == "":
		return "#" + anchor
	default:
		return "#" + anchor + "-" + fragment
	}
}
