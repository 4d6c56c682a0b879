package index

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestSecondWriterIsRefused(t *testing.T) {
	if _, err := OpenWriter(newWriter(t).dir); err == nil || !strings.Contains(err.Error(), "another webSearch is writing") {
		t.Errorf("got %v", err)
	}
}

func TestNewerFormatIsLeftAlone(t *testing.T) {
	dir := t.TempDir()
	data, err := encodeManifest(&Manifest{Version: FormatVersion + 1})
	must(t, cmp.Or(err, os.WriteFile(filepath.Join(dir, manifestName), data, 0o600)))
	_, readErr := Open(dir)
	_, writeErr := OpenWriter(dir)
	for _, err := range []error{readErr, writeErr} {
		if err == nil || !strings.Contains(err.Error(), "newer webSearch") {
			t.Errorf("got %v", err)
		}
	}
}

func FuzzManifest(f *testing.F) {
	data, err := encodeManifest(&Manifest{Version: FormatVersion, Sources: []Source{{Location: "/a"}}})
	must(f, err)
	f.Add(data)
	f.Fuzz(func(t *testing.T, data []byte) {
		if _, err := decodeManifest("m", data); err == nil && !bytes.Contains(bytes.ToLower(data), []byte("version")) {
			t.Fatalf("%q is a manifest", data)
		}
	})
}
