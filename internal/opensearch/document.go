//go:build ignore

package opensearch

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"websearch/internal/analyze"
	"websearch/internal/extract"
	"websearch/internal/index"
	"websearch/internal/search"
)

// stemCacheSize bounds the words that an encoder remembers the stems of.
const stemCacheSize = 1 << 17

// An encoder turns pages into documents, reusing its memory from one to the next.
type encoder struct {
	averageLength float64

	splitter analyze.Splitter
	stems    map[[2]string]string // by language and word
	zip      *gzip.Writer

	// For the current page.
	lang   string
	text   []byte
	stacks [][]byte
	words  map[string]*weight
	names  map[uint64]float32
}

type weight struct {
	stem        string
	body, boost float32
}

// encode fills in everything that comes from the page itself.
func (e *encoder) encode(page index.Page, boilerplate index.Boilerplate) (*document, error) {
	title, lang, _ := page.Text.Head()
	doc := &document{Format: format, URL: page.URL, Title: index.Title(title, page.URL), Lang: lang, Places: places(page.URL)}
	e.lang, e.text, e.words, e.names = lang, e.text[:0], map[string]*weight{}, map[uint64]float32{}

	for _, field := range index.TitleFields(doc.Title, boilerplate) {
		e.addField(field)
	}
	doc.TitleText = string(e.text)
	stored, length := storedPage{Blocks: page.Text.Blocks()}, 0
	for i, block := range stored.Blocks {
		if !block.Continued {
			e.text = append(e.text, gap+" "...)
		}
		field := index.BlockField(block, boilerplate)
		if words := e.addField(field); field.Body > 0 {
			length += words
		} else {
			stored.Boilerplate = append(stored.Boilerplate, i)
		}
	}
	for _, link := range page.LinkTexts {
		e.text = append(e.text, gap+" "...)
		e.addField(link.Field())
	}
	doc.Text = string(e.text)
	e.weigh(doc, index.PageLength(length))

	var err error
	doc.Stored, err = e.pack(stored)
	return doc, err
}

func (e *encoder) stem(word string) string {
	key := [2]string{e.lang, word}
	stem, ok := e.stems[key]
	if !ok {
		if e.stems == nil || len(e.stems) >= stemCacheSize {
			e.stems = map[[2]string]string{}
		}
		stem = analyze.Stem(e.lang, word)
		e.stems[key] = stem
	}
	return stem
}

// addField adds a field's words, and returns the positions that they take.
func (e *encoder) addField(field index.Field) int {
	tokens, positions := e.splitter.Split(field.Text)
	for len(e.stacks) <= positions {
		e.stacks = append(e.stacks, nil)
	}
	var digest uint64
	for _, token := range tokens {
		term := e.splitter.Term(token)
		w := e.words[string(term)]
		if w == nil {
			word := string(term)
			w = &weight{stem: e.stem(word)}
			e.words[word] = w
		}
		body, boost := field.Weigh(token.Kind, positions)
		w.body, w.boost = w.body+body, w.boost+boost
		if token.TakesPosition() && field.IsName(positions) {
			digest += index.NameDigest(string(term), w.stem)
		}

		stack := append(append(e.stacks[token.Position], stacked...), term...)
		if w.stem != string(term) {
			stack = append(append(stack, stacked+stemMark...), w.stem...)
		}
		e.stacks[token.Position] = stack
	}
	if digest != 0 {
		e.names[digest] += field.Boost
	}
	for i, stack := range e.stacks[:positions] {
		if len(stack) == 0 {
			stack = append(stack, stacked+gap...)
		}
		e.text, e.stacks[i] = append(append(e.text, stack[len(stacked):]...), ' '), stack[:0]
	}
	return positions
}

// weigh fills in the fields that have each word once.
func (e *encoder) weigh(doc *document, length index.Weight) {
	doc.Weights = make(map[string]float32, 2*len(e.words)+len(e.names))
	owned := make(map[string]bool, len(e.words)) // by stem
	for word, w := range e.words {
		frequency := search.Frequency(w.body, w.boost, length, e.averageLength)
		doc.Weights[wordFeature(word)] = frequency
		doc.Weights[stemFeature(w.stem)] += frequency
		owned[w.stem] = owned[w.stem] || w.body > 0
	}
	for digest, boost := range e.names {
		doc.Weights[nameFeature(digest)] = boost
	}

	var words, own, tiers strings.Builder
	list := func(term string, isOwn bool) {
		if words.WriteString(term + " "); isOwn {
			own.WriteString(term + " ")
		}
	}
	for word, w := range e.words {
		list(word, w.body > 0)
		tier, frequency := len(tierFloors)-1, doc.Weights[stemFeature(w.stem)]
		for tier > 0 && frequency < tierFloors[tier] {
			tier--
		}
		tiers.WriteString(tierMark(tier) + word + " ")
	}
	for stem, isOwn := range owned {
		list(stemIn(e.lang, stem), isOwn)
	}
	doc.Words, doc.Own, doc.Tiers = words.String(), own.String(), tiers.String()
}

// A storedPage is what snippets are made from. It is kept as gzipped JSON, which the server need
// not parse.
type storedPage struct {
	Blocks      []extract.Block
	Boilerplate []int // the numbers of the blocks, in order
}

func (e *encoder) pack(page storedPage) ([]byte, error) {
	var packed bytes.Buffer
	if e.zip == nil {
		e.zip, _ = gzip.NewWriterLevel(nil, gzip.BestSpeed) // only a bad level fails
	}
	e.zip.Reset(&packed)
	if err := json.NewEncoder(e.zip).Encode(page); err != nil {
		return nil, err
	}
	err := e.zip.Close()
	return packed.Bytes(), err
}

func (d *document) unpack() (page storedPage, err error) {
	zip, err := gzip.NewReader(bytes.NewReader(d.Stored))
	if err == nil {
		err = json.NewDecoder(io.LimitReader(zip, largestReply)).Decode(&page)
	}
	if err != nil {
		return page, fmt.Errorf("the published text of %q is damaged; publish it again: %w", d.URL, err)
	}
	return page, nil
}
