package format1

import (
	"os"
	"path/filepath"
	"testing"
)

// FuzzFiles feeds the readers bytes that may be anything. They must not crash.
func FuzzFiles(f *testing.F) {
	paths, _ := filepath.Glob("../../../testdata/index-v1/*")
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		readCatalog(data)
		livePages(data, data)
		readPage(&cursor{rest: data})
		for found := range texts(data, 0) {
			found.document("u")
		}
		if d := (text{blocks: data}).document("u"); len(d.Blocks) > len(data) {
			t.Errorf("%d blocks from %d bytes", len(d.Blocks), len(data))
		}
	})
}
