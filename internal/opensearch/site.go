//go:build ignore

package opensearch

import (
	"strings"

	"websearch/internal/query"
)

// fileHost stands for the host of a file. No real one has a slash.
const fileHost = "/"

// places returns every way that site: can begin to name a page, as a host, a space and a path:
// its path under each of its domains and under none or, for a file, each tail of its path.
func places(address string) []string {
	host, path := query.SplitURL(address)
	var all []string
	if host == "" {
		for i := range len(path) {
			if path[i] == '/' {
				all = append(all, fileHost+" "+path[i:])
			}
		}
		return all
	}
	hosts := []string{host}
	if colon := strings.LastIndexByte(host, ':'); colon > strings.LastIndexByte(host, ']') {
		hosts = append(hosts, host[:colon])
	}
	for _, host := range hosts {
		for more := true; more; _, host, more = strings.Cut(host, ".") {
			all = append(all, host+" "+path)
		}
	}
	return append(all, " "+path)
}

// siteFilter matches the pages that query.Site.Has does for any of the sites.
func siteFilter(sites []query.Site) object {
	var whole []string
	var ways []object
	below := func(host, folder string) {
		place := host + " " + folder
		if folder == "" || strings.ContainsAny(folder[len(folder)-1:], "/-_.") {
			ways = append(ways, prefix("places", place))
			return
		}
		whole = append(whole, place)
		ways = append(ways, prefix("places", place+"/"), prefix("places", place+"."), prefix("places", place+"?"))
	}
	for _, site := range sites {
		below(site.Host, site.Path)
		if site.Host == "" {
			below(fileHost, site.Path)
		} else {
			below(fileHost, "/"+site.Host+site.Path)
		}
	}
	if whole != nil {
		ways = append(ways, terms("places", whole...))
	}
	return anyOf(ways...)
}
