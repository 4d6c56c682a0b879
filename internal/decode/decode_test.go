package decode

import (
	"io"
	"strings"
	"testing"
)

func TestUTF8IsNotCopied(t *testing.T) {
	for _, page := range []string{"plain", "père et fils", "<meta charset=utf-8>père"} {
		body := []byte(page)
		if got, _ := HTML(body, "text/html"); &got[0] != &body[0] {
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
