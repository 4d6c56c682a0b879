package extract

import (
	"strings"
	"testing"
)

func TestCostlyMarkdownIsReadAsPlainText(t *testing.T) {
	repeat := strings.Repeat
	for name, body := range map[string]func(n int) string{
		"quotations":  func(n int) string { return repeat(">", n) + " a" },
		"lists":       func(n int) string { return repeat("1. ", n) + "a" },
		"emphasis":    func(n int) string { return repeat("**", n) + "a" + repeat("**", n) },
		"table":       func(n int) string { return repeat("|a", n) + "\n" + repeat("|-", n) + "\n" + repeat("x\n", n) },
		"references":  func(n int) string { return "[a]: " + repeat("x", 20*n) + "\n\n" + repeat("[a] ", n) },
		"definitions": func(n int) string { return repeat("[a]: b\n", 20*n) },
	} {
		for n, want := range map[int]Kind{30: Heading, 1000: Code} {
			doc, err := Markdown([]byte(body(n) + "\n\n# End"))
			if err != nil {
				t.Fatal(err)
			}
			if last := doc.Blocks[len(doc.Blocks)-1]; last.Kind != want || !strings.HasSuffix(last.Text, "End") {
				t.Errorf("%s of size %d ends with %+v", name, n, last)
			}
		}
	}
}
