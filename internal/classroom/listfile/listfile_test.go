package listfile

import (
	"slices"
	"strings"
	"testing"
)

func TestRead(t *testing.T) {
	want := []Line{{1, "a#b"}, {4, "c\td"}}
	for _, file := range []string{
		"a#b\n\n\nc\td",
		"\uFEFFa#b\r\n\r\n# note\r\n\tc\td # note\r\n",
		"a#b\r \r\rc\td\r",
		"a#b\u00A0\n\n\n\uFEFFc\td\n",
	} {
		got, err := Read("list", strings.NewReader(file))
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("%q: got %v, %v", file, got, err)
		}
	}
}

func TestReadRefuses(t *testing.T) {
	for file, want := range map[string]string{
		"a\nb\x00":                     "list:2: not a text file",
		strings.Repeat("b", MaxSize+1): "list: a list may be no larger than 64 MiB",
	} {
		if _, err := Read("list", strings.NewReader(file)); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add("a #b\r\n\rc")
	f.Fuzz(func(t *testing.T, file string) {
		lines, _ := Read("list", strings.NewReader(file))
		last := 0
		for _, line := range lines {
			if line.Number <= last || line.Text == "" || strings.ContainsAny(line.Text, "\r\n") {
				t.Fatalf("bad line %+v after line %d", line, last)
			}
			last = line.Number
		}
	})
}
