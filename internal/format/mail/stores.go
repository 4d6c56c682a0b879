package mail

import (
	"bytes"
	"path"
	"slices"
	"strconv"
	"strings"
)

// This file has what mail programs put around a message when they store it, and how each marks
// one as deleted.

const byteOrderMark = "\uFEFF"

// IsMessage reports whether a file begins with the header of a message.
func IsMessage(start []byte) bool {
	start, _ = unwrap(start)
	hasSender, known := false, 0
	for line := range bytes.Lines(start[:headerLength(start)]) {
		switch strings.ToLower(string(fieldName(line))) {
		case "from", "received", "return-path":
			hasSender = true
			known++
		case "to", "subject", "date", "message-id", "mime-version":
			known++
		}
	}
	return hasSender && known >= 2
}

// unwrap returns the message in a file. It may follow a mailbox's "From " line. In Apple Mail's
// .emlx it follows a line with its length, and a property list with its flags comes after it.
func unwrap(data []byte) (message []byte, deleted bool) {
	data = bytes.TrimLeft(bytes.TrimPrefix(data, []byte(byteOrderMark)), "\r\n")
	first, rest := cutLine(data)
	if bytes.HasPrefix(first, []byte(postmark)) && fieldName(first) == nil {
		return rest, false
	}
	length, err := strconv.ParseUint(string(bytes.TrimSpace(first)), 10, 31)
	if err != nil {
		return data, false
	}
	end := min(int(length), len(rest))
	_, flags, _ := bytes.Cut(rest[end:], []byte("<key>flags</key>"))
	_, flags, _ = bytes.Cut(flags, []byte("<integer>"))
	flags, _, _ = bytes.Cut(flags, []byte("<"))
	const appleDeleted = 1 << 1
	bits, _ := strconv.ParseUint(string(flags), 10, 64)
	return rest[:end], bits&appleDeleted != 0
}

// maildirFlags returns the letters after ":2," in a file's name. Where a name may not have a
// colon, programs write ";" or "!".
func maildirFlags(name string) (flags string, ok bool) {
	at := strings.LastIndex(name, "2,")
	if at < 1 || !strings.ContainsAny(name[at-1:at], ":;!") {
		return "", false
	}
	flags = strings.TrimSuffix(name[at+len("2,"):], ".gz")
	return flags, !strings.ContainsAny(flags, "./ ")
}

// HasMaildirName reports whether a file can only be a message of a Maildir.
func HasMaildirName(name string) bool {
	_, ok := maildirFlags(name)
	return ok
}

// UniqueName returns the part of a message's path in a Maildir that stays the same when it is moved or flagged.
func UniqueName(file string) string {
	name := path.Base(file)
	if HasMaildirName(name) {
		return name[:strings.LastIndex(name, "2,")-1]
	}
	return name
}

// InMaildir reports whether a file is in a folder that is named like those that hold a Maildir's messages.
func InMaildir(name string) bool {
	folder, _ := path.Split(name)
	folder = path.Base(folder)
	return folder == "cur" || folder == "new"
}

func hasTrashedFlag(name string) bool {
	flags, ok := maildirFlags(name)
	return ok && strings.Contains(flags, "T")
}

// IsTrash reports whether a mailbox is, or is inside, the one that deleted messages are moved to:
// "Trash", ".INBOX.Trash" or "Deleted Messages.mbox/Data".
func IsTrash(mailbox string) bool {
	steps := strings.FieldsFunc(strings.ToLower(mailbox), func(r rune) bool { return r == '/' || r == '.' })
	return slices.ContainsFunc(steps, func(step string) bool {
		return step == "trash" || step == "deleted items" || step == "deleted messages"
	})
}

// statusFields are those that programs change in place in an mbox.
var statusFields = []string{"X-Mozilla-Status", "X-Mozilla-Status2", "X-Status", "Status"}

func (h header) hasStatus() bool { return slices.ContainsFunc(statusFields, h.Has) }

// isDeleted reports whether a message of an mbox only waits for the mailbox to be compacted, was
// in Gmail's trash, or is the stand-in in which an IMAP server keeps its notes.
func (h header) isDeleted() bool {
	const expunged, deletedOnServer = 0x8, 0x200000 // Thunderbird's
	status, _ := strconv.ParseUint(h.Get("X-Mozilla-Status"), 16, 32)
	status2, _ := strconv.ParseUint(h.Get("X-Mozilla-Status2"), 16, 32)
	labels := strings.Split(h.Get("X-Gmail-Labels"), ",")
	return status&expunged != 0 || status2&deletedOnServer != 0 || strings.Contains(h.Get("X-Status"), "D") ||
		slices.Contains(labels, "Trash") || h.Has("X-Imap")
}
