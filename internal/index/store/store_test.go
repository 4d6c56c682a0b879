package store

import (
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"time"

	"websearch/internal/doc"
	"websearch/internal/index/codec"
)

func never(doc.ID) bool { return false }

func randomDocument(random *rand.Rand, events int) *doc.Document {
	var b doc.Builder
	b.Add(doc.Heading, 1, "First")
	for range events {
		switch random.IntN(10) {
		case 0:
			b.Start(doc.Kind(random.IntN(6)), random.IntN(7))
		case 1:
			b.Open(doc.Container{Shape: doc.Shape(random.IntN(11)), Number: random.Int32N(3) - 1, Columns: uint8(random.IntN(2))})
		case 2:
			b.Close()
		case 3:
			if style := doc.Style(random.IntN(11)); style.IsLink() || style == doc.Image && random.IntN(2) == 0 {
				b.Push(style, "to.html#"+strings.Repeat("x", random.IntN(9)))
			} else {
				b.Push(style, "")
			}
		case 4:
			b.Pop()
		case 5:
			b.Anchor("here")
			b.RightToLeft = !b.RightToLeft
		case 6:
			b.Role, b.Hidden, b.Page = doc.Role(random.IntN(2)), random.IntN(4) == 0, b.Page+random.Int32N(2)
		default:
			b.Text(strings.Repeat("wörd ", 1<<random.IntN(10)))
		}
	}
	var mail *doc.Mail
	if random.IntN(2) == 0 {
		mail = &doc.Mail{From: "A <a@x>", To: []string{"b@x", "c@x"}, Cc: []string{"d@x"}, ID: "2@x", InReplyTo: "1@x",
			Sent: time.Unix(random.Int64N(2e9), 0).In(time.FixedZone("", -1800))}
	}
	return &doc.Document{Type: doc.PDF, Mail: mail, Title: "T", Aliases: []string{"a", "b"}, Lang: "de-AT", Description: "D",
		Keywords: []string{"#k"}, Base: "/b/", Blocks: b.Finish()}
}

func checkRoundTrip(t *testing.T, seed uint64, events int) {
	random := rand.New(rand.NewPCG(seed, 3))
	want := randomDocument(random, events)
	_, packed := Pack(want, "de", never)
	documents, n := []Packed{packed}, 0
	if seed%2 == 1 { // it shares its record, also with a document that has no blocks
		_, other := Pack(randomDocument(random, 5), "en", never)
		_, bare := Pack(&doc.Document{Title: "Bare"}, "en", never)
		documents, n = []Packed{other, bare, packed, other}, 2
	}
	data := AppendRecord([]byte("before"), documents...)
	record := OpenRecord(codec.Of(data), len("before"), len(data)-len("before"), n)
	if got := record.Packed().Unpack(); packed.Lang() != "de" || !reflect.DeepEqual(got, want) {
		t.Fatalf("got %+v, want %+v", got, want)
	}
	var reader BlockReader
	reader.Reset(record)
	for range 20 {
		from := random.IntN(len(want.Blocks))
		to := from + 1 + random.IntN(40)
		if got := reader.Blocks(from, to); !reflect.DeepEqual(got, want.Blocks[from:min(to, len(want.Blocks))]) {
			t.Fatalf("blocks %d to %d are %+v", from, to, got)
		}
		var got, texts []byte
		for piece := range reader.Texts(from, to) {
			got = append(got, piece...)
		}
		for _, block := range want.Blocks[from:min(to, len(want.Blocks))] {
			texts = appendEnded(texts, block.Text)
		}
		if string(got) != string(texts) {
			t.Fatalf("texts %d to %d are %q", from, to, got)
		}
	}
}

func TestDocumentsReadBackWholeAndInParts(t *testing.T) {
	for seed := range 20 {
		checkRoundTrip(t, uint64(seed), seed*seed*3)
	}
}

func FuzzDocuments(f *testing.F) {
	f.Add(uint64(1), uint8(200))
	f.Fuzz(func(t *testing.T, seed uint64, events uint8) { checkRoundTrip(t, seed, int(events)) })
}

func TestIdentityTellsWordsFromMarkup(t *testing.T) {
	id := func(text, href string) doc.ID {
		id, _ := Pack(&doc.Document{Blocks: []doc.Block{{Text: text, Spans: []doc.Span{{Style: doc.Hyper, Href: href}}}}}, "en", never)
		return id
	}
	if a, moved := id("tea", "a"), id("tea", "b"); a == moved || a.Text() != moved.Text() || a.Text() == id("milk", "a").Text() {
		t.Errorf("%x and %x", a, moved)
	}
	if blank := id("", "a"); blank != (doc.ID{}) {
		t.Errorf("a blank page is %x", blank)
	}
}

func TestTheSameWordsFromTwoSendersAreTwoTexts(t *testing.T) {
	id := func(from string) doc.ID {
		id, _ := Pack(&doc.Document{Mail: &doc.Mail{From: from}}, "en", never)
		return id.Text()
	}
	if a, b := id("a@x"), id("b@x"); a == b {
		t.Errorf("both are %x", a)
	}
}

func TestMenusAreLeftOutAndNestingKept(t *testing.T) {
	list := []doc.Container{{Shape: doc.List}, {Shape: doc.Item}}
	menu := doc.Block{Role: doc.Menu, Text: "Home", Opens: list}
	for name, c := range map[string]struct{ blocks, want []doc.Block }{
		"beside text": {[]doc.Block{menu, {Text: "Own", Depth: 1, Opens: list[1:]}}, []doc.Block{{Text: "Own", Opens: list}}},
		"alone":       {[]doc.Block{menu}, []doc.Block{{Text: "Home", Opens: list}}},
	} {
		if _, packed := Pack(&doc.Document{Blocks: c.blocks}, "en", never); !reflect.DeepEqual(packed.Unpack().Blocks, c.want) {
			t.Errorf("%s: got %+v", name, packed.Unpack().Blocks)
		}
	}
}

func TestAddressesAreStoredWithoutCredentials(t *testing.T) {
	for href, want := range map[string]string{
		"https://user:p@ss@h.test/a@b": "https://h.test/a@b", "//user:pass@h.test": "//h.test",
		"mailto:desk@h.test": "mailto:desk@h.test", "/to?url=//a@b": "/to?url=//a@b", "https://h.test/@name": "https://h.test/@name",
	} {
		_, packed := Pack(&doc.Document{Base: href, Blocks: []doc.Block{{Text: "a", Spans: []doc.Span{{Style: doc.Hyper, End: 1, Href: href}}}}}, "en", never)
		if d := packed.Unpack(); d.Base != want || d.Blocks[0].Spans[0].Href != want {
			t.Errorf("%s is stored as %+v", href, d)
		}
	}
}
