package doc

import (
	"net/url"
	"time"
)

// Mail is the header of a message, whose subject is its Title. A person is written as
// "Name <address>", or as an address alone.
type Mail struct {
	From      string
	To, Cc    []string // Cc includes blind copies, which the sender's own copy names
	Sent      time.Time
	ID        string // the Message-ID, without its angle brackets
	InReplyTo string // the ID of the message that it answers
}

// The schemes of the links that are particular to mail. What follows either is percent-encoded.
const (
	// MessageScheme leads to the message with some ID, as in RFC 2392.
	MessageScheme = "mid:"
	// AttachmentScheme leads to a member of the page that has the link. It stands in for a relative
	// address, which would have to name the page, and copies under several names share one text.
	AttachmentScheme = "attachment:"
)

// Parent returns the address of the message that this one answers, or "".
func (m *Mail) Parent() string {
	if m == nil || m.InReplyTo == "" {
		return ""
	}
	return MessageScheme + url.PathEscape(m.InReplyTo)
}
