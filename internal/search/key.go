package search

import (
	"hash/crc32"
	"strconv"
)

// PassageKey names a block by its text, so that a link to it outlasts changes elsewhere in its
// page. Blocks with the same text share a key.
func PassageKey(text string) string {
	return strconv.FormatUint(uint64(crc32.ChecksumIEEE([]byte(text))), 36)
}
