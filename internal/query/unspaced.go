package query

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"websearch/internal/analyze"
)

// longestName is the most characters that are more likely to be one word than a sentence.
const longestName = 6

// characters makes the clauses of a run of characters in a script without spaces, and says how
// many tokens it used. The run may be a whole question, which no page holds as it stands, so it
// is searched by its overlapping pairs.
func (p *parser) characters(model Clause, tokens []analyze.Token) ([]part, int) {
	singles, pairs, used := []analyze.Token{tokens[0]}, []analyze.Token{}, 1
	for ; used+1 < len(tokens) && tokens[used].Kind == analyze.Character && tokens[used+1].Kind == analyze.Pair; used += 2 {
		singles, pairs = append(singles, tokens[used]), append(pairs, tokens[used+1])
	}
	whole := part{model, singles[0].Start, singles[len(singles)-1].End}
	whole.Sequence = p.sequence(singles)
	if model.Role != Wanted && len(singles) > 2 {
		return []part{whole}, used
	}
	newPart := func(token analyze.Token, isWord bool) part {
		f := part{model, token.Start, token.End}
		p.setTerm(&f.Clause, token)
		if f.Pair = token.Kind == analyze.Pair; !isWord {
			f.Role = Optional
		}
		return f
	}
	if model.Role != Wanted && len(pairs) == 1 {
		return []part{newPart(pairs[0], true)}, used
	}

	var parts []part
	sorts := sortsOf(whole.Sequence)
	for i, single := range singles {
		startsWord, endsWord := i == 0 || sorts[i-1] != sorts[i], i == len(pairs) || sorts[i+1] != sorts[i]
		isWord := startsWord && endsWord && (len(singles) == 1 || sorts[i] != hiragana && sorts[i] != particle)
		// A Chinese character has a meaning of its own, which a longer question can use.
		if isWord || sorts[i] == han && len(singles) > longestName {
			parts = append(parts, newPart(single, isWord))
		}
		if i < len(pairs) {
			parts = append(parts, newPart(pairs[i], !endsWord && sorts[i] != particle))
		}
	}
	if len(singles) > 2 && len(singles) <= longestName {
		whole.Role = Optional
		parts = append(parts, whole)
	}
	return parts, used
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

func sortsOf(characters []Slot) []sort {
	sorts := make([]sort, len(characters))
	var text strings.Builder
	for i, slot := range characters {
		text.WriteString(slot.Term)
		switch r, _ := utf8.DecodeRuneInString(slot.Term); {
		case unicode.Is(unicode.Han, r):
			sorts[i] = han
		case unicode.Is(unicode.Hiragana, r):
			sorts[i] = hiragana
		case unicode.Is(unicode.Katakana, r) || r == 'ー':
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
