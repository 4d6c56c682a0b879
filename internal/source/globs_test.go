package source

import (
	"strings"
	"testing"
)

func TestGlobsWorkAsInGitignore(t *testing.T) {
	for _, test := range []struct{ globs, matched, others string }{
		{"*.md !keep.md", "a.md docs/a.md", "keep.md docs/keep.md a.txt"},
		{"docs/*/", "docs/old/ docs/old/a.md", "docs/a.md old/docs/x/a.md"},
		{"drafts !drafts/keep.md", "drafts drafts/keep.md a/drafts/b", "drafts.md"},
		{"build/", "build/ a/build/b", "build"},
		{"api/**/*.html", "api/a.html api/v1/x/a.html", "old/api/a.html"},
		{"./a.md", "a.md", "docs/a.md"},
		{"#*#", "#a.md#", "a.md"},
		{"*.{md,t{xt,ex}}", "a.md a.txt a.tex", "a.html"},
		{"{draft}", "{draft}", "draft"},
	} {
		options := Options{Include: strings.Fields(test.globs), Exclude: strings.Fields(test.globs)}
		if err := options.CheckGlobs(); err != nil {
			t.Error(err)
		}
		globs := options.Globs()
		for want, paths := range map[bool]string{true: test.matched, false: test.others} {
			for path := range strings.FieldsSeq(paths) {
				if globs.Included(path) != want || (globs.Excluded(path) != "") != want {
					t.Errorf("%s against %s: want %v", test.globs, path, want)
				}
			}
		}
	}
}

func TestMalformedGlobsAreRefused(t *testing.T) {
	for _, glob := range []string{"", " ", "!", "[a", "a\nb", strings.Repeat("{a,b}", 100)} {
		if (&Options{Exclude: []string{glob}}).CheckGlobs() == nil {
			t.Errorf("%q was accepted", glob)
		}
	}
}
