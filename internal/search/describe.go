package search

import (
	"math"
	"strconv"

	"websearch/internal/doc"
	"websearch/internal/index"
	"websearch/internal/query"
	"websearch/internal/rank"
	"websearch/internal/search/passage"
)

// newMarker returns a marker for all but a query's small words.
func newMarker(q *rank.Query, lang string) *passage.Marker {
	clauses, weights := make([]query.Clause, len(q.Clauses)), make([]float32, len(q.Clauses))
	for n, c := range q.Clauses {
		if clauses[n] = c.Clause; !c.Small {
			weights[n] = c.Weight
		}
	}
	return passage.NewMarker(clauses, weights, lang)
}

// roundScore keeps the digits that mean something.
func roundScore(score float64) float64 { return math.Round(score*1e4) / 1e4 }

// describe inflates only the text of a hit's best section, which its score has found already.
func (w *worker) describe(m Matches, typed *query.Query, h *hit) (Result, error) {
	e, marker := &h.entry, w.marker(h.Lang)
	result := Result{
		URL: e.URL, Link: e.URL, Source: h.Source, Type: TypeOf(e), Date: e.Date.String(), Copies: h.copies,
		Inside: e.Inside, From: e.From, Earlier: h.Tier == index.Earlier, LastSeen: e.LastSeen.String(),
		Score:   roundScore(float64(h.score)),
		Missing: labels(typed, m.Query().Clauses, m.Query().Lacks(h.verdict)),
		Folders: e.Folders(),
	}
	if h.Tier == index.NameOnly {
		result.NameOnly, result.Size = true, e.Size
		result.Title, result.Snippet = doc.Line(doc.FileName(e.URL)), AboutFile(e)
		result.TitleMarks = marker.TitleMarks(result.Title)
		return result, nil
	}
	text, err := m.Open(h.Candidate, &w.reader)
	if err != nil {
		return Result{}, err
	}
	text.Fields.Name = doc.NameOf(e.URL)
	result.Title = text.Fields.Heading()
	result.TitleMarks = marker.TitleMarks(result.Title)

	excerpt := w.scorer.Excerpt(h.Evidence, h.verdict)
	var heading *doc.Block
	if excerpt.Heading >= 0 {
		heading = &text.Blocks(excerpt.Heading, excerpt.Heading+1)[0]
	}
	w.blocks = w.blocks[:0]
	for _, stretch := range excerpt.Blocks {
		w.blocks = append(w.blocks, text.Blocks(stretch.From, stretch.To)...)
	}
	p := marker.Choose(w.blocks, heading, h.Type)
	if summary := text.Fields.Description; len(p.Marks) == 0 && summary != "" {
		if own := marker.Choose([]doc.Block{{Text: summary}}, nil, h.Type); len(own.Marks) > 0 && h.verdict.InDescription || p.Block < 0 {
			result.Snippet, result.Marks = own.Snippet, own.Marks
			return result, nil
		}
	}
	if p.Block < 0 {
		return result, nil
	}
	result.Snippet, result.Marks = p.Snippet, p.Marks
	block := &w.blocks[p.Block]
	if result.Page = int(block.Page); h.Type == doc.PDF && block.Page > 0 {
		result.Link += "#page=" + strconv.Itoa(result.Page)
	} else if !excerpt.IsLead {
		result.Link += p.Fragment
	}
	if result.Passage = PassageKey(block.Text); excerpt.IsLead {
		return result, nil
	}
	for i := range w.blocks[:p.Block+1] { // a section may begin with several headings
		if w.blocks[i].Kind == doc.Heading {
			heading = &w.blocks[i]
		}
	}
	if heading != nil {
		result.Section = doc.Line(heading.Text)
		result.SectionMarks = marker.Marks(result.Section)
	}
	return result, nil
}
