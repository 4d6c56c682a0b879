package search_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

var birds = []string{"heron", "otter", "stoat", "wren"}

// tangle makes files of which many are copies, near copies, versions or renditions of others.
func tangle(random *rand.Rand) map[string]string {
	folders := []string{"", "inbox/", "v1/", "v2/", "projects/alpha/", "_sources/"}
	files := map[string]string{}
	for range 300 {
		base := random.IntN(50)
		text := birds[base%len(birds)] + " " + prose(base, 20+3*base)
		switch random.IntN(4) {
		case 0:
			text += birds[random.IntN(len(birds))]
		case 1:
			text += prose(100+random.IntN(1000), 5)
		}
		if random.IntN(5) == 0 {
			base = random.IntN(50) // under another's name
		}
		extension := []string{"md", "txt", "html", "jpg"}[random.IntN(4)]
		name := fmt.Sprintf("%sn%c%c.%s", folders[random.IntN(len(folders))], 'a'+base/10, 'a'+base%10, extension)
		if extension == "jpg" {
			name, text = strings.Replace(name, ".jpg", " "+birds[base%len(birds)]+".jpg", 1), picture
		}
		files[name] = text
	}
	dated := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		dated[fmt.Sprintf("%s@2025-0%d-15", name, 1+random.IntN(4))] = files[name]
	}
	return dated
}

func TestEveryEntryWithTheWordsIsAResultOrIsNamedByOne(t *testing.T) {
	filters := map[string]func(file string) bool{
		"":                    func(string) bool { return true },
		"sort:date":           func(string) bool { return true },
		"March 2025":          func(string) bool { return true },
		"in:inbox":            func(file string) bool { return strings.HasPrefix(file, "inbox/") },
		"NOT inbox":           func(file string) bool { return !strings.HasPrefix(file, "inbox/") },
		"site:projects/alpha": func(file string) bool { return strings.HasPrefix(file, "projects/") },
		"NOT type:html":       func(file string) bool { return !strings.Contains(file, ".html") },
		"after:2025-03":       func(file string) bool { return file[len(file)-len("03-15"):] >= "03" },
	}
	for seed := range uint64(3) {
		random := rand.New(rand.NewPCG(seed, 21))
		files := tangle(random)
		h := newHome(t, files)
		for _, filter := range slices.Sorted(maps.Keys(filters)) {
			bird := birds[random.IntN(len(birds))]
			text := bird + " " + filter
			named, results, count := map[string]bool{}, map[string]bool{}, 0
			for more, top := true, 5+random.IntN(10); more; { // a page at a time, as a reader goes
				response := h.search(text, len(results), top)
				for _, result := range response.Results {
					if results[result.URL] {
						t.Fatalf("seed %d, %q: %s is a result twice", seed, text, result.URL)
					}
					results[result.URL] = true
					for _, url := range append(result.Copies, result.URL) {
						named[h.name(url)] = true
					}
				}
				more, count = response.More, response.Count
			}
			if count != len(results) {
				t.Errorf("seed %d, %q: %d results are counted as %d", seed, text, len(results), count)
			}
			for file, content := range files {
				name, _, _ := strings.Cut(file, "@")
				if want := strings.Contains(name+content, bird) && filters[filter](file); named[name] != want {
					t.Errorf("seed %d, %q: %s is named: %v", seed, text, file, named[name])
				}
			}
		}
	}
}
