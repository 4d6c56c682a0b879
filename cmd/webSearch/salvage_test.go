package main

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"websearch/internal/index"
	"websearch/internal/index/codec"
	"websearch/internal/index/store"
)

func cutLastByte(data []byte) []byte { return data[:len(data)-1] }

// randomHarm deletes a file, cuts it short, changes a byte of it, or zeroes a sector.
func randomHarm(random *rand.Rand) func([]byte) []byte {
	share := random.Float64()
	at := func(data []byte) int { return int(share * float64(len(data))) }
	return []func([]byte) []byte{
		nil,
		cutLastByte,
		func(data []byte) []byte { return data[:at(data)] },
		func(data []byte) []byte { return flipByte(at(data))(data) },
		func(data []byte) []byte { return flipByte(at(data) / 100)(data) },
		func(data []byte) []byte {
			clear(data[at(data):min(at(data)+512, len(data))])
			return data
		},
	}[random.IntN(6)]
}

// recordsOf returns the bytes of each record in a segment.
func recordsOf(segment string) (records []string) {
	data := []byte(segment)
	for at := strings.Index(segment, store.RecordMark); strings.HasPrefix(segment[at:], store.RecordMark); {
		end := store.OpenRecord(codec.Of(data), at, len(data)-at, 0).End()
		size, used := binary.Uvarint(data[end:])
		end += used + int(size) + crc32.Size
		records, at = append(records, segment[at:end]), end
	}
	return records
}

func TestEveryIntactPageOutlivesSeveralDamagedFiles(t *testing.T) {
	const pages, trials = 60, 40
	whole, site := newCrawler(t), newFickleSite(t, 8, 8)
	folder, notes := t.TempDir(), map[string]string{}
	for n := range pages {
		notes[fmt.Sprintf("%d.md", n)] = fmt.Sprintf("# Note %d.\n\n%s", n, essay(n, []int{30, 300, 3000}[n%3]))
	}
	notes["copy/7.md"] = notes["7.md"]
	writeNotes(t, folder, notes)
	whole.run(true, "9 pages", "index", folder, site.url)
	site.breakPages(3, 4, notFound)
	writeNotes(t, folder, map[string]string{"5.md": "# Note 555.\n\nRewritten."})
	whole.run(true, "1 earlier copy", "index")
	site.breakPages(-1, 8, notFound)
	if err := os.RemoveAll(folder); err != nil {
		t.Fatal(err)
	}
	files := dataFiles(t, whole.index)
	names := slices.Sorted(maps.Keys(files))
	titles := regexp.MustCompile(`Note \d+\.|Page \d`)
	result := regexp.MustCompile(`"url":"([^"]*)","link":"[^"]*","title":"([^"]*)"`)
	find := func(c *crawler) map[string]string {
		addresses := map[string]string{}
		all, _ := c.found("NOT absent")
		for _, match := range result.FindAllStringSubmatch(all, -1) {
			addresses[match[2]] = match[1]
		}
		return addresses
	}
	want := find(whole)
	if len(want) != pages+9 {
		t.Fatalf("%d pages to begin with", len(want))
	}

	// The first segment still has the bytes of the page that is gone, but as a deleted one's.
	manifest, err := index.ReadManifest(whole.index)
	if err != nil {
		t.Fatal(err)
	}
	earlierFile := ""
	for _, source := range manifest.Sources {
		for _, segment := range source.Segments {
			if segment.Tier == index.Earlier {
				earlierFile = segment.Name
			}
		}
	}

	for seed := range uint64(trials) {
		random, c := rand.New(rand.NewPCG(seed, 1)), whole.withCopyOf(whole.index)
		harmed := slices.Clone(names)
		random.Shuffle(len(harmed), func(i, j int) { harmed[i], harmed[j] = harmed[j], harmed[i] })
		harmed = harmed[:2+seed%2]
		if seed%4 == 1 { // all that knows of the folder
			harmed = []string{"websearch.manifest", filepath.Base(c.fileOf(folder, ".catalog")), filepath.Base(c.fileOf(folder, ".segment"))}
		}
		for _, name := range harmed {
			harmFile(t, filepath.Join(c.index, name), randomHarm(random))
		}
		left := dataFiles(t, c.index)
		said := c.run(false, "", "index")
		c.run(true, "", "status")
		got, after := find(c), slices.Collect(maps.Values(dataFiles(t, c.index)))
		for name, data := range files {
			if !strings.HasSuffix(name, ".segment") {
				continue
			}
			for _, record := range recordsOf(data) {
				for _, title := range titles.FindAllString(record, -1) {
					switch {
					case got[title] == want[title], want[title] == "", title == "Page 3" && name != earlierFile:
					case strings.Contains(left[name], record):
						t.Fatalf("seed %d, %v: %q is intact, and is at %q after:\n%s", seed, harmed, title, got[title], said)
					case left[name] != "" && (!slices.Contains(after, left[name]) || !strings.Contains(said, "--erase")):
						t.Fatalf("seed %d, %v: %q is lost, and its file is not set aside:\n%s", seed, harmed, title, said)
					}
				}
			}
		}
		if got["Note 7."] != "" && left[filepath.Base(whole.fileOf(folder, ".segment"))] == files[filepath.Base(whole.fileOf(folder, ".segment"))] {
			c.run(true, "Note 7.", "show", filepath.Join(folder, "copy", "7.md"))
		}
		if got["Page 3"] == "" && !strings.Contains(said, "could not be saved") && !slices.Contains(harmed, "websearch.manifest") {
			t.Fatalf("seed %d, %v: the earlier copy is lost, and that is not said:\n%s", seed, harmed, said)
		}
		if left[earlierFile] == files[earlierFile] {
			c.run(true, "earlier copy, last seen 2", "show", site.url+"p3")
		}
	}
}

