// Package ziptest makes zip files for tests.
package ziptest

import (
	"archive/zip"
	"bytes"
	"io"
	"maps"
	"slices"
	"testing"
)

// Parts are the contents of a zip file, by name.
type Parts map[string]string

// Zip packs the parts.
func (p Parts) Zip(t testing.TB) *bytes.Reader {
	t.Helper()
	const worthPacking = 4 << 10
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for _, name := range slices.Sorted(maps.Keys(p)) {
		header := &zip.FileHeader{Name: name}
		if len(p[name]) > worthPacking {
			header.Method = zip.Deflate
		}
		part, err := archive.CreateHeader(header)
		if err == nil {
			_, err = io.WriteString(part, p[name])
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return bytes.NewReader(packed.Bytes())
}

// With returns a copy that has one part added or replaced.
func (p Parts) With(name, content string) Parts {
	p = maps.Clone(p)
	p[name] = content
	return p
}
