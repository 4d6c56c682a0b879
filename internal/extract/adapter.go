package extract

import "websearch/internal/doc"

// ToDoc converts to the document model.
func ToDoc(old *Document) *doc.Document {
	d := &doc.Document{Title: old.Name(), Lang: old.Lang, Base: old.Base,
		Hints: doc.Hints{Canonical: old.Canonical, Refresh: old.Refresh, NoIndex: old.NoIndex, NoFollow: old.NoFollow}}
	for _, l := range old.Links {
		d.Links = append(d.Links, doc.Link{Href: l.Href, Text: l.Text, NoFollow: l.NoFollow})
	}
	for _, b := range old.Blocks {
		n := doc.Block{Text: b.Text, Continued: b.Continued, Hidden: b.Hidden}
		if b.ID != "" {
			n.Anchors = []string{b.ID}
		}
		switch b.Kind {
		case Code:
			n.Kind = doc.Code
		case Heading:
			n.Kind, n.Level = doc.Heading, 2
		case Term:
			n.Kind = doc.Term
		case LinkList:
			n.Spans = []doc.Span{{Style: doc.Hyper, End: int32(len(b.Text)), Href: "."}}
		case Footer:
			n.Role = doc.Frame
		case Nav:
			n.Role = doc.Menu
		case RowLabel:
			n.Opens = []doc.Container{{Shape: doc.Table}, {Shape: doc.Row}, {Shape: doc.Cell}}
		}
		d.Blocks = append(d.Blocks, n)
	}
	return d
}

// FromDoc converts from the document model.
func FromDoc(d *doc.Document) *Document {
	old := &Document{Title: d.Title, Lang: d.Lang}
	for _, b := range d.Blocks {
		n, linked := Block{Text: b.Text, Continued: b.Continued, Hidden: b.Hidden}, 0
		for _, s := range b.Spans {
			if s.Style == doc.Hyper {
				linked += int(s.End - s.Start)
			}
		}
		switch k := len(b.Opens); {
		case b.Text == "":
			continue
		case b.Role == doc.Menu:
			n.Kind = Nav
		case b.Role == doc.Frame:
			n.Kind = Footer
		case b.Kind == doc.Code:
			n.Kind = Code
		case b.Kind == doc.Heading:
			n.Kind = Heading
		case linked*10 >= len(b.Text)*8:
			n.Kind = LinkList
		case b.Kind == doc.Term:
			n.Kind = Term
		case k >= 2 && b.Opens[k-2].Shape == doc.Row && b.Opens[k-1].Shape == doc.Cell && len(b.Text) <= longestRowLabel:
			n.Kind = RowLabel
		}
		if len(b.Anchors) > 0 && (n.Kind == Heading || n.Kind == Term) {
			n.ID = b.Anchors[0]
		}
		old.Blocks = append(old.Blocks, n)
	}
	return old
}
