package man

import (
	"bytes"
	"context"
	"strings"

	"websearch/internal/doc"
)

// paperMacros says in man's macros what those of the ms, me, mm and mom packages do with text.
// Each line has some names, and then what they stand for.
const paperMacros = `pp lp ip np bu (q )q (f )f QP XP AU AI AB AE FS FE LI ITEM = .PP
NH TL = .SH
uh HU TITLE CHAPTER_TITLE = .SH "\$1"
sh H HEADING = .SH "\$2"
(l (b DS = .nf
)l )b DE = .fi
i = .IR "\$1" "\$2"
b = .BR "\$1" "\$2"
q = \(lq\$1\(rq\$2
u r sm bi CW = \&\$1\$2`

// IsPaper reports whether the start of a file calls the macros that papers in roff are written with.
func IsPaper(start []byte) bool {
	for line := range bytes.Lines(start) {
		switch name, _ := cutName(string(bytes.TrimSpace(line))); name {
		case ".PP", ".LP", ".P", ".pp", ".lp":
			return true
		}
	}
	return false
}

// ReadPaper is Read for a roff document that is not a manual page.
func ReadPaper(ctx context.Context, text []byte) (*doc.Document, error) {
	p := newParser(ctx)
	for line := range strings.Lines(paperMacros + "\n") {
		names, body, _ := strings.Cut(line, " = ")
		for name := range strings.FieldsSeq(names) {
			p.defined[name] = body
		}
	}
	return p.read(text)
}
