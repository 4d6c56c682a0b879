package lab

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"go.uber.org/goleak"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func TestWords(t *testing.T) {
	for text, want := range map[string]string{
		`"Don't," (extra-VIRGIN)... -- $5 C++`: "don't extra-virgin 5 c",
		"«ЧАЙ»\u00A0¿Qué?\u3000「茶」。":           "чай qué 茶",
		"(🍵) °C, 5€ +é+":                       "🍵 °c 5€ é",
		"ΟΔΟΣ οδος हिन्दी।":                    "οδος οδος हिन्दी",
		"pe\u0300re Daten\u00ADbank \uFEFFtea": "père datenbank tea",
	} {
		if got := strings.Join(wordList(text), " "); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func FuzzASCIIPathAgreesWithUnicode(f *testing.F) {
	f.Add("(Don't_\x01")
	f.Fuzz(func(t *testing.T, token string) {
		if strings.Contains(token, " ") || utf8.RuneCountInString(token) != len(token) {
			return
		}
		if got, want := string(appendWord([]byte("x"), []byte(token))), "x"+unicodeWord(token); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}

func TestLongLinesAreDividedAtWhiteSpace(t *testing.T) {
	text := strings.Repeat("one two\t", 30_000) + strings.Repeat("x", 200_000) + "\nlast"
	var tokens []string
	lastLine := 0
	err := eachLine("text", strings.NewReader(text), func(part []byte, line int) error {
		tokens, lastLine = append(tokens, strings.Fields(string(part))...), line
		return nil
	})
	if err != nil || lastLine != 2 || !slices.Equal(tokens, strings.Fields(text)) {
		t.Errorf("%d tokens on %d lines: %v", len(tokens), lastLine, err)
	}
}
