package lab

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"websearch/internal/decode"
)

// The parallel engine keeps two files in a folder. "filenames" has one path a line. "index" is a
// run of little-endian records, sorted bytewise by word:
//
//	  0-31   the word, padded with NULs
//	 32-231  50 int32 counts; slot i belongs to line i of filenames
//	232-239  a pointer that meant something to the C indexer; ignored, and written as zero
//
// That indexer repeats the record of a word that it cut to fit, once for each occurrence.
const (
	indexName = "index"
	namesName = "filenames"

	maxIndexWord = 31
	maxFiles     = 50
	countsOffset = maxIndexWord + 1
	recordSize   = countsOffset + 4*maxFiles + 8
)

// appendIndexWord appends a token as the C indexer spells it, which knows ASCII alone.
func appendIndexWord(word, token []byte) []byte {
	token = bytes.TrimFunc(token, func(r rune) bool { return '!' <= r && r <= '~' && !isAlphanumeric(byte(r)) })
	for _, c := range token[:min(len(token), maxIndexWord)] {
		word = append(word, lowerASCII(c))
	}
	return word
}

// lookupKey finishes the lower-casing that the indexer does only for ASCII.
func lookupKey(word []byte) string { return strings.Map(foldCase, string(word)) }

func foldCase(r rune) rune { return unicode.ToLower(unicode.ToUpper(r)) }

// folderIndex is one folder's index, in memory.
type folderIndex struct {
	files  []string
	counts map[string][]fileCount
}

type fileCount struct {
	slot  uint8
	count int32
}

// hit is a file that has a word.
type hit struct {
	file  string
	count int64
}

func loadFolderIndex(dir string) (*folderIndex, error) {
	names, err := readFileNames(filepath.Join(dir, namesName))
	if err != nil {
		return nil, err
	}
	path := filepath.Join(dir, indexName)
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	index := &folderIndex{files: names, counts: map[string][]fileCount{}}
	if err := index.readRecords(bufio.NewReaderSize(file, 64<<10)); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return index, nil
}

// readFileNames keeps each name as it stands, since one may hold a # or end in a space.
func readFileNames(path string) ([]string, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var names []string
	lines := bufio.NewScanner(decode.Text(file))
	for lines.Scan() {
		if strings.TrimSpace(lines.Text()) == "" {
			continue
		}
		if names = append(names, lines.Text()); len(names) > maxFiles {
			return nil, fmt.Errorf("%s: inconsistent: it lists more than the %d files that an index holds", path, maxFiles)
		}
	}
	if err := lines.Err(); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return names, nil
}

func (x *folderIndex) readRecords(r io.Reader) error {
	var record [recordSize]byte
	var previous []byte
	for number := 1; ; number++ {
		switch n, err := io.ReadFull(r, record[:]); {
		case err == io.EOF && number == 1 && len(x.files) > 0:
			return fmt.Errorf("truncated: it is empty, but %s is not", namesName)
		case err == io.EOF:
			return nil
		case errors.Is(err, io.ErrUnexpectedEOF):
			return fmt.Errorf("truncated: record %d has %d of its %d bytes", number, n, recordSize)
		case err != nil:
			return err
		}
		word, _, terminated := bytes.Cut(record[:countsOffset], []byte{0})
		if !terminated || len(word) == 0 {
			return fmt.Errorf("inconsistent: record %d has no word of 1 to %d bytes", number, maxIndexWord)
		}
		if bytes.Compare(word, previous) < 0 {
			return fmt.Errorf("inconsistent: record %d, %q, is out of order", number, word)
		}
		previous = append(previous[:0], word...)

		key := lookupKey(word)
		for slot := range maxFiles {
			switch count := int32(binary.LittleEndian.Uint32(record[countsOffset+4*slot:])); {
			case count == 0:
			case count < 0:
				return fmt.Errorf("inconsistent: record %d, %q, has a negative count", number, word)
			case slot >= len(x.files):
				return fmt.Errorf("inconsistent: record %d, %q, counts file %d, but %s lists %d", number, word, slot+1, namesName, len(x.files))
			default:
				x.counts[key] = append(x.counts[key], fileCount{uint8(slot), count})
			}
		}
	}
}

// lookup takes a lookupKey, and adds up the records that have it.
func (x *folderIndex) lookup(key string) []hit {
	var totals [maxFiles]int64
	for _, c := range x.counts[key] {
		totals[c.slot] += int64(c.count)
	}
	var hits []hit
	for slot, total := range totals {
		if total > 0 {
			hits = append(hits, hit{x.files[slot], total})
		}
	}
	return hits
}
