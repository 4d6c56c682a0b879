package lab

import (
	"bufio"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"websearch/internal/fakeprose"
)

// ask returns the result lines for one keyword, and any warnings before them.
func ask(t *testing.T, dump, keyword string) string {
	t.Helper()
	var out strings.Builder
	cows, err := LoadCows("dump", strings.NewReader(dump), func(warning string) { fmt.Fprintln(&out, warning) })
	if err == nil {
		err = cows.Answer(strings.NewReader(keyword), &out, true)
	}
	if err != nil {
		return err.Error()
	}
	return strings.ReplaceAll(out.String(), "Enter a keyword: ", "")
}

func TestCows(t *testing.T) {
	for _, c := range []struct{ name, dump, want string }{
		{"markers", "_WEBPAGE_ a [1]Tea ([22]tea) t[3]ea tea.[4][1] [tea] [x]tea", "1. a (count: 5, linked from: 0)\n"},
		{"links are no words", "_WEBPAGE_ a http://tea [1]https://tea", "No pages found\n"},
		{"a linking page counts once, before or after, and never the page itself",
			"_WEBPAGE_ http://b http://a#x http://a/ _WEBPAGE_ http://a tea http://a _WEBPAGE_ http://c [1]HTTP://A/#y http://a/other _WEBPAGE_ http://b http://a",
			"1. http://a (count: 1, linked from: 2)\n"},
		{"count, then rank, then file order",
			"_WEBPAGE_ z tea _WEBPAGE_ y tea _WEBPAGE_ http://x tea _WEBPAGE_ w tea tea http://x",
			"1. w (count: 2, linked from: 0)\n2. http://x (count: 1, linked from: 1)\n3. z (count: 1, linked from: 0)\n4. y (count: 1, linked from: 0)\n"},
		{"a control character", "_WEBPAGE_ a\x1bb tea", "1. a%1Bb (count: 1, linked from: 0)\n"},
		{"a heading", "\nMy tea\n_WEBPAGE_ a", "dump:2: the text before the first _WEBPAGE_ is left out\nNo pages found\n"},
		{"no URL", "_WEBPAGE_\n_WEBPAGE_ a", "dump:2: _WEBPAGE_ comes again where a URL should be"},
		{"binary", "_\x00W\x00", "dump:1: not a text file (it has NUL bytes); save it as UTF-8"},
		{"an endless token", "_WEBPAGE_ a\n" + strings.Repeat("x", maxToken+1), "dump:2: more than 16 MiB with no white space"},
	} {
		if got := ask(t, c.dump, "tea"); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestCowsPrintsTen(t *testing.T) {
	var dump strings.Builder
	for i := range 30 {
		fmt.Fprintf(&dump, "_WEBPAGE_ p%d %s\n", i, strings.Repeat("tea ", i))
	}
	if got := ask(t, dump.String(), "tea"); !strings.HasPrefix(got, "1. p29 ") || !strings.HasSuffix(got, "\n10. p20 (count: 20, linked from: 0)\n") {
		t.Errorf("got %q", got)
	}
}

func FuzzLoadCows(f *testing.F) {
	f.Add("_WEBPAGE_ http://a [1]tea http://b#c _WEBPAGE_ http://b")
	f.Fuzz(func(t *testing.T, dump string) {
		cows, err := LoadCows("dump", strings.NewReader(dump), func(string) {})
		if err != nil {
			return
		}
		for _, page := range cows.pages {
			if page.url == "" || page.linkedFrom >= len(cows.pages) {
				t.Errorf("%q is linked from %d of %d pages", page.url, page.linkedFrom, len(cows.pages))
			}
		}
	})
}

// writeDump writes pages of about 10 KB as lynx lays them out, and returns the file's path.
func writeDump(b *testing.B, megabytes int) string {
	path := filepath.Join(b.TempDir(), "dump.txt")
	prose, pages := fakeprose.New(), megabytes*100
	err := writeFile(path, func(w *bufio.Writer) {
		for page := range pages {
			size, _ := fmt.Fprintf(w, "_WEBPAGE_ http://site.test/%d.html\n", page)
			links := 0
			for size+links*36 < 10_000 {
				links++
				n, _ := fmt.Fprintf(w, "   %s\n   %s\n   [%d]%s\n", prose.Sentence(12), prose.Sentence(12), links, prose.Sentence(10))
				size += n
			}
			fmt.Fprint(w, "\nReferences\n\n")
			for i := range links {
				fmt.Fprintf(w, "%4d. http://site.test/%d.html#top\n", i+1, prose.IntN(pages))
			}
		}
	})
	if err != nil {
		b.Fatal(err)
	}
	return path
}

// BenchmarkLoadCows reports the speed of loading, and the heap that it leaves for each byte of dump.
func BenchmarkLoadCows(b *testing.B) {
	for _, megabytes := range []int{25, 100} {
		b.Run(fmt.Sprint(megabytes, "MB"), func(b *testing.B) {
			path := writeDump(b, megabytes)
			info, err := os.Stat(path)
			if err != nil {
				b.Fatal(err)
			}
			b.SetBytes(info.Size())
			var cows *Cows
			for b.Loop() {
				file, err := os.Open(path)
				if err != nil {
					b.Fatal(err)
				}
				cows, err = LoadCows(path, file, func(warning string) { b.Error(warning) })
				if file.Close(); err != nil {
					b.Fatal(err)
				}
			}
			var memory runtime.MemStats
			runtime.GC()
			runtime.ReadMemStats(&memory)
			b.ReportMetric(float64(memory.HeapAlloc)/float64(info.Size()), "heap/dump")
			runtime.KeepAlive(cows)
		})
	}
}
