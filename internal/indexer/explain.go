package indexer

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"websearch/internal/format"
	"websearch/internal/index"
	"websearch/internal/source"
	"websearch/internal/source/folder"
	"websearch/internal/weburl"
)

// An Explanation says whether a page is in an index, and why not.
type Explanation struct {
	Found    bool   // its text can be searched, perhaps under another URL
	ByName   bool   // it has no text, and is found by its name
	Source   string // empty if no source covers it
	Detail   string
	Referrer string
}

// Explain looks a page up by its URL or, for a folder's page, by its absolute path.
func Explain(reader *index.Reader, page string) (Explanation, error) {
	best := Explanation{Detail: "no source covers it"}
	var damage error // which matters only if no other source has the page
	for i := range reader.Sources {
		source := &reader.Sources[i]
		catalog, err := ReadCatalog(source)
		if err != nil {
			damage = err
			continue
		}
		e := explain(catalog, catalog.Spec.Kind().urlOf(catalog.Spec, page))
		if e.Source == "" && catalog.Scope != "" && best.Source == "" && hostOf(page) == hostOf(catalog.Scope) {
			best.Detail = "it is outside " + catalog.Scope + ", the part of that site which was crawled"
		}
		if e.Found {
			return e, nil
		} else if e.Source != "" && best.Source == "" || e.ByName {
			best = e
		}
	}
	if best.Source != "" {
		return best, nil
	}
	return best, damage
}

func hostOf(address string) string {
	_, rest, _ := strings.Cut(address, "://")
	host, _, _ := strings.Cut(rest, "/")
	return host
}

func (Folder) urlOf(spec Spec, page string) string {
	root := folder.URL(spec.Location, spec.Options)
	if relative, err := filepath.Rel(spec.Location, page); err == nil && filepath.IsAbs(page) && filepath.IsLocal(relative) {
		if relative == "." { // the source is one file
			return folder.URL(filepath.Dir(page), spec.Options) + weburl.EscapePath(filepath.Base(page))
		}
		return root + weburl.EscapePath(filepath.ToSlash(relative))
	}
	if normalRoot, _ := weburl.Normalize(root); strings.HasPrefix(page, normalRoot) {
		return root + weburl.EscapePath(looseURL(page[len(normalRoot):]))
	}
	return page
}

func explain(catalog *Catalog, address string) Explanation {
	pages, e := catalog.Pages, Explanation{Source: catalog.Spec.Location}
	i := find(pages, address)
	if i < 0 {
		return catalog.Spec.Kind().explainUnknown(catalog, address)
	}
	page := pages[i]
	if page.HasEarlier() {
		e.Found, e.Referrer = true, page.Details().Referrer
		e.Detail = "an earlier copy, last seen " + page.Details().LastSeen.String() + ", is kept: " + whyEarlier(page)
		return e
	}
	switch original := originals(pages)[i]; {
	case page.State == source.Redirected:
		target := follow(pages, address)
		e.Found, e.Detail = target >= 0 && pages[target].HasText(), "it redirects to "+page.Target
		if page.Reason != "" {
			e.Detail += " (" + page.Reason + ")"
		} else if target >= 0 && !e.Found {
			e.Detail += ", and " + explain(catalog, pages[target].URL).Detail
		}
	case original >= 0 && int(original) != i:
		e.Found, e.Detail = true, "it is identical to "+pages[original].URL+", so one result names both"
	case original >= 0 && page.Reader == source.TitleOnly:
		e.Found, e.Detail = true, "only its bookmark's title is: "+page.Reason
	case original >= 0 && page.Cause == source.PartlyRead:
		e.Found, e.Detail = true, "only a part of it could be read: "+page.Reason
	case original >= 0 && page.State == source.Failed:
		e.Found, e.Detail = true, "an earlier copy is kept: "+page.Reason
	case original >= 0:
		e.Found, e.Detail = true, page.Reason
	case slices.ContainsFunc(pages, func(p *source.Page) bool { return p.Inside == address && p.HasText() }):
		e.Found, e.Detail = true, "it is an archive, whose pages go by their own addresses"
	case page.State == source.Fetched:
		e.Detail = "it has no text"
	case page.State == source.Failed:
		e.Detail, e.Referrer = "it failed: "+page.Reason, page.Details().Referrer
	default:
		e.Detail, e.Referrer = "it was skipped: "+page.Reason+remedy(page), page.Details().Referrer
	}
	e.ByName = page.ByName && !e.Found
	return e
}

func whyEarlier(page *source.Page) string {
	if page.State == source.Redirected {
		return "it redirects to " + page.Target
	}
	return cmp.Or(page.Reason, "it has lost much of that text")
}

func (Site) explainUnknown(catalog *Catalog, address string) Explanation {
	if !strings.HasPrefix(address, catalog.Scope) {
		return Explanation{}
	}
	details := append([]string{"no crawled page or sitemap links to it"}, catalog.Notes...)
	return Explanation{Source: catalog.Spec.Location, Detail: strings.Join(details, "; ")}
}

func (Folder) explainUnknown(catalog *Catalog, address string) Explanation {
	e := Explanation{Source: catalog.Spec.Location}
	root := folder.URL(e.Source, catalog.Spec.Options)
	if !strings.HasPrefix(address, root) {
		return Explanation{}
	}
	e.Detail = "there was no such file when the folder was last indexed"
	if len(catalog.Pages.WithPrefix(address+"/")) > 0 {
		e.Detail = "it is a folder, and was gone through; name a file in it"
	}
	for end := len(root); end <= len(address); end++ {
		if end < len(address) && address[end] != '/' {
			continue
		}
		for _, parent := range []string{address[:end], address[:end] + "/"} {
			if i := find(catalog.Pages, parent); i >= 0 && catalog.Pages[i].Reason != "" {
				e.Detail = "the folder " + parent + " was left out: " + catalog.Pages[i].Reason + remedy(catalog.Pages[i])
			}
		}
	}
	return e
}

// remedy says how to have a file or folder read after all, if an option would do that.
func remedy(page *source.Page) string {
	switch {
	case page.Cause == source.Generated, page.Cause == source.Ignored:
		return "; --no-ignore would read it"
	case page.Cause == source.UnknownType && page.ByName && page.Inside == "" && page.Reader == "" && !format.IsMedia(page.URL):
		return "; if it is text, --also would read it"
	}
	return ""
}
