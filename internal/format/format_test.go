package format

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"websearch/internal/doc"
)

const (
	page   = "<!DOCTYPE html><title>Tea</title><p>Steep it."
	words  = "Steep it.\n"
	letter = "From: a@example.org\nSubject: Tea\n\nSteep it.\n"
	roff   = ".TH TEA 1\n.SH NAME\ntea \\- steep it\n"
	prose  = "Green tea is steeped for two minutes in water that has cooled a little.\n" +
		"Black tea wants water that is still boiling, and a longer time.\n"
	binary = "\x7fELF\x02\x01\x00\x00\x00\x00\x00\x00\x00\x00"
)

func packed(content string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = io.WriteString(w, content)
	_ = w.Close()
	return out.String()
}

// typeOf reads a file both as a stream and from any place, and returns its type, or "" if it is left out.
func typeOf(t *testing.T, f File, content string) doc.Type {
	t.Helper()
	if _, ok := ReaderOf(f); !ok {
		return ""
	}
	var types []doc.Type
	for _, body := range []io.Reader{strings.NewReader(content), bytes.NewBufferString(content)} {
		d, err := Read(t.Context(), f, body, nil)
		if errors.Is(err, doc.ErrUnknownType) || errors.Is(err, doc.ErrBinary) {
			types = append(types, "")
			continue
		} else if err != nil {
			t.Fatalf("%s: %v", f.Name, err)
		}
		types = append(types, d.Type)
		if !slices.ContainsFunc(d.Blocks, func(b doc.Block) bool { return strings.Contains(strings.ToLower(b.Text), "steep") }) {
			t.Errorf("%s lost its text: %+v", f.Name, d)
		}
	}
	if types[0] != types[1] {
		t.Errorf("%s is read as %v", f.Name, types)
	}
	return types[0]
}

func TestFilesAreKnownByNameOrContent(t *testing.T) {
	for _, test := range []struct {
		names, content string
		plain, asked   doc.Type // by default, and when the user asks for the file
	}{
		{"a.html A.HTM index.html?C=N page.php?id=1 page.php?v=1.5 ?p=3 about index.php", page, doc.HTML, doc.HTML},
		{"list.do?id=1 view.aspx@id=1 index.html.1 index.html.fr", page, doc.HTML, doc.HTML},
		{"app.js?ver=1", "steep(1)", "", doc.Text},
		{"about", "\uFEFF" + page, doc.HTML, doc.HTML},
		{"page.php?id=1", "<meta charset=utf-8>Steep it.", doc.HTML, doc.HTML},
		{"a.md why?.md README.md", words, doc.Markdown, doc.Markdown},
		{"a.txt a.org README readme README.Debian README.1st CHANGELOG changelog.Debian copyright NEWS LICENSE-MIT get?id=1", words, doc.Text, doc.Text},
		{"printf.3 CA.pl.1ssl ld.so.8 History.3readline", roff, doc.Man, doc.Man},
		{"SubmittingPatches v2.16-ReleaseNotes MORE.STUFF ChangeLog.ips", prose, doc.Text, doc.Text},
		{"reminder", "* Don't forget to steep the tea!", doc.Text, doc.Text},
		{"お茶", "緑茶は少し冷ましたお湯で二分ほど蒸らします。steep", doc.Text, doc.Text},
		{"a.eml a.emlx 17 cur/17.host.org new/1700000000.M1.example.md 1.host:2,RS a.sbd/John.Doe News", letter, doc.Message, doc.Message},
		{"0001-tea.patch cur/17.host", "From 1a2b Mon Sep 17 00:00:00 2001\n" + letter, doc.Message, doc.Message},
		{"new/2024.md cur/1.md", words, doc.Markdown, doc.Markdown},
		{"a.patch new/1.c", words, "", doc.Text},
		{"a.tex", `\section{Tea} Steep it.`, doc.Text, doc.Text},
		{"a.texi", "@chapter Tea\nSteep it.", doc.Text, doc.Text},
		{"a.xml a.sgml", "<article><para>Steep it.</para></article>", doc.Text, doc.Text},
		{"a.ms a.me", ".pp\n.i Steep\nit.\n", doc.Text, doc.Text},
		{"pom.xml view.mm NOTES.DAT Makefile", prose, "", doc.Text},
		{"main.go install.sh History.java changelog.py app.log.1 credentials index.php", words, "", doc.Text},
		{"form.tmpl form.html.erb", page, "", doc.Text},
		{"configure", "#!/bin/sh\n" + prose, "", doc.Text},
		{"Makefile", "# " + strings.ReplaceAll(prose, "\n", "\n# "), "", doc.Text},
		{"libfoo.so.1 a.out ls a.txt", binary, "", ""},
		{"README.png logo", "\x89PNG\r\n\x1a\n", "", ""},
	} {
		for name := range strings.FieldsSeq(test.names) {
			for _, file := range [][2]string{{name, test.content}, {name + ".gz", packed(test.content)}} {
				plain, asked := typeOf(t, File{Name: "dir/" + file[0]}, file[1]), typeOf(t, File{Name: file[0], AnyText: true}, file[1])
				if plain != test.plain || asked != test.asked {
					t.Errorf("%s is %q, and %q when asked for; want %q and %q", file[0], plain, asked, test.plain, test.asked)
				}
			}
		}
	}
}

