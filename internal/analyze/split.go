// Package analyze turns text into the terms that the index holds and queries ask for.
//
// A word is a run of letters and digits, and takes one position. In scripts that are written
// without spaces each character is a word, so any sequence can be found as a phrase. Words
// joined by "_", "." or "::" also give their whole, and camelCase also gives its humps:
//
//	Writer.flushAll   writer@0 flushall@1 flush@1 all@1 writer.flushall@0
//
// Positions do not depend on letter case, so "postgresql server" finds "PostgreSQL server".
package analyze

import (
	"strings"
	"unicode/utf8"
)

// MaxTerm is the most bytes that a term keeps. Longer words are cut, in pages and queries alike.
const MaxTerm = 128

// Kind says how a token relates to the text around it.
type Kind uint8

// The kinds of token. The first three take a position each; the others share one.
const (
	Word      Kind = iota // stands alone
	Character             // of a script without spaces
	Piece                 // a word inside a Whole
	Hump                  // part of a camelCase word, after that word
	Inner                 // a snake_case name inside a dotted Whole, after its pieces
	Whole                 // an identifier, after its pieces
	Option                // a command-line option with its dashes, before its words
)

// A Token is a term at a place in a text.
type Token struct {
	Kind       Kind
	Position   int32
	Start, End int32 // bytes of the text
	from, to   int32 // bytes of Splitter.spellings
}

// TakesPosition reports whether the token is one of the words that a phrase is made of.
func (t Token) TakesPosition() bool { return t.Kind <= Piece }

// A Splitter splits texts, reusing its memory from one to the next. The zero value is ready.
type Splitter struct {
	text      string
	position  int32
	tokens    []Token
	spellings []byte
	spelled   memo // of words as written
	folded    memo // of spellings
}

// Spelling returns a token from the latest Split in lower case, with its accents.
func (s *Splitter) Spelling(t Token) []byte { return s.spellings[t.from:t.to] }

// Term returns the Fold of a token's spelling.
func (s *Splitter) Term(t Token) []byte {
	spelling := s.Spelling(t)
	if isASCII(spelling) {
		return spelling
	}
	if term, ok := s.folded[string(spelling)]; ok {
		return term
	}
	return s.folded.add(string(spelling), Fold(string(spelling)))
}

// Split returns the tokens of text, valid until the next call, and the positions that they take.
func (s *Splitter) Split(text string) (tokens []Token, positions int) {
	s.text, s.position, s.tokens, s.spellings = text, 0, s.tokens[:0], s.spellings[:0]
	for i := 0; i < len(text); {
		switch class := asciiClass(text[i]); {
		case class == other && text[i] < utf8.RuneSelf:
			if text[i] == '-' {
				s.option(i)
			}
			i++
		case class == lower || class == upper || class == digit:
			i = s.plainWord(i)
		default:
			i = s.anyWord(i)
		}
	}
	return s.tokens, int(s.position)
}

func (s *Splitter) emit(kind Kind, position int32, start, end, from int) {
	to := len(s.spellings)
	if to-from > MaxTerm {
		if kind > Piece {
			return
		}
		to = from + cutAt(s.spellings[from:])
	}
	s.tokens = append(s.tokens, Token{kind, position, int32(start), int32(end), int32(from), int32(to)})
}

// plainWord is the short way for what most text is: an ASCII word with nothing joined to it.
func (s *Splitter) plainWord(start int) int {
	text, end := s.text, start+1
	for end < len(text) && (text[end]-'a' < 26 || text[end]-'0' < 10) {
		end++
	}
	if end < len(text) && text[end] != ' ' {
		if c := text[end]; c >= utf8.RuneSelf || asciiClass(c) != other || c == '.' || c == ':' || c == '+' || c == '#' {
			return s.anyWord(start)
		}
	}
	from := len(s.spellings)
	s.spellings = append(s.spellings, text[start:end]...)
	s.spellings[from] |= 0x20 // digits have this bit already
	s.emit(Word, s.position, start, end, from)
	s.position++
	return end
}

// option emits "-i" or "--dry-run" if one starts here. Its words follow as usual.
func (s *Splitter) option(start int) {
	text := s.text
	if start > 0 && (text[start-1] == '-' || asciiClass(text[start-1]) != other) {
		return
	}
	end := start + 1
	if end < len(text) && text[end] == '-' {
		end++
	}
	if end == len(text) || text[end]|0x20-'a' >= 26 {
		return
	}
	for end < len(text) && (asciiClass(text[end]) != other || text[end] == '-') {
		end++
	}
	from := len(s.spellings)
	s.spellings = s.appendSpelled(s.spellings, text[start:end])
	s.emit(Option, s.position, start, end, from)
}

