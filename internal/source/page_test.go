package source

import (
	"testing"
	"unsafe"
)

func TestEditingACopyOfAPageLeavesTheOriginal(t *testing.T) {
	original := &Page{}
	original.Edit().ETag = "old"
	original.Edit().Referrer = "home"
	changed := *original
	changed.Edit().ETag = "new"
	if got := original.Details().ETag; got != "old" {
		t.Errorf("the original's tag is %q", got)
	}
	if got := changed.Details(); got.ETag != "new" || got.Referrer != "home" {
		t.Errorf("the copy has %+v", got)
	}
}

func TestAPageStaysSmall(t *testing.T) {
	if size := unsafe.Sizeof(Page{}); size > 176 {
		t.Errorf("a page takes %d bytes, and so a million take as many MB; does the new field belong in Details?", size)
	}
}

func TestPagesAreFoundByURLAndByPrefix(t *testing.T) {
	pages := Pages{{URL: "a"}, {URL: "a.md"}, {URL: "a/"}, {URL: "a/b"}, {URL: "ab"}}
	if pages.At("a/") != pages[2] || pages.At("a/a") != nil || pages.At("z") != nil {
		t.Error("At finds the wrong page")
	}
	for prefix, want := range map[string]int{"": 5, "a": 5, "a/": 2, "a/b": 1, "a/a": 0, "z": 0} {
		if got := pages.WithPrefix(prefix); len(got) != want {
			t.Errorf("%d pages begin with %q, want %d", len(got), prefix, want)
		}
	}
}
