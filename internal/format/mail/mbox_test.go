package mail

import (
	"context"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"websearch/internal/format/holder"
)

func stored(id int, fields, body string) string {
	return fmt.Sprintf("From - Mon Jan  1 00:00:00 2024\n%sMessage-ID: <%d@x>\n\n%s\n\n", fields, id, body)
}

// counted counts the bytes that are read of a mailbox.
type counted struct {
	io.ReaderAt
	read int
}

func (c *counted) ReadAt(p []byte, offset int64) (int, error) {
	n, err := c.ReaderAt.ReadAt(p, offset)
	c.read += n
	return n, err
}

// A listing is what was found in a mailbox. A message that gives nothing has the content "!".
type listing struct {
	stamps, contents map[string]string
	order            []string // the contents
	opened, read     int
}

func list(mailbox string, before listing) (listing, error) {
	l := listing{stamps: map[string]string{}, contents: map[string]string{}}
	file := &counted{ReaderAt: strings.NewReader(mailbox)}
	err := EachInMailbox(context.Background(), holder.File{Body: io.NewSectionReader(file, 0, int64(len(mailbox))), Known: before.stamps}, func(m holder.Member) error {
		content := before.contents[m.Path]
		if !m.Unchanged {
			content = contentOf(m)
			l.opened++
		}
		l.stamps[m.Path], l.contents[m.Path], l.order = m.Stamp, content, append(l.order, content)
		return nil
	})
	l.read = file.read
	return l, err
}

func TestMessagesAreSplitAndUnescaped(t *testing.T) {
	mailbox := "\n" + stored(1, "", "a\n\nFrom here on\nNote: b\n\nFrom 10:30 on\nwe rest") + stored(1, "", ">From a\n>>From b") +
		stored(2, "X-Mozilla-Status: 0009\n", "") + stored(3, "X-Status: AD\n", "") + stored(4, "X-Gmail-Labels: Opened,Trash\n", "") +
		"From \nX-Mozilla-Status: 0001\nFrom a@x Mon Jan  1 00:00:00 2024\nTo: b@x\n"
	want := []string{"Message-ID: <1@x>\n\na\n\nFrom here on\nNote: b\n\nFrom 10:30 on\nwe rest\n", "Message-ID: <1@x>\n\nFrom a\n>From b\n",
		"!", "!", "!", "X-Mozilla-Status: 0001\n", "To: b@x\n"}
	for _, end := range []string{"\n", "\r\n"} {
		l, err := list(strings.ReplaceAll(mailbox, "\n", end), listing{})
		if got := strings.Join(l.order, "|"); err != nil || got != strings.ReplaceAll(strings.Join(want, "|"), "\n", end) || len(l.stamps) != len(want) {
			t.Errorf("got %q, %v", l.order, err)
		}
	}
	if _, err := list("Dear reader,\n", listing{}); err == nil {
		t.Error("a letter was taken for a mailbox")
	}
}

const unread = "X-Mozilla-Status: 0000\n"

func largeMailbox(count int) (messages []string) {
	for id := range count {
		messages = append(messages, stored(id, unread, strings.Repeat("word ", 2*smallMailbox/len("word ")/count)))
	}
	return messages
}

func TestNewMailLeavesTheRestUnread(t *testing.T) {
	mailbox := strings.Join(largeMailbox(100), "")
	before, _ := list(mailbox, listing{})
	after, err := list(mailbox+stored(100, "", "new"), before)
	if err != nil || after.opened != 1 || len(after.order) != 101 || after.read > len(mailbox)/20 {
		t.Errorf("opened %d of %d, and read %d bytes of %d: %v", after.opened, len(after.order), after.read, len(mailbox), err)
	}
}

func TestAChangedMailboxListsAsAFreshOne(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	messages := largeMailbox(40)
	var before listing
	for step := range 40 {
		i := random.IntN(len(messages))
		switch random.IntN(5) {
		case 0: // deleted in place
			messages[i] = strings.Replace(messages[i], unread, "X-Mozilla-Status: 0008\n", 1)
		case 1: // compacted
			messages = slices.Delete(messages, i, i+1)
		case 2: // read, by a program that adds a field
			messages[i] = strings.Replace(messages[i], "Message-ID", "Status: RO\nMessage-ID", 1)
		case 3: // the last was still being written
			messages[len(messages)-1] += "more\n\n"
		}
		if random.IntN(3) > 0 {
			messages = append(messages, stored(random.IntN(80), unread, strings.Repeat("new ", 1<<random.IntN(16))))
		}
		mailbox := strings.Join(messages, "")
		fresh, _ := list(mailbox, listing{})
		after, err := list(mailbox, before)
		if err != nil || !maps.Equal(after.contents, fresh.contents) || !maps.Equal(after.stamps, fresh.stamps) {
			t.Fatalf("step %d differs: %v", step, err)
		}
		before = after
	}
}

func FuzzMailbox(f *testing.F) {
	f.Add(stored(1, unread, ">From a") + stored(1, "X-Status: D\n", "b"))
	f.Fuzz(func(t *testing.T, mailbox string) {
		first, _ := list(mailbox, listing{})
		again, _ := list(mailbox, first)
		if len(first.stamps) != len(first.order) || again.opened > 0 {
			t.Errorf("%d messages have %d names, and %d were read again", len(first.order), len(first.stamps), again.opened)
		}
	})
}
