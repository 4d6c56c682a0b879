package mail

import (
	"context"
	"errors"
	"fmt"
	"io"
	"reflect"
	"strings"
	"testing"
	"time"

	"websearch/internal/doc"
	"websearch/internal/doc/doctest"
	"websearch/internal/format/holder"
)

const from = "From: a@example.org\n"

// parse returns a message's document, and its attachments as "name=content".
func parse(name, message string) (d *doc.Document, attachments []string, err error) {
	err = Each(context.Background(), holder.File{Name: name, Body: strings.NewReader(message)}, func(m holder.Member) error {
		if m.Doc != nil {
			d = m.Doc
		} else {
			attachments = append(attachments, m.Path+"="+contentOf(m))
		}
		return nil
	})
	return d, attachments, err
}

func contentOf(m holder.Member) string {
	if m.Open == nil {
		return "!"
	}
	body, _ := m.Open()
	data, _ := io.ReadAll(body)
	return string(data)
}

func multipart(subtype string, parts ...string) string {
	boundary := fmt.Sprintf("%s%d=", subtype, len(strings.Join(parts, "")))
	out := fmt.Sprintf("Content-Type: multipart/%s; boundary=%q\n\n", subtype, boundary)
	for _, part := range parts {
		out += "--" + boundary + "\n" + part + "\n"
	}
	return out + "--" + boundary + "--\n"
}

func part(mediaType, body string) string { return "Content-Type: " + mediaType + "\n\n" + body }

func TestText(t *testing.T) {
	const reply = "Subject: Re: Boiler\n"
	full := strings.Repeat("word ", 13) + "end"
	for name, test := range map[string]struct{ message, want string }{
		"short lines stay":      {"\nRegards,\nPlumber\n", "Regards,\nPlumber"},
		"full lines are joined": {"\n" + full + "\nof it\n", full + " of it"},
		"a table":               {"\ntap     4\nvalve   9\tx\n", "code:tap     4\nvalve   9\tx"},
		"an address":            {"\nSee https://x.org/a, or httpd.", "See <a https://x.org/a>https://x.org/a</a>, or httpd."},
		"flowed":                {part("text/plain; format=flowed; delsp=yes", "ther \nmostat is  \n>not\n"), "thermostat is|quote(quoted:not)"},
		"one long encoded line": {"Content-Transfer-Encoding: Quoted-Printable\n\n" + strings.Repeat(" ", 5000) + "caf=C3=A9", "café"},
		"an undeclared charset": {"\ncaf\xe9", "café"},
		"a job's colours":       {"\n\x1b[32mdone\x1b[0m", "done"},
		"no blank line":         {"Just text\n", "Just text"},
		"one body":              {multipart("alternative", part("text/plain", "plain"), part("text/html", "<b>rich</b>")), "<b>rich</b>"},
		"HTML with no words":    {multipart("alternative", part("text/plain", "plain"), part("text/html", "<img src=a>")), "plain"},
		"two texts":             {multipart("mixed", "\none", "\ntwo"), "one|two"},
		"a wrong boundary":      {part("multipart/mixed; boundary=x", "text"), "text"},
		"no last boundary":      {part("multipart/mixed; boundary=x", "--x\n\ntext"), "text"},
		"a damaged part":        {multipart("mixed", "\none", "no header\nlost", "\ntwo"), "one|two"},
		"a signature":           {multipart("signed", "\ntext", part("application/pgp-signature", "x")), "text"},
		"a logo":                {multipart("related", part("text/html", "text"), part("image/png; name=logo.png", "x")), "text"},
		"quote marks":           {"\nOn 3 May, A schrieb:\n> > one\n> two\n\nYes", "quoted:On 3 May, A schrieb:|quote(quote(quoted:one)|quoted:two)|Yes"},
		"a reply in HTML":       {reply + part("text/html", "Yes<blockquote>one</blockquote>"), "Yes|quote(quoted:one)"},
		"a citation in HTML":    {part("text/html", "<blockquote>one</blockquote>"), "quote(one)"},
		"a forward":             {"Subject: Fwd: Re: Boiler\n\n> one", "quote(one)"},
		"Outlook's reply": {
			reply + "\nJa\n-----Nachricht-----\nVon: A\nAn: B\nBetreff: Boiler\n\none",
			"Ja|quoted:-----Nachricht-----\nVon: A\nAn: B\nBetreff: Boiler|quoted:one",
		},
	} {
		for _, message := range []string{from + test.message, "\uFEFF" + strings.ReplaceAll(from+test.message, "\n", "\r\n"), strings.ReplaceAll(from+test.message, "\n", "\r")} {
			d, attachments, err := parse("a.eml", message)
			if err != nil || len(attachments) > 0 {
				t.Errorf("%s: got %q, %v", name, attachments, err)
			} else if got := doctest.Outline(d.Blocks); got != test.want {
				t.Errorf("%s: got %q, want %q", name, got, test.want)
			}
		}
	}
}

