package text

import (
	"bytes"
	"time"

	"websearch/internal/doc"
)

// headerDate finds the field near the top of a text that gives its date. Each syntax has its own
// signs around the name: "Date:", ":revdate:", "#+DATE:".
func headerDate(text []byte) time.Time {
	const headerSize = 1 << 10
	for line := range bytes.Lines(text[:min(len(text), headerSize)]) {
		name, value, isField := bytes.Cut(bytes.TrimLeft(line, ":#+"), []byte(":"))
		if !isField || len(name) > len("last-modified") || !bytes.HasSuffix(value, []byte("\n")) && len(text) > headerSize {
			continue
		}
		switch string(bytes.ToLower(name)) {
		case "date", "revdate", "created", "published", "updated", "last updated", "last-modified":
			if date := doc.FirstDate(string(value)); !date.IsZero() {
				return date
			}
		}
	}
	return time.Time{}
}
