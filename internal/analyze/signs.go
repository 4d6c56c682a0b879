package analyze

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// isOperator has the characters that operators such as "->>" are made of.
var isOperator = [utf8.RuneSelf]bool{'!': true, '#': true, '$': true, '%': true, '&': true, '*': true, '+': true, '-': true,
	'/': true, ':': true, '<': true, '=': true, '>': true, '?': true, '@': true, '^': true, '|': true, '~': true}

// longestOperator leaves out the lines and arrows that people draw with the same characters.
const longestOperator = 3

// sign reads a run of ASCII signs, and emits what they make alone or with the words beside them.
func (s *Splitter) sign(start int) int {
	text, end := s.text, start+1
	if !isOperator[text[start]] {
		s.join(start, end, true)
		return end
	}
	for end < len(text) && text[end] < utf8.RuneSelf && isOperator[text[end]] {
		end++
	}
	signs := text[start:end]
	afterWord := start > 0 && asciiClass(text[start-1]) != other
	beforeWord := end < len(text) && asciiClass(text[end]) != other
	switch {
	case signs == "-" && s.join(start, end, false):
	case signs == "#" && !afterWord:
		s.tag(start)
	case beforeWord && text[end-1] == '-':
		dashes := len(signs) - len(strings.TrimRight(signs, "-"))
		if dashes <= len("--") && (dashes < len(signs) || !afterWord) {
			s.option(end-dashes, end)
		}
	case !afterWord && !beforeWord && len(signs) > 1 && len(signs) <= longestOperator && s.standsAlone(start):
		s.symbol(start, end)
	}
	return end
}

// standsAlone reports whether signs begin here, and are not the end of something like "f()?!".
func (s *Splitter) standsAlone(at int) bool {
	return at == 0 || s.text[at-1] <= ' ' || strings.IndexByte("([`'\"", s.text[at-1]) >= 0
}

// wideSign reads a character outside ASCII that is no part of a word.
func (s *Splitter) wideSign(start int) int {
	r, size := utf8.DecodeRuneInString(s.text[start:])
	end := start + size
	switch r {
	case '’', '‘', 'ʼ', 'ʻ', 'ʹ', '´', '′', '＇', '‛':
		s.join(start, end, true)
	case '‐', '‑', halfSpace:
		s.join(start, end, false)
	default:
		if next, size := utf8.DecodeRuneInString(s.text[end:]); isFlagLetter(r) && isFlagLetter(next) {
			end += size
		}
		if isEmoji(r) {
			s.symbol(start, end)
		}
	}
	return end
}

// isEmoji takes in dingbats, and leaves out skin tones and the pieces that boxes are drawn with.
func isEmoji(r rune) bool {
	inBlock := r >= 0x1f000 && r <= 0x1faff || r >= 0x2600 && r <= 0x27bf || r >= 0x2300 && r <= 0x23ff || r >= 0x2b00 && r <= 0x2bff
	return inBlock && unicode.Is(unicode.So, r)
}

func isFlagLetter(r rune) bool { return r >= 0x1f1e6 && r <= 0x1f1ff }

func (s *Splitter) symbol(start, end int) {
	from := len(s.spellings)
	s.spellings = append(s.spellings, s.text[start:end]...)
	s.emit(Symbol, max(s.position-1, 0), start, end, from)
}

// option emits "-i" or "--dry-run", if a letter follows the dashes. Its words follow as usual.
func (s *Splitter) option(start, end int) {
	text := s.text
	if text[end]|0x20-'a' >= 26 {
		return
	}
	for end < len(text) && (asciiClass(text[end]) != other || text[end] == '-') {
		end++
	}
	from := len(s.spellings)
	s.spellings = s.appendSpelled(s.spellings, text[start:end])
	s.emit(Option, s.position, start, end, from)
}

// tag emits "#todo" or "#to-read". Its words follow as usual.
func (s *Splitter) tag(start int) {
	end := start + 1
	if class, _ := s.classAt(end); class != lower && class != upper && class != unspaced || !s.standsAlone(start) {
		return
	}
	for at := end; ; {
		class, size := s.classAt(at)
		if class == other && (size == 0 || s.text[at] != '-') {
			break
		}
		if at += size; class != other {
			end = at
		}
	}
	from := len(s.spellings)
	s.spellings = s.appendSpelled(s.spellings, s.text[start:end])
	s.emit(Tag, s.position, start, end, from)
}

// join emits the two words around a hyphen or an apostrophe as one, if people also write them so.
// It reports whether the sign follows a word.
func (s *Splitter) join(start, end int, apostrophe bool) bool {
	if len(s.tokens) == 0 || int(s.tokens[len(s.tokens)-1].End) != start {
		return false
	}
	head := s.tokens[len(s.tokens)-1]
	if head.Kind != Word || head.Start > 0 && s.text[head.Start-1] == '-' {
		return head.Kind != Character
	}
	tailEnd := end
	class, size := s.classAt(end)
	for ; class == lower || class == upper || class == digit || class == mark && tailEnd > end; class, size = s.classAt(tailEnd) {
		tailEnd += size
	}
	first, second := s.Spelling(head), s.text[end:tailEnd]
	if second == "" || class == underscore || s.joinerAt(tailEnd) != "" || asciiClass(first[0]) == digit {
		return true
	}
	if apostrophe && joinsAtApostrophe(first, second) || !apostrophe && joinsAtHyphen(first, second) {
		from := len(s.spellings)
		s.spellings = s.appendSpelled(append(s.spellings, first...), second)
		s.emit(Compound, head.Position, int(head.Start), tailEnd, from)
	}
	return true
}

// joinsAtApostrophe is true of O'Malley, don't and L'Oréal, but not of Ann's or l'été.
func joinsAtApostrophe(first []byte, second string) bool {
	switch string(first) {
	case "l", "d", "j", "m", "n", "s", "t", "c", "qu", "un", "all", "dell", "dall", "nell", "sull":
		return asciiClass(second[0]) == upper
	}
	return second != "s" && second != "S"
}

// joinsAtHyphen is true of e-mail, log-in, SHA-256 and non-zero. Joining every two words would
// fill the index with terms that nobody types.
func joinsAtHyphen(first []byte, second string) bool {
	const shortPart = 2
	switch string(first) {
	case "non", "pre", "sub", "multi", "anti", "semi":
		return true
	}
	return utf8.RuneCount(first) <= shortPart || utf8.RuneCountInString(second) <= shortPart ||
		asciiClass(second[0]) == digit || !isASCII(first) && isArabic([]rune(second)[0])
}
