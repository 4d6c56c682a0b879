// Package query reads what a user types into clauses. Whatever is not syntax is text, so there
// is no such thing as a malformed query.
package query

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"websearch/internal/analyze"
	"websearch/internal/doc"
)

const (
	// MaxLength is the longest query, in bytes: room for a pasted error message.
	MaxLength = 4096
	// MaxClauses is how many different words and phrases of a query score. Exclusions are not counted.
	MaxClauses = 64
)

// ErrTooLong is the one error that a query can have.
var ErrTooLong = errors.New("the query is longer than the limit")

// A Query is a parsed query.
type Query struct {
	Text string // cleaned of invisible characters and invalid UTF-8
	// Clauses has the exclusions first, and then at most MaxClauses others, in the order typed.
	Clauses []Clause
	Words   []string // the folded words of the clauses that are not excluded, in order
	Notes   []string // sentences about parts of the query that are not searched

	Filters   []Filter
	ByDate    bool // the newest come first
	EveryWord bool // a page must have each word that is not small

	typing bool
}

// IsEmpty reports whether a query asks for nothing.
func (q *Query) IsEmpty() bool { return len(q.Clauses)+len(q.Filters) == 0 && !q.ByDate }

type parser struct {
	Query
	splitter   analyze.Splitter
	plain      []string // what looks like a filter, and is to be read as text
	wordStarts []int    // where each of Words is in Text
	wordEnds   []int
}

// Parse reads a query.
func Parse(text string) (*Query, error) { return new(parser).parse(text) }

// ParseTyping reads a query that is still being typed. If its last word ends in "*", that word
// may well be complete, so its other forms match too.
func ParseTyping(text string) (*Query, error) {
	return (&parser{Query: Query{typing: true}}).parse(text)
}

// WithText reads the query again, with some of its filters, by their Text, as words.
func (q *Query) WithText(filters []string) (*Query, error) {
	return (&parser{Query: Query{typing: q.typing}, plain: filters}).parse(q.Text)
}

func (p *parser) parse(text string) (*Query, error) {
	if len(text) > MaxLength {
		return nil, fmt.Errorf("%w of %d bytes", ErrTooLong, MaxLength)
	}
	p.Text = strings.Map(func(r rune) rune {
		if doc.IsInvisible(r) {
			return -1
		}
		return doc.Unified(r)
	}, text)
	words := min(strings.Count(p.Text, " ")+1, MaxClauses)
	p.Clauses = slices.Grow(p.Clauses, words)
	for at := p.skipSpace(0); at < len(p.Text); {
		at = p.skipSpace(p.item(at))
	}
	p.pairSyllables()
	if err := p.limit(); err != nil {
		return nil, err
	}
	p.vary()
	return &p.Query, nil
}

// limit puts the exclusions first, and keeps MaxClauses of the rest. What would change which
// pages may be shown is never dropped, and extra evidence goes before any typed word does.
func (p *parser) limit() error {
	var count [Excluded + 1]int
	for _, c := range p.Clauses {
		count[c.Role]++
	}
	if count[Required] > MaxClauses {
		return fmt.Errorf("%w of %d phrases and title: words", ErrTooLong, MaxClauses)
	}
	room := count
	room[Wanted] = min(count[Wanted], MaxClauses-room[Required])
	room[Optional] = MaxClauses - room[Required] - room[Wanted]
	if room[Wanted] < count[Wanted] {
		p.Notes = append(p.Notes, fmt.Sprintf("Only the first %d words were used.", room[Wanted]))
	}
	p.Clauses = slices.DeleteFunc(p.Clauses, func(c Clause) bool {
		room[c.Role]--
		return room[c.Role] < 0
	})
	turn := [...]int{Excluded: 0, Wanted: 1, Required: 1, Optional: 1}
	slices.SortStableFunc(p.Clauses, func(a, b Clause) int { return turn[a.Role] - turn[b.Role] })
	return nil
}

func (p *parser) skipSpace(at int) int {
	return len(p.Text) - len(strings.TrimLeftFunc(p.Text[at:], unicode.IsSpace))
}

