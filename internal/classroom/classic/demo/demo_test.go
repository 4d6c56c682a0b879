package demo

import (
	"io"
	"strings"
	"testing"

	"websearch/internal/classroom/classic"
)

func TestEveryPageIsMetAndEveryQueryFindsOne(t *testing.T) {
	var out strings.Builder
	index, err := Walk(classic.Python2, func(warning string) { t.Error(warning) }).Run(t.Context(), &out)
	if err != nil {
		t.Fatal(err)
	}
	pages, err := web.ReadDir("web")
	if met := strings.Count(out.String(), site); err != nil || met != len(pages) {
		t.Errorf("met %d of %d pages: %v", met, len(pages), err)
	}
	for _, query := range Queries() {
		out.Reset()
		if err := index.Answer(strings.NewReader(query), &out, io.Discard); err != nil || !strings.Contains(out.String(), "\n1. "+site) {
			t.Errorf("%q: got %q, %v", query, out.String(), err)
		}
	}
}
