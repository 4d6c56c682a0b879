package corpus

import (
	"bufio"
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// WriteMaildir writes a Maildir of generated messages. One in fifty has a picture attached.
func WriteMaildir(folder string, count int) error {
	for _, part := range []string{"cur", "new", "tmp"} {
		if err := os.MkdirAll(filepath.Join(folder, part), 0o700); err != nil {
			return err
		}
	}
	w := newMailWriter(50)
	for n := range count {
		name := fmt.Sprintf("%d.M%dP1.example:2,S", sentAt(n).Unix(), n)
		if err := os.WriteFile(filepath.Join(folder, "cur", name), w.message(n), 0o600); err != nil {
			return err
		}
	}
	return nil
}

// AppendMailbox adds generated messages to an mbox, from the one of some number on, until it has
// grown by a size. One in eight has a picture attached.
func AppendMailbox(path string, first, size int) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	out, w := bufio.NewWriter(file), newMailWriter(8)
	for n := first; size > 0; n++ {
		message := w.message(n)
		fmt.Fprintf(out, "From - %s\n%s\n", sentAt(n).Format(time.ANSIC), message) // Flush reports any error
		size -= len(message)
	}
	return errors.Join(out.Flush(), file.Close())
}

func sentAt(n int) time.Time { return time.Unix(1_500_000_000+int64(n)*1800, 0).UTC() }

// A mailWriter makes messages of about 250 words. Half of them answer the one before and quote it,
// and a third have their text as HTML too.
type mailWriter struct {
	random        *rand.Rand
	pictureEvery  int
	picture       []byte // in base64
	subject, text []byte // of the latest message
}

func newMailWriter(pictureEvery int) *mailWriter {
	const pictureSize, bytesPerLine = 200_000, 57
	w := &mailWriter{random: rand.New(rand.NewPCG(1, 7)), pictureEvery: pictureEvery}
	noise := make([]byte, pictureSize)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise) // it never fails
	for line := range slices.Chunk(noise, bytesPerLine) {
		w.picture = append(base64.StdEncoding.AppendEncode(w.picture, line), '\n')
	}
	return w
}

func (w *mailWriter) person() string {
	const people = 500
	name := appendWord(nil, 5000+w.random.IntN(people))
	return fmt.Sprintf("Desk %s <%[1]s@example.org>", name)
}

func (w *mailWriter) message(n int) []byte {
	out := fmt.Appendf(nil, "Received: from mail.example.org by example.net; %s\nDate: %[1]s\nFrom: %s\nTo: %s\nMessage-ID: <%d@example.org>\nMIME-Version: 1.0\n",
		sentAt(n).Format(time.RFC1123Z), w.person(), w.person(), n)
	var quoted []byte
	if w.text != nil && w.random.IntN(2) == 0 {
		out = fmt.Appendf(out, "In-Reply-To: <%d@example.org>\nSubject: Re: %s\n", n-1, w.subject)
		for line := range bytes.Lines(w.text) {
			quoted = append(append(quoted, "> "...), line...)
		}
	} else {
		w.subject = appendZipfWords(nil, w.random, 5)
		out = fmt.Appendf(out, "Subject: %s\n", w.subject)
	}
	w.text = nil
	for range 1 + w.random.IntN(9) {
		for range 2 + w.random.IntN(5) {
			w.text = append(appendZipfWords(w.text, w.random, 12), '\n')
		}
		w.text = append(w.text, '\n')
	}
	body := fmt.Appendf(nil, "Content-Type: text/plain; charset=utf-8\n\n%s%s", w.text, quoted)
	if n%3 == 0 {
		paragraphs := bytes.ReplaceAll(w.text, []byte("\n\n"), []byte("<p>"))
		body = fmt.Appendf(nil, "Content-Type: multipart/alternative; boundary=a\n\n--a\n%s\n--a\nContent-Type: text/html; charset=utf-8\n\n"+
			"<p>%s<blockquote>%s</blockquote>\n--a--\n", body, paragraphs, bytes.ReplaceAll(quoted, []byte("> "), nil))
	}
	if n%w.pictureEvery == 0 {
		body = fmt.Appendf(nil, "Content-Type: multipart/mixed; boundary=m\n\n--m\n%s\n--m\nContent-Type: image/jpeg\nContent-Transfer-Encoding: base64\n"+
			"Content-Disposition: attachment; filename=photo-%d.jpg\n\n%s\n--m--\n", body, n, w.picture)
	}
	return append(out, body...)
}
