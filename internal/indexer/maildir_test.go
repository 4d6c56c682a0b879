package indexer

import (
	"testing"

	"websearch/internal/doc"
	"websearch/internal/source"
)

func TestAChangeOfFlagsErasesNothing(t *testing.T) {
	message := func(path string, text byte) *source.Page {
		page := &source.Page{URL: "file:///mail/" + path, Text: doc.ID{text}, ByName: text != 0}
		page.Edit().From = "a@example.org"
		return page
	}
	for name, test := range map[string]struct {
		before, after *source.Page
		removes       bool
	}{
		"read":            {message("new/1.host", 1), message("cur/1.host:2,S", 1), false},
		"deleted":         {message("cur/1.host:2,S", 1), message("cur/1.host:2,ST", 0), true},
		"another message": {message("cur/1.host:2,S", 1), message("cur/2.host:2,S", 1), true},
		"another text":    {message("cur/1.host:2,", 1), message("cur/1.host:2,S", 2), true},
		"no Maildir":      {message("a/secret.eml", 1), message("b/secret.eml", 1), true},
	} {
		if got := removesAny([]change{{before: test.before}, {after: test.after}}); got != test.removes {
			t.Errorf("%s: got %v", name, got)
		}
	}
}
