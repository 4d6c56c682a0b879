// Package mail reads messages (RFC 5322 and MIME), and the mailboxes that hold them.
package mail

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"

	"websearch/internal/decode"
	"websearch/internal/doc"
	"websearch/internal/format/holder"
)

// MaxSize limits one message with its attachments, which is read into memory. Mail services
// refuse messages of a third of this.
const MaxSize = 160 << 20

var (
	errNotMail  = errors.New("is damaged, or is not a message: it has no header")
	errTooLarge = fmt.Errorf("%w of %d MB", doc.ErrTooLarge, MaxSize>>20)
)

// Each is a holder.Each for one message. Its own text comes first, and then its attachments.
func Each(ctx context.Context, f holder.File, visit func(holder.Member) error) error {
	data, err := readAll(f.Body)
	if err != nil {
		return err
	}
	data, flaggedDeleted := unwrap(decode.WithLineFeeds(data))
	if flaggedDeleted || hasTrashedFlag(f.Name) {
		return doc.ErrDeleted
	}
	d, attachments, err := read(ctx, data)
	if err != nil {
		return err
	}
	if err := visit(holder.Member{Doc: d}); err != nil {
		return err
	}
	for _, attachment := range attachments {
		if err := visit(attachment); err != nil {
			return err
		}
	}
	return nil
}

func readAll(body io.Reader) ([]byte, error) {
	if file, ok := body.(holder.InMemory); ok && len(file.Data) <= MaxSize {
		return file.Data, nil
	}
	var data bytes.Buffer
	if file, ok := body.(holder.Sized); ok {
		if file.Size() > MaxSize {
			return nil, errTooLarge
		}
		data.Grow(int(file.Size()) + bytes.MinRead)
	}
	if _, err := data.ReadFrom(io.LimitReader(body, MaxSize+1)); err != nil {
		return nil, err
	}
	if data.Len() > MaxSize {
		return nil, errTooLarge
	}
	return data.Bytes(), nil
}

func read(ctx context.Context, data []byte) (*doc.Document, []holder.Member, error) {
	h, body, err := splitHeader(data)
	if err != nil {
		return nil, nil, err
	}
	if h.Len() == 0 {
		return nil, nil, errNotMail
	}
	d := &doc.Document{Type: doc.Message, Title: cmp.Or(h.text("Subject"), "(no subject)"), Mail: h.summary()}
	d.Date = d.Mail.Sent
	p := parts{ctx: ctx, doc: d, paths: holder.Paths{}}
	if d.Blocks, err = p.read(h, body, setting{}); err != nil {
		return nil, nil, err
	}
	markQuoted(d.Blocks, d.Title, h.Has("In-Reply-To") || h.Has("References"))
	d.Blocks = append(d.Blocks, listOf(p.attachments)...)
	return d, p.attachments, nil
}

// listOf returns a paragraph that links to a message's attachments.
func listOf(attachments []holder.Member) []doc.Block {
	if len(attachments) == 0 {
		return nil
	}
	var b doc.Builder
	before := "Attached: "
	for _, attachment := range attachments {
		b.Text(before)
		b.Push(doc.Hyper, doc.AttachmentScheme+url.PathEscape(attachment.Path))
		b.Text(attachment.Path)
		b.Pop()
		before = ", "
	}
	return b.Finish()
}
