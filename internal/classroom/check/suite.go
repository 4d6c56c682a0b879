package check

import (
	"bytes"
	"cmp"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"

	"websearch/internal/classroom/classic"
	"websearch/internal/classroom/listfile"
	"websearch/internal/decode"
)

// The recorded outputs are left out. They test the engine, which then speaks for them.
//
//go:embed builtin/web builtin/cases/*/args builtin/cases/*/*.txt
var builtin embed.FS

// A Suite is a web, and the cases that walk it.
type Suite struct {
	Cases []Case // from easy to hard
	web   *web
	dir   string // the teacher's folder, if any
}

// A Case is one run of a program.
type Case struct {
	Name     string
	starts   []classic.Start
	maxPages int
	seed     string // as typed, since reading it is part of the program's job
	queries  []byte
	recorded map[classic.Dialect][]byte // outputs that take the place of the engine's
}

// Load reads a teacher's folder or, if dir is empty, the built-in suite.
func Load(dir string, warn func(message string)) (*Suite, error) {
	own, err := fs.Sub(builtin, "builtin")
	if err != nil {
		return nil, err
	}
	if dir == "" {
		return load(own, own, func(string) {})
	}
	if _, err := os.Stat(dir); err != nil {
		return nil, err
	}
	cases, pages := os.DirFS(dir), os.DirFS(dir)
	if _, err := fs.Stat(pages, "web"); errors.Is(err, fs.ErrNotExist) {
		pages = own
	}
	suite, err := load(cases, pages, func(message string) { warn(dir + ": " + message) })
	if err != nil {
		return nil, fmt.Errorf("%s: %w", dir, err)
	}
	suite.dir = dir
	return suite, nil
}

func load(cases, pages fs.FS, warn func(string)) (*Suite, error) {
	web, err := loadWeb(pages)
	if err != nil {
		return nil, err
	}
	entries, err := fs.ReadDir(cases, "cases")
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	suite := &Suite{web: web}
	for _, entry := range entries {
		dir := path.Join("cases", entry.Name())
		if info, err := fs.Stat(cases, dir); strings.HasPrefix(entry.Name(), ".") || err == nil && !info.IsDir() {
			continue
		}
		c, err := loadCase(cases, dir, warn)
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(c.starts, web.reaches) {
			warn(dir + "/urls.txt: it has no start URL that can be reached; each must be http://HOST/PATH, with a folder web/HOST")
		}
		suite.Cases = append(suite.Cases, c)
	}
	if len(suite.Cases) == 0 {
		return nil, errors.New("it has no case; each is a folder cases/NAME, with urls.txt, args and queries.txt")
	}
	slices.SortStableFunc(suite.Cases, func(a, b Case) int { return cmp.Compare(leadingNumber(a.Name), leadingNumber(b.Name)) })
	return suite, nil
}

// leadingNumber puts 2-links before 10-ties. A name with no number counts as zero.
func leadingNumber(name string) int {
	rest := strings.TrimLeft(name, "0123456789")
	number, _ := strconv.Atoi(name[:len(name)-len(rest)])
	return number
}

func loadCase(files fs.FS, dir string, warn func(string)) (Case, error) {
	c := Case{Name: path.Base(dir), recorded: map[classic.Dialect][]byte{}}
	urls, err := fs.ReadFile(files, dir+"/urls.txt")
	if err != nil {
		return c, err
	}
	if c.starts, err = classic.ReadStarts(dir+"/urls.txt", bytes.NewReader(urls)); err != nil {
		return c, err
	}
	if err := c.readArguments(files, dir+"/args"); err != nil {
		return c, err
	}
	if c.queries, err = readText(files, dir+"/queries.txt"); err != nil {
		return c, err
	}
	if line := earlyEnd(c.queries); line > 0 {
		warn(fmt.Sprintf("%s/queries.txt:%d: this empty line ends the program, so no later query is asked", dir, line))
	}
	for _, dialect := range []classic.Dialect{classic.Python2, classic.Python3, classic.Browser} {
		name := fmt.Sprintf("%s/%s.out", dir, dialect)
		recorded, err := readText(files, name)
		if err != nil {
			return c, err
		}
		if recorded != nil && len(recorded) == 0 {
			return c, fmt.Errorf("%s: it is empty, so a program that prints nothing would pass; record it again, or remove it", name)
		}
		c.recorded[dialect] = recorded
	}
	return c, nil
}

func (c *Case) readArguments(files fs.FS, name string) error {
	if _, err := fs.Stat(files, name+".txt"); err == nil {
		name += ".txt" // as Notepad saves it
	}
	lines, err := readList(files, name)
	if err != nil {
		return err
	}
	var fields []string
	for _, line := range lines {
		for field := range strings.FieldsSeq(line.Text) {
			if _, isNumber := classic.ParseLimit(field); !isNumber {
				return fmt.Errorf("%s:%d: %.40q is not a whole number; write MAXPAGES and SEED, like \"50 12345\"", name, line.Number, field)
			}
			fields = append(fields, field)
		}
	}
	if len(fields) != 2 {
		return fmt.Errorf("%s: it must have two numbers, MAXPAGES and SEED, and has %d", name, len(fields))
	}
	c.maxPages, _ = classic.ParseLimit(fields[0])
	c.seed = fields[1]
	return nil
}

func readList(files fs.FS, name string) ([]listfile.Line, error) {
	data, err := fs.ReadFile(files, name)
	if err != nil {
		return nil, err
	}
	return listfile.Read(name, bytes.NewReader(data))
}

// readText returns a file as UTF-8 with plain newlines, or nil if there is no such file.
func readText(files fs.FS, name string) ([]byte, error) {
	text, err := decode.FileIfAny(files.Open, name)
	if bytes.Contains(text, []byte{0}) {
		return nil, fmt.Errorf("%s: %w", name, listfile.ErrNotText)
	}
	// The first line shows how the file was saved. Among plain newlines, a CR is there to be tested.
	if end := bytes.IndexAny(text, "\r\n"); end >= 0 && text[end] == '\r' {
		text = []byte(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text)))
	}
	return text, err
}

// earlyEnd returns the number of the first empty line that has a query after it, or 0.
func earlyEnd(queries []byte) int {
	lines := strings.Split(strings.TrimRight(string(queries), " \t\r\n"), "\n")
	return 1 + slices.IndexFunc(lines[:len(lines)-1], func(line string) bool { return strings.TrimSpace(line) == "" })
}

// urlFile is the case's URL file in the one form that the original reads.
func (c *Case) urlFile() []byte {
	var file []byte
	for _, start := range c.starts {
		file = fmt.Appendf(file, "%s %d\n", start.URL, start.Hops)
	}
	return file
}
