package passage

import (
	"fmt"
	"math/rand/v2"
	"net/url"
	"strings"
	"testing"
	"unicode/utf8"

	"websearch/internal/analyze"
	"websearch/internal/doc"
	"websearch/internal/query"
	"websearch/internal/rank"
)

func markerFor(t testing.TB, text, lang string) *Marker {
	t.Helper()
	q, err := query.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	weighed := new(rank.Query)
	for _, c := range q.Clauses {
		weighed.Clauses = append(weighed.Clauses, rank.Clause{Clause: c, Weight: 1, Small: c.Stemmed && analyze.IsSmallWord(lang, c.Term)})
	}
	m := NewMarker(lang)
	m.TurnTo(weighed)
	return m
}

func bracketed(text string, marks []Mark) string {
	var out strings.Builder
	at := 0
	for _, mark := range marks {
		out.WriteString(text[at:mark.Start] + "[" + text[mark.Start:mark.End] + "]")
		at = mark.End
	}
	return out.String() + text[at:]
}

func paragraphs(texts ...string) []doc.Block {
	var blocks []doc.Block
	for _, text := range texts {
		blocks = append(blocks, doc.Block{Text: text})
	}
	return blocks
}

func TestMarks(t *testing.T) {
	for _, c := range []struct{ query, lang, want string }{
		{"the try", "en", "He [tries] again and is still [trying] the door"},
		{`"write ahead" log*`, "en", "[Write-ahead] [logging], and write it ahead"},
		{"indexing*", "en", "index, [indexing]"},
		{"wifi element", "en", "[Wi-Fi] get[Element]ById"},
		{"e-mail --dry-run", "en", "[email], [E-Mail] or mail [--dry-run]"},
		{"🦊 ->>", "en", "a [🦊] and x [->>] y"},
		{"新幹線", "en", "この[新幹線]は速い"},
		{"Haus", "de", "Die [Häuser]"},
		{"كتاب", "ar", "في [الكتاب]"},
	} {
		text := strings.NewReplacer("[", "", "]", "").Replace(c.want)
		if got := bracketed(text, markerFor(t, c.query, c.lang).Marks(text)); got != c.want {
			t.Errorf("%s\n got %s\nwant %s", c.query, got, c.want)
		}
	}
}

func TestASnippetBeginsAtTheBestSentence(t *testing.T) {
	blocks := paragraphs("Herons are birds.", "They wade. Dr. J. Smith saw a heron, e.g. a grey one, nest in\na tree. It left.")
	p := markerFor(t, "heron nest", "en").Choose(blocks, nil, doc.HTML)
	if got, want := bracketed(p.Snippet, p.Marks), "Dr. J. Smith saw a [heron], e.g. a grey one, [nest] in a tree. It left."; got != want || p.Block != 1 {
		t.Errorf("block %d:\n got %s\nwant %s", p.Block, got, want)
	}
}

func TestASnippetWithNoMatchBeginsUnderTheHeading(t *testing.T) {
	blocks := []doc.Block{{Kind: doc.Heading, Text: "Herons", Anchors: []string{"a b"}}, {Kind: doc.Rule}, {Text: "They wade."}}
	if p := markerFor(t, "otter", "en").Choose(blocks, &blocks[0], doc.HTML); p.Snippet != "They wade." || p.Block != 2 || p.Fragment != "" {
		t.Errorf("got %+v", p)
	}
	if p := markerFor(t, "heron", "en").Choose(blocks, &blocks[0], doc.HTML); p.Snippet != "They wade." || p.Fragment != "#a%20b" {
		t.Errorf("with a match in the heading, got %+v", p)
	}
	if p := markerFor(t, "heron", "en").Choose(nil, nil, doc.HTML); p.Block != -1 {
		t.Errorf("with no blocks, got %+v", p)
	}
}

func TestEveryScriptGetsItsShareOfCharacters(t *testing.T) {
	for word, want := range map[string]int{"heron ": 240, "цапля ": 240, "นกกระสา": 240, "बगुला ": 240, "苍鹭": 120, "アオサギ": 120} {
		p := markerFor(t, word, "en").Choose(paragraphs(strings.Repeat(word, 200)), nil, doc.HTML)
		if got := utf8.RuneCountInString(p.Snippet); got > want+10 || got < want || len(p.Marks) == 0 {
			t.Errorf("%s: %d characters and %d marks", word, got, len(p.Marks))
		}
	}
}

func TestAMatchLateInALongSentenceIsShown(t *testing.T) {
	filler := strings.Repeat("reed ", 100)
	p := markerFor(t, "heron", "en").Choose(paragraphs(filler+"heron "+filler), nil, doc.HTML)
	if got := bracketed(p.Snippet, p.Marks); !strings.HasPrefix(got, "…reed ") || !strings.Contains(got, "[heron]") || !strings.HasSuffix(got, " reed…") {
		t.Errorf("got %s", got)
	}
}

