package indexer

import (
	"bytes"
	"cmp"
	"math/bits"
	"slices"
	"strings"

	"websearch/internal/index/codec"
	"websearch/internal/source"
	"websearch/internal/walk"
	"websearch/internal/weburl"
)

// incoming is what the rest of its source says about one text.
type incoming struct {
	copies    []int32  // the other pages that have it
	redirects []int32  // the pages that only lead to one of those, or to its own
	wordings  []byte   // a codec string for each link to it; a large source has millions
	menus     []string // the wordings that nearly every page uses, in place of those links
}

// folderPage is the file that a link to its folder leads to.
const folderPage = "index.html"

// gatherIncoming fills in what is said of each text, under the page that stands for it. The whole source
// has so many distinct texts.
func (r *rows) gatherIncoming(distinct int) {
	r.incoming = make([]*incoming, len(r.pages))
	for i, page := range r.pages {
		if original := r.original[i]; original >= 0 && original != int32(i) {
			in := r.incomingOf(original)
			in.copies = append(in.copies, int32(i))
		} else if target, ok := r.targets[page.URL]; ok && page.State == source.Redirected {
			in := r.incomingOf(target)
			in.redirects = append(in.redirects, int32(i))
		}
	}
	r.gatherLinks()
	inMenu := menuLinks(distinct)
	for _, in := range r.incoming {
		if in != nil {
			in.findMenus(inMenu)
		}
	}
}

func (r *rows) incomingOf(page int32) *incoming {
	if r.incoming[page] == nil {
		r.incoming[page] = &incoming{}
	}
	return r.incoming[page]
}

type link struct {
	target int32
	text   []byte
}

// gatherLinks counts a wording once for each text that links with it, however many copies that has.
func (r *rows) gatherLinks() {
	var links []link
	for i := range int32(len(r.pages)) {
		if r.original[i] != i {
			continue
		}
		links = r.appendLinks(links[:0], i)
		if in := r.incoming[i]; in != nil {
			for _, other := range in.copies { // whose relative links lead elsewhere
				links = r.appendLinks(links, other)
			}
		}
		slices.SortFunc(links, compareLinks)
		for j, l := range links {
			if j == 0 || compareLinks(l, links[j-1]) != 0 {
				in := r.incomingOf(l.target)
				in.wordings = codec.AppendString(in.wordings, l.text)
			}
		}
	}
}

func compareLinks(a, b link) int {
	if a.target != b.target {
		return cmp.Compare(a.target, b.target)
	}
	return bytes.Compare(a.text, b.text)
}

// appendLinks appends a page's links to other texts.
func (r *rows) appendLinks(links []link, page int32) []link {
	for address, text := range r.pages[page].Links.All() {
		if len(text) == 0 {
			continue
		}
		target, ok := r.targets[string(address)]
		if !ok && bytes.ContainsAny(address, "%?") {
			target, ok = r.targets[looseURL(string(address))]
		}
		if ok && target != r.original[page] {
			links = append(links, link{target, text})
		}
	}
	return links
}

// menuLinks returns how many of a source's pages must link in the same words for that to be a menu:
// four in five of the others. The count is rounded down, so that adding a page seldom moves the line.
func menuLinks(distinct int) int {
	const exactBits, fewest = 4, 3
	others := max(0, distinct-1)
	rough := max(0, bits.Len(uint(others))-exactBits)
	return max(fewest, ((others>>rough<<rough)*4+4)/5)
}

// findMenus moves the wordings that this many pages use to the menus.
func (in *incoming) findMenus(pages int) {
	if len(in.wordings) < 2*pages { // a link takes two bytes or more
		return
	}
	var others []byte
	for _, link := range in.linkTexts() {
		if link.Pages >= pages {
			in.menus = append(in.menus, link.Text)
			continue
		}
		for range link.Pages {
			others = codec.AppendString(others, link.Text)
		}
	}
	if in.menus != nil {
		in.wordings = others
	}
}

// linkTexts returns the menus' wordings, and then each other one with its count.
func (in *incoming) linkTexts() (texts []walk.LinkText) {
	for _, text := range in.menus {
		texts = append(texts, walk.LinkText{Text: text})
	}
	var wordings [][]byte
	for rest := codec.Cursor(in.wordings); len(rest) > 0; {
		wordings = append(wordings, rest.Bytes())
	}
	slices.SortFunc(wordings, bytes.Compare)
	for i, text := range wordings {
		if i == 0 || !bytes.Equal(text, wordings[i-1]) {
			texts = append(texts, walk.LinkText{Text: string(text)})
		}
		texts[len(texts)-1].Pages++
	}
	return texts
}

// targetsByURL maps each way of linking to a text to the page that stands for it.
func targetsByURL(pages []*source.Page, original []int32) map[string]int32 {
	targets := make(map[string]int32, countDistinct(original))
	for i, page := range pages {
		if page.State == source.Redirected {
			i = follow(pages, page.URL)
		}
		if i < 0 || original[i] < 0 {
			continue
		}
		targets[page.URL] = original[i]
		// A folder has no server to say that these spellings lead to the file.
		for _, alias := range []string{looseURL(page.URL), strings.TrimSuffix(page.URL, folderPage)} {
			if _, taken := targets[alias]; !taken && !strings.Contains(page.URL, "?") {
				targets[alias] = original[i]
			}
		}
	}
	return targets
}

// looseURL drops what does not change which file a URL names: its query, and its choice of escapes.
func looseURL(address string) string { return weburl.Unescape(weburl.WithoutQuery(address)) }
