package folder

import (
	"cmp"
	"path"
	"strings"

	"golang.org/x/text/unicode/norm"

	"websearch/internal/doc"
	"websearch/internal/source"
	"websearch/internal/weburl"
)

// noteNames puts a document's links by name before the page's other links. Such a link, as [[Compost]],
// leads to whichever file has that name today, so it has no URL until resolveNames gives it one.
func noteNames(page *source.Page, links []doc.Link) {
	var named []source.Link
	for _, link := range links {
		name, _, _ := strings.Cut(link.Href, "#")
		if name = strings.TrimSpace(name); link.ByName && name != "" && link.Text != "" {
			page.Names = append(page.Names, fold(name))
			named = append(named, source.Link{Text: link.Text})
		}
	}
	if len(named) > 0 {
		page.Links = append(source.PackLinks(named), page.Links...)
	}
}

// fold ignores letter case, and the way that macOS spells accents in file names.
func fold(name string) string { return strings.ToLower(norm.NFC.String(name)) }

// resolveNames points each link by name at the file of that name beside its page or, failing
// that, at the one nearest the root. A name may include folders, and the extension.
func resolveNames(pages []*source.Page) {
	best := map[string]*source.Page{}
	var linking []int
	for i, page := range pages {
		for _, name := range page.Names {
			best[beside(page, name)], best[anywhere(name)] = nil, nil
		}
		if len(page.Names) > 0 {
			linking = append(linking, i)
		}
	}
	if len(linking) == 0 {
		return
	}
	for _, page := range pages {
		if page.Text != (doc.ID{}) || page.State == source.Redirected {
			offer(best, page)
		}
	}
	for _, i := range linking {
		pages[i] = withTargets(pages[i], best)
	}
}

// foldedPath spells a URL as a path. Names are matched against its endings that begin with a slash.
func foldedPath(address string) string { return path.Clean("/" + fold(weburl.Unescape(address))) }

func beside(page *source.Page, name string) string {
	return path.Join(path.Dir(foldedPath(page.URL)), name)
}

func anywhere(name string) string { return path.Clean("/" + name) }

// offer puts a page under each wanted name that it has, unless a better page is there.
func offer(best map[string]*source.Page, page *source.Page) {
	whole := strings.TrimSuffix(foldedPath(page.URL), ".gz")
	for _, name := range []string{whole, strings.TrimSuffix(whole, path.Ext(whole))} {
		for start := range len(name) {
			if name[start] != '/' {
				continue
			}
			if other, wanted := best[name[start:]]; wanted && (other == nil || isNearer(page.URL, other.URL)) {
				best[name[start:]] = page
			}
		}
	}
}

// isNearer prefers the shallower path, and then the shorter, which puts "Tea.md" before "Tea.pdf".
func isNearer(a, b string) bool {
	return cmp.Or(strings.Count(a, "/")-strings.Count(b, "/"), len(a)-len(b), strings.Compare(a, b)) < 0
}

func withTargets(page *source.Page, best map[string]*source.Page) *source.Page {
	var links []source.Link
	for address, text := range page.Links.All() {
		links = append(links, source.Link{URL: string(address), Text: string(text)})
	}
	for n, name := range page.Names[:min(len(page.Names), len(links))] {
		link := &links[n]
		link.URL = ""
		if target := cmp.Or(best[beside(page, name)], best[anywhere(name)]); target != nil {
			link.URL = target.URL
		}
	}
	changed := *page
	changed.Links = source.PackLinks(links)
	return &changed
}
