package export

import (
	"strings"

	"websearch/internal/doc"
	"websearch/internal/search"
)

// AnswerSize is the usual limit, in bytes, of the sections that are given for a query: about 900 tokens of English.
const AnswerSize = 3500

// Answers returns the sections of a page that match the query which it was opened with, the best first,
// as Markdown in parts of about size bytes at most. Those of an earlier copy come last.
func Answers(page *search.Page, size int) (parts []string) {
	const between = "\n---\n\n"
	var part strings.Builder
	for ; page != nil && len(parts) < mostParts; page = page.Earlier {
		whole, given := Whole(page), make([]bool, len(page.Blocks))
		for _, answer := range page.Answers {
			for _, text := range whole.answer(answer.From, answer.To, given, size) {
				if part.Len() > 0 && part.Len()+len(between)+len(text) > size {
					parts = append(parts, part.String())
					part.Reset()
				} else if part.Len() > 0 {
					part.WriteString(between)
				}
				part.WriteString(text)
			}
			if len(parts) >= mostParts {
				return parts
			}
		}
	}
	if part.Len() > 0 {
		parts = append(parts, part.String())
	}
	return parts
}

// mostParts is where a query has stopped narrowing a page down.
const mostParts = 10

// answer writes the blocks that have not been given yet, under their heading. A short section is given
// whole, since what goes with a match often follows it.
func (e Excerpt) answer(from, to int, given []bool, size int) (texts []string) {
	start, end := e.stretch(to-1, func(b *doc.Block) bool { return b.Kind == doc.Heading })
	if start = max(start-1, 0); e.sizeOfAll(min(from, start), end) <= size/2 && !given[start] {
		from, to = min(from, start), end
	}
	for from < to && given[from] {
		from++
	}
	for i := from; i < to; i++ {
		if given[i] {
			to = i
			break
		}
		given[i] = true
	}
	if from == to {
		return nil
	}
	const roomForHeading = 200
	pieces, _ := e.narrowed(from, to).ownParts(max(size-roomForHeading, size/2))
	for _, piece := range pieces {
		texts = append(texts, piece.underHeading())
	}
	return texts
}

func (e Excerpt) sizeOfAll(from, to int) (size int) {
	for i := from; i < to; i++ {
		size += e.sizeOf(&e.Blocks[i])
	}
	return size
}

// underHeading returns an excerpt's Markdown, after the heading that it stands under.
func (e Excerpt) underHeading() string {
	heading := e.from
	for heading > 0 && e.Blocks[heading].Kind != doc.Heading {
		heading--
	}
	if heading == e.from || e.Blocks[heading].Kind != doc.Heading {
		return e.Markdown()
	}
	return "## " + escape(doc.Line(e.Blocks[heading].Text), false) + " (continued)\n\n" + e.Markdown()
}
