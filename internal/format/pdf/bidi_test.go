package pdf

import "testing"

func TestRightToLeftTextIsSpelledAsTyped(t *testing.T) {
	for name, test := range map[string]struct {
		given  string
		places []float32
		want   string
	}{
		"already right":          {"אב גד", []float32{5, 4, 3, 2, 1}, "אב גד"},
		"letters backward":       {"בא דג", []float32{4, 5, 3, 1, 2}, "אב גד"},
		"words backward":         {"some גד אב", []float32{1, 2, 3, 4, 5, 7, 6, 8, 10, 9}, "some אב גד"},
		"Latin words in Hebrew":  {"אבג y x 12", []float32{10, 9, 8, 7, 6, 5, 4, 3, 1, 2}, "אבג x y 12"},
		"a ligature is backward": {"سالم", []float32{3, 2, 2, 1}, "سلام"},
		"all but the ligature":   {"ملاس", []float32{1, 2, 2, 3}, "سلام"},
	} {
		var glyphs []glyph
		for i, char := range []rune(test.given) {
			glyphs = append(glyphs, glyph{char, test.places[i]})
		}
		if got := logicalText(glyphs); got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}
