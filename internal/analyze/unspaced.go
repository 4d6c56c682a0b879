package analyze

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// character reads one character of a script without spaces, and its pair with the one before.
// Most words there are a pair or two long, so pairs are what a question is searched by.
func (s *Splitter) character(start, size int) int {
	end := s.clusterEnd(start, size)
	from := len(s.spellings)
	s.spellings = s.appendSpelled(s.spellings, s.text[start:end])
	before, paired := s.characterBefore()
	s.emit(Character, s.position, start, end, from)
	if paired && strings.TrimSpace(s.text[before.End:start]) == "" && int(before.to) == from {
		s.emit(Pair, before.Position, int(before.Start), end, int(before.from))
	}
	s.position++
	// A sequence does not run across punctuation or a space. It does across a line break, which
	// may fall anywhere in the page's source.
	if class, _ := s.classAt(end); class == other && end < len(s.text) && (s.text[end] > ' ' || s.spaceParts(start, end)) {
		s.position++
	}
	return end
}

// characterBefore returns the Character at the position before this one, if there is one.
func (s *Splitter) characterBefore() (Token, bool) {
	last := len(s.tokens) - 1
	if last > 0 && s.tokens[last].Kind == Pair {
		last--
	}
	if last < 0 {
		return Token{}, false
	}
	token := s.tokens[last]
	return token, token.Kind == Character && token.Position == s.position-1
}

// clusterEnd returns where a character ends, with its marks. In Thai it also takes the vowels that
// are written before and after it, since no word can begin or end between them.
func (s *Splitter) clusterEnd(start, size int) int {
	last, _ := utf8.DecodeRuneInString(s.text[start:])
	for end := start + size; ; end += size {
		r, next := utf8.DecodeRuneInString(s.text[end:])
		leads := last >= 'เ' && last <= 'ไ' && r >= 'ก' && r <= 'ฮ'
		follows := isThai(last) && (r == 'ะ' || r == 'า' || r == 'ำ')
		if class, _ := s.classAt(end); class != mark && !leads && !follows {
			return end
		}
		last, size = r, next
	}
}

// IsKatakana reports whether a character is of the script that Japanese writes borrowed words in.
func IsKatakana(r rune) bool { return unicode.Is(unicode.Katakana, r) || r == 'ー' || r == 'ｰ' }

func isThai(r rune) bool { return r >= 0xe00 && r <= 0xe7f }

// RunsOn reports whether a character's script has no spaces between words. Korean has them,
// though writers differ on where.
func RunsOn(r rune) bool {
	return r >= utf8.RuneSelf && runeClass(r) == unspaced && !unicode.Is(unicode.Hangul, r)
}

// spaceParts reports whether spaces alone stand between the character here and another that runs on.
func (s *Splitter) spaceParts(start, end int) bool {
	this, _ := utf8.DecodeRuneInString(s.text[start:])
	next, _ := utf8.DecodeRuneInString(strings.TrimLeft(s.text[end:], " \t"))
	return RunsOn(this) && RunsOn(next)
}
