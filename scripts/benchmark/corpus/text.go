package corpus

import (
	"context"
	"crypto/sha256"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"websearch/internal/doc"
	"websearch/internal/parallel"
)

const (
	// TextSize is the size of the whole text corpus, in bytes.
	TextSize = 159_000_000

	shortestPage = 500
	// A page ends at the first heading past a length that is drawn from a log-normal distribution.
	medianCut, cutSpread = 5800, 0.9
	// overrun is how far past that length a page may run while it waits for a heading.
	overrun = 16_000
)

// manuals are Debian's packages, each with the folder of its HTML.
var manuals = []struct{ pkg, folder string }{
	{"postgresql-doc-15", "/usr/share/doc/postgresql-doc-15/html"},
	{"git-doc", "/usr/share/doc/git-doc"},
	{"python3.11-doc", "/usr/share/doc/python3.11/html"},
	{"linux-doc-6.1", "/usr/share/doc/linux-doc-6.1/html"},
	{"python-django-doc", "/usr/share/doc/python-django-doc/html"},
	{"python-sqlalchemy-doc", "/usr/share/doc/python-sqlalchemy-doc/html"},
	{"python-scipy-doc", "/usr/share/doc/python-scipy-doc/html"},
	{"cmake-doc", "/usr/share/doc/cmake-data/html"},
	{"erlang-doc", "/usr/share/doc/erlang-doc"},
	{"racket-doc", "/usr/share/doc/racket"},
	{"qtbase5-doc-html", "/usr/share/qt5/doc"},
	{"openjdk-17-doc", "/usr/share/doc/openjdk-17-jre-headless/api"},
}

// isProse rules out, by their paths, indexes, listings of source code and translations.
func isProse(name string) bool {
	return !slices.ContainsFunc([]string{
		"genindex", "bookindex", "doc-index", "index-files/", "class-use/", "package-use", "-members.", "-tree.",
		"_modules/", "translations/",
	}, func(part string) bool { return strings.Contains(name, part) })
}

type textPage struct {
	name string
	text []byte
}

// WriteText writes Debian's manuals as Markdown, with long pages cut at their headings and no
// page twice, and stops at size bytes.
func WriteText(folder string, size int) error {
	var packages []string
	for _, manual := range manuals {
		if _, err := os.Stat(manual.folder); err != nil {
			packages = append(packages, manual.pkg)
		}
	}
	if packages != nil {
		return fmt.Errorf("manuals are missing; install them with: apt install --no-install-recommends %s", strings.Join(packages, " "))
	}
	seen := map[[sha256.Size]byte]bool{}
	for _, manual := range manuals {
		pages, err := readManual(manual.folder)
		if err != nil {
			return err
		}
		for _, page := range pages {
			digest := sha256.Sum256(page.text)
			if len(page.text) < shortestPage || seen[digest] {
				continue
			}
			seen[digest] = true
			if err := WriteFile(filepath.Join(folder, manual.pkg, page.name), page.text); err != nil {
				return err
			}
			if size -= len(page.text); size <= 0 {
				return nil
			}
		}
	}
	return nil
}

func readManual(folder string) ([]textPage, error) {
	names, err := List(folder, ".html")
	if err != nil {
		return nil, err
	}
	names = slices.DeleteFunc(names, func(name string) bool { return !isProse(name) })
	pages := make([][]textPage, len(names))
	err = parallel.Each(context.Background(), len(names), func(i int) error {
		d, err := Read(filepath.Join(folder, names[i]))
		if err == nil {
			pages[i] = cut(d, strings.TrimSuffix(names[i], ".html"))
		}
		return err
	})
	return slices.Concat(pages...), err
}

// cut writes a document as pages, each under the heading at which it begins.
func cut(d *doc.Document, name string) (pages []textPage) {
	random := rand.New(rand.NewChaCha8(sha256.Sum256([]byte(name))))
	var length int
	for _, block := range d.Blocks {
		if block.Role != doc.Content || block.Text == "" {
			continue
		}
		isHeading := block.Kind == doc.Heading
		if length <= 0 && isHeading || pages == nil || length < -overrun {
			length = int(medianCut * math.Exp(cutSpread*random.NormFloat64()))
			title := d.Title
			if isHeading {
				title = block.Text
			}
			pages = append(pages, textPage{fmt.Sprintf("%s-%d.md", name, len(pages)+1), appendEscaped([]byte("# "), title)})
			if isHeading {
				continue
			}
		}
		page := &pages[len(pages)-1]
		page.text = appendMarkdown(page.text, block)
		length -= len(block.Text)
	}
	return pages
}
