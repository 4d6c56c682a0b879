package check

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// prepareSaving finds a bad folder before any time is spent.
func (k *Checker) prepareSaving() error {
	if k.SaveDir == "" {
		return nil
	}
	if err := os.MkdirAll(k.SaveDir, 0o777); err != nil {
		return fmt.Errorf("--save: %w", err)
	}
	saveDir, _ := os.Stat(k.SaveDir) // nil on failure, which is the same as nothing
	cases, _ := os.Stat(filepath.Join(k.Suite.dir, "cases"))
	if k.Suite.dir != "" && os.SameFile(saveDir, cases) {
		return errors.New("--save would overwrite the suite's own cases; name another folder")
	}
	return nil
}

// saveFolder returns where a failure of program number i goes.
func (k *Checker) saveFolder(i int, c *Case) string {
	if !k.SaveByProgram {
		return filepath.Join(k.SaveDir, c.Name)
	}
	// The row's number keeps apart two names that differ only in what is dropped here.
	const longestName = 60 // characters, of up to 4 bytes each
	words := strings.FieldsFunc(k.Programs[i].String(), func(r rune) bool { return !unicode.In(r, unicode.L, unicode.M, unicode.N) })
	name := []rune(strings.Join(words, "-"))
	name = name[max(0, len(name)-longestName):]
	return filepath.Join(k.SaveDir, strconv.Itoa(i+1)+"-"+string(name), c.Name)
}

// save writes the case, the pages that the engine or the program was served, and what each made of them.
func (f *failure) save(dir string, web *web) error {
	var trace []byte
	for _, line := range f.want.trace {
		trace = fmt.Appendln(trace, line.text)
	}
	files := map[string][]byte{
		"urls.txt":     f.of.urlFile(),
		"args":         fmt.Appendln(nil, f.of.maxPages, f.of.seed),
		"queries.txt":  f.of.queries,
		"expected.txt": f.want.output,
		"got.txt":      f.got.output,
		"stderr.txt":   f.got.errors,
		"trace.txt":    trace,
	}
	for _, page := range slices.Concat(f.want.served, f.got.served) {
		for _, name := range []string{page, page + headSuffix} {
			if data, err := fs.ReadFile(web.files, name); err == nil {
				files[name] = data
			}
		}
	}
	for name, data := range files {
		path := filepath.Join(dir, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
		if err := os.WriteFile(path, data, 0o666); err != nil {
			return err
		}
	}
	return nil
}
