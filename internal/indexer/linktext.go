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
func (r *rows) gatherIncoming(targets map[string]int32, distinct int) {
	r.incoming = map[int32]incoming{}
	for i, page := range r.pages {
		if original := r.original[i]; original >= 0 && original != int32(i) {
			in := r.incoming[original]
			in.copies = append(in.copies, int32(i))
			r.incoming[original] = in
		} else if page.State == source.Redirected {
			target, ok := targets[page.URL]
			if !ok {
				continue
			}
			in := r.incoming[target]
			in.redirects = append(in.redirects, int32(i))
			r.incoming[target] = in
		}
	}
	r.gatherLinks(targets)
	inMenu := menuLinks(distinct)
	for i := range int32(len(r.pages)) {
		if menus, others := findMenus(r.wordings[i], inMenu); menus != nil {
			in := r.incoming[i]
			in.menus = menus
			r.incoming[i], r.wordings[i] = in, others
		}
	}
}

type link struct {
	target int32
	text   []byte
}

// gatherLinks counts a wording once for each text that links with it, however many copies that has.
func (r *rows) gatherLinks(targets map[string]int32) {
	r.wordings = make([][]byte, len(r.pages))
	var links []link
	for i := range int32(len(r.pages)) {
		if r.original[i] != i {
			continue
		}
		links = r.appendLinks(links[:0], i, targets)
		for _, other := range r.incoming[i].copies { // whose relative links lead elsewhere
			links = r.appendLinks(links, other, targets)
		}
		slices.SortFunc(links, compareLinks)
		for j, l := range links {
			if j == 0 || compareLinks(l, links[j-1]) != 0 {
				r.wordings[l.target] = codec.AppendString(r.wordings[l.target], l.text)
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
func (r *rows) appendLinks(links []link, page int32, targets map[string]int32) []link {
	for address, text := range r.pages[page].Links.All() {
		if len(text) == 0 {
			continue
		}
		target, ok := targets[string(address)]
		if !ok && bytes.ContainsAny(address, "%?") {
			target, ok = targets[looseURL(string(address))]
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

// findMenus returns the wordings that this many pages use and, if there are any, the others.
func findMenus(wordings []byte, pages int) (menus []string, others []byte) {
	if len(wordings) < 2*pages { // a link takes two bytes or more
		return nil, nil
	}
	in := incoming{wordings: wordings}
	for _, link := range in.linkTexts() {
		if link.Pages >= pages {
			menus = append(menus, link.Text)
			continue
		}
		for range link.Pages {
			others = codec.AppendString(others, link.Text)
		}
	}
	return menus, others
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
