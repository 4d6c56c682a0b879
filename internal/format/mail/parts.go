package mail

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/emersion/go-message"
	"github.com/emersion/go-message/textproto"

	"websearch/internal/decode"
	"websearch/internal/doc"
	"websearch/internal/format/holder"
	"websearch/internal/format/html"
)

// The limits of one message's MIME tree.
const (
	maxParts   = 2000
	maxNesting = 20
)

// parts sorts the parts of one message into its text and its attachments.
type parts struct {
	ctx         context.Context
	doc         *doc.Document
	count       int
	paths       holder.Paths
	attachments []holder.Member
}

// A setting is what a part's place in the tree says of it.
type setting struct {
	depth  int
	parent string // its media type
}

// read returns the text that a part adds to the message, and keeps the attachments in it.
func (p *parts) read(h header, body []byte, at setting) ([]doc.Block, error) {
	p.count++
	if p.count > maxParts {
		return nil, fmt.Errorf("%w of %d parts", doc.ErrTooLarge, maxParts)
	}
	if at.depth > maxNesting {
		return nil, fmt.Errorf("%w of %d parts inside one another", doc.ErrTooLarge, maxNesting)
	}
	mediaType := h.kind("Content-Type")
	if mediaType == "" && at.parent == "multipart/digest" {
		mediaType = "message/rfc822"
	} else if !strings.Contains(mediaType, "/") {
		mediaType = "text/plain"
	}
	if strings.HasPrefix(mediaType, "multipart/") {
		return p.readMultipart(h, body, setting{depth: at.depth + 1, parent: mediaType})
	}
	name := cmp.Or(h.parameter("Content-Disposition", "filename"), h.parameter("Content-Type", "name"))
	attached := h.kind("Content-Disposition") == "attachment"
	isText := mediaType == "text/plain" || mediaType == "text/html"
	switch {
	case isText && !attached && (name == "" || at.depth == 0):
		return p.readText(h, body, mediaType)
	case at.parent == "multipart/related" && !attached && strings.HasPrefix(mediaType, "image/"): // the HTML's own logos and pictures
	case strings.HasSuffix(mediaType, "-signature"):
	case at.parent == "multipart/encrypted", strings.HasSuffix(mediaType, "pkcs7-mime"):
		p.doc.Warning = "is encrypted or sealed, so only its header was read"
	default:
		p.attach(h, body, mediaType, decodeWords(name))
	}
	return nil, nil
}

// readMultipart joins the texts of some parts. Of alternatives it takes the last that has any, which
// is the one that mail programs show.
func (p *parts) readMultipart(h header, body []byte, inside setting) (text []doc.Block, err error) {
	reader := textproto.NewMultipartReader(bytes.NewReader(body), h.parameter("Content-Type", "boundary"))
	content := bytes.NewBuffer(make([]byte, 0, len(body)+bytes.MinRead)) // of one part at a time
	for count := 0; p.ctx.Err() == nil; count++ {
		part, err := reader.NextPart()
		switch {
		case err != nil && count == 0: // the boundary is wrong, so the body is shown as it is
			return p.readText(header{}, body, "text/plain")
		case errors.Is(err, io.EOF):
			return text, nil
		case err != nil && strings.HasSuffix(err.Error(), io.EOF.Error()): // the library does not wrap it
			p.doc.Partial = "is cut off before its last boundary"
			return text, nil
		case err != nil: // each call passes over a line, as far as the next part
			p.doc.Partial = "one of its parts is damaged"
			continue
		}
		_, _ = content.ReadFrom(part) // the next call meets the same error
		blocks, err := p.read(header{part.Header}, content.Next(content.Len()), inside)
		if err != nil {
			return nil, err
		}
		if inside.parent != "multipart/alternative" {
			text = append(text, blocks...)
		} else if slices.ContainsFunc(blocks, isShown) {
			text = blocks
		}
	}
	return nil, p.ctx.Err()
}

func isShown(block doc.Block) bool { return !block.Hidden && doc.HasWord(block.Text) }

func (p *parts) readText(h header, body []byte, mediaType string) ([]doc.Block, error) {
	body, err := decoded(h, body)
	if err != nil {
		p.doc.Partial = "its text is damaged: " + err.Error()
	}
	convert := decode.Plain
	if mediaType == "text/html" {
		convert = decode.HTML
	}
	text, warning := convert(body, declaring(h.parameter("Content-Type", "charset")))
	p.doc.Warning = cmp.Or(p.doc.Warning, warning)
	if mediaType == "text/plain" {
		if strings.EqualFold(h.parameter("Content-Type", "format"), "flowed") {
			text = unflow(text, strings.EqualFold(h.parameter("Content-Type", "delsp"), "yes"))
		}
		return readPlain(decode.WithoutColours(text)), nil
	}
	// Only the blocks are taken. A message has no say in its address, or in what is fetched.
	page, err := html.Read(p.ctx, text)
	if err != nil {
		return nil, err
	}
	return page.Blocks, nil
}

// decoded returns a new slice with a part's transfer encoding undone. With an error, that has what
// came before it. The library is not told of the charset, since an attachment keeps its own bytes.
func decoded(h header, body []byte) ([]byte, error) {
	var in io.Reader = bytes.NewReader(body)
	encoding := h.kind("Content-Transfer-Encoding")
	if encoding == "quoted-printable" { // its decoder fails on a line that is longer than the buffer
		in = bufio.NewReaderSize(in, len(body)+1)
	}
	var transfer message.Header
	transfer.Set("Content-Transfer-Encoding", encoding)
	entity, _ := message.New(transfer, in) // one that it does not know is read as it is
	out := bytes.NewBuffer(make([]byte, 0, len(body)+bytes.MinRead))
	_, err := out.ReadFrom(entity.Body)
	return out.Bytes(), err
}

func (p *parts) attach(h header, body []byte, mediaType, name string) {
	data, err := decoded(h, body)
	if name == "" {
		name = nameFor(mediaType, data)
	}
	m := holder.Member{
		Path:        p.paths.Add(strings.NewReplacer("/", "_", `\`, "_").Replace(name)),
		ContentType: mediaType,
		Size:        int64(len(data)),
	}
	if charset := h.parameter("Content-Type", "charset"); charset != "" {
		m.ContentType += "; charset=" + charset
	}
	if err != nil {
		m.Err = fmt.Errorf("is damaged: %w", err)
	} else {
		m.Open = holder.Bytes(data)
	}
	p.attachments = append(p.attachments, m)
}

// nameFor names an attachment that has no name. A forwarded message goes by its subject.
func nameFor(mediaType string, data []byte) string {
	_, subtype, _ := strings.Cut(mediaType, "/")
	switch subtype {
	case "rfc822", "global":
		h, _, _ := splitHeader(data) // its own entry reports what is wrong with it
		return cmp.Or(h.text("Subject"), "message") + ".eml"
	case "plain":
		return "attachment.txt"
	case "calendar":
		return "invitation.ics"
	case "pdf", "html", "csv", "zip", "png", "jpeg", "gif":
		return "attachment." + subtype
	}
	return "attachment"
}
