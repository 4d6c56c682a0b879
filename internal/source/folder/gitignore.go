package folder

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-pkgs/gitignore"

	"websearch/internal/decode"
	"websearch/internal/format"
)

const (
	ignoreFile = ".gitignore"

	// largestRuleFile bounds a .gitignore file, whose every line is tried on every path below it.
	largestRuleFile = 1 << 20
)

// ignores are the .gitignore files of a folder and of those above it. Nil ignores nothing.
type ignores struct {
	outer   *ignores
	dir     string
	text    []byte
	matcher *gitignore.Matcher // of them all, since an inner file may make exceptions to an outer
}

// reason returns which line leaves out a path, or "".
func (in *ignores) reason(relative string) string {
	if in == nil {
		return ""
	}
	match := in.matcher.MatchDetail(relative)
	if !match.Ignored {
		return ""
	}
	return fmt.Sprintf("matches %s on line %d of %s", match.Pattern, match.Line, match.Source)
}

func (in *ignores) addTo(matcher *gitignore.Matcher) {
	if in != nil {
		in.outer.addTo(matcher)
		matcher.AddPatternsWithSource(in.text, strings.TrimSuffix(in.dir, "/"), in.dir+ignoreFile)
	}
}

// readIgnoreFile adds a listed folder's .gitignore to its rules, or notes why it does not.
func (d *directory) readIgnoreFile() {
	if !d.has(ignoreFile) {
		return
	}
	name := filepath.Join(d.realPath, ignoreFile)
	text, err := readSmallFile(name)
	if err != nil {
		d.notes = append(d.notes, fmt.Sprintf("%s is not followed: %v", name, withoutPath(err)))
		return
	}
	own := &ignores{outer: d.ignores, dir: d.relative, text: text, matcher: gitignore.New("")} // given a folder, it would run git
	own.addTo(own.matcher)
	if d.isBlankedBy(own) {
		d.notes = append(d.notes, name+" is not followed, since it would leave out nearly everything")
		return
	}
	d.ignores = own
}

// isBlankedBy reports whether a .gitignore leaves out whatever it does not name, in a folder that is the source or
// a home. People who keep their settings in git have such a file, or one that lists the folders of their documents.
func (d *directory) isBlankedBy(own *ignores) bool {
	ignoresAny := func(names ...string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return own.matcher.Match(d.relative + name) })
	}
	const anyName = "q7zj0x"
	isBlanket := ignoresAny(anyName+"/", anyName+"."+anyName)
	if isBlanket && (d.parent == nil || d.has(venvMarker)) { // `python -m venv .` writes one over a whole project
		return true
	}
	return (isBlanket || ignoresAny("Documents/"+anyName, "Desktop/"+anyName, "Pictures/"+anyName)) && d.isHome()
}

// readSmallFile returns the text of a file that sets rules.
func readSmallFile(name string) ([]byte, error) {
	info, err := os.Stat(name)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular(): // opening a pipe would wait for ever
		return nil, errors.New(reasonNotRegular)
	case info.Size() > largestRuleFile:
		return nil, fmt.Errorf("it %w", format.TooLarge(largestRuleFile))
	}
	in, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer in.Close()
	text, err := io.ReadAll(decode.Text(in))
	return decode.WithLineFeeds(text), err
}
