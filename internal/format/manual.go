package format

import (
	"context"

	"websearch/internal/doc"
	"websearch/internal/format/man"
)

func readMan(ctx context.Context, data []byte, f File) (*doc.Document, error) {
	return readPlain(ctx, man.Read, data, f)
}
