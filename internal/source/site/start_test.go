package site

import (
	"net/http"
	"testing"

	"websearch/internal/source"
)

func TestPagesAboutSigningInAreIndexed(t *testing.T) {
	w := newWeb(t, map[string]string{"/sso/guide/": linking("guide", "old"), "/sso/guide/new?v=2": "new"})
	w.redirect("/", "/sso/guide/")
	w.redirect("/sso/guide/old", "new?v=2")
	w.crawl("/")
	w.wantIndexed("/sso/guide/ /sso/guide/new?v=2")

	w.forget()
	w.page("/login?next=/sso/guide/", "Password")
	w.redirect("/sso/guide/", "/login?next=/sso/guide/")
	w.wantError("/sso/guide/", "sign-in page")
}

func TestExpiredSessionRemovesNothing(t *testing.T) {
	w := newWeb(t, map[string]string{"/login": "Password"})
	w.fan(2)
	w.header = http.Header{"Cookie": {"session=1"}}
	w.crawl("/")
	w.redirect("/p1", "/login")
	w.crawl("/")
	w.wantIndexed("/ /p0 /p1")
	w.wantPage("/p1", source.Failed, "credentials")
}

func TestHostHeaderIsSent(t *testing.T) {
	w := newWeb(t, nil)
	w.generate(func(r *http.Request) string { return linking("home", "/"+r.Host) })
	w.header = http.Header{"Host": {"wiki.test"}}
	w.crawl("/")
	w.wantFetched("/ /wiki.test")
}
