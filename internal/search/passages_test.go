package search_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"websearch/internal/doc"
	"websearch/internal/export"
	"websearch/internal/search"
	"websearch/internal/search/passage"
)

// ledger writes a page in which the same lines come again and again. Each part has one word of its own.
func ledger(random *rand.Rand, extension string, parts int) (text string, words []string) {
	lines := []string{"Rent paid in full.", "The boiler was checked and found to be in good order, as it has been every year since it was put in.", "bcrypt"}
	heading, paragraph := "\n## Part\n\n", "%s\n\n"
	if extension == "html" {
		heading, paragraph = "<h2>Part</h2>", "<p>%s</p>"
	}
	for part := range parts {
		word := fmt.Sprintf("own%c%cx", 'a'+part/26, 'a'+part%26)
		text += heading + fmt.Sprintf(paragraph, prose(part%3, 130)) + fmt.Sprintf(paragraph, word)
		for _, i := range random.Perm(len(lines)) {
			text += fmt.Sprintf(paragraph, lines[i])
		}
		words = append(words, word)
	}
	return text, words
}

func TestALinkLandsAtItsOwnPassageThoughTheSameWordsStandEarlier(t *testing.T) {
	random := rand.New(rand.NewPCG(21, 2))
	for _, extension := range []string{"html", "txt", "md"} {
		text, words := ledger(random, extension, 40)
		h := newHome(t, map[string]string{"book." + extension: text})
		page, err := h.engine.Page(t.Context(), search.PageRequest{URL: h.url("book." + extension)})
		must(t, err)
		edited := slices.Concat(slices.Clone(page.Blocks[:len(page.Blocks)/8]), page.Blocks)
		for try := range 30 {
			word := words[random.IntN(len(words))]
			query := word + " " + []string{"rent paid full", "boiler checked order year", "bcrypt"}[try%3]
			result := h.search(query, 0, 1).Results[0]
			own := slices.IndexFunc(page.Blocks, func(b doc.Block) bool { return b.Text == word })
			isOwn := func(block int) bool { return block >= own-2 && block <= own+3 }

			_, fragment, _ := strings.Cut(result.Link, "#")
			landed := passage.Find(page.Blocks, fragment)
			if landed < 0 {
				landed = slices.IndexFunc(page.Blocks, func(b doc.Block) bool { return slices.Contains(b.Anchors, fragment) })
			}
			if !isOwn(landed) {
				t.Errorf("%s, %q: #%s leads to block %d, and not to about %d", extension, query, fragment, landed, own)
			}
			if at := result.Passage.Find(page.Blocks); !isOwn(at) {
				t.Errorf("%s, %q: the stored copy opens at block %d, and not at about %d", extension, query, at, own)
			}
			if shift := len(edited) - len(page.Blocks); own > shift && !isOwn(result.Passage.Find(edited)-shift) {
				t.Errorf("%s, %q: after an edit it opens at block %d", extension, query, result.Passage.Find(edited)-shift)
			}
		}
	}
}

func manual() string {
	text := "<title>Handbook</title>"
	for i := range 30 {
		body := prose(i, 60)
		if i%5 == 1 {
			body += "Bleed the radiator valve."
		} else if i == 2 {
			body += "A valve."
		}
		text += fmt.Sprintf("<h2 id=s%d>Chapter %d</h2><p>%s", i, i, body)
	}
	return text
}

func TestAResultNamesTheSectionsThatAnswerNearlyAsWell(t *testing.T) {
	h := newHome(t, map[string]string{"handbook.html": manual()})
	result := h.search("radiator valve", 0, 1).Results[0]
	links := map[string]bool{result.Link: true}
	for _, section := range result.Sections {
		if links[section.Link] = true; !strings.Contains(section.Snippet, "radiator valve") || !strings.HasPrefix(section.Section, "Chapter") {
			t.Errorf("%+v", section)
		}
	}
	if len(links) != 4 {
		t.Errorf("%+v", result)
	}
	if result := h.search(strings.Fields(prose(7, 1))[0], 0, 1).Results[0]; len(result.Sections) > 0 {
		t.Errorf("one section has the word, and the result names %+v", result.Sections)
	}
}

