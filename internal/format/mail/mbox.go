package mail

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"hash/crc32"
	"io"
	"strconv"

	"websearch/internal/doc"
	"websearch/internal/format/holder"
)

// postmark begins the line before each message of an mbox.
const postmark = "From "

// lookAhead has room for a postmark's line and the name of the field after it.
const lookAhead = 1024

// largeMessage is the size from which a message takes the mailbox's buffer with it, and is not copied.
const largeMessage = 4 << 20

var errNotMailbox = errors.New(`is damaged, or is not a mailbox: it does not begin with a "From " line`)

// IsMailbox reports whether a file begins like an mbox.
func IsMailbox(start []byte) bool { return beginsMessage(start[leadingSpace(start):]) }

func leadingSpace(start []byte) int {
	return len(start) - len(bytes.TrimLeft(bytes.TrimPrefix(start, []byte(byteOrderMark)), "\r\n"))
}

// beginsMessage tells a postmark from a sentence that begins with "From ", which not every program
// escapes. It has a time or nothing at all, and a field follows it.
func beginsMessage(text []byte) bool {
	if !bytes.HasPrefix(text, []byte(postmark)) {
		return false
	}
	line, rest := cutLine(text)
	next, _ := cutLine(rest)
	isBare := len(bytes.Trim(line[len(postmark):], "- ")) == 0
	return fieldName(next) != nil && (isBare || hasTime(line))
}

func hasTime(line []byte) bool {
	isDigit := func(c byte) bool { return c >= '0' && c <= '9' }
	for i := 1; i+2 < len(line); i++ {
		if line[i] == ':' && isDigit(line[i-1]) && isDigit(line[i+1]) && isDigit(line[i+2]) {
			return true
		}
	}
	return false
}

// EachInMailbox is a holder.Each for an mbox. It holds one message in memory at a time.
func EachInMailbox(ctx context.Context, f holder.File, visit func(holder.Member) error) error {
	m := mailbox{known: f.Known, paths: holder.Paths{}}
	body := f.Body
	if file, ok := body.(holder.Sized); ok {
		for _, message := range unmoved(file, f.Known) {
			m.paths[message.path] = 1
			m.offset = message.end()
			if err := visit(holder.Member{Path: message.path, Stamp: f.Known[message.path], Unchanged: true}); err != nil {
				return err
			}
		}
		body = io.NewSectionReader(file, m.offset, file.Size()-m.offset)
	}
	m.in = bufio.NewReaderSize(body, 64<<10)
	if err := m.begin(); err != nil {
		return err
	}
	for !m.ended && ctx.Err() == nil {
		at, err := m.next()
		if err != nil {
			return err
		}
		if err := visit(m.member(at)); err != nil {
			return err
		}
	}
	return ctx.Err()
}

// A mailbox is an mbox that is being read.
type mailbox struct {
	in     *bufio.Reader
	offset int64
	ended  bool
	stored []byte // the latest message as the file has it, from its postmark on, up to MaxSize

	known map[string]string
	paths holder.Paths
}

// begin moves to the first postmark.
func (m *mailbox) begin() error {
	start, err := m.in.Peek(lookAhead)
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	skipped := leadingSpace(start)
	m.ended = skipped == len(start) && err != nil
	if !m.ended && !bytes.HasPrefix(start[skipped:], []byte(postmark)) {
		return errNotMailbox
	}
	m.offset += int64(skipped)
	_, err = m.in.Discard(skipped)
	return err
}

// next reads a message into stored.
func (m *mailbox) next() (at place, err error) {
	at.offset = m.offset
	m.stored = m.stored[:0]
	for {
		line, err := m.in.ReadSlice('\n')
		m.offset += int64(len(line))
		if len(m.stored) <= MaxSize {
			m.stored = append(m.stored, line...)
		}
		if errors.Is(err, bufio.ErrBufferFull) {
			continue
		}
		m.ended = errors.Is(err, io.EOF)
		if err != nil && !m.ended {
			return at, err
		}
		if m.ended || m.atPostmark() {
			break
		}
	}
	at.length, at.sum = m.offset-at.offset, crc32.ChecksumIEEE(m.stored)
	return at, nil
}

func (m *mailbox) atPostmark() bool {
	if start, _ := m.in.Peek(len(postmark)); string(start) != postmark { // an error comes again with the next read
		return false
	}
	start, _ := m.in.Peek(lookAhead)
	return beginsMessage(start)
}

func (m *mailbox) member(at place) holder.Member {
	_, message := cutLine(m.stored)
	h, body, err := splitHeader(message)
	if h.hasStatus() {
		head := m.stored[:len(m.stored)-len(body)]
		at.headLength, at.headSum = int64(len(head)), crc32.ChecksumIEEE(head)
	}
	name := nameOf(h)
	if h.isDeleted() { // it must not take the name of a copy that was kept
		name, err = "deleted-"+strconv.FormatInt(at.offset, 10), doc.ErrDeleted
	}
	member := holder.Member{Path: m.paths.Add(name), ContentType: "message/rfc822", Size: at.length, Stamp: at.String()}
	before, known := parsePlace(m.known[member.Path])
	switch {
	case known && before.length == at.length && before.sum == at.sum:
		member.Unchanged = true
	case at.length > MaxSize:
		member.Err = errTooLarge
	case err != nil:
		member.Err = err
	default:
		if len(message) < largeMessage {
			message = bytes.Clone(message)
		} else {
			m.stored = nil
		}
		member.Open = holder.Bytes(unescape(message))
	}
	return member
}

// nameOf names a message by what stays the same when its flags change or its mailbox is compacted.
func nameOf(h header) string {
	const length = 6 // bytes of the digest
	identity := cmp.Or(h.Get("Message-Id"), h.Get("From")+h.Get("Date")+h.Get("Subject"))
	digest := sha256.Sum256([]byte(identity))
	return hex.EncodeToString(digest[:length])
}

// unescape overwrites a message with what was sent: without the blank line that parts it from the
// next, and with one ">" fewer on each line like ">From ".
func unescape(message []byte) []byte {
	if bytes.HasSuffix(message, []byte("\n\n")) || bytes.HasSuffix(message, []byte("\n\r\n")) {
		message = bytes.TrimSuffix(message[:len(message)-1], []byte("\r"))
	}
	if !bytes.Contains(message, []byte(">"+postmark)) {
		return message
	}
	out := message[:0]
	for line := range bytes.Lines(message) {
		if line[0] == '>' && bytes.HasPrefix(bytes.TrimLeft(line, ">"), []byte(postmark)) {
			line = line[1:]
		}
		out = append(out, line...)
	}
	return out
}
