package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"websearch/internal/format"
)

func TestOurOwnReaderFindsTheHelpInTheManPages(t *testing.T) {
	folder := t.TempDir()
	if err := write(folder); err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{"webSearch.1": "URLFILE", "webSearch-show.1": "--query", "webSearch-search.1": "install*"} {
		page, err := os.ReadFile(filepath.Join(folder, name))
		if err != nil {
			t.Fatal(err)
		}
		d, err := format.Read(t.Context(), format.File{Name: name}, strings.NewReader(string(page)), nil)
		if err != nil {
			t.Fatal(err)
		}
		text := ""
		for _, block := range d.Blocks {
			text += block.Text + "\n"
		}
		if !strings.Contains(text, want) {
			t.Errorf("%s lacks %q:\n%s", name, want, text)
		}
	}
}
