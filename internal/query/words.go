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
			p.wordEnds = append(p.wordEnds, start+int(token.End))
		}
	}
	return tokens
}

func (p *parser) term(token analyze.Token) string { return string(p.splitter.Term(token)) }

func (p *parser) setTerm(c *Clause, token analyze.Token) {
	c.Term, c.Spelling, c.Pair = p.term(token), string(p.splitter.Spelling(token)), token.Kind == analyze.Pair
}

// sequence returns a slot for each of the tokens that takes a position. Characters give way to
// their pairs, which far fewer pages have.
func (p *parser) sequence(tokens []analyze.Token) []Slot {
	var slots []Slot
	for _, token := range tokens {
		isPair := token.Kind == analyze.Pair
		for isPair && len(slots) > 0 && !slots[len(slots)-1].Pair && slots[len(slots)-1].Offset >= token.Position {
			slots = slots[:len(slots)-1]
		}
		if isPair || token.TakesPosition() {
			slots = append(slots, Slot{p.term(token), token.Position, isPair})
		}
	}
	for i := len(slots) - 1; i >= 0; i-- {
		slots[i].Offset -= slots[0].Offset
	}
	return slots
}

// phrase adds a clause for exactly these words, in this order.
func (p *parser) phrase(model Clause, start, end int) {
	model.Quoted = true
	tokens := p.split(model, start, end)
	switch slots := p.sequence(tokens); len(slots) {
	case 0:
		p.words(model, start, end) // it may have symbols
		return
	case 1:
		p.setTerm(&model, tokens[slices.IndexFunc(tokens, func(t analyze.Token) bool { return p.term(t) == slots[0].Term })])
	default:
		model.Sequence = slots
	}
	p.add(model, start, end)
}

// A part is a clause, and where it is in a run of characters.
type part struct {
	Clause
	from, to int32
}

// words adds the clauses of a run of characters with no space in it.
func (p *parser) words(model Clause, start, end int) {
	all := p.split(model, start, end)
	if len(all) == 0 {
		p.noteSymbols(p.Text[start:end])
		return
	}
	var parts []part
	for tokens := all; len(tokens) > 0; {
		more, used := p.amount(model, tokens, p.Text[start:end])
		if used == 0 {
			more, used = p.word(model, tokens)
		}
		parts, tokens = append(parts, more...), tokens[used:]
	}
	slots, first := p.sequence(all), all[0]
	starred := p.markWildcards(parts, start, end)
	hasPairs := slices.ContainsFunc(parts, func(f part) bool { return f.Pair || len(f.Sequence) > 0 && f.Sequence[0].Pair })
	switch {
	case (first.Kind == analyze.Option || first.Kind == analyze.Tag) && model.Role == Excluded:
		parts = parts[:1]
	case len(parts) == 1 || len(slots) < 2 || starred:
	case model.Role == Excluded || !hasPairs && !parts[0].spans(all):
		// "dry-run" or "/etc/hosts" is its words, and better still those words together. NOT
		// leaves out only the pages that have them together.
		together := part{model, first.Start, all[len(all)-1].End}
		if together.Sequence = slots; model.Role == Excluded {
			parts = nil
		} else {
			together.Role = Optional
		}
		parts = append(parts, together)
	}
	for _, f := range parts {
		p.add(f.Clause, start+int(f.from), start+int(f.to))
	}
}

func (f part) spans(tokens []analyze.Token) bool {
	return f.from == tokens[0].Start && f.to == tokens[len(tokens)-1].End
}

// shortestSuffix is the fewest characters after a leading star. Fewer end too many words, and "*p" is a pointer.
const shortestSuffix = 3

// markWildcards marks the parts that a star comes before or after, and reports whether there is one.
// A star between two words, as in 2*pi, is only a sign.
func (p *parser) markWildcards(parts []part, start, end int) (starred bool) {
	isInWord := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' }
	for i := range parts {
		f := &parts[i]
		if f.Term == "" || f.Pair {
			continue
		}
		after := strings.TrimLeft(p.Text[start+int(f.to):end], "-.")
		next, _ := utf8.DecodeRuneInString(strings.TrimLeft(after, "*"))
		f.Prefix = strings.HasPrefix(after, "*") && !isInWord(next)

		before, hasStar := strings.CutSuffix(p.Text[start:start+int(f.from)], "*")
		previous, _ := utf8.DecodeLastRuneInString(before)
		if hasStar && previous != '*' && !isInWord(previous) && !strings.ContainsFunc(f.Term, analyze.RunsOn) {
			f.Suffix = utf8.RuneCountInString(f.Term) >= shortestSuffix
			if !f.Suffix {
				p.note("A * before a word of one or two characters is not searched.")
			}
		}
		if f.Prefix || f.Suffix {
			isUnfinished := p.typing && after == "*" && p.skipSpace(end) == len(p.Text)
			f.Stemmed, starred = f.Stemmed && isUnfinished, true
		}
	}
	return starred
}

