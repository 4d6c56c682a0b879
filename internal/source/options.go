package source

import (
	"fmt"
	"path"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"
)

// Options are the settings that a source was added with. The index saves them, so they hold no
// secret. A zero value stands for the default.
type Options struct {
	Include []string `json:"include,omitempty"`
	Exclude []string `json:"exclude,omitempty"`

	// Bookmarks is set if the source is a file that lists the pages to fetch.
	Bookmarks bool `json:"bookmarks,omitempty"`

	// For a folder.
	BaseURL string `json:"base_url,omitempty"`

	// For a site.
	MaxPages    int           `json:"max_pages,omitempty"`
	MaxDepth    *int          `json:"max_depth,omitempty"` // 0 is the start page alone
	Concurrency int           `json:"concurrency,omitempty"`
	Delay       time.Duration `json:"delay,omitempty"`
}

// CheckGlobs reports a malformed --include or --exclude pattern.
func (o *Options) CheckGlobs() error {
	for _, globs := range [][]string{o.Include, o.Exclude} {
		for _, glob := range globs {
			if glob == "" || !doublestar.ValidatePattern(glob) {
				return fmt.Errorf("%q is not a valid glob", glob)
			}
		}
	}
	return nil
}

// Excluded returns why --exclude rules out a path below the source's root, or "".
func (o *Options) Excluded(relative string) string {
	for _, glob := range o.Exclude {
		if matchGlob(glob, relative) {
			return "matches --exclude " + glob
		}
	}
	return ""
}

// NotIncluded returns why --include rules out a path below the source's root, or "".
func (o *Options) NotIncluded(relative string) string {
	for _, glob := range o.Include {
		if matchGlob(glob, relative) {
			return ""
		}
	}
	if len(o.Include) == 0 {
		return ""
	}
	return "matches no --include"
}

// matchGlob follows .gitignore: a glob without a slash matches a name at any depth, one with a
// slash matches from the root, and a glob that matches a folder matches all that is in it.
func matchGlob(glob, relative string) bool {
	glob = strings.TrimSuffix(glob, "/")
	anchored := strings.Contains(glob, "/")
	glob = strings.TrimPrefix(strings.TrimPrefix(glob, "./"), "/")
	for p := strings.Trim(relative, "/"); p != "." && p != ""; p = path.Dir(p) {
		name := p
		if !anchored {
			name = path.Base(p)
		}
		if doublestar.MatchUnvalidated(glob, name) {
			return true
		}
	}
	return false
}
