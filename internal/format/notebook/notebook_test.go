package notebook

import (
	"errors"
	"strings"
	"testing"

	"websearch/internal/doc"
	"websearch/internal/doc/doctest"
)

func withOutputs(outputs string) string {
	return `{"cells": [{"cell_type": "code", "source": "x", "outputs": [` + outputs + `]}]}`
}

var notebooks = []struct{ name, json, want string }{
	{"cells", `{"cells": [{"cell_type": "markdown", "source": ["Some *tea*\n", "here"]}, {"cell_type": "code", "source": ["if a:\n", "  b()"], "outputs": []}]}`,
		"Some <i>tea</i>\nhere|code:if a:\n  b()"},
	{"nbformat 3", `{"worksheets": [{"cells": [{"cell_type": "heading", "level": 2, "source": "Old"}, {"cell_type": "code", "input": "x", "outputs": [{"text": ["1"]}]}]}]}`,
		"h2:Old|code:x|quote(code:1)"},
	{"colours and progress bars", withOutputs(`{"text": "1%\r100%\r\n\u001b[1;31mred\u001b[0m\n"}, {"data": {"text/plain": "42", "application/json": {"a": 1}}}`),
		"code:x|quote(code:100%\nred\n42)"},
	{"errors", withOutputs(`{"ename": "KeyError", "evalue": "'tea'", "traceback": ["long"]}`), "code:x|quote(code:KeyError: 'tea')"},
	{"pictures", withOutputs(`{"data": {"image/png": "iVBORw0K", "text/plain": "<Figure size 640x480>"}}, {"data": {"text/plain": "[<Line2D at 0x7f>]"}}`), "code:x"},
	{"printed base64", withOutputs(`{"text": "data:` + strings.Repeat("iVBO", 100) + ` end"}`), "code:x|quote(code:data:… end)"},
	{"a long output", withOutputs(`{"text": "` + strings.Repeat(`row\n`, 1000) + `"}`), "code:x|quote(code:" + strings.Repeat("row\n", outputLines) + "…)"},
}

func TestCellsAndShortOutputsAreKept(t *testing.T) {
	for _, c := range notebooks {
		d, err := Read(t.Context(), []byte(c.json))
		if err != nil {
			t.Errorf("%s: %v", c.name, err)
		} else if got := doctest.Outline(d.Blocks); got != c.want {
			t.Errorf("%s:\ngot  %q\nwant %q", c.name, got, c.want)
		}
	}
}

func TestOnlyATopHeadingIsTheTitle(t *testing.T) {
	for heading, want := range map[string]string{"# Tea": "Tea", "## Imports": ""} {
		d, err := Read(t.Context(), []byte("\uFEFF"+`{"cells": [{"cell_type": "markdown", "source": "`+heading+`"}]}`))
		if err != nil || d.Title != want {
			t.Errorf("%s gave %+v, %v", heading, d, err)
		}
	}
}

func TestNotebooksWithoutADocumentSayWhy(t *testing.T) {
	for text, want := range map[string]error{
		"":              doc.ErrEmpty,
		`{"cells": []}`: doc.ErrNoText,
		withOutputs(strings.Repeat("{},", maxObjects) + "{}"): doc.ErrTooLarge,
	} {
		if _, err := Read(t.Context(), []byte(text)); !errors.Is(err, want) {
			t.Errorf("%.20q: got %v, want %v", text, err, want)
		}
	}
	if _, err := Read(t.Context(), []byte("{\n\"cells\": [\n<<<<<<< HEAD\n")); err == nil || !strings.Contains(err.Error(), "line 3") {
		t.Errorf("a merge conflict: %v", err)
	}
}

func FuzzRead(f *testing.F) {
	for _, c := range notebooks {
		f.Add(c.json)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if d, err := Read(t.Context(), []byte(text)); err == nil {
			if err := doctest.Check(d); err != nil {
				t.Error(err)
			}
		}
	})
}

func TestHTMLOutputAndDates(t *testing.T) {
	const cells = `"cells": [{"cell_type": "raw", "source": "---\ntitle: Tides\ndate: 2024-03-04\n---"}, {"cell_type": "code", "outputs": [
		{"data": {"text/html": ["<script>x</script><table><tr><th>a<th>b<tr><td>1<td>2"], "text/plain": "<IPython.core.display.HTML object>"}}]}]`
	for metadata, want := range map[string]string{`{}`: "2024-03-04", `{"date": "2 May 2023"}`: "2023-05-02"} {
		d, err := Read(t.Context(), []byte(`{"metadata": `+metadata+", "+cells+"}"))
		if err != nil {
			t.Fatal(err)
		}
		if d.Title != "Tides" || d.Date.Format("2006-01-02") != want || d.Blocks[1].Text != "a | b\n1 | 2" {
			t.Errorf("got %+v", d)
		}
	}
}
