package main

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// layers lists the folders of internal from the top down, as docs/architecture.md does. A package
// imports from its own folder, and from later rows.
var layers = [][]string{
	{"cli"},
	{"classroom", "web", "mcp"},
	{"export", "opensearch"},
	{"search"},
	{"indexer"},
	{"rank"},
	{"walk"},
	{"index"},
	{"source"},
	{"format"},
	{"query"},
	{"analyze"},
	{"doc"},
	{"fetch", "decode", "htmltoken"},
	{"weburl", "parallel", "printable", "version", "fakeprose"},
}

// only narrows that for the folders that must stay apart from some below them.
var only = map[string][]string{
	"index":     {"doc", "weburl"},
	"rank":      {"walk", "index", "query", "analyze", "doc"},
	"search":    {"rank", "walk", "index", "query", "analyze", "doc", "weburl", "parallel"},
	"classroom": {"source/site/robots", "fetch", "decode", "htmltoken", "weburl", "parallel", "printable", "version"},
}

func TestImportsPointDown(t *testing.T) {
	listing, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "websearch/internal/...").Output()
	if err != nil {
		t.Fatal(err)
	}
	const root = "websearch/internal/"
	place := func(path string) (folder string, layer int) {
		folder, _, _ = strings.Cut(path, "/")
		return folder, slices.IndexFunc(layers, func(row []string) bool { return slices.Contains(row, folder) })
	}
	for line := range strings.Lines(string(listing)) {
		paths := strings.Fields(line)
		from, fromLayer := place(strings.TrimPrefix(paths[0], root))
		if fromLayer < 0 {
			t.Errorf("%s is in no layer", paths[0])
		}
		for _, path := range paths[1:] {
			path, ours := strings.CutPrefix(path, root)
			to, toLayer := place(path)
			if !ours || to == from {
				continue
			}
			allowed, narrowed := only[from]
			if toLayer <= fromLayer || narrowed && !slices.Contains(allowed, to) && !slices.Contains(allowed, path) {
				t.Errorf("%s imports %s", paths[0], path)
			}
		}
	}
}
