package search

import (
	"math"
	"slices"
	"strconv"

	"websearch/internal/doc"
	"websearch/internal/index"
	"websearch/internal/query"
	"websearch/internal/rank"
	"websearch/internal/search/passage"
)

// roundScore keeps the digits that mean something.
func roundScore(score float64) float64 { return math.Round(score*1e4) / 1e4 }

// resultsWithSections is how many of the first results may name further sections. Each of those takes as
// long to describe as a result, and as much room in a list.
const resultsWithSections = 3

// describe inflates only the text of a hit's best section, which its score has found already.
func (w *worker) describe(m Matches, typed *query.Query, h *hit, place int) Result {
	e, marker := h.entry, w.marker(h.Lang)
	result := Result{
		URL: e.URL, Link: e.URL, Source: h.Source, Type: TypeOf(e), Date: e.Date.String(), Copies: h.copies,
		Inside: e.Inside, From: e.From, AttachedTo: e.AttachedTo, Earlier: h.Tier == index.Earlier, LastSeen: e.LastSeen.String(),
		Score:   roundScore(float64(h.score)),
		Missing: labels(typed, m.Query().Clauses, m.Query().Lacks(h.verdict)),
		Folders: e.Folders(),
	}
	if h.Tier == index.NameOnly {
		result.NameOnly, result.Size = true, e.Size
		result.Title, result.Snippet = doc.Line(doc.FileName(e.URL)), AboutFile(e)
		result.TitleMarks = marker.TitleMarks(result.Title)
		return result
	}
	record := m.Open(h.Candidate)
	w.reader.Reset(record)
	fields := record.Fields
	fields.Name = doc.NameOf(e.URL)
	result.Title, result.Aliases = fields.Heading(), fields.Aliases
	result.TitleMarks = marker.TitleMarks(result.Title)

	best := w.section(m, h, h.verdict)
	if summary := fields.Description; len(best.Marks) == 0 && summary != "" {
		own := marker.Choose([]doc.Block{{Text: summary}}, nil, h.Type)
		if len(own.Marks) > 0 && h.verdict.InDescription || best.Snippet == "" {
			best = Section{Link: e.URL, Snippet: own.Snippet, Marks: own.Marks}
		}
	}
	result.Link, result.Page, result.Passage = best.Link, best.Page, best.Passage
	result.Section, result.SectionMarks = best.Section, best.SectionMarks
	result.Snippet, result.Marks = best.Snippet, best.Marks
	if place >= resultsWithSections {
		return result
	}
	for _, verdict := range w.scorer.OtherSections(h.Evidence, h.verdict) {
		other := w.section(m, h, verdict)
		isNamed := func(s Section) bool { return s.Link == other.Link }
		if len(other.Marks)+len(other.SectionMarks) > 0 && !isNamed(best) && !slices.ContainsFunc(result.Sections, isNamed) {
			result.Sections = append(result.Sections, other)
		}
	}
	return result
}

// section describes the section of a hit that a verdict has chosen.
func (w *worker) section(m Matches, h *hit, verdict rank.Verdict) Section {
	marker, excerpt := w.marker(h.Lang), w.scorer.Excerpt(h.Evidence, verdict)
	var heading *doc.Block
	if excerpt.Heading >= 0 {
		heading = &w.reader.Blocks(excerpt.Heading, excerpt.Heading+1)[0]
	}
	w.blocks = w.blocks[:0]
	for _, stretch := range excerpt.Blocks {
		w.blocks = append(w.blocks, w.reader.Blocks(stretch.From, stretch.To)...)
	}
	p := marker.Choose(w.blocks, heading, h.Type)
	s := Section{Link: h.entry.URL, Snippet: p.Snippet, Marks: p.Marks}
	if p.Block < 0 {
		return s
	}
	for i := range w.blocks[:p.Block+1] { // a section may begin with several headings
		if w.blocks[i].Kind == doc.Heading {
			heading = &w.blocks[i]
		}
	}
	number := numberIn(excerpt.Blocks, p.Block)
	s.Page = int(w.blocks[p.Block].Page)
	s.Passage = newLocator(w.blocks, p.Block, number, heading)
	if excerpt.IsAsked {
		heading = &w.blocks[0]
	}
	switch {
	case h.Type == doc.PDF && s.Page > 0:
		s.Link += "#page=" + strconv.Itoa(s.Page)
	case excerpt.IsLead:
	case p.Quotes():
		s.Link += w.ownFragment(m, h, &p, number)
	default:
		s.Link += p.Fragment
	}
	if heading != nil && !excerpt.IsLead {
		s.Section = doc.Line(heading.Text)
		s.SectionMarks = marker.Marks(s.Section)
	}
	return s
}

// numberIn returns the number in its page of the n-th block of some stretches.
func numberIn(stretches []rank.Stretch, n int) int {
	for _, stretch := range stretches {
		if n < stretch.To-stretch.From {
			return stretch.From + n
		}
		n -= stretch.To - stretch.From
	}
	return n
}

// ownFragment returns a quotation that leads to a passage's block, and to none before it.
func (w *worker) ownFragment(m Matches, h *hit, p *passage.Passage, block int) string {
	runs := w.mayRepeat(m, h, p, block)
	first := slices.IndexFunc(runs, func(run rank.Stretch) bool {
		w.earlier.Reset()
		w.earlier.Add(w.reader.Texts(run.From, run.To))
		return p.StandsIn(&w.earlier)
	})
	if first < 0 {
		return p.Fragment
	}
	// Most often the words around the block are enough, and those need be sought only beside the same runs.
	from, end := max(0, block-passage.Reach), 0
	w.earlier.Reset()
	for _, run := range runs[first:] {
		start := max(run.From-1, end)
		end = min(run.To+1, from)
		w.earlier.Add(w.reader.Texts(start, end))
	}
	around := w.reader.Blocks(from, block+passage.Reach+1)
	if fragment, ok := p.WithContext(&w.earlier, around, block-from, h.Type); ok {
		return fragment
	}
	w.earlier.Reset()
	w.earlier.Add(w.reader.Texts(0, from))
	return p.UniqueFragment(&w.earlier, around, block-from, h.Type)
}

// mayRepeat returns the blocks before a passage's where its quotation may stand too. Asking the index
// spares inflating most of a long page.
func (w *worker) mayRepeat(m Matches, h *hit, p *passage.Passage, block int) []rank.Stretch {
	const longPage = 2000 // words
	if h.Words >= longPage {
		if starts, known := m.Starts(h.Candidate, w.marker(h.Lang).Landmarks(p)); known {
			return w.scorer.RunsAt(h.Evidence, starts, block)
		}
	}
	return []rank.Stretch{{From: 0, To: block}}
}