func TestAPageGivesJustTheSectionsThatAnswer(t *testing.T) {
	h := newHome(t, map[string]string{"handbook.html": manual(), "other.md": "A radiator."})
	for _, query := range []string{"how do I bleed a radiator", "radiatr"} {
		page, err := export.OpenFor(t.Context(), h.engine, "Handbook", query)
		must(t, err)
		parts := export.Answers(page, 1500)
		all := strings.Join(parts, "")
		if len(parts) < 2 || strings.Count(all, "## Chapter") != 6 || strings.Count(all, "radiator") != 6 {
			t.Errorf("%s: %q", query, parts)
		}
		for _, part := range parts {
			if len(part) > 1500 {
				t.Errorf("a part has %d bytes", len(part))
			}
		}
	}
}

func TestAPagesNameAndOneOfItsTermsLeadToJustThatDefinition(t *testing.T) {
	text := ".TH OPEN 2\n.SH NAME\nopen \\- make a descriptor\n.SH FLAGS\n"
	for i := range 12 {
		text += fmt.Sprintf(".TP\n.B O_FLAG%c\n%s\n", 'A'+i, prose(i, 120))
	}
	text += ".SH ERRORS\nWith O_FLAGF, open fails. Without O_FLAGF, open may work. Open again with O_FLAGF.\n"
	h := newHome(t, map[string]string{"open.2": text, "other.md": prose(1, 50)})
	result := h.search("open O_FLAGF", 0, 1).Results[0]
	excerpt, err := export.Open(t.Context(), h.engine, result.Link)
	must(t, err)
	if got := excerpt.Markdown(); result.Section != "FLAGS" || strings.Count(got, "FLAG") != 1 || !strings.Contains(got, "FLAGF") {
		t.Errorf("%s, in %s, gives %.300q", result.Link, result.Section, got)
	}
}

func TestALinkToARepeatedSentenceOpensCloseToIt(t *testing.T) {
	const repeated = ". The gasket seal leaks."
	last := prose(2, 400)
	h := newHome(t, map[string]string{"log.md": "## May\n\n" + prose(1, 400) + repeated + "\n\n## June\n\n" + last + repeated})
	link := h.search("gasket", 0, 1).Results[0].Sections[0].Link
	if !slices.ContainsFunc(strings.Fields(last)[390:], func(word string) bool { return strings.Contains(link, word) }) {
		t.Errorf("%s quotes none of the words before the sentence", link)
	}
}

func TestASnippetFromATableBeginsWithItsRow(t *testing.T) {
	h := newHome(t, map[string]string{"bank.csv": "date,payee,note,amount\n2025-01-02,Grocer,,12.50\n2025-03-04,Roofer,,980.00\n"})
	if got := h.search("980.00", 0, 1).Results[0].Snippet; got != "2025-03-04 Roofer 980.00" {
		t.Errorf("the snippet is %q", got)
	}
}

func TestHiddenTextIsFoundButIsNoSnippetBesideTextInView(t *testing.T) {
	h := newHome(t, map[string]string{
		"plan.md":   "The heron nests. %%private heron remark%%\n\n- An otter.\n  collapsed:: true\n",
		"tabs.html": "<p>On Linux, a stoat.<p hidden>On Windows, a stoat and a vole.",
	})
	for query, want := range map[string]string{
		"heron": "The heron nests. An otter.", "remark": "The heron nests. An otter.",
		"stoat": "On Linux, a stoat.", "vole": "On Windows, a stoat and a vole.",
	} {
		if got := h.search(query, 0, 1).Results[0].Snippet; got != want {
			t.Errorf("%s: the snippet is %q", query, got)
		}
	}
}
