package analyze

import "strings"

// anyWord reads whatever starts here: a word in any script, an identifier, or a sign to skip.
func (s *Splitter) anyWord(start int) int {
	switch class, size := s.classAt(start); class {
	case other:
		return s.wideSign(start)
	case mark:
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
	end, letters, capitals, digits := start, 0, 0, 0
	for {
		for end < len(s.text) && s.text[end]-'a' < 26 { // as most letters are
			end, letters = end+1, letters+1
		}
		class, size := s.classAt(end)
		if class == other || class == underscore || class == unspaced {
			break
		}
		if class == upper && end > start {
			capitals++
		}
		if class == digit {
			digits++
		} else {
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
	isCode := digits > 0 && letters > 0 && isCode(s.text[start:end])
	if end-start > 1 && s.text[start]|0x20 == 'v' && s.isVersionAt(start+1, end) {
		s.tokens = append(s.tokens, Token{Hump, s.position, int32(start + 1), int32(end), int32(from + 1), int32(len(s.spellings))})
	} else if (capitals > 0 || isCode) && len(s.spellings)-from == end-start && end-start <= MaxTerm {
		s.humps(start, end, from, isCode)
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

// isCode reports whether a word of letters and digits has a part that people look for alone, as
// RE48213 and chapter3 do. Those of utf8, or of a hash, would only fill the index.
func isCode(word string) bool {
	const shortestNumber, shortestName, mostRuns = 3, 4, 4
	runs, telling := 0, false
	for start, end := 0, 1; start < len(word); start, end = end, end+1 {
		for end < len(word) && isDigit(word[end]) == isDigit(word[start]) {
			end++
		}
		runs++
		telling = telling || end-start >= shortestName || end-start >= shortestNumber && isDigit(word[start])
	}
	if !telling || runs > mostRuns {
		return false
	}
	isHex := runs > 2 && strings.TrimLeft(strings.TrimPrefix(word, "0x"), "0123456789abcdefABCDEF") == ""
	return !isHex
}

func isDigit(c byte) bool { return c-'0' < 10 }

// humps emits the parts of getElementById, HTTPServer or a code, but leaves CPUs and IPv6 alone.
// The word's term, at from, is as long as its text.
func (s *Splitter) humps(start, end, from int, isCode bool) {
	text, last := s.text, start
	isLower := func(i int) bool { return i < end && asciiClass(text[i]) == lower }
	for i := start + 1; i <= end; i++ {
		boundary := i == end && last > start ||
			i < end && isCode && isDigit(text[i]) != isDigit(text[i-1]) ||
			i < end && asciiClass(text[i]) == upper && (isLower(i-1) || isLower(i+1) && isLower(i+2))
		if boundary {
			s.tokens = append(s.tokens,
				Token{Hump, s.position, int32(last), int32(i), int32(from + last - start), int32(from + i - start)})
			last = i
		}
	}
}
