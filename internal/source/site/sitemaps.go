package site

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"websearch/internal/fetch"
	"websearch/internal/source/remote"
	"websearch/internal/source/site/sitemap"
	"websearch/internal/weburl"
)

// maxSitemaps bounds the files of one crawl, redirects included. Each may list 50,000 pages.
const maxSitemaps = 1000

// sitemapList holds the sitemaps of a crawl in the order that they were named.
type sitemapList struct {
	files []sitemapFile
	seen  map[string]bool
}

type sitemapFile struct {
	url     string
	guessed bool // nothing names it, so it need not be there
	hops    int  // the redirects and indexes that led to it
}

// addSitemaps queues the pages that the host's sitemaps list.
func (w *walk) addSitemaps(ctx context.Context) {
	w.depth = 1 // for --max-depth, a sitemap stands for links on the start page
	list := sitemapList{seen: map[string]bool{}}
	base := weburl.NewBase(w.scope.origin+"/robots.txt", "")
	for _, href := range w.robots.Sitemaps {
		w.listSitemap(&list, base, href, sitemapFile{})
	}
	if len(list.files) == 0 {
		w.listSitemap(&list, base, "/sitemap.xml", sitemapFile{guessed: true})
	}
	w.listSitemap(&list, base, w.scope.prefix+"sitemap.xml", sitemapFile{guessed: true})

	listedBefore := map[string]bool{}
	for _, page := range w.session.Previous {
		if w.session.Previous.At(page.Details().Referrer) == nil {
			listedBefore[page.Details().Referrer] = true
		}
	}
	for i := 0; i < len(list.files) && ctx.Err() == nil && !w.overflown; i++ {
		file := list.files[i]
		if i == maxSitemaps {
			w.notes = append(w.notes, fmt.Sprintf("stopped at the limit of 1,000 sitemaps, before %s", file.url))
			w.mayHaveMissedLinks = true
			return
		}
		response, err := w.host.Download(ctx, file.url)
		mayPass := remote.MayPass(response, err)
		if err == nil {
			err = w.readSitemap(&list, file, response)
		} else if errors.Is(err, fetch.ErrTooLarge) {
			err = sitemap.ErrTooLarge
		}
		if err == nil {
			continue
		}
		// A guess that meets a 403, or a page that a site serves for any path, is no news.
		absent := response != nil && (response.Status >= 300 || errors.Is(err, sitemap.ErrNotSitemap))
		if !file.guessed || !absent || listedBefore[file.url] {
			w.notes = append(w.notes, fmt.Sprintf("the sitemap %s could not be read in full: %s", file.url, remote.Describe(err)))
		}
		gone := response != nil && (response.Status == http.StatusNotFound || response.Status == http.StatusGone)
		if mayPass || !gone && (!file.guessed || listedBefore[file.url]) {
			w.mayHaveMissedLinks = true
		}
	}
}

// listSitemap adds a sitemap, if it is new and on the source's own host.
func (w *walk) listSitemap(list *sitemapList, base *weburl.Base, href string, file sitemapFile) {
	var ok bool
	file.url, ok = w.scope.resolve(base, href)
	if ok && !list.seen[file.url] && file.hops <= remote.MaxRedirects && len(list.files) <= maxSitemaps &&
		w.robots.Allows(file.url[len(w.scope.origin):]) {
		list.seen[file.url], list.files = true, append(list.files, file)
	}
}

func (w *walk) readSitemap(list *sitemapList, file sitemapFile, response *fetch.Response) error {
	base := weburl.NewBase(file.url, "")
	if remote.IsRedirect(response.Status) {
		// A site may send any unknown path to one of its pages, which is not to be fetched twice.
		if target, _ := w.scope.resolve(base, remote.Location(response.Header)); w.nodes[target] == nil || w.nodes[target].state != taken {
			w.listSitemap(list, base, target, sitemapFile{guessed: file.guessed, hops: file.hops + 1})
		}
		return nil
	}
	if response.Status >= 300 {
		return errors.New(remote.StatusText(response.Status))
	}
	found, err := sitemap.Parse(response.Body)
	for _, href := range found.Sitemaps {
		w.listSitemap(list, base, href, sitemapFile{hops: file.hops + 1})
	}
	for _, href := range found.Pages {
		if address, ok := w.scope.resolve(base, href); ok && w.scope.holds(address) {
			w.seed(address, file.url)
		}
	}
	return err
}
