package analyze

import "testing"

func TestAStemmersVersionOutdatesOnlyThePagesThatItStems(t *testing.T) {
	for code, want := range map[string]struct{ german, french bool }{"de": {true, false}, "ru": {true, true}} { // any page may have a Russian word
		german, french := Version("de"), Version("fr")
		for i := range languages {
			if languages[i].code == code {
				languages[i].version++
				defer func() { languages[i].version-- }()
			}
		}
		if Version("de") != german != want.german || Version("fr") != french != want.french {
			t.Errorf("a new stemmer for %s takes %s and %s to %s and %s", code, german, french, Version("de"), Version("fr"))
		}
	}
}