func TestABulkyFileIsNotFetchedToLearnItsType(t *testing.T) {
	if _, ok := ReaderOf(File{Name: "http://example.org/get", ContentType: "application/octet-stream", Served: true, Bulky: true}); ok {
		t.Error("it is wanted")
	}
}

func TestAServersWordCountsUnlessItIsVague(t *testing.T) {
	for _, test := range []struct {
		path, contentType, content string
		want                       doc.Type
	}{
		{"a.pdf", "text/html", page, doc.HTML},
		{"a.md?raw=1", "Text/Plain; charset=utf-8", words, doc.Markdown},
		{"a.html", "text/plain", words, doc.Text},
		{"a.md", "application/octet-stream", words, doc.Markdown},
		{"a.md.gz", "application/gzip", packed(words), doc.Markdown},
		{"a.md.gz", "text/markdown", words, doc.Markdown},
		{"v1.2", "text/plain", words, doc.Text},
		{"v1.2", "", page, doc.HTML},
		{"ls.1", "text/plain", roff, doc.Man},
		{"a.tar.gz", "application/gzip", packed(words), ""},
		{"a.ipynb", "application/json", `{"cells": [{"source": "steep"}]}`, doc.Notebook},
		{"a.org", "application/vnd.lotus-organizer", words, doc.Text},
		{"a.json", "application/json", words, ""},
		{"download", "application/octet-stream", page, doc.HTML},
		{"SubmittingPatches", "application/octet-stream", prose, doc.Text},
		{"configure", "application/octet-stream", "#!/bin/sh\n" + prose, ""},
		{"a.txt", "image/png", words, ""},
	} {
		f := File{Name: "http://example.org/" + test.path, ContentType: test.contentType, Served: true}
		if got := typeOf(t, f, test.content); got != test.want {
			t.Errorf("%s as %q is %q, want %q", test.path, test.contentType, got, test.want)
		}
	}
}

func TestOnlyTodaysReadersAreCurrent(t *testing.T) {
	for _, name := range []string{"a.html", "a.pdf", "a.warc.gz", "ls.1", "about", "a.png"} {
		if reader, _ := ReaderOf(File{Name: name}); !IsCurrent(reader) {
			t.Errorf("%s: %q is not current", name, reader)
		}
	}
	for _, reader := range []string{"", "html/0", "none/1", "warc/1"} {
		if IsCurrent(reader) {
			t.Errorf("%q is current", reader)
		}
	}
}

func TestNoTwoRowsClaimOneName(t *testing.T) {
	seen := map[string]bool{}
	for _, r := range table {
		for entry := range strings.FieldsSeq(r.extensions + " " + r.mediaTypes) {
			if seen[entry] || listed(mediaExtensions, entry) && r.name != doc.Zip || entry != strings.ToLower(entry) {
				t.Errorf("%s: %q is listed twice, or is not in lower case", r.name, entry)
			}
			seen[entry] = true
		}
	}
}

type endless struct{}

func (endless) Read(p []byte) (int, error) { return len(p), nil }

func TestBombsAndEndlessFilesMeetTheLimit(t *testing.T) {
	bomb := strings.Repeat(packed(strings.Repeat("a ", 1<<19)), 1000)
	for name, body := range map[string]io.Reader{"a.txt.gz": strings.NewReader(bomb), "a.html": endless{}} {
		if _, err := Read(t.Context(), File{Name: name}, body, nil); !errors.Is(err, doc.ErrTooLarge) {
			t.Errorf("%s: got %v", name, err)
		}
	}
	if _, err := Read(t.Context(), File{Name: "app.log.1.gz"}, strings.NewReader(bomb), nil); !errors.Is(err, doc.ErrUnknownType) {
		t.Errorf("a large log: got %v", err)
	}
}

func TestAReadersPanicIsAnError(t *testing.T) {
	r := row{name: "broken", limit: MaxSize, read: func(context.Context, []byte, File) (*doc.Document, error) { panic("oops") }}
	if _, err := r.document(t.Context(), File{}, strings.NewReader(words)); err == nil || !strings.Contains(err.Error(), "oops") {
		t.Errorf("got %v", err)
	}
}
