package format

import (
	"bytes"
	"context"
	"io"
	"path"
	"strings"

	"websearch/internal/doc"
	"websearch/internal/format/holder"
	"websearch/internal/format/mail"
)

// mayBeMail takes the names that mail programs give, and that another row might take for its own.
// A Maildir's files end in a host's name, such as "example.org", and Thunderbird's mailboxes are
// named by the user.
func mayBeMail(f File) bool {
	name := baseName(f)
	if f.Served || f.ContentType != "" || name == "" {
		return false
	}
	inMaildir := mail.InMaildir(f.Name)
	if inMaildir && name[0] >= '0' && name[0] <= '9' {
		return true
	}
	folder, _ := path.Split(f.Name)
	inMailFolder := inMaildir || strings.HasSuffix(folder, ".sbd/")
	return f.MayBeMailbox || inMailFolder && rowByExtension(name) == nil && !isMediaName(name)
}

func mailRowByContent(start []byte) *row {
	switch {
	case mail.IsMailbox(start):
		return rowNamed(mailbox)
	case mail.IsMessage(start):
		return rowNamed(doc.Message)
	}
	return nil
}

// isInTrash reports whether a file is the trash of a mail program, or a message in it.
func isInTrash(f File, r *row) bool {
	switch {
	case f.Served || f.AnyText:
		return false
	case r.name == mailbox:
		return mail.IsTrash(f.Name)
	case r.name == doc.Message:
		return (mail.InMaildir(f.Name) || extension(f) == ".emlx") && mail.IsTrash(path.Dir(f.Name))
	}
	return false
}

// eachInPatch reads what "git format-patch" writes: a mailbox that most often has one message,
// which is then the file itself.
func eachInPatch(ctx context.Context, f holder.File, visit func(holder.Member) error) error {
	data, err := io.ReadAll(f.Body)
	if err != nil {
		return err
	}
	count := 0
	_ = mail.EachInMailbox(ctx, holder.File{Body: bytes.NewReader(data)}, func(holder.Member) error { // the next pass reports any damage
		count++
		return nil
	})
	f.Body = bytes.NewReader(data)
	if count == 1 {
		return mail.Each(ctx, f, visit)
	}
	return mail.EachInMailbox(ctx, f, visit)
}
