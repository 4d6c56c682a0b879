package indexer

import (
	"bytes"
	"hash/fnv"
	"math/bits"
	"slices"
	"strings"

	"websearch/internal/doc"
	"websearch/internal/index"
	"websearch/internal/source"
	"websearch/internal/walk"
	"websearch/internal/weburl"
)

// incoming is what the rest of its source says about one page: the text of each link to it, and the
// marked entries below. Each is ended by a NUL. No text holds one, or a mark.
type incoming []byte

const (
	menuMark      = "\x01" // a wording that stands for all the links of a menu
	addressMark   = "\x02" // the URL of a copy of it, or of a redirect to it
	secondaryMark = "\x03" // it calls another page of its name canonical
)

// folderPage is the file that a link to its folder leads to.
const folderPage = "index.html"

// gatherIncoming returns what other pages call each page, once for each linking page and text,
// and which other addresses it stands for. The whole source has so many distinct texts.
func gatherIncoming(pages []*source.Page, original []int32, distinct int) []incoming {
	targets := targetsByURL(pages, original)
	type link struct {
		target int32
		text   []byte
	}
	all := make([]incoming, len(pages))
	var links []link
	for i, page := range pages {
		if original[i] != int32(i) {
			continue
		}
		links = links[:0]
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
	inMenu := menuLinks(distinct)
	for i, in := range all {
		if bytes.Count(in, []byte{0}) >= inMenu {
			all[i] = in.markMenus(inMenu)
		}
	}
	for i, page := range pages {
		target, stored := targets[page.URL]
		if stored && target != int32(i) {
			all[target] = append(all[target], addressMark+page.URL+"\x00"...)
		} else if canonical, ok := targets[page.Target]; stored && ok && canonical != target && doc.NameOf(page.Target) == doc.NameOf(page.URL) {
			all[i] = append(all[i], secondaryMark+"\x00"...)
		}
	}
	return all
}

// menuLinks returns how many of a source's pages must link in the same words for that to be a menu:
// four in five of the others. The count is rounded down, so that adding a page seldom moves the line.
func menuLinks(distinct int) int {
	const exactBits, fewest = 4, 3
	others := max(0, distinct-1)
	rough := max(0, bits.Len(uint(others))-exactBits)
	return max(fewest, ((others>>rough<<rough)*4+4)/5)
}

// markMenus replaces each wording that this many pages use with one marked text.
func (in incoming) markMenus(pages int) (marked incoming) {
	for _, link := range linkTexts(in.entries()) {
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
		for _, alias := range []string{looseURL(page.URL), strings.TrimSuffix(page.URL, folderPage)} {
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

// entries returns the entries in order.
func (in incoming) entries() []string {
	if len(in) == 0 {
		return nil
	}
	all := strings.Split(string(in[:len(in)-1]), "\x00")
	slices.Sort(all)
	return all
}

func linkTexts(entries []string) (texts []walk.LinkText) {
	for i, text := range entries {
		if wording, inMenu := strings.CutPrefix(text, menuMark); inMenu {
			texts = append(texts, walk.LinkText{Text: wording})
			continue
		}
		if i == 0 || text != entries[i-1] {
			texts = append(texts, walk.LinkText{Text: text})
		}
		texts[len(texts)-1].Pages++
	}
	return texts
}

// describe returns the page at a URL as it is walked, and the keys that it is found by.
func (in incoming) describe(url string, d *doc.Document) (page walk.Page, keys []string) {
	d.Name, page.Document = doc.NameOf(url), d
	if weburl.Unescape(url) != url {
		keys = append(keys, index.AddressKey(url))
	}
	page.LinkTexts = linkTexts(slices.DeleteFunc(in.entries(), func(entry string) bool {
		address, isAddress := strings.CutPrefix(entry, addressMark)
		if isAddress {
			keys = append(keys, index.AddressKey(address))
			page.OtherNames = append(page.OtherNames, doc.NameOf(address))
		}
		page.Secondary = page.Secondary || entry == secondaryMark
		return isAddress || entry == secondaryMark
	}))
	slices.Sort(page.OtherNames)
	page.OtherNames = slices.DeleteFunc(slices.Compact(page.OtherNames), func(name string) bool { return name == d.Name })
	// Only notes and manual pages link by name, and seldom to a web page.
	if d.Type != doc.HTML {
		for _, name := range slices.Concat([]string{d.Name}, page.OtherNames, d.Aliases) {
			keys = append(keys, index.NameKey(name))
		}
	}
	if d.Mail != nil && d.Mail.ID != "" {
		keys = append(keys, index.MessageKey(d.Mail.ID))
	}
	slices.Sort(keys)
	return page, slices.Compact(keys)
}
