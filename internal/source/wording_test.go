package source

import (
	"strings"
	"testing"

	"websearch/internal/doc"
)

func saying(text string) *doc.Document { return &doc.Document{Blocks: []doc.Block{{Text: text}}} }

func TestDigestIgnoresWhatAServerFillsIn(t *testing.T) {
	plain := DigestOf("http://a.test/", saying("Nothing for today"))
	for text, same := range map[string]bool{
		"TODAY, nothing for":                                            true,
		"Nothing for today, 5th 12:30 9f86d081 x7Kq2mP9":                true,
		"Nothing for /birds/heron today":                                true,
		"Nothing for tomorrow":                                          false,
		"Nothing for today, utf8":                                       false,
		"Nothing for today " + strings.Repeat("9f86d081 ", mostCodes+1): false,
	} {
		if got := DigestOf("http://a.test/birds/heron", saying(text)); (got.Wording == plain.Wording) != same {
			t.Errorf("%q: the same wording is %v", text, !same)
		}
	}
}

func BenchmarkDigest(b *testing.B) {
	text := strings.Repeat("The planner chooses an index when version 15 of the table has few matching rows. ", 100)
	b.SetBytes(int64(len(text)))
	for d := saying(text); b.Loop(); {
		DigestOf("http://a.test/docs/15/sql-select.html", d)
	}
}
