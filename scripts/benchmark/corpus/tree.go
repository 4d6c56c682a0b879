package corpus

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// TextShare is how many files of a Tree there are for each one that has text.
const TextShare = 50

// TreeNames are words that are each in the names of a few files of a Tree, whatever its size.
func TreeNames() []string {
	return []string{"passport", "mortgage", "vaccination", "warranty", "itinerary", "payslip", "diploma", "floorplan"}
}

// Tree writes a folder like a well-used home: photographs, music, source code and downloads, with a few notes
// among them. Only the notes have any bytes. It gives the same names and times on every run.
func Tree(top string, files int) error {
	const vocabulary, filesOfEachName, mostInFolder = 50_000, 5, 100
	t := tree{random: rand.New(rand.NewPCG(1, 2)), top: top}
	t.zipf = rand.NewZipf(t.random, 1.1, 4, vocabulary-1)
	names := TreeNames()
	step := max(1, files/(len(names)*filesOfEachName))
	for n := 0; n < files; {
		kind := t.random.IntN(len(treeKinds))
		dir := t.folder(kind, n)
		if err := os.MkdirAll(dir, 0o700); err != nil {
			return err
		}
		for end := min(files, n+1+t.random.IntN(mostInFolder)); n < end; n++ {
			name, text := t.file(kind, n)
			if n%step == 0 {
				name = names[n/step%len(names)] + "-" + name
			}
			if err := t.write(filepath.Join(dir, name), text); err != nil {
				return err
			}
		}
	}
	return nil
}

var treeKinds = []struct{ folder, extensions string }{
	{"Pictures", "jpg jpg jpg heic png mov"},
	{"Music", "mp3 flac m4a"},
	{"Projects", "go js py c h json o svg"},
	{"Downloads", "png mp4 dmg ttf xml"},
}

type tree struct {
	top    string
	random *rand.Rand
	zipf   *rand.Zipf
}

// word spells a common number as syllables.
func (t *tree) word() string {
	const consonants, vowels = "bdfgklmnprstvz", "aeiou"
	var word []byte
	for n := int(t.zipf.Uint64()) + len(consonants)*len(vowels); n > 0; n /= len(consonants) * len(vowels) {
		word = append(word, consonants[n%len(consonants)], vowels[n/len(consonants)%len(vowels)])
	}
	return string(word)
}

func (t *tree) folder(kind, n int) string {
	const groups = 40
	return filepath.Join(t.top, treeKinds[kind].folder, fmt.Sprint("group", t.random.IntN(groups)), t.word(), fmt.Sprint(t.word(), " ", n))
}

func (t *tree) file(kind, n int) (name, text string) {
	const noteWords = 150
	if n%TextShare == TextShare-1 {
		words := make([]string, noteWords)
		for i := range words {
			words[i] = t.word()
		}
		return fmt.Sprintf("%s %s %d.md", t.word(), t.word(), n), strings.Join(words, " ")
	}
	extensions := strings.Fields(treeKinds[kind].extensions)
	extension := extensions[t.random.IntN(len(extensions))]
	switch treeKinds[kind].folder {
	case "Pictures":
		return fmt.Sprintf("IMG_%04d.%s", n%10_000, extension), ""
	case "Music":
		return fmt.Sprintf("%02d %s %s.%s", n%100, t.word(), t.word(), extension), ""
	}
	return fmt.Sprintf("%s_%s%d.%s", t.word(), t.word(), n%100, extension), ""
}

func (t *tree) write(path, text string) error {
	const start, span = 1_400_000_000, 300_000_000 // about ten years from 2014
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		return err
	}
	modified := time.Unix(start+t.random.Int64N(span), 0)
	return os.Chtimes(path, modified, modified)
}