func TestAFragmentIsAnAnchorOnlyIfThatIsNear(t *testing.T) {
	heading := doc.Block{Kind: doc.Heading, Text: "Birds", Anchors: []string{"birds", "other"}}
	term := doc.Block{Kind: doc.Term, Text: "wade()", Anchors: []string{"wade"}}
	match, long := doc.Block{Text: "A heron-like bird, too"}, doc.Block{Text: strings.Repeat("reed ", 150)}
	const quote = "#:~:text=A%20heron%2Dlike%20bird%2C%20too"
	for name, c := range map[string]struct {
		blocks []doc.Block
		want   string
	}{
		"under its heading":     {[]doc.Block{heading, match}, "#birds"},
		"in a definition":       {[]doc.Block{heading, term, match}, "#wade"},
		"under another term":    {[]doc.Block{term, {Kind: doc.Term, Text: "fly()"}, match}, quote},
		"far below its heading": {[]doc.Block{heading, long, match}, quote},
		"in a later section":    {[]doc.Block{match}, quote},
	} {
		if got := markerFor(t, "heron", "en").Choose(c.blocks, &heading, doc.HTML).Fragment; got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

// checkPassage holds what must be true of any passage.
func checkPassage(t *testing.T, m *Marker, blocks []doc.Block) {
	t.Helper()
	var heading *doc.Block
	if len(blocks) > 0 && blocks[0].Kind == doc.Heading {
		heading = &blocks[0]
	}
	p := m.Choose(blocks, heading, doc.HTML)
	if !utf8.ValidString(p.Snippet) || strings.ContainsAny(p.Snippet, "\n\t") || utf8.RuneCountInString(p.Snippet) > 2*snippetSize {
		t.Fatalf("bad snippet %q of %+v", p.Snippet, blocks)
	}
	if p.Block >= len(blocks) || p.Block >= 0 && blocks[p.Block].Text == "" {
		t.Fatalf("block %d of %+v", p.Block, blocks)
	}
	for _, fragment := range []string{p.Fragment, m.Choose(blocks, heading, doc.Text).Fragment} {
		if plain, err := url.PathUnescape(fragment); err != nil || !utf8.ValidString(plain) || strings.Contains(plain, "\n") {
			t.Fatalf("bad fragment %s of %+v", fragment, blocks)
		}
	}
	at := 0
	for _, mark := range p.Marks {
		if mark.Start < at || mark.End <= mark.Start || mark.End > len(p.Snippet) || !utf8.ValidString(p.Snippet[mark.Start:mark.End]) {
			t.Fatalf("bad marks %v in %q", p.Marks, p.Snippet)
		}
		at = mark.End
	}
	for i, block := range blocks {
		if (i > 0 || heading == nil) && len(p.Marks) == 0 && len(m.Marks(block.Text)) > 0 {
			t.Fatalf("%q shows no match of %+v", p.Snippet, blocks)
		}
	}
}

func buildBlocks(steps []string) []doc.Block {
	var b doc.Builder
	for _, step := range steps {
		switch step {
		case "H", "C", "T", "P":
			b.Start(map[string]doc.Kind{"H": doc.Heading, "C": doc.Code, "T": doc.Term}[step], 1)
		case "S", "I", "A":
			b.Push(map[string]doc.Style{"S": doc.Superscript, "I": doc.Image, "A": doc.Hyper}[step], "")
		case "E":
			b.Pop()
		case "B":
			b.LineBreak()
		default:
			b.Text(step)
		}
	}
	return b.Finish()
}

func TestAnyBlocksGiveASoundPassage(t *testing.T) {
	pieces := strings.Split("H|C|T|P|S|I|A|E|E|B| | |\t\t|. |heron|Nests|苍鹭|。|é|e\u0301|เวลา|🦊|"+strings.Repeat("reed ", 30)+"|"+strings.Repeat("x", 300), "|")
	m := markerFor(t, `heron "heron nests" 苍鹭 เวลา 🦊`, "en")
	for seed := range uint64(2000) {
		random := rand.New(rand.NewPCG(seed, 0))
		steps := make([]string, random.IntN(40))
		for i := range steps {
			steps[i] = pieces[random.IntN(len(pieces))]
		}
		checkPassage(t, m, buildBlocks(steps))
	}
}

func FuzzChoose(f *testing.F) {
	f.Add("heron 苍鹭", "H|Herons|P|A |S|heron|E|. 苍鹭。|C|  heron\n")
	f.Fuzz(func(t *testing.T, text, steps string) {
		if len(text) <= query.MaxClauses {
			checkPassage(t, markerFor(t, text, "en"), buildBlocks(strings.Split(steps, "|")))
		}
	})
}

func BenchmarkChoose(b *testing.B) {
	var blocks []doc.Block
	for i := range 3 {
		blocks = append(blocks, doc.Block{Text: fmt.Sprintf("The server writes page %d only after its log has been flushed to disk. "+
			"After a crash, changes that have not been applied to the data pages are redone from the log records. That is called recovery.", i)})
	}
	m := markerFor(b, "crash recovery log", "en")
	for b.Loop() {
		m.Choose(blocks, nil, doc.HTML)
	}
}
