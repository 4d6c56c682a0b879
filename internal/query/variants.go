package query

import (
	"slices"
	"strings"

	"websearch/internal/analyze"
	"websearch/internal/doc"
)

// vary gives the clauses the other ways in which a page may write them.
func (p *parser) vary() {
	for i := range p.Clauses {
		c := &p.Clauses[i]
		p.varyFileName(c)
		if !c.Stemmed {
			continue
		}
		c.addVariants(transliterations(c)...)
		c.Split = isLongNumber(c.Term)
		if analyze.IsNumber(c.Term) && !c.Split {
			c.addVariants(number{whole: c.Term}.variants()...)
		}
	}
	p.varyNumbers()
	p.varyHyphenated()
}

// addVariants adds those that are new to the clause.
func (c *Clause) addVariants(variants ...Clause) {
	// A word that the query has again and again could otherwise gain hundreds.
	const mostVariants = 12
	for _, v := range variants {
		has := func(other Clause) bool {
			return (v.Term == "" || v.Term == other.Term && (other.Split || !v.Split)) &&
				(v.Sequence == nil || slices.Equal(v.Sequence, other.Sequence))
		}
		if !has(*c) && !slices.ContainsFunc(c.Variants, has) && len(c.Variants) < mostVariants {
			c.Variants = append(c.Variants, v)
		}
	}
}

// varyWords gives variants to the unquoted clauses that are made of Words[from:to].
func (p *parser) varyWords(from, to int, variants ...Clause) {
	for i := range p.Clauses {
		c := &p.Clauses[i]
		isWithin := c.Start >= p.wordStarts[from] && c.End <= p.wordEnds[to-1]
		isRepeated := c.Count > 1 && slices.Contains(p.Words[from:to], c.Term)
		if c.Role == Wanted && (isWithin || isRepeated) {
			c.addVariants(variants...)
		}
	}
}

// gapBefore returns what stands between a word and the one before it.
func (p *parser) gapBefore(word int) string { return p.Text[p.wordEnds[word-1]:p.wordStarts[word]] }

// inRow returns the clause of one term, or of several in a row.
func inRow(terms ...string) (c Clause) {
	if len(terms) == 1 {
		return Clause{Term: terms[0]}
	}
	for i, term := range terms {
		c.Sequence = append(c.Sequence, Slot{Term: term, Offset: int32(i)})
	}
	return c
}

// varyHyphenated lets "checklist" stand for both words of "check-list".
func (p *parser) varyHyphenated() {
	for from, to := 0, 1; from < len(p.Words); from, to = to, to+1 {
		for to < len(p.Words) && slices.Contains([]string{"-", "‐", "‑"}, p.gapBefore(to)) {
			to++
		}
		if to == from+1 {
			continue
		}
		if joined := strings.Join(p.Words[from:to], ""); !analyze.IsNumber(joined) {
			p.varyWords(from, to, Clause{Term: joined, Stemmed: true})
		}
	}
}

// digraphs are what people write for the letters that their keyboard lacks.
var digraphs = [...]struct{ plain, letters string }{{"ae", "ä"}, {"oe", "öø"}, {"ue", "ü"}, {"aa", "å"}}

// transliterations returns "mueller" for Müller, and for Mueller those forms of "muller" that have an ü.
// Any one pair may be just two letters, as in Steuererhoehung.
func transliterations(c *Clause) (variants []Clause) {
	spelled, all := c.Spelling, Clause{Term: c.Term, Stemmed: true}
	for _, d := range digraphs {
		for _, letter := range d.letters {
			spelled = strings.ReplaceAll(spelled, string(letter), d.plain)
		}
		for at := range len(c.Term) {
			if strings.HasPrefix(c.Term[at:], d.plain) {
				variants = append(variants, Clause{Term: c.Term[:at+1] + c.Term[at+2:], Stemmed: true, Accents: d.letters})
				all.Term, all.Accents = strings.ReplaceAll(all.Term, d.plain, d.plain[:1]), d.letters
			}
		}
	}
	if len(variants) > 1 {
		variants = append(variants, all)
	}
	if spelled != c.Spelling {
		variants = append(variants, Clause{Term: analyze.Fold(spelled), Stemmed: true})
	}
	return variants
}

// commonExtensions are taken for one even with no dot before them.
const commonExtensions = " pdf doc docx odt rtf txt md html htm epub xls xlsx ods csv tsv ppt pptx odp ipynb eml json xml yaml yml " +
	"jpg jpeg png gif webp heic tif tiff bmp svg psd mp3 m4a wav flac ogg mp4 mov mkv avi webm zip rar 7z tar gz tgz iso dmg exe "

// varyFileName lets a clause find a file's name. There the extension is a term with its dot, which
// follows the name's last word.
func (p *parser) varyFileName(c *Clause) {
	if last := len(c.Sequence) - 1; last > 0 && c.Sequence[last].Offset > 0 {
		slots := c.Sequence
		if !strings.HasSuffix(strings.ToLower(c.Text), "."+slots[last].Term) {
			return
		}
		c.addVariants(withExtension(slots)...)
		if slots[last].Term == "gz" && last > 1 { // a file that was read goes by its name without that
			c.addVariants(withExtension(slots[:last])...)
			c.addVariants(Clause{Sequence: slots[:last]})
		}
		return
	}
	if c.Role != Wanted || !c.Stemmed || !doc.IsExtension(c.Term) {
		return
	}
	before, extension := p.Text[:c.Start], "."+c.Term
	switch {
	case len(p.Words) == 1 && strings.HasSuffix(before, "*."):
		c.addVariants(Clause{Term: extension})
	case len(p.Words) == 1:
	case strings.HasSuffix(before, ".") || strings.Contains(commonExtensions, " "+c.Term+" "):
		neighbour := p.Words[1]
		if c.Position > 0 {
			neighbour = p.Words[c.Position-1]
		}
		const reach = 3 // "tax return pdf" finds Tax Return 2023.pdf
		for offset := int32(1); offset <= reach; offset++ {
			c.addVariants(Clause{Sequence: []Slot{{Term: neighbour}, {Term: extension, Offset: offset}}})
		}
	}
}

// withExtension returns a sequence with its last word made an extension, if it could be one.
func withExtension(slots []Slot) []Clause {
	name := Clause{Sequence: slots[:len(slots)-1]}
	extension := slots[len(slots)-1].Term
	if !doc.IsExtension(extension) {
		return nil
	}
	last := Slot{Term: "." + extension, Offset: name.Width()}
	return []Clause{{Sequence: append(slices.Clone(name.Sequence), last)}}
}