func TestFilesOfAnyFormatThatLackTheirLastByteLoseNothing(t *testing.T) {
	base := newCrawler(t)
	newFragileSite(base).gone.Store(true)
	for dir, pages := range map[string]int{
		base.index:                                fragilePages + 1,
		filepath.Join(testdata, "index-v2"):       148,
		filepath.Join(testdata, "index-v1-coast"): coastPages,
	} {
		for _, harms := range []map[string]func([]byte) []byte{
			{".segment": cutLastByte, ".catalog": cutLastByte},
			{".segment": cutLastByte, ".catalog": cutLastByte, ".manifest": cutLastByte},
			{".segment": cutLastByte, ".catalog": cutLastByte, ".manifest": nil},
			{".segment": cutLastByte, ".catalog": nil},
		} {
			c := base.withCopyOf(dir)
			for name := range dataFiles(t, c.index) {
				if harm, ok := harms[filepath.Ext(name)]; ok {
					harmFile(t, filepath.Join(c.index, name), harm)
				}
			}
			c.run(false, "", "remove", "/nonesuch") // which upgrades, and asks no server
			if dir == base.index {
				c.exits("index")
			}
			if got := c.countPages(); got != pages {
				t.Errorf("%s, %v: %d pages of %d after:\n%.2000s", dir, slices.Sorted(maps.Keys(harms)), got, pages, c.said.String())
			}
		}
	}
}

func TestTextOfFormat2IsFoundWithoutItsAddress(t *testing.T) {
	c := newCrawler(t).withFrozen("index-v2")
	harmFile(t, c.fileOf("/srv/harbour", ".catalog"), nil)
	harmFile(t, c.fileOf("/srv/harbour", ".segment"), func(data []byte) []byte { return data[:len(data)/2] })
	c.run(true, "set aside: "+c.index, "status")
	c.run(true, "file:///lost+found/", "search", "e140x")
}

func TestWhatIsSetAsideGoesByErasingOrRemoving(t *testing.T) {
	base := newCrawler(t)
	site := newFragileSite(base)
	site.gone.Store(true)
	harmFile(t, base.fileOf("", ".segment"), flipByte(5000))
	base.run(false, "set aside: ", "index")
	base.run(false, "", "index")
	base.run(true, "set aside: ", "status")
	for _, args := range [][]string{{"index", "--erase"}, {"remove", site.url}} {
		c := base.withCopyOf(base.index)
		c.exits(args...)
		if said := c.run(true, "", "status"); strings.Contains(said, "set aside") {
			t.Errorf("after %q:\n%s", args, said)
		}
	}
}
