package decode

import (
	"io"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestPage(t *testing.T) {
	padding := strings.Repeat(" ", 2000)
	for _, c := range []struct{ name, body, contentType, want string }{
		{"empty", "", "", ""},
		{"empty and declared", "", "text/html; charset=koi8-r", ""},
		{"UTF-8 mark", "\xef\xbb\xbfpère", "text/html; charset=latin1", "père"},
		{"UTF-16 mark", "\xff\xfep\x00\xe8\x00", "", "pè"},
		{"header", "\xf7\xe0\xe9", "text/html; charset=windows-1251", "чай"},
		{"meta", "<meta charset=windows-1251>\xf7\xe0\xe9", "text/html", "<meta charset=windows-1251>чай"},
		{"meta is believed", "<meta charset=latin1>\xc3\xa9", "", "<meta charset=latin1>Ã©"},
		{"late accent in UTF-8", padding + "père", "", padding + "père"},
		{"late accent in Latin-1", padding + "p\xe8re", "", padding + "père"},
		{"damaged UTF-8", "é" + padding + "\xff", "", "é" + padding + "\uFFFD"},
	} {
		if got := string(Page([]byte(c.body), c.contentType)); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestPageDoesNotCopyUTF8(t *testing.T) {
	for _, page := range []string{"plain", "père et fils", "<meta charset=utf-8>père"} {
		body := []byte(page)
		if got := Page(body, "text/html"); &got[0] != &body[0] {
			t.Errorf("%q was copied", page)
		}
	}
}

func TestText(t *testing.T) {
	for _, file := range []string{"é\n", "\xef\xbb\xbfé\n", "\xff\xfe\xe9\x00\n\x00", "\xfe\xff\x00\xe9\x00\n"} {
		got, err := io.ReadAll(Text(strings.NewReader(file)))
		if err != nil || string(got) != "é\n" {
			t.Errorf("%q: got %q, %v", file, got, err)
		}
	}
}

func FuzzPage(f *testing.F) {
	f.Add([]byte("<meta charset=shift_jis>\x83"), "")
	f.Add([]byte("\xff\xfea"), "text/html; charset=utf-8")
	f.Fuzz(func(t *testing.T, body []byte, contentType string) {
		if got := Page(body, contentType); !utf8.Valid(got) {
			t.Errorf("not UTF-8: %q", got)
		}
	})
}
