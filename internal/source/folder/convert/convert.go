// Package convert runs the programs that a user has named for the files that no reader gets text from.
package convert

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"websearch/internal/doc"
	"websearch/internal/format"
	"websearch/internal/source"
)

// placeholder stands for the file's path in a command.
const placeholder = "{}"

// A Converter is one program, and the files that it is for.
type Converter struct {
	files   source.Globs // in lower case
	command []string
	output  string
	timeout time.Duration
	name    string
}

// A List is the user's converters, in the order of their file.
type List []*Converter

// For returns the first converter for a path, which is relative to its source, or nil.
func (l List) For(relative string) *Converter {
	for _, c := range l {
		if c.files.Included(strings.ToLower(relative)) {
			return c
		}
	}
	return nil
}

// Name changes when the converter might make something else of a file.
func (c *Converter) Name() string { return c.name }

// digest covers the settings, the program, and any script that the command names.
func (c *Converter) digest() string {
	digest := fnv.New64a()
	fmt.Fprintf(digest, "%q %s %s", c.command, c.output, c.timeout)
	program, _ := exec.LookPath(c.command[0]) // running it reports one that is missing
	for _, path := range append([]string{program}, c.command[1:]...) {
		if info, err := os.Stat(path); err == nil && filepath.IsAbs(path) && isProgram(path, info) {
			fmt.Fprintln(digest, info.Size(), info.ModTime().UnixNano())
		}
	}
	return "convert/" + strconv.FormatUint(digest.Sum64(), 36)
}

// isProgram tells a script from a file that the command writes, such as a log.
func isProgram(path string, info os.FileInfo) bool {
	const anyoneRuns = 0o111
	switch strings.ToLower(filepath.Ext(path)) {
	case ".sh", ".py", ".pl", ".rb", ".js", ".lua", ".awk", ".ps1", ".exe", ".bat", ".cmd":
		return true
	}
	return info.Mode().IsRegular() && info.Mode()&anyoneRuns != 0
}

func extensionOf(output string) string {
	switch output {
	case "text":
		return ".txt"
	case "markdown":
		return ".md"
	case "html":
		return ".html"
	}
	return ""
}

// Read returns the document that the converter makes of the file at an absolute path.
func (c *Converter) Read(ctx context.Context, path string) (*doc.Document, error) {
	output, err := c.run(ctx, path)
	if err != nil {
		return nil, err
	}
	d := new(doc.Document)
	isPaged := bytes.IndexByte(output, '\f') >= 0
	number := int32(0)
	for text := range bytes.SplitSeq(output, []byte("\f")) {
		number++
		if len(bytes.TrimSpace(text)) == 0 {
			continue
		}
		if len(d.Blocks) >= doc.MaxParts {
			return nil, fmt.Errorf("what its converter wrote %w of %d paragraphs", doc.ErrTooLarge, doc.MaxParts)
		}
		page, err := format.Read(ctx, format.File{Name: "output" + extensionOf(c.output)}, bytes.NewReader(text), nil)
		if errors.Is(err, doc.ErrBinary) {
			return nil, fmt.Errorf("its converter, %s, wrote binary data and not text", c.program())
		} else if err != nil {
			return nil, err
		}
		for i := 0; isPaged && i < len(page.Blocks); i++ {
			page.Blocks[i].Page = number
		}
		if len(d.Blocks) == 0 { // the rest of what a page says of itself, such as where it redirects, is not taken
			d.Type, d.Title, d.Lang, d.Date = page.Type, page.Title, page.Lang, page.Date
		}
		d.Blocks, d.Warning = append(d.Blocks, page.Blocks...), cmp.Or(d.Warning, page.Warning)
	}
	if len(d.Blocks) == 0 {
		return nil, fmt.Errorf("%w that its converter, %s, could find", doc.ErrNoText, c.program())
	}
	return d, nil
}

func (c *Converter) program() string { return filepath.Base(c.command[0]) }
