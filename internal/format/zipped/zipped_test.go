package zipped

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"strings"
	"testing"

	"websearch/internal/doc"
	"websearch/internal/format/zipped/ziptest"
)

func open(t *testing.T, packed *bytes.Reader) *File {
	t.Helper()
	f, err := Open(t.Context(), packed, packed.Size())
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func TestXMLIsReadInTheEncodingThatItDeclares(t *testing.T) {
	for _, xml := range []string{
		"<x:a>é</x:a>",
		"\uFEFF<?xml version='1.0' encoding='UTF-8'?>\r\n<a>&#233;</a>",
		"<?xml version='1.0' encoding='ISO-8859-1'?><a>\xe9</a>",
		"\xff\xfe<\x00a\x00>\x00\xe9\x00<\x00/\x00a\x00>\x00",
	} {
		f := open(t, ziptest.Parts{"a.xml": xml}.Zip(t))
		if root := f.Tree("a.xml"); root.Text() != "é" || root.Name != "a" {
			t.Errorf("%q gave %+v, %v", xml, root, f.Err())
		}
	}
}

func TestAddressesFindPartsWhateverTheirCaseOrEscapes(t *testing.T) {
	f := open(t, ziptest.Parts{`Text\My Page.xml`: ""}.Zip(t))
	for _, address := range []string{"../Text/My%20Page.xml", "/text/my page.xml", "../text/./My Page.XML"} {
		if name, ok := f.Find("book/index.xml", address); !ok || name != "text/my page.xml" {
			t.Errorf("%q led to %q, %v", address, name, ok)
		}
	}
}

func TestXMLPastALimitIsRefused(t *testing.T) {
	for name, xml := range map[string]string{
		"deep":      strings.Repeat("<a>", maxDepth+1),
		"long text": "<a>" + strings.Repeat("x", 2*maxToken) + "</a>",
	} {
		f := open(t, ziptest.Parts{"a.xml": xml}.Zip(t))
		if f.Tree("a.xml") != nil || !errors.Is(f.Err(), doc.ErrTooLarge) {
			t.Errorf("%s: %v", name, f.Err())
		}
	}
}

func TestElementsCountThoughTheyAreNotKept(t *testing.T) {
	f := open(t, ziptest.Parts{"a.xml": "<a>" + strings.Repeat("<b/>", 100) + "</a>"}.Zip(t))
	f.elements = maxElements - 50
	if f.Walk("a.xml", func(*Node) bool { return true }, func(*Node) {}); !errors.Is(f.Err(), doc.ErrTooLarge) {
		t.Errorf("got %v", f.Err())
	}
}

func TestOnlyWhatIsKeptCountsAgainstMemory(t *testing.T) {
	f := open(t, ziptest.Parts{"a.xml": "<a>" + strings.Repeat("<b/>", 100) + "</a>"}.Zip(t))
	f.nodes = maxNodes - 150
	for range 3 {
		f.With("a.xml", func(*Node) {})
	}
	if f.Tree("a.xml") == nil {
		t.Fatal(f.Err())
	}
	if f.Tree("a.xml") != nil || !errors.Is(f.Err(), doc.ErrTooLarge) {
		t.Errorf("a second tree: %v", f.Err())
	}
}

func TestAPartIsJudgedByItsHeaderBeforeItIsUnpacked(t *testing.T) {
	for _, c := range []struct {
		header zip.FileHeader
		want   error
	}{
		{zip.FileHeader{UncompressedSize64: 10 << 30}, doc.ErrTooLarge},
		{zip.FileHeader{UncompressedSize64: 2}, nil}, // it holds more than it says, and is passed over
		{zip.FileHeader{UncompressedSize64: 8, Flags: encryptedFlag}, doc.ErrLocked},
	} {
		var packed bytes.Buffer
		archive := zip.NewWriter(&packed)
		c.header.Name, c.header.CompressedSize64 = "a.xml", 8
		part, err := archive.CreateRaw(&c.header)
		if err == nil {
			_, err = part.Write([]byte("<a>b</a>"))
		}
		if err = errors.Join(err, archive.Close()); err != nil {
			t.Fatal(err)
		}
		if f := open(t, bytes.NewReader(packed.Bytes())); f.Bytes("a.xml") != nil || !errors.Is(f.Err(), c.want) {
			t.Errorf("got %v, want %v", f.Err(), c.want)
		}
	}
}

func TestOnePartCannotBeReadWithoutEnd(t *testing.T) {
	const size = 1 << 20
	f := open(t, ziptest.Parts{"a": strings.Repeat("x", size)}.Zip(t))
	f.unpacked = maxUnpacked - size - size/2
	if f.Bytes("a") == nil || f.Bytes("a") != nil || !errors.Is(f.Err(), doc.ErrTooLarge) {
		t.Error(f.Err())
	}
}

func TestCutOffXMLIsAnErrorOnlyIfThePartIsNeeded(t *testing.T) {
	f := open(t, ziptest.Parts{"a.xml": "<a><b>text</b>"}.Zip(t))
	if f.Optional("a.xml") != nil || f.Err() != nil || f.Partial() != "" {
		t.Errorf("optional: %v", f.Err())
	}
	if f.Tree("a.xml") != nil || f.Err() != nil || !strings.HasPrefix(f.Partial(), "a.xml cannot be read") {
		t.Errorf("passed over: %v, %q", f.Err(), f.Partial())
	}
	if !f.Need("a.xml") || f.Tree("a.xml") != nil || f.Err() == nil {
		t.Errorf("needed: %v", f.Err())
	}
}

func TestAWalkStopsWhenItIsCancelled(t *testing.T) {
	const elements = 100_000
	packed := ziptest.Parts{"a.xml": strings.Repeat("<a/>", elements)}.Zip(t)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	f, err := Open(ctx, packed, packed.Size())
	if err != nil {
		t.Fatal(err)
	}
	seen := 0
	f.With("a.xml", func(*Node) { seen++; cancel() })
	if !errors.Is(f.Err(), context.Canceled) || seen == elements {
		t.Errorf("%v after %d elements", f.Err(), seen)
	}
}
