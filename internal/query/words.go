package query

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"websearch/internal/analyze"
)

// split returns the tokens of Text[start:end], and notes its words.
func (p *parser) split(model Clause, start, end int) []analyze.Token {
	tokens, _ := p.splitter.Split(p.Text[start:end])
	for _, token := range tokens {
		if token.TakesPosition() && model.Role != Excluded {
			p.Words = append(p.Words, p.term(token))
			p.wordStarts = append(p.wordStarts, start+int(token.Start))
		}
	}
	return tokens
}

func (p *parser) term(token analyze.Token) string { return string(p.splitter.Term(token)) }

func (p *parser) setTerm(c *Clause, token analyze.Token) {
	c.Term, c.Spelling = p.term(token), string(p.splitter.Spelling(token))
}

// sequence returns a slot for each of the tokens that takes a position.
func (p *parser) sequence(tokens []analyze.Token) []Slot {
	var slots []Slot
	var first int32
	for _, token := range tokens {
		if token.TakesPosition() {
			if slots == nil {
				first = token.Position
			}
			slots = append(slots, Slot{p.term(token), token.Position - first})
		}
	}
	return slots
}

// phrase adds a clause for exactly these words, in this order.
func (p *parser) phrase(model Clause, start, end int) {
	tokens := p.split(model, start, end)
	switch slots := p.sequence(tokens); len(slots) {
	case 0:
		return
	case 1:
		p.setTerm(&model, tokens[slices.IndexFunc(tokens, analyze.Token.TakesPosition)])
	default:
		model.Sequence = slots
	}
	p.add(model, start, end)
}

// words adds the clauses of a run of characters with no space in it.
func (p *parser) words(model Clause, start, end int) {
	all := p.split(model, start, end)
	stars := len(p.Text[start:end]) - len(strings.TrimRight(p.Text[start:end], "*"))
	type found struct {
		Clause
		from, to int32
	}
	var clauses, options []found
	for tokens := all; len(tokens) > 0; {
		c, used := p.word(model, tokens)
		f := found{c, tokens[0].Start, tokens[used-1].End}
		if last := tokens[used-1]; last.Kind == analyze.Whole {
			f.from = last.Start
		}
		f.Prefix = c.Term != "" && stars > 0 && strings.Trim(p.Text[start+int(f.to):end-stars], "-.") == ""
		if f.Prefix && (!p.typing || p.skipSpace(end) < len(p.Text)) {
			f.Stemmed = false
		}
		if tokens[0].Kind == analyze.Option {
			options = append(options, f)
		} else {
			clauses = append(clauses, f)
		}
		tokens = tokens[used:]
	}

	// "dry-run" or "/etc/hosts" is its words, and better still those words together. NOT leaves
	// out only the pages that have them together.
	if len(clauses) > 1 && stars == 0 {
		together := found{model, clauses[0].from, clauses[len(clauses)-1].to}
		together.Sequence = p.sequence(all)
		if model.Role == Excluded {
			clauses = []found{together}
		} else {
			options = append(options, together)
		}
	}
	if model.Role == Excluded && len(options) > 0 {
		clauses, options = options[:1], nil
	}
	for _, f := range clauses {
		p.add(f.Clause, start+int(f.from), start+int(f.to))
	}
	for _, f := range options {
		f.Role = Optional
		p.add(f.Clause, start+int(f.from), start+int(f.to))
	}
}

// word makes a clause from the first tokens, and says how many it used.
func (p *parser) word(c Clause, tokens []analyze.Token) (Clause, int) {
	first, used := tokens[0], 1
	p.setTerm(&c, first)
	switch first.Kind {
	case analyze.Piece:
		for used < len(tokens) && tokens[used-1].Kind != analyze.Whole && tokens[used].Kind >= analyze.Piece && tokens[used].Kind != analyze.Option {
			used++
		}
		c.Term, c.Spelling, c.Sequence = "", "", p.sequence(tokens[:used])
		if last := tokens[used-1]; last.Kind == analyze.Whole { // there is none if it was too long
			p.setTerm(&c, last)
		}
	case analyze.Character:
		for used < len(tokens) && tokens[used].Kind == analyze.Character && tokens[used].Start == tokens[used-1].End &&
			scriptOf(p.term(tokens[used])) == scriptOf(c.Term) {
			used++
		}
		if used > 1 {
			c.Term, c.Spelling, c.Sequence = "", "", p.sequence(tokens[:used])
		} else if scriptOf(c.Term) == unicode.Hiragana && len(tokens) > 1 && c.Role == Wanted {
			c.Role = Optional // a particle, or a verb's ending
		}
	case analyze.Word:
		c.Stemmed = true
		for ; used < len(tokens) && tokens[used].Kind == analyze.Hump; used++ {
			c.Sequence = append(c.Sequence, Slot{Term: p.term(tokens[used])})
		}
	}
	return c, used
}

// scriptOf tells apart the scripts of Japanese, where a change of script is the best sign of a
// new word.
func scriptOf(character string) *unicode.RangeTable {
	switch r, _ := utf8.DecodeRuneInString(character); {
	case unicode.Is(unicode.Hiragana, r):
		return unicode.Hiragana
	case unicode.Is(unicode.Katakana, r) || r == 'ー':
		return unicode.Katakana
	}
	return nil
}

// shortestSentence is the fewest characters that are likely to be more than one word.
const shortestSentence = 4

// Pairs returns a clause for each two neighbours in a long run of a script without spaces. Such a
// run may be a whole question, which no page holds as it stands.
func (c Clause) Pairs() []Clause {
	if c.Role != Wanted || c.Term != "" || len(c.Sequence) < shortestSentence || c.Text[0] < utf8.RuneSelf {
		return nil
	}
	var pairs []Clause
	for i, slot := range c.Sequence[1:] {
		pair := c
		pair.Role, pair.Sequence = Optional, []Slot{{c.Sequence[i].Term, 0}, {slot.Term, 1}}
		if !slices.ContainsFunc(pairs, func(p Clause) bool { return slices.Equal(p.Sequence, pair.Sequence) }) {
			pairs = append(pairs, pair)
		}
	}
	return pairs
}
