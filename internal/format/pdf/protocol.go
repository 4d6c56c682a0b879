package pdf

import "time"

// The parent and a child take turns over the child's standard input and output:
//
//	child:  reply{}                     it is ready
//	parent: request{Open: size}
//	child:  reply{Need: 7}              any number of times, before any answer
//	parent: request{Block: length}      and that many bytes
//	child:  reply{PageCount: 12}
//	parent: request{Page: 1, Count: 12}
//	child:  reply{Pages: ...}           as many as it reads in batchTime, and at least one
//
// So the child opens no file, and is sent only the parts that it reads. Requests are binary, and
// replies are JSON.

// blockSize is how much of the file a child is sent at a time.
const blockSize = 64 << 10

// batchTime is how long a child reads before it answers. Each turn costs both sides a wait.
const batchTime = 200 * time.Millisecond

type request struct {
	Open        int64 // the size of a new file
	Outline     bool  // asks for the Outline, and what the file says of itself
	Page, Count int64 // ask for Pages; from 1
	Block       int64
}

type reply struct {
	Need int64 // a block, from 1

	Err    string
	Locked bool

	PageCount int // 0 if it cannot be opened
	Encrypted bool

	Title, Subject, Keywords string
	Created, Modified        string
	Outline                  []bookmark

	Pages []pageText
}

// pageText is what a child finds on a page.
type pageText struct {
	Lines      []line
	Notes      []string
	Unreadable bool // the page is damaged, though others may not be
	Unmapped   bool // see isUnmapped
}

// A bookmark is an entry of the outline.
type bookmark struct {
	Title       string
	Level, Page int     // from 1
	Y           float32 // as a line's; 0 if it leads to the page as a whole
}

// A line is text on one baseline. Its measures are in points, along and across its own direction.
type line struct {
	Text        string // raised runs lie between raise and lower
	Left, Right float32
	Y           float32 // of the baseline; it grows down the page
	Size        float32 // of its letters
	Hyphen      bool    `json:",omitempty"` // it ended in a hyphen, which is not in Text
	Initial     string  `json:",omitempty"` // a dropped capital before Text; with a space if it is seen to be a word

	joint string // what the parent puts in the Hyphen's place
}

// The marks in a line's text. Control characters are taken out of what a page says.
const (
	raise = '\x0e'
	lower = '\x0f'
)
