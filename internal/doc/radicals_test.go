package doc

import "testing"

func TestRadicalsBecomeTheCharactersThatTheyLookLike(t *testing.T) {
	for given, want := range map[string]string{
		"\u2f08\u2f1dが多い\u2ed1崎":    "人口が多い長崎",
		"\u2f00\u2fd5 \u2ec4\u2ef3": "一龠 西龟",
		"\u2e80\u2ef4\u2fd6":        "\u2e80\u2ef4\u2fd6",
	} {
		if got := Line(given); got != want {
			t.Errorf("%+q: got %+q, want %+q", given, got, want)
		}
	}
}
