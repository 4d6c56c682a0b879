package index

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"websearch/internal/doc"
	"websearch/internal/extract"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newWriter(t testing.TB) *Writer {
	w, err := OpenWriter(t.TempDir())
	must(t, err)
	t.Cleanup(func() { must(t, w.Close()) })
	return w
}

func never(doc.ID) bool { return false }

func writeOnePage(t testing.TB, w *Writer, text Text, id doc.ID) SegmentInfo {
	out, err := w.NewSegment("en", 0, nil)
	must(t, err)
	out.Add(Page{URL: "u", Text: text}, id, 7)
	info, err := out.Finish()
	must(t, err)
	return info
}

// teaSegment writes the package comment's example, and returns the file's bytes.
func teaSegment(t testing.TB) (data []byte, id doc.ID, text Text) {
	w := newWriter(t)
	id, text = encodeText(&extract.Document{Title: "?", Blocks: []extract.Block{{Text: "tea tea"}}}, never)
	data, err := os.ReadFile(filepath.Join(w.dir, writeOnePage(t, w, text, id).Name))
	must(t, err)
	return data, id, text
}

func TestSegmentBytes(t *testing.T) {
	got, id, text := teaSegment(t)

	want := id[:]                               // the record: id,
	want = append(want, 7, 0, 0, 0, 0, 0, 0, 0) // signature,
	want = append(want, 3, 0x80, 0x01, 3<<4)    // layout: one block of prose at 128, two words and a gap,
	want = append(want, text...)
	urls := len(want)
	want = append(want, 'u')
	postings := len(want)
	want = append(want, 0, 0, 0x50, 0, 0x06, 0x80, 0x01, 0x01)
	terms := len(want)
	want = append(appendOffset(want, postings), 0, 3, 't', 'e', 'a', 1<<1, 8)
	tables := len(want)
	for _, offset := range []int{0, urls, urls, postings, terms, tables} {
		want = appendOffset(want, offset)
	}
	want = append(want, "tea\x00\x00\x00\x00\x00"...)
	want = append(want, 1) // the least length
	for _, field := range []int{tables, 1, 1} {
		want = appendOffset(want, field)
	}
	want = binary.LittleEndian.AppendUint32(want, crc32.ChecksumIEEE(want))
	if !bytes.Equal(got, want) {
		t.Errorf("got  % x\nwant % x", got, want)
	}
}

func TestWeights(t *testing.T) {
	for n := range 33 {
		if got := NewWeight(float32(n)).Value(); got != float32(n) {
			t.Errorf("%d comes back as %v", n, got)
		}
	}
	if NewWeight(1e-9) != 1 || NewWeight(1e9) != 255 {
		t.Error("the ends of the scale do not hold")
	}
}

func TestTextRoundTrip(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	d := &extract.Document{Title: "T", Lang: "de-AT"}
	for range 400 {
		d.Blocks = append(d.Blocks, extract.Block{
			Kind: extract.Kind(random.IntN(6)), Continued: random.IntN(2) == 0,
			ID: strings.Repeat("\x00i", random.IntN(2)), Text: strings.Repeat("ü ", 1+random.IntN(200)),
		})
	}
	_, text := encodeText(d, never)
	if title, lang, _ := text.Head(); title != "T" || lang != "de" || !reflect.DeepEqual(text.Blocks(), d.Blocks) {
		t.Fatalf("the text of %q in %q changed", title, lang)
	}
	w := newWriter(t)
	segment, err := openSegment(w.dir, writeOnePage(t, w, text, doc.ID{}))
	must(t, err)
	defer segment.Close()
	var reader BlockReader
	segment.OpenPage(0, &reader)
	for _, n := range random.Perm(len(d.Blocks)) {
		if got := reader.Block(n); got != d.Blocks[n] {
			t.Fatalf("block %d is %+v", n, got)
		}
	}
}

// FuzzRecords feeds the decoders bytes that no checksum has kept out. They may call them
// damaged, but must not crash.
func FuzzRecords(f *testing.F) {
	_, _, text := teaSegment(f)
	f.Add([]byte(text))
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, decode := range []func(){
			func() { Text(data).Blocks() },
			func() {
				span := Layout(data).Before()
				span.Seek(1<<30, new(int))
			},
		} {
			_ = Guard(func() error { decode(); return nil })
		}
	})
}
