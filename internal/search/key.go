package search

import (
	"hash/crc32"
	"strconv"
	"strings"

	"websearch/internal/doc"
)

// PassageKey names a block by its text, so that a link to it outlasts changes elsewhere in its
// page. Blocks with the same text share a key.
func PassageKey(text string) string {
	return strconv.FormatUint(uint64(crc32.ChecksumIEEE([]byte(text))), 36)
}

// A Locator tells a block from the others with the same text, even after its page is edited. It is
// the block's PassageKey, its number, and two letters for the heading above it and for each neighbour:
//
//	1x9k2f.412.h0Aq__9zZp3kRR
//
// Underscores stand for a neighbour that is not known.
type Locator string

// neighbours is how many blocks on each side a Locator knows, which is enough to tell the rows of a table apart.
const neighbours = 3

// newLocator takes one of some blocks in a row, its number in the page, and the heading above it, if any.
func newLocator(blocks []doc.Block, i, number int, heading *doc.Block) Locator {
	around := surroundings(blocks, i, heading)
	return Locator(PassageKey(blocks[i].Text) + "." + strconv.Itoa(number) + "." + string(around[:]))
}

const unknown = "__"

func surroundings(blocks []doc.Block, i int, heading *doc.Block) (around [len(unknown) * (1 + 2*neighbours)]byte) {
	const letters = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	var text []byte
	digests := around[:0]
	add := func(block *doc.Block) {
		if block == nil {
			digests = append(digests, unknown...)
			return
		}
		text = append(text[:0], block.Text...)
		sum, base := crc32.ChecksumIEEE(text), uint32(len(letters))
		digests = append(digests, letters[sum%base], letters[sum/base%base])
	}
	add(heading)
	for j := i - neighbours; j <= i+neighbours; j++ {
		if j < 0 || j >= len(blocks) {
			add(nil)
		} else if j != i {
			add(&blocks[j])
		}
	}
	return around
}

// Key returns the PassageKey of the block.
func (l Locator) Key() string {
	key, _, _ := strings.Cut(string(l), ".")
	return key
}

// Find returns the block of a page that has the locator's text and most of its surroundings, and of
// those the nearest to where it was. It returns -1 if none has the text.
func (l Locator) Find(blocks []doc.Block) (found int) {
	key, rest, _ := strings.Cut(string(l), ".")
	digits, wanted, _ := strings.Cut(rest, ".")
	number, _ := strconv.Atoi(digits)
	distance := func(i int) int { return max(i-number, number-i) }
	var heading *doc.Block
	found, most := -1, -1
	for i := 0; i < len(blocks) && key != ""; i++ {
		if blocks[i].Kind == doc.Heading {
			heading = &blocks[i]
		}
		if blocks[i].Text == "" || PassageKey(blocks[i].Text) != key {
			continue
		}
		same, around := 0, surroundings(blocks, i, heading)
		for at := 0; at < min(len(around), len(wanted)); at += len(unknown) {
			if digest := string(around[at : at+len(unknown)]); digest != unknown && strings.HasPrefix(wanted[at:], digest) {
				same++
			}
		}
		if same > most || same == most && distance(i) < distance(found) {
			found, most = i, same
		}
	}
	return found
}
