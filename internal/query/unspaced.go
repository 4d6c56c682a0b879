package query

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"websearch/internal/analyze"
)

const (
	// longestWord is the most characters that are surely one word, and so must stand in a row.
	longestWord = 3
	// longestName is the most that are more likely to be a name than a sentence.
	longestName = 6
)

// characters makes the clauses of a run of characters in a script without spaces, and says how
// many tokens it used. The run may be a whole question, which no page holds as it stands, so it
// is searched by its overlapping pairs.
func (p *parser) characters(model Clause, tokens []analyze.Token) ([]part, int) {
	singles, pairs, used := []analyze.Token{tokens[0]}, []analyze.Token{}, 1
	for ; used+1 < len(tokens) && tokens[used].Kind == analyze.Character && tokens[used+1].Kind == analyze.Pair; used += 2 {
		singles, pairs = append(singles, tokens[used]), append(pairs, tokens[used+1])
	}
	var parts []part
	add := func(from, to int, isWord bool) {
		f := part{model, singles[from].Start, singles[to-1].End}
		switch to - from {
		case 1:
			p.setTerm(&f.Clause, singles[from])
		case 2:
			p.setTerm(&f.Clause, pairs[from])
		default:
			f.Sequence = p.sequence(pairs[from : to-1])
		}
		if f.Stemmed = model.Role == Wanted && f.Term != ""; !isWord {
			f.Role = Optional
		}
		parts = append(parts, f)
	}
	if model.Role != Wanted || len(singles) == 1 {
		add(0, len(singles), true)
		return parts, used
	}

	sorts := p.sortsOf(singles)
	for from, to := 0, 1; from < len(singles); from, to = to, to+1 {
		for to < len(singles) && sorts[to] == sorts[from] {
			to++
		}
		if from > 0 {
			add(from-1, from+1, false)
		}
		if to-from <= longestWord {
			if isEnding := sorts[from] == particle || sorts[from] == hiragana && to-from == 1; !isEnding {
				add(from, to, true)
			}
			continue
		}
		if sorts[from] == katakana { // one borrowed word, or a few, which a page may have apart
			end := to
			if p.term(singles[to-1]) == "ー" && to-from > longestWord+1 { // writers differ on a long vowel at the end
				end--
			}
			add(from, end, true)
			parts[len(parts)-1].to = singles[to-1].End
			for i := from; i+1 < to; i++ {
				add(i, i+2, true)
				parts[len(parts)-1].Minor = true
			}
			continue
		}
		for i := from; i < to; i++ {
			if i+1 < to {
				add(i, i+2, true)
			}
			if sorts[i] == han && to-from > longestName { // it has a meaning of its own
				add(i, i+1, false)
			}
		}
		if to-from <= longestName {
			add(from, to, false)
		}
	}
	return parts, used
}

// WithEnding widens some bytes of the query to a whole Japanese verb or adjective, such as 調べる, if they
// are its one kanji or the ending after that. The two are searched apart.
func (q *Query) WithEnding(start, end int) (int, int) {
	const particles = "のをにはがでともへや"
	isEnding := func(r rune) bool { return unicode.Is(unicode.Hiragana, r) && !strings.ContainsRune(particles, r) }
	first, size := utf8.DecodeRuneInString(q.Text[start:])
	if unicode.Is(unicode.Han, first) && size == end-start {
		return start, len(q.Text) - len(strings.TrimLeftFunc(q.Text[end:], isEnding))
	}
	if before, size := utf8.DecodeLastRuneInString(q.Text[:start]); isEnding(first) && unicode.Is(unicode.Han, before) {
		earlier, _ := utf8.DecodeLastRuneInString(q.Text[:start-size])
		if !unicode.Is(unicode.Han, earlier) {
			return start - size, end
		}
	}
	return start, end
}

// pairSyllables adds a clause for each two neighbours in a Vietnamese query. Its spaces stand
// between syllables, and one syllable without its accents could be any of a dozen.
func (p *parser) pairSyllables() {
	isVietnamese := func(r rune) bool { return r >= 'Ạ' && r <= 'ỹ' || r == 'ơ' || r == 'ư' }
	typed := slices.Clone(p.Clauses)
	if !slices.ContainsFunc(typed, func(c Clause) bool { return strings.ContainsFunc(c.Spelling, isVietnamese) }) {
		return
	}
	for i, second := range typed[1:] {
		if first := typed[i]; first.Stemmed && second.Stemmed && first.Role == Wanted && second.Role == Wanted &&
			second.Position == first.Position+1 && first.End < second.Start {
			p.add(Clause{Role: Optional, Sequence: []Slot{{Term: first.Term}, {Term: second.Term, Offset: 1}}}, first.Start, second.End)
		}
	}
}

// A sort is a kind of character. Where the sort changes, so does the word, most of the time.
type sort uint8

const (
	syllable sort = iota // of Korean, Thai and their neighbours
	han
	hiragana
	katakana
	particle // what Korean adds to a noun
)

func (p *parser) sortsOf(characters []analyze.Token) []sort {
	sorts := make([]sort, len(characters))
	var text strings.Builder
	for i, token := range characters {
		text.Write(p.splitter.Term(token))
		switch r, _ := utf8.DecodeRune(p.splitter.Term(token)); {
		case unicode.Is(unicode.Han, r):
			sorts[i] = han
		case unicode.Is(unicode.Hiragana, r):
			sorts[i] = hiragana
		case analyze.IsKatakana(r):
			sorts[i] = katakana
		}
	}
	for i := range particleLength(text.String(), len(characters)) {
		sorts[len(sorts)-1-i] = particle
	}
	return sorts
}

// particleLength returns how many characters at the end of a Korean word are a particle.
func particleLength(word string, length int) int {
	// The longest come first. Those that also end many nouns must leave two characters.
	const certain, doubtful = "에서는 으로는 에서 에게 으로 부터 까지 처럼 보다 에는 을 를 은 는 에", "이 가 의 와 과 도 만 로"
	for kept, particles := range []string{certain, doubtful} {
		for ending := range strings.FieldsSeq(particles) {
			if size := utf8.RuneCountInString(ending); strings.HasSuffix(word, ending) && length-size > kept {
				return size
			}
		}
	}
	return 0
}
