package search

import (
	"math"
	"strconv"

	"websearch/internal/doc"
	"websearch/internal/query"
	"websearch/internal/rank"
	"websearch/internal/search/passage"
)

// A describer turns the hits of one search into results.
type describer struct {
	Matches
	typed   *query.Query
	scorer  *rank.Scorer
	markers map[string]*passage.Marker // by language
	blocks  []doc.Block
}

func (d *describer) marker(lang string) *passage.Marker {
	if d.markers[lang] == nil {
		if d.markers == nil {
			d.markers = map[string]*passage.Marker{}
		}
		d.markers[lang] = newMarker(d.Query(), lang)
	}
	return d.markers[lang]
}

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

// describe inflates only the text of a hit's best section, which its score has found already.
func (d *describer) describe(h *hit) (Result, error) {
	text, err := d.Open(h.Candidate)
	if err != nil {
		return Result{}, err
	}
	text.Fields.Name = doc.NameOf(h.URL)
	marker := d.marker(h.Lang)
	result := Result{
		URL: h.URL, Link: h.URL, Title: text.Fields.Heading(), Source: h.Source, Type: h.Type,
		Score:   math.Round(float64(h.score)*1e4) / 1e4, // the digits that mean something
		Missing: labels(d.typed, d.Query().Clauses, d.Query().Lacks(h.verdict)),
	}
	result.TitleMarks = marker.Marks(result.Title)

	excerpt := d.scorer.Excerpt(h.Evidence, h.verdict)
	var heading *doc.Block
	if excerpt.Heading >= 0 {
		heading = &text.Blocks(excerpt.Heading, excerpt.Heading+1)[0]
	}
	d.blocks = d.blocks[:0]
	for _, stretch := range excerpt.Blocks {
		d.blocks = append(d.blocks, text.Blocks(stretch.From, stretch.To)...)
	}
	p := marker.Choose(d.blocks, heading, h.Type)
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
	block := &d.blocks[p.Block]
	if result.Page = int(block.Page); h.Type == doc.PDF && block.Page > 0 {
		result.Link += "#page=" + strconv.Itoa(result.Page)
	} else if !excerpt.IsLead {
		result.Link += p.Fragment
	}
	if result.Passage = PassageKey(block.Text); excerpt.IsLead {
		return result, nil
	}
	for i := range d.blocks[:p.Block+1] { // a section may begin with several headings
		if d.blocks[i].Kind == doc.Heading {
			heading = &d.blocks[i]
		}
	}
	if heading != nil {
		result.Section = doc.Line(heading.Text)
		result.SectionMarks = marker.Marks(result.Section)
	}
	return result, nil
}
