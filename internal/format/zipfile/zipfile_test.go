package zipfile

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"
	"testing"

	"websearch/internal/doc"
	"websearch/internal/format/holder"
)

func pack(t testing.TB, headers ...*zip.FileHeader) []byte {
	t.Helper()
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, header := range headers {
		if _, err := archive.CreateHeader(header); err != nil {
			t.Fatal(err)
		}
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func members(data []byte) (list []holder.Member, err error) {
	err = Each(context.Background(), holder.File{Body: bytes.NewReader(data)}, func(m holder.Member) error {
		list = append(list, m)
		return nil
	})
	return list, err
}

func TestNames(t *testing.T) {
	link := &zip.FileHeader{Name: "link"}
	link.SetMode(fs.ModeSymlink)
	headers := []*zip.FileHeader{link, {Name: "locked.txt", Flags: 1}}
	for _, name := range []string{"a/", "./a/b.txt", `a\b.txt`, "../../up.txt", "Gr\x81\xe1e.txt", "Grüße.md",
		"__MACOSX/a/x", ".git/HEAD", "a/.DS_Store", "Mail/.Sent/cur/1"} {
		headers = append(headers, &zip.FileHeader{Name: name, NonUTF8: true})
	}
	list, err := members(pack(t, headers...))
	var got []string
	for _, m := range list {
		got = append(got, m.Path)
	}
	if want := []string{"locked.txt", "a/b.txt", "a/b (2).txt", "up.txt", "Grüße.txt", "Grüße.md", "Mail/.Sent/cur/1"}; err != nil || !slices.Equal(got, want) {
		t.Fatalf("got %q, %v", got, err)
	}
	if !errors.Is(list[0].Err, doc.ErrLocked) || !list[1].Date.IsZero() {
		t.Errorf("got %+v", list[:2])
	}
}

func FuzzEach(f *testing.F) {
	f.Add(pack(f, &zip.FileHeader{Name: "a/../b"}, &zip.FileHeader{Name: "b"}))
	f.Fuzz(func(t *testing.T, data []byte) {
		list, _ := members(data)
		seen := map[string]bool{}
		for _, m := range list {
			if seen[m.Path] || path.Clean("/"+m.Path) != "/"+m.Path {
				t.Errorf("the path %q is taken, or leads out of the file", m.Path)
			}
			seen[m.Path] = true
		}
	})
}
