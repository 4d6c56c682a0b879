package main

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"websearch/scripts/internal/judge"
)

func TestNDCGDiscountsLaterResults(t *testing.T) {
	q := judge.Query{Pages: []string{"a b.html", "c.html"}}
	got := q.NDCG([]string{"file:///x/abc.html", "file:///x/a%20b.html"})
	if want := (1 / math.Log2(3)) / (1 + 1/math.Log2(3)); math.Abs(got-want) > 1e-9 {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestEveryFormOfSetIsScored(t *testing.T) {
	root := t.TempDir()
	for name, content := range map[string]string{
		"docs/git-doc/git-add.html":   "<p>Stage a file.",
		"sets/git-tasks.tsv":          "\ufeffstage\tgit-add.html\r\n\r\nnonesuch\tgit-add.html\r\n",
		"sets/typed.tsv":              "git\tstage\tgit-add.html\n",
		"sets/birds/pages/heron.html": "<p>The heron eats fish.",
		"sets/birds/questions.tsv":    "what does a heron eat\theron.html\tfish\nheron\theron.html\tfrogs\n",
	} {
		path := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	var out strings.Builder
	o := options{docs: filepath.Join(root, "docs"), only: "*"}
	if err := o.run(&out, []string{filepath.Join(root, "sets")}); err != nil {
		t.Fatal(err)
	}
	table := strings.Join(strings.Fields(out.String()), " ")
	for _, want := range []string{
		"| birds | 2 | 1.000 | 1.000 | 100.0% | 50.0% |", "| git-tasks | 2 | 0.500 | 0.500 | 50.0% | |", "| typed | 1 | 1.000 |",
	} {
		if !strings.Contains(table, want) {
			t.Errorf("no %s in\n%s", want, out.String())
		}
	}
}
