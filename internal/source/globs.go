package source

import (
	"fmt"
	"strings"

	"github.com/git-pkgs/gitignore"
)

// maxAlternatives bounds what the braces of one glob may stand for.
const maxAlternatives = 1000

// Globs are a source's --include, --also and --exclude patterns, each list read as the lines of a
// .gitignore file. They may be used concurrently. The paths that they are asked about are
// relative to the source's root, and a folder's ends in a slash.
type Globs struct {
	include, also, exclude *gitignore.Matcher // nil if there is no such pattern
}

// Globs compiles the patterns. Malformed ones, which CheckGlobs reports, match nothing.
func (o *Options) Globs() Globs {
	return Globs{compile(o.Include), compile(o.Also), compile(o.Exclude)}
}

// CheckGlobs reports a malformed pattern.
func (o *Options) CheckGlobs() error {
	for _, globs := range [][]string{o.Include, o.Also, o.Exclude} {
		for _, glob := range globs {
			if strings.TrimSpace(glob) == "" || strings.Contains(glob, "\n") || len(expand(glob)) > maxAlternatives {
				return fmt.Errorf("%q is not a valid glob", glob)
			}
			if faults := compile([]string{glob}).Errors(); len(faults) > 0 {
				return fmt.Errorf("%q is not a valid glob: %s", glob, faults[0].Message)
			}
		}
	}
	return nil
}

// Excluded returns why --exclude rules out a path, or "".
func (g Globs) Excluded(relative string) string {
	if g.exclude == nil || relative == "" || !g.exclude.Match(relative) {
		return ""
	}
	return "matches --exclude " + g.exclude.MatchDetail(relative).Source
}

// Included reports whether an --include or an --also asks for a path.
func (g Globs) Included(relative string) bool {
	return relative != "" && (g.include != nil && g.include.Match(relative) || g.also != nil && g.also.Match(relative))
}

// NotIncluded returns why --include rules out a path, or "".
func (g Globs) NotIncluded(relative string) string {
	if g.include == nil || g.Included(relative) {
		return ""
	}
	return "matches no --include"
}

func compile(globs []string) *gitignore.Matcher {
	if len(globs) == 0 {
		return nil
	}
	matcher := gitignore.New("") // given a folder, it would run git
	for _, glob := range globs {
		for _, pattern := range expand(glob) {
			matcher.AddPatternsWithSource([]byte(asLine(pattern)), "", glob)
		}
	}
	return matcher
}

// asLine allows for two things that people type on a command line, and that would do nothing in
// a .gitignore file: "./drafts" and "#scratch#".
func asLine(pattern string) string {
	if strings.HasPrefix(pattern, "./") || strings.HasPrefix(pattern, "!./") {
		return strings.Replace(pattern, "./", "/", 1)
	}
	if strings.HasPrefix(pattern, "#") {
		return `\` + pattern
	}
	return pattern
}

// expand turns "*.{md,txt}" into "*.md" and "*.txt". It stops once there are too many.
func expand(glob string) []string {
	open := -1
	for i := 0; i < len(glob); i++ {
		switch c := glob[i]; {
		case c == '\\':
			i++
		case c == '{':
			open = i
		case c == '}' && open >= 0 && strings.Contains(glob[open:i], ","):
			var all []string
			for choice := range strings.SplitSeq(glob[open+1:i], ",") {
				if all = append(all, expand(glob[:open]+choice+glob[i+1:])...); len(all) > maxAlternatives {
					break
				}
			}
			return all
		}
	}
	return []string{glob}
}
