package mail

import (
	"cmp"
	"hash/crc32"
	"io"
	"slices"
	"strconv"
	"strings"

	"websearch/internal/format/holder"
)

// smallMailbox is the size below which a mailbox is always compared whole, since that costs nothing.
const smallMailbox = 1 << 20

// A place is where a message is in an mbox, with a checksum of it. It is the message's Stamp.
type place struct {
	offset, length int64
	sum            uint32

	// These cover its header, if that has a field that programs change in place.
	headLength int64
	headSum    uint32
}

func (p place) end() int64 { return p.offset + p.length }

const stampBase = 36

// String writes the five numbers with spaces between them.
func (p place) String() string {
	out := make([]byte, 0, 48)
	for _, number := range [...]int64{p.offset, p.length, int64(p.sum), p.headLength, int64(p.headSum)} {
		out = strconv.AppendInt(append(out, ' '), number, stampBase)
	}
	return string(out[1:])
}

func parsePlace(stamp string) (p place, ok bool) {
	var numbers [5]int64
	for i := range numbers {
		var field string
		field, stamp, _ = strings.Cut(stamp, " ")
		number, err := strconv.ParseInt(field, stampBase, 64)
		if err != nil {
			return place{}, false
		}
		numbers[i] = number
	}
	return place{offset: numbers[0], length: numbers[1], sum: uint32(numbers[2]), headLength: numbers[3], headSum: uint32(numbers[4])}, true
}

type knownMessage struct {
	place
	path string
}

// unmoved returns the first messages of a mailbox that has grown, which need not be read again.
//
// A change to any message's length moves all after it, so finding one message whole at its place
// vouches for those before it. The one change that moves nothing is that of a status field, as when
// Thunderbird deletes a message, so the headers that have one are compared too.
func unmoved(file holder.Sized, known map[string]string) []knownMessage {
	messages := make([]knownMessage, 0, len(known))
	for path, stamp := range known {
		if at, ok := parsePlace(stamp); ok {
			messages = append(messages, knownMessage{at, path})
		}
	}
	slices.SortFunc(messages, func(a, b knownMessage) int { return cmp.Compare(a.offset, b.offset) })
	if len(messages) == 0 || file.Size() < smallMailbox || file.Size() <= messages[len(messages)-1].end() {
		return nil
	}
	buffer := make([]byte, 32<<10)
	matches := func(offset, length int64, want uint32) bool {
		sum := crc32.NewIEEE()
		n, err := io.CopyBuffer(sum, io.NewSectionReader(file, offset, length), buffer)
		return err == nil && n == length && sum.Sum32() == want
	}
	count := 0
	for end := int64(0); count < len(messages); count++ {
		m := messages[count]
		follows := m.offset == end || count == 0 && m.offset <= int64(len(byteOrderMark+"\r\n"))
		if !follows || m.headLength > 0 && !matches(m.offset, m.headLength, m.headSum) {
			break
		}
		end = m.end()
	}
	if count == 0 {
		return nil
	}
	last := messages[count-1]
	if !matches(last.offset, last.length, last.sum) {
		return nil
	}
	return messages[:count-1] // the last may have been read while it was being written
}
