package printable

import "testing"

func TestString(t *testing.T) {
	for text, want := range map[string]string{
		"café 100% \uFFFD":  "café 100% \uFFFD",
		"a\x1b[2J\n\tb\x7f": "a%1B[2J%0A%09b%7F",
		"\u009b \x9b é":     "%C2%9B %9B é",
	} {
		if got := String(text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}