func (p *parser) note(note string) {
	if !slices.Contains(p.Notes, note) {
		p.Notes = append(p.Notes, note)
	}
}

// amount makes one clause of a number such as 7,45 or 12,480.00, if the tokens of a text begin with
// one, and says how many of them it used.
func (p *parser) amount(model Clause, tokens []analyze.Token, text string) ([]part, int) {
	start := tokens[0].Start
	if !isDigit(text[start]) || start > 1 && text[start-1] == ',' && isDigit(text[start-2]) { // the rest of a list
		return nil, 0
	}
	n, ok := readNumber(text[start:])
	end := start + int32(n.size)
	used := 0
	for used < len(tokens) && tokens[used].Start < end {
		ok = ok && tokens[used].End <= end
		used++
	}
	isOneToken := ok && tokens[used-1].Start == start
	if !ok || used == 1 {
		return nil, 0
	}
	f := part{model, start, end}
	if isOneToken {
		p.setTerm(&f.Clause, tokens[used-1])
	}
	f.Sequence = p.sequence(tokens[:used])
	f.addVariants(n.variants()...)
	return []part{f}, used
}

// noteSymbols says that a run of signs is not searched, unless it is a sentence's punctuation.
func (p *parser) noteSymbols(text string) {
	const note = "Of symbols, only emoji and operators of two or three characters, such as ->>, are searched."
	isSymbol := func(r rune) bool { return unicode.IsSymbol(r) || strings.ContainsRune("@#%{}[]\\", r) }
	if strings.ContainsFunc(text, isSymbol) || text == strings.TrimSpace(p.Text) {
		p.note(note)
	}
}

// word makes the clauses of the word that the tokens begin with, and says how many tokens it used.
func (p *parser) word(model Clause, tokens []analyze.Token) ([]part, int) {
	first, used := tokens[0], 1
	f := part{model, first.Start, first.End}
	p.setTerm(&f.Clause, first)
	switch first.Kind {
	case analyze.Piece:
		for used < len(tokens) && tokens[used-1].Kind != analyze.Whole && isInName(tokens[used].Kind) {
			used++
		}
		last := tokens[used-1]
		f.Term, f.Spelling, f.Sequence, f.to = "", "", p.sequence(tokens[:used]), last.End
		if last.Kind == analyze.Whole { // there is none if it was too long
			p.setTerm(&f.Clause, last)
			f.from = last.Start
		}
	case analyze.Option, analyze.Tag:
		f.Signed = true
	case analyze.Character:
		return p.characters(model, tokens)
	case analyze.Word:
		f.Stemmed = true
		for ; used < len(tokens) && tokens[used].Kind == analyze.Hump; used++ {
			f.Sequence = append(f.Sequence, Slot{Term: p.term(tokens[used])})
		}
		if used < len(tokens) && tokens[used].Kind == analyze.Compound {
			return p.compound(f, tokens)
		}
	}
	return []part{f}, used
}

func isInName(kind analyze.Kind) bool {
	return kind == analyze.Piece || kind == analyze.Hump || kind == analyze.Inner || kind == analyze.Whole
}

// compound makes one clause of "e-mail" or "O'Malley", which finds it written either way. If the
// first part is a word in its own right, as in "Türkiye'de", that must be found without the rest.
func (p *parser) compound(head part, tokens []analyze.Token) ([]part, int) {
	const longestPrefix = 3
	joined := part{head.Clause, head.from, tokens[1].End}
	p.setTerm(&joined.Clause, tokens[1])
	used := 2
	for used < len(tokens) && tokens[used].Start < joined.to && tokens[used].Kind != analyze.Compound {
		used++
	}
	if used < len(tokens) && tokens[used].Kind == analyze.Compound { // of the second part and a third
		used++
	}
	joined.Sequence = p.sequence(tokens[:used])
	if utf8.RuneCountInString(head.Term) <= longestPrefix || head.Role != Wanted {
		return []part{joined}, used
	}
	joined.Role = Optional
	return []part{head, joined}, 2
}
