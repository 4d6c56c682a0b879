// Package notebook reads Jupyter notebooks, of nbformat 3 and 4.
package notebook

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"websearch/internal/doc"
	"websearch/internal/format/markdown"
)

// maxText limits the cells and outputs that are kept. Pictures, which are most of a file, are not.
const maxText = 8 << 20

type notebook struct {
	Cells      list[cell]
	Worksheets list[worksheet] // nbformat 3
	Metadata   struct{ Title, Date, Created lines }
}

type worksheet struct{ Cells list[cell] }

type cell struct {
	Type    string `json:"cell_type"`
	Source  lines
	Outputs list[output]

	Input lines // nbformat 3
	Level int   // of its heading cells
}

// Read reads a notebook from its JSON.
func Read(ctx context.Context, data []byte) (*doc.Document, error) {
	n, err := parse(data)
	if err != nil {
		return nil, err
	}
	for _, sheet := range n.Worksheets {
		n.Cells = append(n.Cells, sheet.Cells...)
	}
	var b doc.Builder
	size := 0
	for _, c := range n.Cells {
		outputs := c.shortOutputs(ctx)
		if size += len(c.Source) + len(c.Input) + len(outputs); size > maxText {
			return nil, fmt.Errorf("%w of %d MB of text", doc.ErrTooLarge, maxText>>20)
		}
		if err := cmp.Or(ctx.Err(), c.write(ctx, &b)); err != nil {
			return nil, err
		}
		b.Open(doc.Container{Shape: doc.Quote}) // sets an output apart from its code
		b.Add(doc.Code, 0, outputs)
		b.Close()
	}
	d := &doc.Document{Type: doc.Notebook, Title: doc.Line(string(n.Metadata.Title)), Blocks: b.Finish()}
	if len(d.Blocks) == 0 {
		return nil, doc.ErrNoText
	}
	header := n.Cells[0].frontMatter(ctx)
	d.Title, d.Links = cmp.Or(d.Title, header.Title, firstHeading(d.Blocks)), b.Links()
	d.Date = cmp.Or(doc.FirstDate(string(n.Metadata.Date), string(n.Metadata.Created)), header.Date)
	return d, nil
}

func parse(data []byte) (n notebook, err error) {
	if data = bytes.TrimPrefix(data, []byte("\uFEFF")); len(bytes.TrimSpace(data)) == 0 {
		return n, doc.ErrEmpty
	}
	err = json.Unmarshal(data, &n)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		line := 1 + bytes.Count(data[:min(int(syntax.Offset), len(data))], []byte("\n"))
		return n, fmt.Errorf("is damaged at line %d: %w", line, err)
	}
	if err != nil && !errors.Is(err, doc.ErrTooLarge) {
		return n, fmt.Errorf("is not a notebook: %w", err)
	}
	return n, err
}

func (c cell) write(ctx context.Context, b *doc.Builder) error {
	switch source := string(c.Source + c.Input); c.Type {
	case "markdown":
		return markdown.Append(ctx, b, []byte(source))
	case "heading":
		b.Add(doc.Heading, c.Level, source)
	default:
		b.Add(doc.Code, 0, withoutEncoded(source))
	}
	return nil
}

// frontMatter reads the YAML header that Quarto and its like keep in a notebook's first cell.
func (c cell) frontMatter(ctx context.Context) *doc.Document {
	if strings.HasPrefix(string(c.Source), "---") {
		if d, err := markdown.Read(ctx, []byte(c.Source)); err == nil {
			return d
		}
	}
	return new(doc.Document)
}

// firstHeading returns the top heading that a notebook begins with, after any code or badges.
func firstHeading(blocks []doc.Block) string {
	for _, block := range blocks {
		if block.Kind == doc.Heading {
			if block.Level == 1 {
				return doc.Line(block.Text)
			}
			break
		}
	}
	return ""
}
