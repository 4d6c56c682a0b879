package decode

import (
	"bytes"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestTextIsReadRightOrComesWithAWarning(t *testing.T) {
	const tea = "\xf7\xe0\xe9" // in windows-1251
	padding := strings.Repeat(" ", 2000)
	for _, c := range []struct{ name, body, contentType, ending, warning string }{
		{"empty", "", "text/html; charset=koi8-r", "", ""},
		{"UTF-8 mark", "\xef\xbb\xbfpère", "text/html; charset=koi8-r", "père", ""},
		{"UTF-16 mark", "\xff\xfep\x00\xe8\x00", "", "pè", ""},
		{"header", tea, `text/html; Charset="windows-1251"`, "чай", ""},
		{"untidy header", tea, "text/html;; charset=windows-1251", "чай", ""},
		{"meta", "<meta charset=windows-1251>" + tea, "text/html", "чай", ""},
		{"late meta", padding + `<META http-equiv=content-type content="text/html; charset=gbk">` + "\xb2\xe8", "", "茶", ""},
		{"XML declaration", `<?xml version="1.0" encoding='windows-1251'?>` + tea, "", "чай", ""},
		{"seven bits", "<meta charset=iso-2022-jp>\x1b$BCc\x1b(B", "", "茶", ""},
		{"late accent", padding + "père", "", "père", ""},
		{"UTF-8 served as Latin-1", "père", "text/html; charset=iso-8859-1", "père", ""},
		{"stray byte", "père \xff fils", "", "père \uFFFD fils", "not valid UTF-8"},
		{"wrongly declared", tea, "text/html; charset=utf-8", "\uFFFD", "not valid UTF-8"},
		{"undeclared Latin-1", "p\xe8re", "", "père", "windows-1252"},
		{"undeclared GBK", "\xc2\xcc\xb2\xe8\xba\xdc\xba\xc3\xba\xc8", "", "", "windows-1252"},
		{"unknown name", tea, "text/html; charset=nonesuch", "", "no known encoding"},
	} {
		text, warning := HTML([]byte(c.body), c.contentType)
		if !strings.HasSuffix(string(text), c.ending) || strings.HasPrefix(string(text), "\uFEFF") ||
			!strings.Contains(warning, c.warning) || (warning == "") != (c.warning == "") {
			t.Errorf("%s: got %q, with warning %q", c.name, text, warning)
		}
	}
}

func TestMetaTagInPlainTextIsOnlyAnExample(t *testing.T) {
	if text, _ := Plain([]byte("<meta charset=koi8-r> p\xe8re"), ""); !strings.HasSuffix(string(text), "père") {
		t.Errorf("got %q", text)
	}
}

func FuzzHTML(f *testing.F) {
	f.Add([]byte("<meta charset=shift_jis>\x83"), "")
	f.Add([]byte("\xff\xfea"), "text/html; charset=utf-8")
	f.Fuzz(func(t *testing.T, body []byte, contentType string) {
		if text, _ := HTML(body, contentType); !utf8.Valid(text) {
			t.Errorf("not UTF-8: %q", text)
		}
	})
}

func TestADeclarationInACommentDoesNotCount(t *testing.T) {
	text, warning := HTML([]byte("<!-- <meta charset=koi8-r>\n--><meta charset=windows-1251>\xf5\xeb\xe5\xe1"), "")
	if !bytes.HasSuffix(text, []byte("хлеб")) || warning != "" {
		t.Errorf("got %q, %q", text, warning)
	}
}
