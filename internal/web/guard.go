package web

import (
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

const contentSecurityPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; " +
	"connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

// guard keeps other sites that are open in a visitor's browser away from the index.
func (h *handler) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", contentSecurityPolicy)
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Referrer-Policy", "no-referrer") // a result's site learns neither the query nor this address
		header.Set("X-Dns-Prefetch-Control", "off")
		header.Set("Cross-Origin-Opener-Policy", "same-origin")
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("Cache-Control", "no-cache")
		if h.Token != "" {
			header.Set("Cache-Control", "no-store") // private pages stay off the disk, and end with signing out
		}
		switch {
		case !h.knowsHost(r.Host):
			http.Error(w, "This server answers to localhost only. To put it behind a proxy, start it with --url.", http.StatusForbidden)
		case !h.Public && isFromOtherSite(r):
			http.Error(w, "Other sites may link to this server, but not load from it.", http.StatusForbidden)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

// knowsHost stops a site that points its own name at 127.0.0.1. Any port will do, as a tunnel
// may change it.
func (h *handler) knowsHost(host string) bool {
	if h.AnyHost {
		return true
	}
	name := strings.TrimSuffix((&url.URL{Host: host}).Hostname(), ".")
	if address, err := netip.ParseAddr(name); err == nil && address.IsLoopback() {
		return true
	}
	is := func(known string) bool { return strings.EqualFold(name, strings.TrimSuffix(known, ".")) }
	return is("localhost") || slices.ContainsFunc(h.Hosts, is)
}

// isFromOtherSite reports a request that another origin's page made, other than by a link. It could
// not read the answer, but could time it. Another port of this machine counts as "same-site".
func isFromOtherSite(r *http.Request) bool {
	site := r.Header.Get("Sec-Fetch-Site")
	isLink := r.Method == http.MethodGet && r.Header.Get("Sec-Fetch-Dest") == "document"
	return (site == "cross-site" || site == "same-site") && !isLink
}

// allowOtherSites lets any page read an answer of a public API. It is the whole answer to a preflight.
func allowOtherSites(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Access-Control-Allow-Origin", "*")
	w.Header().Set("Access-Control-Allow-Headers", "*")
	w.Header().Set("Cross-Origin-Resource-Policy", "cross-origin")
}
