// Package browse sees pages and addresses as a browser does, for the browser dialect and the lab
// engines. Their output is fixed, since people diff against it: one more word or link changes
// every score or the whole walk. So they do not use the saved index's readers, which keep improving.
package browse

import (
	"bytes"
	"fmt"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

const (
	// searchDepth bounds how far up the open elements a tag looks for its partner, which keeps a
	// page of unclosed tags linear.
	searchDepth = 256
	// longestForward is the most seconds that a page waits if it is only there to lead to another.
	longestForward = 30
)

// Page is what a browser shows of an HTML page, and where it can go from there.
type Page struct {
	Text  []byte   // the title, and then the visible text
	Links []string // as written, in order, without those into the page itself
	Base  string   // the href of <base>
}

type element struct {
	family  atom.Atom
	block   bool
	context context
}

// A reader makes one pass over the tokens. A stack of open elements is enough to tell what a
// text belongs to, so it builds no tree.
type reader struct {
	Page
	title      []byte
	forward    string // where a quick <meta http-equiv=refresh> leads
	open       []element
	now        context
	blockStart int // in Text

	inLink    bool
	href      string
	linkStart int // in Text, or -1 if the link began in an earlier block
}

// HTML reads a page in UTF-8, however broken.
func HTML(body []byte) Page {
	var r reader
	var t tag
	for tokens := html.NewTokenizer(bytes.NewReader(body)); ; {
		switch kind := tokens.Next(); kind {
		case html.ErrorToken:
			return r.finish()
		case html.TextToken:
			r.addText(tokens.Text())
		case html.EndTagToken:
			name, _ := tokens.TagName()
			r.endTag(atom.Lookup(name))
		case html.StartTagToken, html.SelfClosingTagToken:
			t.read(tokens, kind)
			if t.selfClosing || !holdsRawText(t.atom) {
				tokens.NextIsNotRawText() // or <title/> would swallow the page; and scripting is off
			}
			r.startTag(&t)
		}
	}
}

func (r *reader) addText(raw []byte) {
	switch {
	case r.now&(inTitle|inSkipped) == 0:
		r.Text = appendText(r.Text, r.blockStart, raw, r.now&inPre != 0)
	case r.now&(inSVG|inSkipped) == 0 && r.title == nil:
		r.title = append(appendText(nil, 0, unwrap(raw), false), '\n')
	}
}

func (r *reader) addSpace(keep bool) {
	if r.now&inSkipped == 0 {
		r.Text = appendText(r.Text, r.blockStart, []byte(" "), keep)
	}
}

func (r *reader) startTag(t *tag) {
	el := element{family: family(t.atom), block: isBlock(t.atom)}
	if el.block {
		r.endBlock()
		r.endImplied(el.family)
	} else if isSpaced(t.atom) || r.now&inSVG != 0 && string(t.name) == "text" {
		r.addSpace(t.atom == atom.Br && r.now&inPre != 0)
	}
	if r.now&inSkipped == 0 {
		r.noteLink(t)
	}
	if t.selfClosing || isVoid(t.atom) {
		return
	}
	if last := len(r.open) - 1; el.family == atom.Rt && last >= 0 && r.open[last].family == atom.Rt {
		r.popTo(last)
	}
	el.context = within(r.now, t)
	r.open = append(r.open, el)
	r.enter(el.context)
}

// endImplied closes the elements whose end tag may be left out before a block of this family.
func (r *reader) endImplied(next atom.Atom) {
	for i := len(r.open) - 1; i >= max(0, len(r.open)-searchDepth); i-- {
		if !r.open[i].block {
			continue
		}
		if !endsBefore(r.open[i].family, next) {
			return
		}
		r.popTo(i)
	}
}

func (r *reader) endTag(name atom.Atom) {
	if name == atom.A {
		r.endLink()
	}
	if isSpaced(name) {
		r.addSpace(false)
	}
	block, family := isBlock(name), family(name)
	for i := len(r.open) - 1; i >= max(0, len(r.open)-searchDepth); i-- {
		if r.open[i].family == family {
			if block {
				r.endBlock()
			}
			r.popTo(i)
			return
		}
		if !block && r.open[i].block && name != atom.Template {
			return // in <b><p>x</b>y the paragraph goes on
		}
	}
	if name == atom.P {
		r.endBlock() // a stray </p> is an empty paragraph; other stray end tags are nothing
	}
}

func (r *reader) popTo(depth int) {
	var outer context
	if r.open = r.open[:depth]; depth > 0 {
		outer = r.open[depth-1].context
	}
	r.enter(outer)
}

func (r *reader) enter(next context) {
	if (next^r.now)&(inHidden|inNav|inFooter) != 0 {
		r.endBlock()
	}
	r.now = next
}

func (r *reader) endBlock() {
	if len(r.Text) == r.blockStart {
		return
	}
	if r.now&inHidden != 0 {
		r.Text = r.Text[:r.blockStart]
	} else {
		r.Text = append(r.Text, '\n')
	}
	r.blockStart, r.linkStart = len(r.Text), -1
}

// noteLink records what a start tag says about other pages.
func (r *reader) noteLink(t *tag) {
	switch t.atom {
	case atom.A:
		r.endLink()
		href, ok := t.lookup("href")
		r.inLink, r.href, r.linkStart = ok, href, len(r.Text)
		if t.selfClosing {
			r.endLink()
		}
	case atom.Area, atom.Frame, atom.Iframe:
		if href := t.get("href") + t.get("src"); href != "" {
			r.Links = append(r.Links, href)
		}
	case atom.Base:
		if r.Base == "" {
			r.Base = t.get("href")
		}
	case atom.Meta:
		if t.has("http-equiv", "refresh") && !t.has("name", "robots") && !t.has("name", "websearch") {
			r.noteRefresh(t.get("content"))
		}
	}
}

func (r *reader) noteRefresh(content string) {
	var seconds int
	_, _ = fmt.Sscanf(content, "%d", &seconds) // none is zero
	target := strings.TrimLeft(content, "0123456789.;, \t\n")
	if key, value, ok := strings.Cut(target, "="); ok && strings.EqualFold(strings.TrimSpace(key), "url") {
		target = value
	}
	if target = strings.Trim(target, "'\" \t\n"); seconds <= longestForward {
		r.forward = target
	} else if target != "" {
		r.Links = append(r.Links, target)
	}
}

func (r *reader) endLink() {
	if !r.inLink {
		return
	}
	r.inLink = false
	if !strings.HasPrefix(r.href, "#") {
		r.Links = append(r.Links, r.href)
	} else if r.now&(inHeading|inTerm) != 0 && r.linkStart >= 0 && !hasWord(r.Text[r.linkStart:]) {
		r.Text = r.Text[:r.linkStart] // a permalink sign, such as ¶, is not part of its heading
	}
}

func (r *reader) finish() Page {
	r.endLink()
	r.endBlock()
	if r.forward != "" {
		r.Links = append(r.Links, r.forward)
	}
	r.Text = append(r.title, r.Text...)
	return r.Page
}
