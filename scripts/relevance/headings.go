package main

import (
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"websearch/scripts/internal/judge"
)

// headingSets asks for each heading of Debian's policy manual, if that is installed. The headings
// come from its web pages, so they owe nothing to how the PDF and the EPUB are read.
func (o options) headingSets() ([]set, error) {
	folder := filepath.Join(o.docs, "debian-policy")
	if !exists(folder) {
		return nil, nil
	}
	headings, err := headingsIn(filepath.Join(folder, "policy.html"))
	if err != nil {
		return nil, err
	}
	unpacked := filepath.Join(o.work, "unpacked", "policy")
	pdf := filepath.Join(unpacked, "policy.pdf")
	if err := makeOnce(unpacked, func() error { return gunzip(filepath.Join(folder, "policy.pdf.gz"), pdf) }); err != nil {
		return nil, err
	}
	var sets []set
	for _, path := range []string{pdf, filepath.Join(folder, "policy.epub")} {
		name := "headings-" + strings.TrimPrefix(filepath.Ext(path), ".")
		p := part{corpus: corpus{name, []source{{path: path}}}}
		for _, heading := range headings {
			p.queries = append(p.queries, judge.Query{Text: heading, Pages: []string{filepath.Base(path)}, Section: heading})
		}
		sets = append(sets, set{name, []part{p}})
	}
	return sets, nil
}

// headingsIn returns the numbered headings of three or more words in Sphinx's pages, without their numbers.
func headingsIn(folder string) (headings []string, err error) {
	pages, err := filepath.Glob(filepath.Join(folder, "*.html"))
	if err != nil {
		return nil, err
	}
	for _, page := range pages {
		data, err := os.ReadFile(page)
		if err != nil {
			return nil, err
		}
		root, err := html.Parse(strings.NewReader(string(data)))
		if err != nil {
			return nil, err
		}
		for node := range root.Descendants() {
			switch node.DataAtom {
			case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
				words := strings.Fields(strings.TrimSuffix(textOf(node), "¶"))
				if len(words) > 3 && strings.HasSuffix(words[0], ".") {
					headings = append(headings, strings.Join(words[1:], " "))
				}
			}
		}
	}
	return headings, nil
}

func textOf(node *html.Node) string {
	var text strings.Builder
	for inner := range node.Descendants() {
		if inner.Type == html.TextNode {
			text.WriteString(inner.Data)
		}
	}
	return text.String()
}

func gunzip(from, to string) error {
	file, err := os.Open(from)
	if err != nil {
		return err
	}
	defer file.Close()
	reader, err := gzip.NewReader(file)
	if err != nil {
		return err
	}
	data, err := io.ReadAll(reader)
	if err != nil {
		return err
	}
	return os.WriteFile(to, data, 0o600)
}
