package web

import (
	"context"
	"strings"

	"websearch/internal/doc"
	"websearch/internal/search"
)

// A messageView is the header of a message.
type messageView struct {
	From, To, Cc, Sent string
	Parent             link
	Attachments        []attachmentView
}

type attachmentView struct{ Name, Href, Download string }

func (h *handler) newMessageView(ctx context.Context, l linker) *messageView {
	mail := l.page.Mail
	v := &messageView{From: mail.From, To: strings.Join(mail.To, ", "), Cc: strings.Join(mail.Cc, ", ")}
	if !mail.Sent.IsZero() {
		v.Sent = mail.Sent.Format("Mon 2 Jan 2006, 15:04 -0700")
	}
	if parent := l.target(doc.Span{Style: doc.Hyper, Href: mail.Parent()}); parent.Source != "" {
		v.Parent = h.linkTo(ctx, parent.URL, l.sources.at(parent.Source))
	}
	for _, block := range l.page.Blocks {
		for _, span := range block.Spans {
			if span.Style == doc.Hyper && strings.HasPrefix(span.Href, doc.AttachmentScheme) {
				v.Attachments = append(v.Attachments, l.attachment(block.Text[span.Start:span.End], l.target(span)))
			}
		}
	}
	return v
}

func (l linker) attachment(name string, target search.Target) attachmentView {
	if target.Source == "" {
		return attachmentView{Name: name}
	}
	from := l.sources.at(target.Source)
	return attachmentView{name, storedAddress(l.root, target.URL, from), originalOf(l.root, from, doc.Entry{URL: target.URL}).Href}
}
