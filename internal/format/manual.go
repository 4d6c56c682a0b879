package format

import (
	"context"

	"websearch/internal/doc"
	"websearch/internal/format/man"
)

// readMan reads a file that is named like a man page, as syslog.1 and notes-2.1 are too.
func readMan(ctx context.Context, data []byte, f File) (*doc.Document, error) {
	if !man.IsPage(data) {
		if !f.AnyText && !f.Served {
			return nil, doc.ErrUnknownType
		}
		d, err := readText(ctx, data, f)
		if err == nil {
			d.Type = doc.Text
		}
		return d, err
	}
	text, err := decodePlain(data, f.ContentType)
	if err != nil {
		return nil, err
	}
	return man.Read(ctx, text)
}
