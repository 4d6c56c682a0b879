package classic

import (
	"slices"
	"strings"
	"testing"
)

func termList(page Page) []string {
	var list []string
	for term := range page.Terms {
		list = append(list, string(term))
	}
	return list
}

// The wants are what Python prints.
func TestText(t *testing.T) {
	for _, c := range []struct{ piece, python2, python3 string }{
		{"\u2003\x1c a\nb\u0085\u00A0", "a\nb", `b'a\nb'`},
		{"it's", "it's", `b"it's"`},
		{`"it's" \`, `"it's" \`, `b'"it\'s" \\'`},
		{"a\t\r\v\x7fb", "a\t\r\v\x7fb", `b'a\t\r\x0b\x7fb'`},
		{"é😀\xe2\x80x\u200B", "????x?", `b'????x?'`},
	} {
		for dialect, want := range map[Dialect]string{Python2: c.python2, Python3: c.python3} {
			if got := string(dialect.appendPiece(dialect.appendPiece(nil, []byte("\u3000")), []byte(c.piece))); got != want+"\n" {
				t.Errorf("%s, %q: got %q, want %q", dialect, c.piece, got, want)
			}
		}
	}
}

func TestEncodings(t *testing.T) {
	for _, c := range []struct{ name, body, python2, python3 string }{
		{"a second byte that is a letter", "<meta charset=shift_jis>\x83\x41x", "x", "b ax"},
		{"declared late", strings.Repeat(" ", 2000) + "<meta charset=shift_jis>\x83\x41x", "x", "b ax"},
		{"UTF-8 mark", "\uFEFF<!DOCTYPE html>", "html", "b"},
		{"UTF-16 mark", "\xff\xfea\x00<\x00p\x00>\x00c\x00", "a c", "b a p c"},
		{"a no-break space alone", "<meta charset=latin1><p>\xa0<p>x", "x", "b b x"},
	} {
		for dialect, want := range map[Dialect]string{Python2: c.python2, Python3: c.python3} {
			if got := strings.Join(termList(dialect.Page([]byte(c.body))), " "); got != want {
				t.Errorf("%s, %s: got %q, want %q", c.name, dialect, got, want)
			}
		}
	}
}

func TestTextIsCut(t *testing.T) {
	for _, c := range []struct {
		name, body string
		letters    int
		cut        bool
	}{
		{"just fits", strings.Repeat("a", maxText-1), maxText - 1, false},
		{"one word", strings.Repeat("a", 300_000), maxText, true},
		{"declared UTF-8", "<meta charset=utf-8>é" + strings.Repeat("a", maxText), maxText - 1, true},
		{"undeclared is windows-1252", "é" + strings.Repeat("a", maxText), maxText - 2, true},
	} {
		page := Python2.Page([]byte(c.body + "<a href=http://past.test/>"))
		if got := termList(page); len(got) != 1 || len(got[0]) != c.letters || (len(page.Warnings) > 0) != c.cut {
			t.Errorf("%s: %d terms of %d letters, warnings %q", c.name, len(got), len(strings.Join(got, "")), page.Warnings)
		}
		if !slices.Equal(page.Links, []string{"http://past.test/"}) {
			t.Errorf("%s: links %q", c.name, page.Links)
		}
	}
}

func TestOnlyLinksToOtherPagesCountAsRelative(t *testing.T) {
	for href, want := range map[string]bool{
		"a.html": true, "/a:b": true, "//b.test/": true, "?page=2": true,
		"": false, "#top": false, "mailto:a@b.test": false, "http://a.test/": false,
	} {
		if got := Python2.Page([]byte(`<a href="` + href + `">`)).SkippedRelative; got != want {
			t.Errorf("%q: got %v", href, got)
		}
	}
}
