package format

import (
	"context"

	"websearch/internal/doc"
	"websearch/internal/format/man"
)

func readMan(ctx context.Context, data []byte, f File) (*doc.Document, error) {
	text, err := decodePlain(data, f.ContentType)
	if err != nil {
		return nil, err
	}
	return man.Read(ctx, text)
}
