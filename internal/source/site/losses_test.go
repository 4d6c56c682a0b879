package site

import (
	"fmt"
	"net/http"
	"testing"

	"websearch/internal/source"
)

func TestRefreshBelievesASiteThatHasShrunk(t *testing.T) {
	for name, shrink := range map[string]func(w *web, path string, i int){
		"404":      func(w *web, path string, _ int) { w.handle(path, status(404)) },
		"unlinked": func(w *web, path string, _ int) { w.handle(path, status(410)); w.page("/", linking("less", "p0")) },
		"noindex": func(w *web, path string, i int) {
			w.page(path, fmt.Sprint("<meta name=robots content=noindex>word", i))
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWeb(t, nil)
			w.fan(30)
			w.crawl("/")
			for i := 1; i < 30; i++ {
				shrink(w, fmt.Sprint("/p", i), i)
			}
			w.crawl("/")
			w.wantIndexed("/ /p0")
		})
	}
}

func TestBrokenChainLosesOnePage(t *testing.T) {
	w := newWeb(t, map[string]string{"/": linking("home", "p0")})
	for i := range 30 {
		w.page(fmt.Sprint("/p", i), linking(fmt.Sprint("word", i), fmt.Sprint("p", min(i+1, 29))))
	}
	w.crawl("/")
	w.handle("/p1", status(404))
	for range 2 {
		w.crawl("/")
		if w.wantPage("/p1", source.Failed, "404"); len(w.indexed()) != 30 {
			t.Errorf("%d pages, want 30", len(w.indexed()))
		}
	}
}

func TestSmallSiteSurvivesAMaintenancePage(t *testing.T) {
	for _, notice := range []string{"<p>Back soon", "<meta name=robots content=noindex><p>Back soon"} {
		w := newWeb(t, nil)
		w.fan(3)
		w.crawl("/")
		for _, path := range []string{"/", "/p0", "/p1", "/p2"} {
			w.handle(path, func(out http.ResponseWriter, _ *http.Request) { fmt.Fprint(out, notice) })
		}
		w.wantError("/", "looks like an outage")

		w.fan(3)
		w.page("/", notice)
		w.crawl("/")
		w.wantPage("/p2", source.Fetched, "")
	}
}
