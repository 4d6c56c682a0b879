package passage

import (
	"net/url"
	"strings"

	"websearch/internal/doc"
)

const (
	// A match is near an anchor if a small window that starts at the anchor shows it.
	nearColumns = 600
	nearLines   = 12
)

// anchor returns the fragment of a term or heading just above a match, or "". Unlike a quotation, it
// still works when the page is edited.
func (s *section) anchor(best match, heading *doc.Block) string {
	own := s.blockAt(best.Start)
	for i := own; i >= 0 && s.isNear(i, best); i-- {
		block := &s.blocks[i]
		if i == 0 && heading != nil && s.beginsWith(heading) {
			block = heading
		}
		if len(block.Anchors) > 0 && (block.Kind == doc.Heading || block.Kind == doc.Term && s.defines(i, own)) {
			return "#" + (&url.URL{Fragment: block.Anchors[0]}).EscapedFragment()
		}
		if block.Kind == doc.Heading {
			break
		}
	}
	return ""
}

func (s *section) isNear(block int, f match) bool {
	start := s.starts[block]
	lines := s.blockAt(f.Start) - block + strings.Count(s.text[start:f.Start], "\n")
	return lines <= nearLines && s.fits(start, f.Start, nearColumns)
}

// defines reports whether a block is a term or comes after it, with no other term between them.
func (s *section) defines(term, block int) bool {
	for i := term + 1; i <= block; i++ {
		if s.blocks[i].Kind == doc.Term {
			return false
		}
	}
	return true
}
