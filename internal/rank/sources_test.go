package rank_test

import (
	"fmt"
	"slices"
	"testing"
)

func TestAWordThatNamesASourceSaysWhereToLook(t *testing.T) {
	manual := files{
		"dates.md":   "# Times\n\nIt can parse a date." + filler("d", 60),
		"install.md": "# Installing Adder\n\nAdder has a release date. Adder will parse its options.",
		"faq.md":     "# Questions\n\nIs Adder quick?",
	}
	notes := files{"shell.md": "# Parse a date\n\nThe shell can parse a date.", "tips.md": "# Adder tips\n\nAdder tips from a course."}
	for i := range 20 {
		notes[fmt.Sprint(i, ".md")] = filler(fmt.Sprintf("n%c", 'a'+i), 40)
	}
	manual["style.md"] = "# Style\n\nSome tips follow." + filler("s", 60)
	l := newSources(t, map[string]files{"adderlang3.1": manual, "notes": notes})

	l.expectFirst("parse a date", "notes/shell.md")
	l.expectFirst("adder parse a date", "adderlang3.1/dates.md")
	if results := l.results("adder parse a date"); results[0].Missing != nil || !slices.Contains(l.found("adder parse a date"), "notes/shell.md") {
		t.Errorf("got %+v", results)
	}
	// A page elsewhere that is about the name is not lowered, and the name alone is just a word.
	l.expectFirst("adder tips", "notes/tips.md")
	if found := l.found("adder"); len(found) != 3 {
		t.Errorf("the name alone finds %v", found)
	}
}

func TestACommonWordInALocationNamesNothing(t *testing.T) {
	newSources(t, map[string]files{
		"downloads": {"a.md": "The downloads are slow." + filler("a", 40) + "Resume work.", "b.md": "Resume, and resume again."},
		"manual":    {"c.md": "It can resume downloads." + filler("c", 40), "d.md": "Nothing."},
	}).expectFirst("resume downloads", "manual/c.md")
}