// fieldEnd returns where the run of characters at this place ends: at a space or a phrase.
func (p *parser) fieldEnd(at int) int {
	for i, r := range p.Text[at:] {
		if _, _, _, quoted := p.phraseAt(at + i); unicode.IsSpace(r) || i > 0 && quoted {
			return at + i
		}
	}
	return len(p.Text)
}

const quotes = `"“”„`

// phraseAt finds the inside and the end of a phrase that starts here. A stray quote starts none.
func (p *parser) phraseAt(at int) (from, to, end int, ok bool) {
	r, size := utf8.DecodeRuneInString(p.Text[at:])
	if !strings.ContainsRune(quotes, r) {
		return 0, 0, 0, false
	}
	from = at + size
	length := strings.IndexAny(p.Text[from:], quotes)
	if length < 0 {
		return 0, 0, 0, false
	}
	_, size = utf8.DecodeRuneInString(p.Text[from+length:])
	return from, from + length, from + length + size, true
}

// item reads one word, phrase or filter with the NOT before it, and returns where it ends.
func (p *parser) item(at int) int {
	model := Clause{}
	end := p.fieldEnd(at)
	if next := p.skipSpace(end); p.Text[at:end] == "NOT" && next < len(p.Text) {
		model.Role, at, end = Excluded, next, p.fieldEnd(next)
	}
	operator, operand, colon := strings.Cut(p.Text[at:end], ":")
	_, _, _, phraseFollows := p.phraseAt(end)
	switch {
	case !colon || strings.HasPrefix(operand, ":"): // title::new is a name
	case strings.EqualFold(p.Text[at:end], "sort:date") && model.Role != Excluded:
		p.ByDate, p.EveryWord = true, true
		return end
	case strings.EqualFold(operator, "title") && (operand != "" || phraseFollows):
		model.Title, model.Role, at = true, max(model.Role, Required), at+len(operator)+1
	default:
		if filterEnd, ok := p.filter(model, at, end); ok {
			return filterEnd
		}
	}
	if from, to, phraseEnd, ok := p.phraseAt(at); ok {
		model.Role = max(model.Role, Required)
		p.phrase(model, from, to)
		return phraseEnd
	}
	p.words(model, at, end)
	return end
}

// filter reads a word, a colon and what follows, which may be in quotes. It reports whether that is a filter.
func (p *parser) filter(model Clause, at, end int) (filterEnd int, ok bool) {
	field, operand, _ := strings.Cut(p.Text[at:end], ":")
	if from, to, phraseEnd, quoted := p.phraseAt(end); operand == "" && quoted {
		operand, end = p.Text[from:to], phraseEnd
	} else if operand == "" {
		return 0, false
	}
	f, ok := newFilter(Field(strings.ToLower(field)), operand, time.Now())
	f.Not, f.Text = model.Role == Excluded, p.Text[at:end]
	isDate := slices.Contains([]Field{DateField, AfterField, BeforeField}, f.Field)
	if !ok && isDate && operand != "" && isDigit(operand[0]) {
		p.note("A date is written as 2025, 2025-03, 2025-03-14 or 7d. The one that is not was searched for as words.")
	}
	if !ok || slices.Contains(p.plain, f.Text) {
		return 0, false
	}
	p.Filters = append(p.Filters, f)
	return end, true
}

func (p *parser) add(c Clause, start, end int) {
	c.Text, c.Start, c.End, c.Count = p.Text[start:end], start, end, 1
	c.Position, _ = slices.BinarySearch(p.wordStarts, start)
	for i, other := range p.Clauses {
		if other.Term == c.Term && other.Stemmed == c.Stemmed && other.Title == c.Title &&
			other.Prefix == c.Prefix && other.Suffix == c.Suffix && other.Minor == c.Minor &&
			(other.Role == Excluded) == (c.Role == Excluded) && slices.Equal(other.Sequence, c.Sequence) {
			p.Clauses[i].Count++
			if other.Role == Optional || c.Role == Required {
				p.Clauses[i].Role = c.Role
			}
			return
		}
	}
	p.Clauses = append(p.Clauses, c)
}
