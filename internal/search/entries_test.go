package search_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"websearch/internal/doc"
	"websearch/internal/search"
	"websearch/internal/search/local"
)

func TestEachCopyHasItsOwnNameAndPlace(t *testing.T) {
	newHome(t, map[string]string{
		"inbox/bird.md": "A heron.", "projects/alpha/bird.md": "A heron.",
		"Meeting A.md": "Nothing was decided.", "Meeting B.md": "Nothing was decided.",
		"2025-02-03.md": "Rain.", "2025-03-02.md": "Rain.",
	}).expect(map[string]string{
		"heron":                     "inbox/bird.md+projects/alpha/bird.md",
		"site:projects/alpha heron": "projects/alpha/bird.md",
		"in:alpha":                  "projects/alpha/bird.md",
		"heron alpha":               "projects/alpha/bird.md+inbox/bird.md",
		"heron NOT inbox":           "projects/alpha/bird.md",
		"in:alpha inbox":            "",
		"in:alpha NOT heron":        "",
		"meeting b":                 "Meeting B.md+Meeting A.md",
		"meeting a":                 "Meeting A.md+Meeting B.md",
		"title:b":                   "Meeting B.md",
		"rain 2025-03-02":           "2025-03-02.md+2025-02-03.md",
	})
}

func TestACopysLinksLeadFromItsOwnAddress(t *testing.T) {
	const start = `<title>Start</title><a href="install.html">Set it up</a>`
	h := newHome(t, map[string]string{
		"v1/index.html": start, "v2/index.html": start, "v1/install.html": prose(1, 30), "v2/install.html": prose(2, 30),
		"Meeting A.md": "Nothing.", "Meeting B.md": "Nothing.", "log.md": "See [[Meeting B]].",
	})
	for from, want := range map[string]string{"v1/index.html": "v1/install.html", "v2/index.html": "v2/install.html", "log.md": "Meeting B.md"} {
		page, err := h.engine.Page(t.Context(), search.PageRequest{URL: h.url(from)})
		must(t, err)
		if page.URL != h.url(from) || len(page.Targets) != 1 {
			t.Fatalf("%s opens %+v", from, page)
		}
		for _, target := range page.Targets {
			if target.URL != h.url(want) {
				t.Errorf("%s leads to %s", from, target.URL)
			}
		}
	}
	h.expect(map[string]string{"in:v2 set NOT start": "v2/install.html"})
}

func TestAMovedFolderIsShownWhereItIs(t *testing.T) {
	h := newHome(t, map[string]string{"bird.md": "A heron.", "egret.jpg": picture})
	old, oldPicture := h.url("bird.md"), h.url("egret.jpg")
	moved := filepath.Join(filepath.Dir(h.folder), "with a longer name")
	must(t, os.Rename(h.folder, moved))
	h.folder = moved
	h.index()
	h.expect(map[string]string{"heron": "bird.md+" + old, "egret": "egret.jpg, " + oldPicture})
}

func TestAListingShowsWebPagesAndNamesTheirSources(t *testing.T) {
	files := map[string]string{}
	for i := range 200 {
		files[fmt.Sprintf("lib/p%03d.html", i)] = "<p>" + prose(i, 30)
		files[fmt.Sprintf("_sources/lib/p%03d.rst.txt", i)] = prose(i, 30)
	}
	h := newHome(t, files)
	response := h.search("site:source", 0, 10)
	for _, result := range response.Results {
		if result.Type != doc.HTML || len(result.Copies) != 1 {
			t.Errorf("%s, with %v", result.URL, result.Copies)
		}
	}
	if response.Count != 200 {
		t.Errorf("%d results", response.Count)
	}
}

const picture = "\xff\xd8\xff\x00"

