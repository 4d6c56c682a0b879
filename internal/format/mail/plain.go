package mail

import (
	"bytes"
	"sync"
	"unicode/utf8"

	"websearch/internal/doc"
)

// wrappedLine is the length, in bytes, from which a line is taken to end only because it was full.
const wrappedLine = 60

var builders = sync.Pool{New: func() any { return new(doc.Builder) }}

// readPlain reads the text of a message. Unlike a text file it has no title or headings, its short
// lines are meant, and each ">" before a line is a quotation around it.
func readPlain(text []byte) []doc.Block {
	b, _ := builders.Get().(*doc.Builder)
	defer builders.Put(b)
	var paragraph [][]byte
	open := 0
	for len(text) > 0 {
		if bytes.HasPrefix(text, []byte("diff --git ")) { // a patch lasts to the end
			break
		}
		var line []byte
		line, text = cutLine(text)
		depth, line := cutQuoteMarks(line)
		line = bytes.TrimRight(line, " \t")
		if depth != open || len(line) == 0 || isSeparator(line) {
			addParagraph(b, paragraph)
			paragraph = paragraph[:0]
		}
		for ; open < depth; open++ {
			b.Open(doc.Container{Shape: doc.Quote})
		}
		for ; open > depth; open-- {
			b.Close()
		}
		b.Role = doc.Content
		if depth > 0 {
			b.Role = doc.Quoted
		}
		if len(line) > 0 {
			paragraph = append(paragraph, line)
		}
	}
	addParagraph(b, paragraph)
	for ; open > 0; open-- {
		b.Close()
	}
	b.Role = doc.Content
	b.Start(doc.Code, 0)
	b.Bytes(text)
	blocks := b.Finish()
	b.Links() // forgets them: what a message calls a page says nothing of that page
	return blocks
}

// cutQuoteMarks takes ">> a" and "> > a" alike. ">From " is how a mailbox writes "From ".
func cutQuoteMarks(line []byte) (depth int, rest []byte) {
	if bytes.HasPrefix(line, []byte(">From ")) {
		return 0, line[1:]
	}
	for depth < doc.MaxDepth && len(line) > 0 && line[0] == '>' {
		depth++
		line = bytes.TrimPrefix(line[1:], []byte(" "))
	}
	return depth, line
}

// isSeparator takes the lines that begin a signature, or an earlier message that has no quote marks.
func isSeparator(line []byte) bool {
	return string(line) == "--" || bytes.HasPrefix(line, []byte("---")) || bytes.HasPrefix(line, []byte("____"))
}

func addParagraph(b *doc.Builder, lines [][]byte) {
	isAligned := hasColumns(lines)
	if isAligned {
		b.Start(doc.Code, 0)
	}
	for i, line := range lines {
		switch {
		case i == 0:
		case isAligned || len(lines[i-1]) < wrappedLine || beginsAnew(line):
			b.LineBreak()
		default:
			last, _ := utf8.DecodeLastRune(lines[i-1])
			if !doc.RunsOn(last) {
				b.Text(" ")
			}
		}
		addLine(b, line)
	}
	b.End()
}

// hasColumns reports whether most of several lines are laid out with spaces, as a table or code is.
func hasColumns(lines [][]byte) bool {
	spaced := 0
	for _, line := range lines {
		if bytes.Contains(line, []byte("    ")) || bytes.IndexByte(line, '\t') >= 0 {
			spaced++
		}
	}
	return len(lines) > 1 && spaced*2 > len(lines)
}

// beginsAnew takes a line that begins an item of a list, or a field such as "Subject: ".
func beginsAnew(line []byte) bool {
	first, _, _ := bytes.Cut(bytes.TrimLeft(line, " \t"), []byte(" "))
	switch string(bytes.TrimLeft(first, "0123456789")) {
	case "-", "*", "•", ".", ")":
		return true
	}
	return bytes.HasSuffix(first, []byte(":")) && first[0] >= 'A' && first[0] <= 'Z'
}

// addLine makes links of the web addresses in a line.
func addLine(b *doc.Builder, line []byte) {
	for {
		start := bytes.Index(line, []byte("http"))
		if start < 0 {
			break
		}
		b.Bytes(line[:start])
		line = line[start:]
		length := len("http")
		if bytes.HasPrefix(line, []byte("http://")) || bytes.HasPrefix(line, []byte("https://")) {
			length = doc.AddressLength(line)
			b.Push(doc.Hyper, string(line[:length]))
			b.Bytes(line[:length])
			b.Pop()
		} else {
			b.Bytes(line[:length])
		}
		line = line[length:]
	}
	b.Bytes(line)
}

// unflow undoes format=flowed (RFC 3676), in which a line that ends in a space goes on in the
// next. With delSp that space was added, and may stand in the middle of a word.
func unflow(text []byte, delSp bool) []byte {
	out := make([]byte, 0, len(text)+1)
	flowing := -1 // the depth of the line before, if it goes on
	for len(text) > 0 {
		var line []byte
		line, text = cutLine(text)
		content := bytes.TrimLeft(line, ">")
		depth := len(line) - len(content)
		content = bytes.TrimPrefix(content, []byte(" "))
		if depth != flowing {
			out = append(out, '\n')
			out = append(out, line[:len(line)-len(content)]...)
		}
		out = append(out, content...)
		flowing = -1
		if bytes.HasSuffix(content, []byte(" ")) && string(content) != "-- " {
			flowing = depth
			if delSp {
				out = out[:len(out)-1]
			}
		}
	}
	return out
}
