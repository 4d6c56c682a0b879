package markdown

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"websearch/internal/doc"
	"websearch/internal/format/html"
)

// longestCanvas is far above a board that a person could arrange, and bounds the memory of its cards.
const longestCanvas = 8 << 20

// A card is a node of a board in the JSON Canvas format, or an edge between two.
type card struct {
	Text, File, Subpath, URL, Label string
	X, Y                            float64
}

// ReadCanvas reads one of Obsidian's boards: its cards from the top down, and then the labels of its arrows.
func ReadCanvas(ctx context.Context, text []byte) (*doc.Document, error) {
	if len(text) > longestCanvas {
		return nil, fmt.Errorf("%w of %d MB", doc.ErrTooLarge, longestCanvas>>20)
	}
	d := &doc.Document{Type: doc.Markdown}
	if len(trim(text)) == 0 { // as a new board is saved
		return d, nil
	}
	var board struct{ Nodes, Edges []card }
	if err := json.Unmarshal(text, &board); err != nil {
		return nil, fmt.Errorf("is damaged, or not a canvas: %w", err)
	}
	slices.SortStableFunc(board.Nodes, func(a, b card) int { return cmp.Or(cmp.Compare(a.Y, b.Y), cmp.Compare(a.X, b.X)) })
	p := parser{ctx: ctx, b: new(doc.Builder)}
	for _, c := range board.Nodes {
		p.b.Add(doc.Heading, 2, c.Label) // of a group
		p.writeCardLink(c)
		p.endTags = nil
		if err := p.parse([]byte(c.Text)); err != nil {
			return nil, err
		}
	}
	for _, edge := range board.Edges {
		p.b.Add(doc.Paragraph, 0, edge.Label)
	}
	d.Blocks, d.Links, d.Keywords = p.b.Finish(), p.b.Links(), p.tags
	return d, nil
}

func (p *parser) writeCardLink(c card) {
	styled := func(style doc.Style, href, text string) {
		p.b.Push(style, href)
		p.b.Text(text)
		p.b.Pop()
	}
	switch name := strings.TrimSuffix(c.File, ".md") + c.Subpath; {
	case isPicture(c.File):
		source, text := html.PictureSource(asAddress(c.File))
		styled(doc.Image, source, text)
	case c.File != "":
		styled(doc.NameLink, name, name)
	case c.URL != "":
		styled(doc.Hyper, c.URL, c.URL)
	}
	p.b.End()
}