func TestHeader(t *testing.T) {
	d, _, err := parse("a.eml", "From: \"=?utf-8?q?M=C3=BCller?=\" <m@x.org>\nTo: b@x.org, \"Desk, Front\" <c@x.org>\nCc: not an address\nBcc: d@x.org\n"+
		"Subject: =?koi8-r?b?896j1A==?=\n =?utf-8?q?_2?= caf\xe9\nDate: Fri, 1 Mar 2024 23:30:00 EST\nMessage-ID: <2@x> (note)\nReferences: <0@x>\n <1@x>\n")
	if err != nil {
		t.Fatal(err)
	}
	want := &doc.Mail{From: "Müller <m@x.org>", To: []string{"b@x.org", "Desk, Front <c@x.org>"}, Cc: []string{"not an address", "d@x.org"},
		ID: "2@x", InReplyTo: "1@x", Sent: d.Date}
	if !reflect.DeepEqual(d.Mail, want) || d.Title != "Счёт 2 café" || d.Date.Format(time.RFC3339) != "2024-03-01T23:30:00-05:00" {
		t.Errorf("got %q, %v, %+v", d.Title, d.Date, d.Mail)
	}
	if d, _, _ = parse("a.eml", from+"Received: by x; 2 Jan 2020 10:00 +0100 (CET)\n"); d.Date.Day() != 2 || d.Title != "(no subject)" {
		t.Errorf("got %q, %v", d.Title, d.Date)
	}
}

func TestAttachments(t *testing.T) {
	named := func(parameter, body string) string {
		return "Content-Disposition: attachment; " + parameter + "\n\n" + body
	}
	_, got, err := parse("a.eml", from+multipart("mixed",
		named("filename=a b.txt", "1"), named(`filename="a b.txt"`, "2"), named(`filename="../../x"`, "3"),
		named("filename*0*=iso-8859-1'de'Fu%DF; filename*1=.txt", "4"), named(`filename="=?utf-8?b?w6kudHh0?="`, "5"),
		part("text/plain; name=l.txt; charset=latin1", "\xe9"), part("message/rfc822", "Subject: A/B\n"),
		"Content-Transfer-Encoding: base64\n"+part("application/pdf", "!!!!"),
		multipart("alternative", "\ntext", part("text/calendar", "6"))))
	want := []string{"a b.txt=1", "a b (2).txt=2", ".._.._x=3", "Fuß.txt=4", "é.txt=5", "l.txt=\xe9", "A_B.eml=Subject: A/B\n", "attachment.pdf=!", "invitation.ics=6"}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestWhatIsRefused(t *testing.T) {
	emlx := func(flags int) string {
		return fmt.Sprintf("%d  \n%s\ntext<?xml?><plist><key>flags</key>\n\t<integer>%d</integer></plist>", len(from)+len("\ntext"), from, flags)
	}
	if d, _, err := parse("1.emlx", emlx(1<<33|1)); err != nil || doctest.Text(d.Blocks) != "text" {
		t.Errorf("got %+v, %v", d, err)
	}
	nested := "\ntext"
	for range maxNesting + 1 {
		nested = multipart("mixed", nested)
	}
	for _, test := range []struct {
		name, message string
		want          error
	}{
		{"1.emlx", emlx(3), doc.ErrDeleted},
		{"cur/1.host:2,ST", from, doc.ErrDeleted},
		{"cur/1.T,S=9!2,FS", from, nil},
		{"a.eml", "\x00\x01 noise", errNotMail},
		{"a.eml", "", errNotMail},
		{"a.eml", from + nested, doc.ErrTooLarge},
		{"a.eml", from + part("multipart/mixed; boundary=x", strings.Repeat("--x\n\na\n", maxParts)), doc.ErrTooLarge},
		{"a.eml", strings.Repeat(from, maxHeader/10), doc.ErrTooLarge},
	} {
		if _, _, err := parse(test.name, test.message); !errors.Is(err, test.want) {
			t.Errorf("%s, %.40q: got %v, want %v", test.name, test.message, err, test.want)
		}
	}
}

func FuzzMessage(f *testing.F) {
	f.Add(from + "Subject: Re: =?latin1?q?=E9?=\n" + multipart("mixed", multipart("alternative", part("text/plain; format=flowed", "a \nb:\n> http://x.org"),
		part("text/html", "<blockquote><ul><li>a")), "Content-Transfer-Encoding: base64\n"+part("a/b; name*=l1''%E9", "YQ==")))
	f.Fuzz(func(t *testing.T, message string) {
		if d, _, err := parse("a.eml", message); err == nil {
			if err := doctest.Check(d); err != nil {
				t.Error(err)
			}
		}
	})
}