// anyWord reads whatever starts here: a word in any script, an identifier, or a sign to skip.
func (s *Splitter) anyWord(start int) int {
	switch class, size := s.classAt(start); class {
	case other, mark:
		return start + size
	case unspaced:
		return s.character(start, size)
	}

	first, position, from := len(s.tokens), s.position, len(s.spellings)
	end, joined := start, false
	for {
		nameStart, nameFrom, namePosition := end, len(s.spellings), s.position
		var snake bool
		end, snake = s.name(end)
		joiner := s.joinerAt(end)
		if snake && (joiner != "" || nameStart > start) && s.position > namePosition {
			s.emit(Inner, namePosition, nameStart, end, nameFrom)
		}
		joined = joined || snake || joiner != ""
		if joiner == "" {
			break
		}
		s.spellings, end = append(s.spellings, joiner...), end+len(joiner)
	}
	if s.position == position {
		return end // only underscores
	}
	if s.endsWithSign(end, "++") { // libstdc++
		s.spellings, end, joined = append(s.spellings, "++"...), end+len("++"), true
	}
	if joined {
		for i := first; i < len(s.tokens); i++ {
			if s.tokens[i].Kind == Word {
				s.tokens[i].Kind = Piece
			}
		}
		s.emit(Whole, position, start, end, from)
	}
	return end
}

// name reads words and the underscores around them.
func (s *Splitter) name(at int) (end int, snake bool) {
	for {
		switch class, size := s.classAt(at); class {
		case underscore:
			s.spellings, at, snake = append(s.spellings, '_'), at+size, true
		case lower, upper, digit:
			at = s.word(at)
			if class, _ := s.classAt(at); class != underscore {
				return at, snake
			}
		default:
			return at, snake
		}
	}
}

// joinerAt returns the "." or "::" that ties the name ending here to another.
func (s *Splitter) joinerAt(at int) string {
	joiner := s.text[at:min(at+2, len(s.text))]
	if joiner != "" && joiner[0] == '.' {
		joiner = "."
	} else if joiner != "::" {
		return ""
	}
	if class, _ := s.classAt(at + len(joiner)); class == other || class == mark || class == unspaced {
		return ""
	}
	return joiner
}

// word reads a run of letters and digits, and its humps if it has any.
func (s *Splitter) word(start int) int {
	end, letters, capitals := start, 0, 0
	for {
		class, size := s.classAt(end)
		if class == other || class == underscore || class == unspaced {
			break
		}
		if class == upper && end > start {
			capitals++
		}
		if class != digit {
			letters++
		}
		end += size
	}
	from := len(s.spellings)
	s.spellings = s.appendSpelled(s.spellings, s.text[start:end])
	if letters == 1 && len(s.spellings) == from+1 { // C, C++ and C# are three words
		for _, sign := range []string{"++", "#"} {
			if s.endsWithSign(end, sign) {
				s.spellings, end = append(s.spellings, sign...), end+len(sign)
				break
			}
		}
	}
	s.emit(Word, s.position, start, end, from)
	if capitals > 0 && len(s.spellings)-from == end-start && end-start <= MaxTerm {
		s.humps(start, end, from)
	}
	if end-start > 1 && s.text[start]|0x20 == 'v' && s.isVersionAt(start+1, end) {
		s.tokens = append(s.tokens, Token{Hump, s.position, int32(start + 1), int32(end), int32(from + 1), int32(len(s.spellings))})
	}
	s.position++
	return end
}

// isVersionAt reports whether a number, such as the 2 of v2.4.1, goes on with a dot and a digit.
func (s *Splitter) isVersionAt(start, end int) bool {
	return end-start < MaxTerm && end+1 < len(s.text) && s.text[end] == '.' && asciiClass(s.text[end+1]) == digit &&
		strings.Trim(s.text[start:end], "0123456789") == ""
}

func (s *Splitter) endsWithSign(at int, sign string) bool {
	if len(s.text)-at < len(sign) || s.text[at:at+len(sign)] != sign {
		return false
	}
	class, _ := s.classAt(at + len(sign))
	return class == other || class == unspaced || class == digit && sign == "++"
}

// humps emits the parts of getElementById or HTTPServer, but leaves CPUs and IPv6 alone.
// The word's term, at from, is as long as its text.
func (s *Splitter) humps(start, end, from int) {
	text, last := s.text, start
	isLower := func(i int) bool { return i < end && asciiClass(text[i]) == lower }
	for i := start + 1; i <= end; i++ {
		boundary := i == end && last > start ||
			i < end && asciiClass(text[i]) == upper && (isLower(i-1) || isLower(i+1) && isLower(i+2))
		if boundary {
			s.tokens = append(s.tokens,
				Token{Hump, s.position, int32(last), int32(i), int32(from + last - start), int32(from + i - start)})
			last = i
		}
	}
}

// character reads one character of a script without spaces, with its marks.
func (s *Splitter) character(start, size int) int {
	end := start + size
	class, size := s.classAt(end)
	for class == mark {
		end += size
		class, size = s.classAt(end)
	}
	from := len(s.spellings)
	s.spellings = s.appendSpelled(s.spellings, s.text[start:end])
	s.emit(Character, s.position, start, end, from)
	s.position++
	// A sequence does not run across punctuation or a space. It does across a line break, which
	// may fall anywhere in the page's source.
	if class == other && end < len(s.text) && (s.text[end] > ' ' || s.spaceParts(start, end)) {
		s.position++
	}
	return end
}
