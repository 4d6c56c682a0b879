package lab

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// inFolder makes these files in a new current folder.
func inFolder(t *testing.T, files map[string]string) {
	t.Chdir(t.TempDir())
	for name, text := range files {
		if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func record(word string, counts ...int32) string {
	var r [240]byte
	copy(r[:], word)
	for i, count := range counts {
		binary.LittleEndian.PutUint32(r[32+4*i:], uint32(count))
	}
	return string(r[:])
}

// searchHere searches the current folder, and returns the output or the error.
func searchHere(t *testing.T, words string) string {
	master, err := StartParallel(".", func(warning string) { t.Error(warning) })
	if err != nil {
		return filepath.ToSlash(err.Error())
	}
	defer master.Close()
	var out strings.Builder
	if err := master.Answer(strings.NewReader(words), &out, false); err != nil {
		t.Error(err)
	}
	return out.String()
}

// contents lists every word, file and count of an index. The order of slots is the indexer's own affair.
func contents(t *testing.T, dir string) []string {
	index, err := loadFolderIndex(dir)
	if err != nil {
		t.Fatal(err)
	}
	var rows []string
	for word := range index.counts {
		for _, h := range index.lookup(word) {
			rows = append(rows, fmt.Sprint(word, " ", h.file, " ", h.count))
		}
	}
	slices.Sort(rows)
	return rows
}

func TestIndexerAgreesWithTheCourses(t *testing.T) {
	scratch := t.TempDir()
	if err := os.CopyFS(scratch, os.DirFS("../../../testdata/lab")); err != nil {
		t.Fatal(err)
	}
	t.Chdir(scratch)
	for _, dir := range []string{"kitchen/a", "kitchen/b", "kitchen/c"} {
		want := contents(t, dir)
		if err := os.Remove(dir + "/index"); err != nil {
			t.Fatal(err)
		}
		if err := WriteParallelIndex(dir); err != nil {
			t.Fatal(err)
		}
		if got := contents(t, dir); len(want) == 0 || !slices.Equal(got, want) {
			t.Errorf("%s:\n got %q\nwant %q", dir, got, want)
		}
	}
}

func TestIndexBytes(t *testing.T) {
	long := strings.Repeat("x", 31)
	inFolder(t, map[string]string{"d/a": "\uFEFFPlum,\r\n" + long + "a " + long + "b", "d/b": "apple\x00plum plum", "e/.hidden": "plum"})
	for dir, want := range map[string]string{"d": record("apple", 0, 1) + record("plum", 1, 2) + record(long, 2), "e": ""} {
		if err := WriteParallelIndex(dir); err != nil {
			t.Fatal(err)
		}
		if got, err := os.ReadFile(dir + "/index"); err != nil || string(got) != want {
			t.Errorf("%s: got %q, %v", dir, got, err)
		}
	}
	if got := searchHere(t, long+"longer"); got != "2    d/a\n" {
		t.Errorf("got %q", got)
	}
}

func TestFiftyFirstFileLeavesTheOldIndex(t *testing.T) {
	files := map[string]string{"wordless": "a b"}
	for i := range maxFiles {
		files[fmt.Sprintf("f%02d", i)] = "plum"
	}
	inFolder(t, files)
	if err := WriteParallelIndex("."); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile("more", []byte("plum"), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := WriteParallelIndex("."); err == nil || !strings.Contains(err.Error(), "holds 50 files") {
		t.Errorf("got %v", err)
	}
	if got := strings.Count(searchHere(t, "plum"), "\n"); got != maxFiles {
		t.Errorf("%d files found", got)
	}
}

func TestMasterKeepsTheHundredMostFrequent(t *testing.T) {
	files := map[string]string{}
	for folder := range 120 {
		files[fmt.Sprint(folder, "/index")] = record("plum", int32(1+folder/2))
		files[fmt.Sprint(folder, "/filenames")] = fmt.Sprintf("f%03d\n", 200-folder)
	}
	inFolder(t, files)
	got := searchHere(t, "plum")
	if strings.Count(got, "\n") != 100 || !strings.HasPrefix(got, "60    f081\n60    f082\n59 ") || !strings.HasSuffix(got, "11    f180\n") {
		t.Errorf("got %q", got)
	}
}

func TestIndexIsChecked(t *testing.T) {
	sound := map[string]string{"z/index": record("pear", 1), "z/filenames": "z\n"}
	for _, c := range []struct{ index, names, want string }{
		{record("plum", 1, 2) + record("plum", 2), "\uFEFFa #1\r\nb\r\n\r\n", "3    a #1\n2    b\n"},
		{record("plum", 1)[:232] + "pointer!", "a", "1    a\n"},
		{record("plum", 1) + "x", "a", "d/index: truncated: record 2 has 1 of its 240 bytes"},
		{"", "a", "d/index: truncated: it is empty"},
		{record("plum", 1, 1), "a", `d/index: inconsistent: record 1, "plum", counts file 2, but filenames lists 1`},
		{record("plum", -1), "a", `d/index: inconsistent: record 1, "plum", has a negative count`},
		{record("plum", 1) + record("pear", 1), "a", `d/index: inconsistent: record 2, "pear", is out of order`},
		{record(strings.Repeat("x", 32), 1), "a", "d/index: inconsistent: record 1 has no word"},
		{record("plum", 1), strings.Repeat("a\n", 51), "d/filenames: inconsistent: it lists more than the 50"},
	} {
		files := map[string]string{"d/index": c.index, "d/filenames": c.names}
		maps.Copy(files, sound)
		inFolder(t, files)
		if got := searchHere(t, "plum"); !strings.HasPrefix(got, c.want) {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestPromptsOnlyWhenInteractive(t *testing.T) {
	var out strings.Builder
	if err := new(Parallel).Answer(strings.NewReader(""), &out, true); err != nil || !strings.HasPrefix(out.String(), "Enter a word") {
		t.Errorf("got %q, %v", out.String(), err)
	}
}

func FuzzReadRecords(f *testing.F) {
	f.Add([]byte(record("pear", 1) + record("plum", 0, 2)))
	f.Fuzz(func(t *testing.T, data []byte) {
		index := &folderIndex{files: []string{"a", "b"}, counts: map[string][]fileCount{}}
		if index.readRecords(bytes.NewReader(data)) != nil {
			return
		}
		for word := range index.counts {
			if len(index.lookup(word)) == 0 || len(data)%recordSize != 0 {
				t.Errorf("accepted %d bytes, in which %q is in no file", len(data), word)
			}
		}
	})
}
