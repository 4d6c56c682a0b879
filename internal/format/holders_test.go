package format

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"websearch/internal/doc"
	"websearch/internal/doc/doctest"
	"websearch/internal/format/zipped/ziptest"
)

const mailSamples = "../../testdata/mail/"

// itemsOf lists a file's own text and its members' as "path: text" or "path! error", in order.
func itemsOf(t *testing.T, name string, body io.Reader) (items []string, err error) {
	t.Helper()
	var mutex sync.Mutex
	add := func(item Item) error {
		mutex.Lock()
		defer mutex.Unlock()
		switch {
		case item.Err != nil:
			items = append(items, item.Path+"! "+item.Err.Error())
		case item.Doc != nil:
			items = append(items, item.Path+": "+item.Doc.Title+" / "+doctest.Text(item.Doc.Blocks))
		}
		return nil
	}
	d, err := Read(t.Context(), File{Name: name}, body, add)
	_ = add(Item{Doc: d})
	slices.Sort(items)
	return items, err
}

func sample(t *testing.T, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(mailSamples + name)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestMailThatOtherProgramsWrote(t *testing.T) {
	for name, want := range map[string][]string{
		"python/Inbox": {
			"34810208c043: Kostenvoranschlag für den Heizkessel, über mehrere Zeilen gefaltet – 見積書 / The thermocouple is cracked.\n",
			"/Übersicht März.txt: Ventil: 40 € for the gasket", "/parts.zip/parts/list.md: Parts", "/flue.jpg! it is of a type",
			"Turn left.\nFrom the harbour it is a furlong.", "! is deleted mail",
		},
		"python/forward.eml":      {"Lease für 2024.eml: Lease für 2024 / The deposit is in escrow.", ": Fwd: Lease / See below.\nAttached: Lease für 2024.eml"},
		"python/names.eml":        {"Fußnote.txt: "},
		"python/iso-8859-1.eml":   {": Café / Un crème brûlée."},
		"python/koi8-r.eml":       {": Счёт / Оплата получена."},
		"python/iso-2022-jp.eml":  {": 会議 / 図書館で会いましょう。"},
		"python/gb2312.eml":       {": 发票 / 请查收合同。"},
		"python/windows-1250.eml": {": Żądanie / Zażółć gęślą."},
		"git/0001-sow.patch":      {"|: [PATCH] Sow the early bed with a subject so long that it has to be folded über two lines / From now on", "\n+sow radishes\n"},
		"git/series.patch":        {": [PATCH 1/2] Sow", ": [PATCH 2/2] Thin the carrots"},
	} {
		data := sample(t, name)
		items, err := itemsOf(t, name, bytes.NewReader(data))
		got := "|" + strings.Join(items, "|")
		for _, part := range want {
			if err != nil || !strings.Contains(got, part) || strings.Contains(got, "plainonly") {
				t.Errorf("%s lacks %q: got %q, %v", name, part, got, err)
			}
		}
		if unpacked, err := itemsOf(t, name+".gz", strings.NewReader(packed(string(data)))); err != nil || !slices.Equal(unpacked, items) {
			t.Errorf("%s.gz: got %q, %v", name, unpacked, err)
		}
	}
}

func TestExtractGivesTheOriginalBytes(t *testing.T) {
	mailbox := string(sample(t, "python/Inbox"))
	for member, want := range map[string]string{
		"Takeout/All.mbox": mailbox,
		"Takeout/All.mbox/34810208c043/%C3%9Cbersicht%20M%C3%A4rz.txt": "Ventil: 40 \xa4 for the gasket\n",
		"Takeout/All.mbox/34810208c043/parts.zip/parts/list.md":        "# Parts\n\nOne manometer.\n",
		"Takeout/All.mbox/34810208c043/flue.jpg/x":                     "",
		"Takeout/All.mbox/other":                                       "",
		"Takeout":                                                      "",
	} {
		var got strings.Builder
		err := Extract(t.Context(), File{Name: "a.zip"}, ziptest.Parts{"Takeout/All.mbox": mailbox}.Zip(t), member, &got)
		if got.String() != want || errors.Is(err, fs.ErrNotExist) != (want == "") {
			t.Errorf("%s: got %.80q, %v", member, &got, err)
		}
	}
}

func textOf(r io.Reader) string {
	data, _ := io.ReadAll(r)
	return string(data)
}

// declaring returns a zip file whose members claim to have some sizes, and have a few bytes.
func declaring(t *testing.T, sizes ...uint64) string {
	t.Helper()
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for i, size := range sizes {
		if _, err := archive.CreateRaw(&zip.FileHeader{Name: fmt.Sprint(i, ".txt"), Method: zip.Deflate, UncompressedSize64: size}); err != nil {
			t.Fatal(err)
		}
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestBombsAreRefusedWithoutBeingUnpacked(t *testing.T) {
	if _, err := itemsOf(t, "a.zip", strings.NewReader(declaring(t, slices.Repeat([]uint64{MaxSize}, 5)...))); !errors.Is(err, ErrBomb) {
		t.Errorf("many large members: got %v", err)
	}
	items, err := itemsOf(t, "a.zip", ziptest.Parts{"a.txt": words, "b.zip": declaring(t, 1<<40)}.Zip(t))
	if err != nil || len(items) != 2 || items[1] != "b.zip/0.txt! is larger than the limit of 64 MB" {
		t.Errorf("one huge member: got %q, %v", items, err)
	}
}

func TestNestingHasLimits(t *testing.T) {
	deep, wide := words, textOf(ziptest.Parts{"a.png": ""}.Zip(t))
	for range maxDepth + 5 {
		deep = "From: a@example.org\nContent-Type: message/rfc822\n\n" + deep
	}
	items, err := itemsOf(t, "a.eml", strings.NewReader(deep))
	if all := strings.Join(items, "|"); err != nil || strings.Count(all, errTooDeep.Error()) != 1 || len(items) != maxDepth+1 {
		t.Errorf("got %q, %v", items, err)
	}
	for range 6 {
		level := ziptest.Parts{}
		for i := range 16 {
			level[fmt.Sprint(i, ".zip")] = wide
		}
		wide = textOf(level.Zip(t))
		if len(wide) > 1<<20 {
			t.Fatal("the bomb is not compressed")
		}
	}
	if _, err := Read(t.Context(), File{Name: "42.zip"}, strings.NewReader(wide), func(Item) error { return nil }); !errors.Is(err, ErrBomb) {
		t.Errorf("got %v", err)
	}
}

func TestAWebArchiveInsideAnotherFileIsNotRead(t *testing.T) {
	const archive = "WARC/1.1\r\nWARC-Type: resource\r\nWARC-Target-URI: http://bank.example/\r\nContent-Length: 3\r\n\r\ntea\r\n\r\n"
	for _, name := range []string{"a.warc", "a.warc.gz"} {
		items, err := itemsOf(t, "a.zip", ziptest.Parts{name: archive}.Zip(t))
		if err != nil || !slices.Equal(items, []string{name + "! " + doc.ErrUnknownType.Error()}) {
			t.Errorf("got %q, %v", items, err)
		}
	}
}

func TestYieldsErrorStopsTheReading(t *testing.T) {
	full := errors.New("the disk is full")
	if _, err := Read(t.Context(), File{Name: "Inbox"}, bytes.NewReader(sample(t, "python/Inbox")), func(Item) error { return full }); !errors.Is(err, full) {
		t.Errorf("got %v", err)
	}
}
