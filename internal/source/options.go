package source

import "time"

// Options are the settings that a source was added with. The index saves them, so they hold no
// secret. A zero value stands for the default.
type Options struct {
	Include []string `json:"include,omitempty"`
	Exclude []string `json:"exclude,omitempty"`

	// Bookmarks is set if the source is a file that lists the pages to fetch.
	Bookmarks bool `json:"bookmarks,omitempty"`

	// For a folder.
	BaseURL     string   `json:"base_url,omitempty"`
	Also        []string `json:"also,omitempty"`
	NoIgnore    bool     `json:"no_ignore,omitempty"`
	FollowLinks bool     `json:"follow_links,omitempty"`

	// For a site.
	MaxPages    int           `json:"max_pages,omitempty"`
	MaxDepth    *int          `json:"max_depth,omitempty"` // 0 is the start page alone
	Concurrency int           `json:"concurrency,omitempty"`
	Delay       time.Duration `json:"delay,omitempty"`
	IgnoreTraps bool          `json:"ignore_traps,omitempty"`
}
