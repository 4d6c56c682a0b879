package store

import (
	"encoding/binary"
	"time"

	"websearch/internal/doc"
	"websearch/internal/index/codec"
)

// The fields that few documents have stand between a head's other fields and its chunks. They
// begin with a 0, which no chunk's count of blocks is, and then one string holds them all. Each
// is a tag and a string, and a tag that is not known is passed over. A message from "a@b" has
//
//	00 05 01 03 'a' '@' 'b'
const (
	tagFrom      = 1
	tagTo        = 2 // one for each person
	tagCc        = 3 // likewise
	tagSent      = 4 // two signed varints: Unix seconds, and the zone's seconds east of UTC
	tagID        = 5
	tagInReplyTo = 6
)

// appendTagged appends nothing for a document that has none of these fields.
func appendTagged(out []byte, d *doc.Document) []byte {
	if d.Mail == nil {
		return out
	}
	var fields []byte
	add := func(tag byte, values ...string) {
		for _, value := range values {
			if value != "" {
				fields = codec.AppendString(append(fields, tag), value)
			}
		}
	}
	add(tagFrom, d.Mail.From)
	add(tagTo, d.Mail.To...)
	add(tagCc, d.Mail.Cc...)
	add(tagSent, packTime(d.Mail.Sent))
	add(tagID, d.Mail.ID)
	add(tagInReplyTo, d.Mail.InReplyTo)
	return codec.AppendString(append(out, 0), fields)
}

// takeTagged moves past the tagged fields, and reports whether the head has them.
func takeTagged(head *codec.Cursor) (fields codec.Cursor, ok bool) {
	if len(*head) == 0 || (*head)[0] != 0 {
		return nil, false
	}
	head.Byte()
	return head.Bytes(), true
}

func readMail(fields codec.Cursor) *doc.Mail {
	mail := new(doc.Mail)
	for len(fields) > 0 {
		tag := fields.Byte()
		value := fields.Bytes()
		switch tag {
		case tagFrom:
			mail.From = string(value)
		case tagTo:
			mail.To = append(mail.To, string(value))
		case tagCc:
			mail.Cc = append(mail.Cc, string(value))
		case tagSent:
			mail.Sent = unpackTime(value)
		case tagID:
			mail.ID = string(value)
		case tagInReplyTo:
			mail.InReplyTo = string(value)
		}
	}
	return mail
}

func packTime(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	_, offset := t.Zone()
	seconds := binary.AppendVarint(nil, t.Unix())
	return string(binary.AppendVarint(seconds, int64(offset)))
}

func unpackTime(value []byte) time.Time {
	seconds, size := binary.Varint(value)
	offset, _ := binary.Varint(value[max(size, 0):])
	return time.Unix(seconds, 0).In(time.FixedZone("", int(offset)))
}
