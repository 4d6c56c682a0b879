package build

import (
	"bytes"
	"hash/fnv"
	"slices"
	"strings"

	"websearch/internal/index"
	"websearch/internal/source"
	"websearch/internal/weburl"
)

// incoming is the texts of the links to one page, each ended by a NUL, which no text holds.
type incoming []byte

// gatherLinkTexts returns what other pages call each page, once for each linking page and text.
func gatherLinkTexts(pages []*source.Page, original []int32) []incoming {
	targets := targetsByURL(pages, original)
	type link struct {
		target int32
		text   []byte
	}
	all := make([]incoming, len(pages))
	var links []link
	others := -1
	for i, page := range pages {
		if original[i] != int32(i) {
			continue
		}
		links, others = links[:0], others+1
		for address, text := range page.Links.All() {
			if len(text) == 0 {
				continue
			}
			target, ok := targets[string(address)]
			if !ok && bytes.ContainsAny(address, "%?") {
				target, ok = targets[looseURL(string(address))]
			}
			if ok && target != int32(i) {
				links = append(links, link{target, text})
			}
		}
		slices.SortFunc(links, func(a, b link) int {
			if a.target != b.target {
				return int(a.target - b.target)
			}
			return bytes.Compare(a.text, b.text)
		})
		for j, l := range links {
			if j == 0 || l.target != links[j-1].target || !bytes.Equal(l.text, links[j-1].text) {
				all[l.target] = append(append(all[l.target], l.text...), 0)
			}
		}
	}
	inMenu := max(3, (others*4+4)/5)
	for i, in := range all {
		if bytes.Count(in, []byte{0}) >= inMenu {
			all[i] = in.markMenus(inMenu)
		}
	}
	return all
}

// menuMark begins a text that stands for all the links of a menu. No text holds one of its own.
const menuMark = "\x01"

// markMenus replaces each wording that this many pages use with one marked text.
func (in incoming) markMenus(pages int) (marked incoming) {
	for _, link := range in.texts() {
		if link.Pages >= pages {
			link.Text, link.Pages = menuMark+link.Text, 1
		}
		marked = append(marked, strings.Repeat(link.Text+"\x00", link.Pages)...)
	}
	return marked
}

// targetsByURL maps each way of linking to a page to the number that it is indexed under.
func targetsByURL(pages []*source.Page, original []int32) map[string]int32 {
	targets := make(map[string]int32, len(pages))
	for i, page := range pages {
		if page.State == source.Redirected {
			i = follow(pages, page.URL)
		}
		if i < 0 || original[i] < 0 {
			continue
		}
		targets[page.URL] = original[i]
		// A folder has no server to say that these spellings lead to the file.
		for _, alias := range []string{looseURL(page.URL), strings.TrimSuffix(page.URL, "index.html")} {
			if _, taken := targets[alias]; !taken && !strings.Contains(page.URL, "?") {
				targets[alias] = original[i]
			}
		}
	}
	return targets
}

// looseURL drops what does not change which file a URL names: its query, and its choice of escapes.
func looseURL(address string) string {
	address, _, _ = strings.Cut(address, "?")
	return weburl.Unescape(address)
}

func (in incoming) signature() uint64 {
	hash := fnv.New64a()
	_, _ = hash.Write(in)
	return hash.Sum64()
}

func (in incoming) texts() []index.LinkText {
	if len(in) == 0 {
		return nil
	}
	all := strings.Split(string(in[:len(in)-1]), "\x00")
	slices.Sort(all)
	var texts []index.LinkText
	for i, text := range all {
		if wording, inMenu := strings.CutPrefix(text, menuMark); inMenu {
			texts = append(texts, index.LinkText{Text: wording})
			continue
		}
		if i == 0 || text != all[i-1] {
			texts = append(texts, index.LinkText{Text: text})
		}
		texts[len(texts)-1].Pages++
	}
	return texts
}
