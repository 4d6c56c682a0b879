package local

import (
	"strings"
	"testing"
)

func TestShortWordsAreStemmed(t *testing.T) {
	newLibrary(t, map[string]string{"try.html": "Try to fly.", "trying.html": "Trying, he tries flying."}).
		expect(map[string]string{"try": "try trying", "tries": "trying try", "fly": "try trying", "flying": "trying try"})
}

func TestAJoinedWordIsFoundWrittenEitherWay(t *testing.T) {
	newLibrary(t, map[string]string{
		"split.html": "O’Malley sent an e-mail about the Wi‑Fi.",
		"solid.html": "Send email over wifi.",
		"ann.html":   "<html lang=fr>L’été d’Anne, et Zoe’s.",
	}).expect(map[string]string{
		"wifi": "solid split", "Wi-Fi": "solid split", "emails": "solid split", "e-mail": "solid split", "wifi NOT omalley": "solid",
		"omalley": "split", "O'Malley": "split", "OʼMalley": "split", "O´Malley": "split", "malley": "split",
		"été": "ann", "l'été": "ann", "anne": "ann", "zoe": "ann", "Zoe's": "ann",
	})
}

func TestEndingsAndLetterFormsOfOtherScripts(t *testing.T) {
	newLibrary(t, map[string]string{
		"fa.html": "کتاب\u200cهای ۱۴۰۲", "ko.html": "우산 판매", "ko2.html": "가방을 샀다",
		"el.html": "Οι άνθρωποι", "hi.html": "नई किताबें",
	}).expect(map[string]string{
		"کتاب": "fa", "كتاب": "fa", "1402": "fa", "١٤٠٢": "fa", "우산을": "ko", "우산에서": "ko", "가방": "ko2", "가방이": "ko2",
		"άνθρωπος": "el", "ανθρωπων": "el", "किताब": "hi", "किताबों": "hi",
	})
}

func TestTheAccentsThatWereTypedComeFirst(t *testing.T) {
	newLibrary(t, map[string]string{
		"mother.html": "<html lang=vi>Đây là má.", "ghost.html": "<html lang=vi>Đây là ma.", "horse.html": "<html lang=vi>Đây là mã.",
	}).expect(map[string]string{"má": "mother ghost horse", "mã": "horse ghost mother", "ma": "ghost horse mother"})
}

func TestSymbolsAreFoundOrNoted(t *testing.T) {
	l := newLibrary(t, map[string]string{"fox.html": "A 🦊🐾!", "json.html": "json ->> text", "has.html": "Use <code>@&gt;</code> or -> here"})
	l.expect(map[string]string{"🦊": "fox", "🐾": "fox", "->>": "json", "@>": "has", `"->"`: "has", "🐺": ""})
	if r := l.search("§"); len(r.Notes) != 1 || len(r.Results) != 0 {
		t.Errorf("got %+v", r)
	}
}

func TestATagPutsTaggedNotesFirst(t *testing.T) {
	newLibrary(t, map[string]string{
		"todo.md": "# Todo\n\nA todo list is a list of things todo.",
		"seed.md": "# Seeds\n\n" + strings.Repeat("Sow them thinly. ", 30) + "Order more. #todo",
	}).expect(map[string]string{"#todo": "seed.md todo.md", "todo": "todo.md seed.md", "todo NOT #todo": "todo.md"})
}

func TestAPrefixFindsOnlyWordsThatBeginSo(t *testing.T) {
	newLibrary(t, map[string]string{"a.html": "an index", "b.html": "indexing it"}).expect(map[string]string{"indexing*": "b"})
}

func TestSiteTakesAResultsOwnLink(t *testing.T) {
	l := newLibrary(t, map[string]string{"a b.html": "<h1>T</h1><p>x<h2 id=s>Part</h2><p>heron", "c.html": "a heron"})
	for _, result := range l.search("heron").Results {
		if found := l.search("heron site:" + result.Link).Results; len(found) != 1 || found[0].URL != result.URL {
			t.Errorf("site:%s finds %+v", result.Link, found)
		}
	}
	l.expect(map[string]string{`heron site:"a b.html"`: "a%20b", "heron site:c.html": "c"})
}

func TestAFlagComesBeforeItsWords(t *testing.T) {
	l := newLibrary(t, map[string]string{
		"prose.html": "<title>A dry run</title><h1>A dry run</h1><p>A dry run is a run that is dry. Do a dry run first.",
		"flag.html":  "<title>Options</title><p>" + strings.Repeat("There are many things to set. ", 30) + "Pass --dry-run to look.",
	})
	l.expect(map[string]string{"--dry-run": "flag prose", "dry run": "prose flag", "--dry*": "flag prose", "dry NOT --dry-run": "prose"})
}
