package lab

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// WriteParallelIndex indexes the files directly in dir, and writes index and filenames there.
// On an error, an earlier index stays as it was.
func WriteParallelIndex(dir string) error {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	index := &folderIndex{counts: map[string][]fileCount{}}
	for _, entry := range entries {
		name := entry.Name()
		if strings.HasPrefix(name, ".") || name == indexName || name == namesName {
			continue
		}
		if info, err := os.Stat(filepath.Join(dir, name)); err != nil || !info.Mode().IsRegular() {
			continue // a folder, a device or a broken link
		}
		if err := index.addFile(dir + "/" + name); err != nil {
			return err
		}
	}
	return index.write(dir)
}

// isIndexSpace is C's isspace, and NUL, which the format cannot hold within a word.
func isIndexSpace(r rune) bool { return r == ' ' || '\t' <= r && r <= '\r' || r == 0 }

func (x *folderIndex) addFile(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()

	slot, hasWords := uint8(len(x.files)), false
	var word []byte
	err = eachLine(path, file, func(text []byte, _ int) error {
		for token := range bytes.FieldsFuncSeq(text, isIndexSpace) {
			if word = appendIndexWord(word[:0], token); len(word) <= 3 || word[0]-'0' < 10 {
				continue
			}
			hasWords = true
			if counts := x.counts[string(word)]; len(counts) > 0 && counts[len(counts)-1].slot == slot {
				counts[len(counts)-1].count++
			} else {
				x.counts[string(word)] = append(counts, fileCount{slot, 1})
			}
		}
		return nil
	})
	switch {
	case err != nil || !hasWords:
		return err
	case len(x.files) == maxFiles:
		return fmt.Errorf("%s: an index holds %d files, and this is one more; move some to another folder", path, maxFiles)
	case strings.ContainsAny(path, "\r\n"):
		return fmt.Errorf("%q: %s cannot hold a name with a line break", path, namesName)
	}
	x.files = append(x.files, path)
	return nil
}

// write puts both files in place only once both are complete.
func (x *folderIndex) write(dir string) error {
	temporary := func(name string) string { return filepath.Join(dir, fmt.Sprintf(".%s.%d", name, os.Getpid())) }
	defer os.Remove(temporary(indexName))
	defer os.Remove(temporary(namesName))

	if err := writeFile(temporary(indexName), x.writeRecords); err != nil {
		return err
	}
	if err := writeFile(temporary(namesName), x.writeNames); err != nil {
		return err
	}
	if err := os.Rename(temporary(indexName), filepath.Join(dir, indexName)); err != nil {
		return err
	}
	return os.Rename(temporary(namesName), filepath.Join(dir, namesName))
}

func (x *folderIndex) writeRecords(w *bufio.Writer) {
	for _, word := range slices.Sorted(maps.Keys(x.counts)) {
		var record [recordSize]byte
		copy(record[:], word)
		for _, c := range x.counts[word] {
			binary.LittleEndian.PutUint32(record[countsOffset+4*int(c.slot):], uint32(c.count))
		}
		_, _ = w.Write(record[:]) // Flush reports the error
	}
}

func (x *folderIndex) writeNames(w *bufio.Writer) {
	for _, name := range x.files {
		fmt.Fprintln(w, name)
	}
}

func writeFile(path string, fill func(*bufio.Writer)) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	w := bufio.NewWriterSize(file, 64<<10)
	fill(w)
	return errors.Join(w.Flush(), file.Close())
}
