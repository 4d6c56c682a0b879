package walk

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"websearch/internal/analyze"
	"websearch/internal/doc"
	"websearch/internal/format/html"
	"websearch/internal/index"
	"websearch/internal/index/postings"
)

type mention struct {
	field    postings.Field
	position int32
}

// walked has the first mention of each word.
type walked struct {
	Walker
	first map[string]mention
}

func (w *walked) Add(field postings.Field, spelling []byte, _ bool, position int32) {
	if _, seen := w.first[string(spelling)]; !seen {
		w.first[string(spelling)] = mention{field, position}
	}
}

func (w *walked) runOf(spelling string) *index.Run {
	return runAt(&w.Outline, w.first[strings.ToLower(spelling)].position)
}

func pageOf(t *testing.T, markup string) Page {
	t.Helper()
	d, err := html.Read(t.Context(), []byte(markup))
	if err != nil {
		t.Fatal(err)
	}
	const source = "file:///home/"
	return Page{Document: d, Entries: []doc.Entry{{URL: source + "Birds/waders.html", Below: len(source), Type: doc.HTML}}}
}

func walk(page Page, repeats ...Repeat) *walked {
	w := &walked{Walker{Lang: analyze.English, Boilerplate: NewBoilerplate(repeats)}, map[string]mention{}}
	w.Walk(page, w)
	return w
}

func TestEachWordHasThePartAndFieldOfItsPlace(t *testing.T) {
	page := pageOf(t, `<title>Herons</title><meta name=description content=summary><h2>Feeding</h2><p>prose<pre>code</pre>
		<dl><dt>term<dd>meaning</dl><table><tr><td>row<td>cell</table><p><a href=b.html>onward</a><footer>colophon</footer>`)
	page.LinkTexts = []LinkText{{"cited", 3}, {"menu", 0}}
	w := walk(page)
	for word, want := range map[string]struct {
		part  index.Part
		field postings.Field
	}{
		"Herons": {index.Title, postings.Title}, "waders": {index.FileName, postings.Heading}, "Birds": {index.Folder, postings.Heading},
		"cited": {index.LinkText, postings.Link}, "menu": {index.MenuLink, postings.Frame}, "summary": {index.Description, postings.Heading},
		"Feeding": {index.Heading, postings.Heading}, "prose": {index.Prose, postings.Body}, "code": {index.Code, postings.Body},
		"term": {index.Term, postings.Heading}, "row": {index.RowLabel, postings.Body}, "cell": {index.Prose, postings.Body},
		"onward": {index.LinkList, postings.Body}, "colophon": {index.Frame, postings.Frame},
	} {
		if m, ok := w.first[strings.ToLower(word)]; !ok || m.field != want.field || w.runOf(word).Part != want.part {
			t.Errorf("%s is in field %d and part %d, want %v", word, m.field, w.runOf(word).Part, want)
		}
	}
	if _, ok := w.first["home"]; ok || w.runOf("cited").Times != 3 {
		t.Errorf("got %v, and %+v", w.first, w.runOf("cited"))
	}
}

func TestNoPhraseRunsFromOneBlockIntoTheNext(t *testing.T) {
	first := walk(pageOf(t, "<p>grey heron<p>otter")).first
	if first["heron"].position != first["grey"].position+1 || first["otter"].position == first["heron"].position+1 {
		t.Errorf("got %v", first)
	}
}

func TestWhereSectionsBegin(t *testing.T) {
	words := func(n int) string { return strings.Repeat("reed ", n) }
	for markup, want := range map[string][]int32{
		"<h1>A</h1><h2>B</h2><p>text<h2>C</h2><p>text":                             {0, 3},
		"<p>" + words(sectionWords-1) + "<p>more<p>next":                           {0, 2},
		"<dl><dt>a<dd>short<dt>b<dd>" + words(definitionWords) + "<dt>c<dd>d</dl>": {0, 4},
	} {
		var got []int32
		for _, run := range walk(pageOf(t, markup)).Outline.Runs {
			if run.Opens {
				got = append(got, run.FromBlock)
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%.40s: sections begin at blocks %v, want %v", markup, got, want)
		}
	}
}

func TestOnlyASitesLinksAndNoticesAreItsFrame(t *testing.T) {
	page := pageOf(t, `<title>Cake</title><p><a href=/>Home</a><h2>Method</h2><p>own<p>Contains nuts<p>Shop | Help | Page 3<p>© Acme`)
	repeats := []Repeat{{InMenuLine, "Shop"}, {InMenuLine, "Help"}}
	for _, i := range []int{0, 1, 3, 5} {
		repeats = append(repeats, RepeatOf(&page.Blocks[i]))
	}
	for fileType, want := range map[doc.Type]string{
		doc.HTML:     "Home:frame Method:repeated own: nuts:repeated Shop:frame Acme:frame",
		doc.Markdown: "Home:repeated Method:repeated own: nuts:repeated Shop:repeated Acme:repeated",
	} {
		page.Type = fileType
		w := walk(page, repeats...)
		var got []string
		for _, word := range []string{"Home", "Method", "own", "nuts", "Shop", "Acme"} {
			switch run := w.runOf(word); {
			case run.Part == index.Frame:
				word += ":frame"
			case run.IsRepeated:
				word += ":repeated"
			default:
				word += ":"
			}
			got = append(got, word)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %v", fileType, got)
		}
		if !IsOwn(&w.Outline, w.first["nuts"].position) || IsOwn(&w.Outline, w.first["method"].position) {
			t.Errorf("%s: a repeated sentence is the page's own, and a repeated heading is not", fileType)
		}
	}
}

func TestASitesNameIsNoPagesTitle(t *testing.T) {
	name := Repeat{InTitle, "Acme"}
	if w := walk(pageOf(t, "<title>Herons – Acme</title><p>text"), name); w.runOf("Herons").IsRepeated || !w.runOf("Acme").IsRepeated || w.Title != "" {
		t.Errorf("got %+v", w.Outline.Runs)
	}
	if w := walk(pageOf(t, "<title>Acme</title><h1>Otters</h1><p>text"), name); w.Title != "Otters" || w.runOf("Otters").Part != index.Title {
		t.Errorf("the page goes by %q", w.Title)
	}
}

func TestAnOutlineCoversItsPageAndSurvivesBeingStored(t *testing.T) {
	var markup strings.Builder
	pieces := []string{"<h2>Part</h2>", "<p>Same", "<hr>", "<dl><dt>term<dd>meaning</dl>", "<p>" + strings.Repeat("reed ", 50), "<pre>code</pre>"}
	random := rand.New(rand.NewPCG(1, 2))
	markup.WriteString("<p>First")
	for range 200 {
		markup.WriteString(pieces[random.IntN(len(pieces))])
	}
	page := pageOf(t, markup.String())
	w := walk(page, Repeat{Place(doc.Paragraph), "Same"})
	var position, block int32
	for _, run := range w.Outline.Runs {
		if run.Start != position || run.FromBlock != block {
			t.Fatalf("%+v does not follow position %d and block %d", run, position, block)
		}
		position, block = run.End, run.ToBlock
	}
	var stored index.Outline
	stored.Read(w.Outline.Append(nil))
	if !reflect.DeepEqual(stored, w.Outline) {
		t.Errorf("read %+v\nwant %+v", stored, w.Outline)
	}
	if int(block) != len(page.Blocks) || !w.runOf("Same").IsRepeated {
		t.Errorf("%d of %d blocks are covered, and the repeated one is %+v", block, len(page.Blocks), w.runOf("Same"))
	}
}
