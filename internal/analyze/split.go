// Package analyze turns text into the terms that the index holds and queries ask for.
//
// A word is a run of letters and digits, and takes one position. In scripts that are written
// without spaces each character is a word, so any sequence can be found as a phrase. Other tokens
// share a word's position, and give more ways to find it:
//
//	Writer.flushAll   writer@0 flushall@1 flush@1 all@1 writer.flushall@0
//	Wi-Fi --on        wi@0 wifi@0 fi@1 --on@2 on@2
//	RE48213           re48213@0 re@0 48213@0
//	新幹線             新@0 幹@1 新幹@0 線@2 幹線@1
//
// A word has three forms, each made from the one before: its spelling ("häuser"), its term
// ("hauser"), and its stem in a language ("haus").
//
// Positions do not depend on letter case, so "postgresql server" finds "PostgreSQL server".
package analyze

import (
	"encoding/binary"
	"math/bits"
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
	Hump                  // part of a camelCase word or of a code, after that word
	Inner                 // a snake_case name inside a dotted Whole, after its pieces
	Whole                 // an identifier, after its pieces
	Option                // a command-line option with its dashes, before its words
	Tag                   // "#todo", before its words
	Compound              // "wifi", between the two words of Wi-Fi
	Pair                  // two neighbouring Characters, after the second
	Symbol                // an emoji or an operator, at the position of the word before it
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
	if isASCII(spelling) || isPlainHan(string(spelling)) {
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
	// Most words are spelled as they stand, so the spellings begin with a copy of the text.
	s.spellings = append(append(s.spellings, text...), make([]byte, wordBytes)...)
	for i := 0; i < len(text); {
		switch c := text[i]; {
		case c == ' ':
			i++
		case (c|0x20)-'a' < 26 || c-'0' < 10:
			i = s.plainWord(i)
		case c == '_' || c >= utf8.RuneSelf:
			i = s.anyWord(i)
		case isOperator[c] || c == '\'' || c == '`':
			i = s.sign(i)
		default:
			i++
		}
	}
	if len(s.tokens) > 0 {
		s.position = max(s.position, 1) // there may be nothing but symbols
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
	s.addToken(kind, position, start, end, from, to)
}

// addToken fills the token in where it lies. Copying one that was just written stalls the processor.
func (s *Splitter) addToken(kind Kind, position int32, start, end, from, to int) {
	s.tokens = append(s.tokens, Token{})
	t := &s.tokens[len(s.tokens)-1]
	t.Kind, t.Position, t.Start, t.End, t.from, t.to = kind, position, int32(start), int32(end), int32(from), int32(to)
}

const wordBytes = 8 // of the processor

// plainRun counts the small letters that eight bytes begin with. Testing them all at
// once spares the processor a wrong guess at the end of every word.
func plainRun(bytes uint64) int {
	const ones, tops = 0x0101010101010101, 0x8080808080808080
	low := bytes &^ tops
	letters := (low + ones*(0x80-'a')) &^ (low + ones*(0x7f-'z'))
	return bits.TrailingZeros64(^(letters&^bytes)&tops) / 8
}

// plainWord is the short way for what most text is: an ASCII word or a number, with nothing joined to it.
func (s *Splitter) plainWord(start int) int {
	text, end := s.text, start+1
	if text[start] <= '9' {
		for end < len(text) && text[end]-'0' < 10 {
			end++
		}
	} else {
		for run := wordBytes; run == wordBytes; end += run {
			run = plainRun(binary.LittleEndian.Uint64(s.spellings[end:]))
		}
	}
	if end < len(text) && text[end] != ' ' {
		c := text[end]
		mayJoin := (c == '.' || c == ':' || c == '+') && end+1 < len(text) && text[end+1] != ' '
		if c >= utf8.RuneSelf || asciiClass(c) != other || mayJoin || c == '#' {
			return s.anyWord(start)
		}
	}
	s.spellings[start] |= 0x20 // digits have this bit already
	s.addToken(Word, s.position, start, end, start, min(end, start+MaxTerm))
	s.position++
	return end
}
