package classic

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func TestURLFileAsPeopleSaveIt(t *testing.T) {
	want := []Start{{"http://a.test/#é", 3}, {"b.test", -1}}
	windows := "http://a.test/#é 3\r\nb.test -1\r\n"
	utf16 := func(order unicode.Endianness) string {
		file, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(windows)
		return file
	}
	for name, file := range map[string]string{
		"clean":                "http://a.test/#é 3\nb.test -1\n",
		"Windows":              "\uFEFF" + windows,
		"UTF-16LE":             utf16(unicode.LittleEndian),
		"UTF-16BE":             utf16(unicode.BigEndian),
		"tabs and blank lines": "\n\thttp://a.test/#é\t\t3 \n \n\nb.test\t-1",
		"comments":             "# my sites\nhttp://a.test/#é 3 # first\n  #c.test 1\nb.test -1\n",
		"any white space":      "http://a.test/#é\n+3 b.test -1",
	} {
		if got, err := ReadStarts("urls", strings.NewReader(file)); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
	}
}

func TestMalformedEntryNamesItsLine(t *testing.T) {
	for file, want := range map[string]string{
		"a 1\n\nb":                   `urls:3: "b" has no hop limit`,
		"a\nb 1\n":                   `urls:1: "a" has no hop limit`,
		"a 1\nb 2.5\n":               `urls:2: the hop limit of "b" must be a whole number, not "2.5"`,
		"a 99999999999999999999999x": `urls:1: the hop limit of "a" must be a whole number`,
		"a 1\n3 b\n":                 `urls:2: found the number 3 where a URL should be`,
		"a\x00 \x001\x00":            `urls:1: not a text file`,
	} {
		if _, err := ReadStarts("urls", strings.NewReader(file)); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", file, err, want)
		}
	}
}

func FuzzReadStarts(f *testing.F) {
	f.Add("http://a.test/ 3\r\n# note\nb -1")
	f.Fuzz(func(t *testing.T, file string) {
		starts, err := ReadStarts("urls", strings.NewReader(file))
		if err != nil {
			return
		}
		var clean strings.Builder
		for _, start := range starts {
			fmt.Fprintf(&clean, " %s %d\n", start.URL, start.Hops)
		}
		if again, err := ReadStarts("urls", strings.NewReader(clean.String())); err != nil || !slices.Equal(again, starts) {
			t.Errorf("%v reads back as %v, %v", starts, again, err)
		}
	})
}