func TestAFileIsFoundByItsNamePlaceAndType(t *testing.T) {
	h := newHome(t, map[string]string{
		"passport-scan.jpg@2024-05-06": picture, "Ideas.md": "", "Taxes/statement.txt": "Interest.", "song.flac": picture, "model.blend": picture,
		"Roofing/2023b.md": "An invoice for slates. " + prose(1, 20), "other.md": "An invoice for tea, of type int. " + prose(2, 20),
	})
	h.expect(map[string]string{
		"passport": "passport-scan.jpg", "ideas": "Ideas.md", "taxes": "Taxes/statement.txt", "roofing invoice": "Roofing/2023b.md, other.md",
		"in:TAXES": "Taxes/statement.txt", "type:image": "passport-scan.jpg", "type:audio": "song.flac", "type:blend": "model.blend", "type:int": "other.md",
	})
	if r := h.search("passport", 0, 1).Results[0]; r.Title != "passport-scan.jpg" || r.Snippet != "JPG file, 4 bytes, 2024-05-06" || r.Type != "jpg" || !r.NameOnly {
		t.Errorf("%+v", r)
	}

	public := search.New(local.NewPublic(h.dir))
	defer public.Close()
	for _, text := range []string{"passport", "pasport", "type:image"} {
		if r, err := public.Search(t.Context(), search.Request{Query: text, Top: 5}); err != nil || len(r.Results) > 0 || strings.Contains(r.Suggestion, "passport") {
			t.Errorf("anyone who asks for %s gets %+v, %v", text, r, err)
		}
	}
	if page, err := public.Page(t.Context(), search.PageRequest{URL: h.url("passport-scan.jpg")}); err == nil {
		t.Errorf("anyone gets %+v", page)
	}
}

func TestPicturesNeitherCrowdOutDocumentsNorDrownInThem(t *testing.T) {
	files := map[string]string{}
	for i := range 100 {
		files[fmt.Sprintf("holiday %d.jpg", i)] = picture
		files[fmt.Sprintf("note%d.md", i)] = prose(i, 200) + "holiday passport"
	}
	files["passport.jpg"] = picture
	h := newHome(t, files)
	names, response := 0, h.search("holiday", 0, 10)
	for _, result := range response.Results {
		if result.NameOnly {
			names++
		}
	}
	if names == 0 || names > 4 || response.Count != 200 {
		t.Errorf("%d of the first ten are pictures, of %d results", names, response.Count)
	}
	if first := h.search("passport", 0, 1).Results[0]; !first.NameOnly {
		t.Errorf("%s is first", first.URL)
	}
}

func TestDatesFilterSortAndComeFirst(t *testing.T) {
	h := newHome(t, map[string]string{
		"a.md@2025-01-10": "The invoice, invoice, invoice for tea.", "b.md@2025-03-31": "An invoice for slates. " + prose(1, 40),
		"c.md@2025-04-01": "An invoice for coal.", "d.jpg@2025-02-02": picture, "e.md@2024-12-31": "Coal.",
		"rent.md@2023-01-01": "Rent.", "rent copy.md@2025-03-01": "Rent.",
	})
	h.expect(map[string]string{
		"sort:date":                "c.md, b.md, rent copy.md+rent.md, d.jpg, a.md, e.md",
		"sort:date before:2025-02": "a.md, e.md, rent.md",
		"invoice sort:date":        "c.md, b.md, a.md",
		"invoice coal sort:date":   "c.md",
		"invoice date:2025-03":     "b.md",
		"coal after:2025":          "c.md",
		"invoice March 2025":       "b.md, a.md, c.md",
		"invoice 03/2025":          "b.md, a.md, c.md",
		"type:image Feb 2025":      "d.jpg",
		"sort:date coal Dec 2024":  "e.md",
		"rent March 2025":          "rent copy.md, rent.md",
	})
	if r := h.search("invoice March 2025", 1, 1); len(r.Missing) > 0 || r.Count != 3 || !r.More || r.Results[0].Date != "2025-01-10" {
		t.Errorf("%+v", r)
	}
}
