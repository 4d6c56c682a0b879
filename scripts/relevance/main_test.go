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

func TestAHeadingIsRightOnlyInItsOwnSection(t *testing.T) {
	folder := t.TempDir()
	page := `<h1><span>3. </span>Binary packages<a>¶</a></h1><h2>Table of the contents</h2><h2><span>3.1. </span>The <code>name</code> field<a>¶</a></h2>`
	if err := os.WriteFile(filepath.Join(folder, "a.html"), []byte(page), 0o600); err != nil {
		t.Fatal(err)
	}
	headings, err := headingsIn(folder)
	if err != nil || len(headings) != 1 || headings[0] != "The name field" {
		t.Fatalf("got %q, %v", headings, err)
	}
	response := judge.Response{Results: []judge.Result{{URL: "a", Section: "3.2 The name"}, {URL: "b", Section: "3.1 The Name field"}}}
	if got := response.Within(headings[0]).URLs(); len(got) != 1 || got[0] != "b" {
		t.Errorf("got %q", got)
	}
}

func TestEveryFormOfSetIsScored(t *testing.T) {
	root := t.TempDir()
	for name, content := range map[string]string{
		"docs/git-doc/git-add.html":          "<p>Stage a file with git.",
		"sets/git-tasks.tsv":                 "\ufeffstage\tgit-add.html\r\n\r\nnonesuch\tgit-add.html\r\n",
		"docs/postgresql-doc-15/html/a.html": "<p>Stage a table.",
		"docs/python3.11/html/a.html":        "<p>Stage a module.",
		"sets/man-tasks/pages/a.txt":         "Stage a command.",
		"sets/man-tasks/questions.tsv":       "command\ta.txt\n",
		"sets/typed.tsv":                     "git\tstage\tgit-add.html\n",
		"sets/birds/pages/heron.html":        "<p>The heron eats fish.",
		"sets/birds/questions.tsv":           "what does a heron eat\theron.html\tfish\nheron\theron.html\tfrogs\n",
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
		"| mixed-typed | 1 | 1.000 |", "| installed-git-tasks | 2 | 0.500 |",
	} {
		if !strings.Contains(table, want) {
			t.Errorf("no %s in\n%s", want, out.String())
		}
	}
}
