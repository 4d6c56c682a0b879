// Package typeset reads the sources that books and papers are typeset from: TeX, Texinfo and
// DocBook. It keeps their words and their outline. No macro is expanded, and no other file is read.
package typeset

import (
	"bytes"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	nethtml "golang.org/x/net/html"

	"websearch/internal/doc"
	"websearch/internal/format/html"
	"websearch/internal/htmltoken"
)

const (
	// stepsPerCheck is how many tags or commands are read between looks at the context.
	stepsPerCheck = 1024
	// deepest bounds the elements or groups that are open at once. Deeper ones keep only their text.
	deepest       = 64
	lowestHeading = 6
)

// IsDocBook reports whether the start of a file is that of a DocBook document.
func IsDocBook(start []byte) bool {
	for s := htmltoken.NewScanner(start); s.Next(); {
		if s.Kind == nethtml.StartTagToken {
			return isDivision(string(s.Name)) && (bytes.Contains(start, []byte("<para>")) || bytes.Contains(start, []byte("<simpara>")))
		}
	}
	return false
}

// ReadDocBook reads XML or SGML in UTF-8, by giving its elements their names in HTML.
func ReadDocBook(ctx context.Context, text []byte) (*doc.Document, error) {
	var t translator
	s := htmltoken.NewScanner(withEntities(text))
	s.CDATA = true
	for step := 0; s.Next(); step++ {
		if step%stepsPerCheck == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		switch s.Kind {
		case nethtml.StartTagToken:
			t.begin(&s.Token)
			s.NotRawText() // a <title> has markup here
		case nethtml.SelfClosingTagToken:
			s.NotRawText()
		case nethtml.EndTagToken:
			t.end(string(s.Name))
		case nethtml.TextToken:
			t.noteDate(s.Text)
			if t.page.Len() > 0 { // what comes before the root is the rest of a DOCTYPE
				t.page.Write(bytes.ReplaceAll(s.Text, []byte("<"), []byte("&lt;")))
			}
		}
	}
	d, err := html.Read(ctx, t.page.Bytes())
	if err == nil {
		d.Date = t.date
	}
	return d, err
}

// noteDate takes the first date in an element such as <info> or <bookinfo>.
func (t *translator) noteDate(text []byte) {
	last := len(t.open) - 1
	if last < 1 || !t.date.IsZero() || !strings.HasSuffix(t.open[last-1].name, "info") {
		return
	}
	if name := t.open[last].name; name == "date" || name == "pubdate" {
		t.date = doc.FirstDate(string(text))
	}
}

var entityPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`<!ENTITY\s+([\w.-]+)\s+"([^"]{0,100})"`) })

// withEntities fills in the short entities that a file of ordinary size declares. It does so once,
// which bounds how much the file can grow.
func withEntities(text []byte) []byte {
	const largest = 2 << 20
	if len(text) > largest {
		return text
	}
	var pairs []string
	for _, match := range entityPattern().FindAllSubmatch(text, -1) {
		pairs = append(pairs, "&"+string(match[1])+";", string(match[2]))
	}
	return []byte(strings.NewReplacer(pairs...).Replace(string(text)))
}

type translator struct {
	page bytes.Buffer
	open []element
	date time.Time
}

type element struct{ name, tag string }

func (t *translator) begin(token *htmltoken.Token) {
	if len(t.open) == deepest {
		t.page.WriteByte(' ')
		return
	}
	name := string(token.Name)
	tag := t.tagOf(name)
	t.open = append(t.open, element{name, tag})
	t.page.WriteString("<" + tag)
	if id := token.Attr("id"); id != nil {
		t.page.WriteString(` id="` + nethtml.EscapeString(string(id)) + `"`)
	}
	if url := token.Attr("url"); url != nil {
		t.page.WriteString(` href="` + nethtml.EscapeString(string(url)) + `"`)
	}
	t.page.WriteByte('>')
}

// end closes an element, and those inside it whose end tags SGML lets an author leave out.
func (t *translator) end(name string) {
	for i, e := range slices.Backward(t.open) {
		if e.name == name || name == "" {
			for _, inner := range slices.Backward(t.open[i:]) {
				t.page.WriteString("</" + inner.tag + ">")
			}
			t.open = t.open[:i]
			return
		}
	}
}

func (t *translator) tagOf(name string) string {
	parent := ""
	if len(t.open) > 0 {
		parent = t.open[len(t.open)-1].name
	}
	switch {
	case name == "title" && (isDivision(parent) || strings.HasSuffix(parent, "info")), name == "refentrytitle" && parent == "refmeta":
		level := 0
		for _, e := range t.open {
			if isDivision(e.name) {
				level++
			}
		}
		return fmt.Sprint("h", min(max(level, 1), lowestHeading))
	case name == "listitem" && parent == "varlistentry":
		return "dd"
	case isDivision(name):
		return "section"
	case strings.HasSuffix(parent, "info"), parent == "author", parent == "refmeta", parent == "refnamediv":
		return "div" // its children are fields, with nothing between them
	}
	return plainTagOf(name)
}

func isDivision(name string) bool {
	switch strings.TrimRight(name, "12345") {
	case "set", "book", "part", "article", "preface", "chapter", "appendix", "glossary", "reference",
		"section", "sect", "simplesect", "refentry", "refsection", "refsect":
		return true
	}
	return false
}

func plainTagOf(name string) string {
	switch name {
	case "para", "simpara", "subtitle", "member", "varlistentry", "cmdsynopsis", "funcprototype":
		return "div"
	case "title":
		return "figcaption"
	case "programlisting", "screen", "literallayout", "synopsis":
		return "pre"
	case "itemizedlist":
		return "ul"
	case "orderedlist", "procedure":
		return "ol"
	case "listitem", "step":
		return "li"
	case "variablelist":
		return "dl"
	case "term", "glossterm":
		return "dt"
	case "tgroup":
		return "table"
	case "row":
		return "tr"
	case "entry":
		return "td"
	case "note", "tip", "important", "caution", "warning", "footnote", "blockquote":
		return "blockquote"
	case "literal", "command", "option", "filename", "function", "varname", "envar", "code", "userinput":
		return "code"
	case "emphasis", "replaceable", "firstterm", "citetitle":
		return "em"
	case "superscript":
		return "sup"
	case "subscript":
		return "sub"
	case "ulink":
		return "a"
	case "indexterm":
		return "template" // which is not shown
	}
	return "span"
}
