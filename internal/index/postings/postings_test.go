package postings

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"websearch/internal/index/codec"
)

func firstLetter(spelling string) string { return spelling[:1] }

func finish(b *Builder) map[string][]byte {
	lists := map[string][]byte{}
	b.Finish(firstLetter, func(stem string, list []byte) { lists[stem] = append(slices.Clone(list), make([]byte, Padding)...) })
	return lists
}

func TestTheDocumentedExample(t *testing.T) {
	b := NewBuilder(0)
	b.EndPage(0)
	b.EndPage(0)
	b.Add(Body, []byte("t"), false, 5)
	b.Add(Body, []byte("t"), false, 7)
	b.EndPage(0)
	if got := finish(b)["t"]; string(got[:len(got)-Padding]) != "\x0c\x01\x02\x02\x02\x15" {
		t.Errorf("got % x", got)
	}
}

type written struct {
	Form
	field    Field
	position int32
}

// checkRoundTrip writes random pages, and reads every count, bound and mention back.
func checkRoundTrip(t *testing.T, seed uint64, pages int) {
	random := rand.New(rand.NewPCG(seed, 1))
	b, want, lengths := NewBuilder(0), map[string]map[int][]written{}, make([]Length, pages)
	for page := range pages {
		position := int32(0)
		for range random.IntN(1 << random.IntN(11)) {
			spelling := []string{"a", "ab", "abc", "b", "cd", "e"}[random.IntN(1+random.IntN(6))]
			w := written{Form{spelling, spelling == "ab" && random.IntN(2) == 0}, Field(max(0, random.IntN(20)-15)), position}
			b.Add(w.field, []byte(spelling), w.Part, position)
			if want[spelling[:1]] == nil {
				want[spelling[:1]] = map[int][]written{}
			}
			want[spelling[:1]][page] = append(want[spelling[:1]][page], w)
			position += 1 + random.Int32N(1<<random.IntN(1+random.IntN(19)))
		}
		lengths[page] = Length(random.IntN(256))
		b.EndPage(lengths[page])
	}
	var cursor Cursor
	for stem, data := range finish(b) {
		list := Open(codec.Of(data), 0, len(data)-Padding)
		forms := list.AppendForms(nil, stem)
		if list.Pages != len(want[stem]) {
			t.Fatalf("%s is in %d pages, want %d", stem, list.Pages, len(want[stem]))
		}
		cursor.Reset(&list)
		for page := 0; page < pages; page += 1 + random.IntN(1+random.IntN(2)*random.IntN(2)*random.IntN(20)) {
			i, found := cursor.Seek(page)
			if found != (want[stem][page] != nil) {
				t.Fatalf("%s in page %d: found is %v", stem, page, found)
			} else if !found {
				continue
			}
			var counts Counts
			mentions := cursor.AppendMentions(nil, i, AllMentions)
			same := slices.EqualFunc(mentions, want[stem][page], func(m Mention, w written) bool {
				counts[w.field] = uint8(min(int(counts[w.field])+1, math.MaxUint8))
				return m.Position == w.position && forms[m.Form] == w.Form
			})
			if !same || counts != cursor.Counts[i] || !slices.Equal(cursor.AppendMentions(nil, i, 1), mentions[:1]) {
				t.Fatalf("%s in page %d: %v with %v, want %v", stem, page, mentions, cursor.Counts[i], want[stem][page])
			}
			if list.Pages > BlockSize && (!covers(list.Bounds(), counts, lengths[page]) || !covers(cursor.Bounds(cursor.loaded), counts, lengths[page])) {
				t.Fatalf("%s in page %d is above its bounds", stem, page)
			}
		}
	}
}

func covers(bounds Bounds, counts Counts, length Length) bool {
	for i := range bounds.Len() {
		b := bounds.At(i)
		density := cmp.Compare(float32(b.Counts[Body])/b.Length.Words()*1.0001, float32(counts[Body])/length.Words())
		if b.Counts[Body] >= counts[Body] && b.Counts[Title] >= counts[Title] && b.Counts[Heading] >= counts[Heading] &&
			b.Counts[Link] >= counts[Link] && density >= 0 {
			return true
		}
	}
	return false
}

func TestListsReadBackAsTheyWereWritten(t *testing.T) {
	for seed, pages := range []int{1, 2, BlockSize, BlockSize + 40, 1000} {
		checkRoundTrip(t, uint64(seed), pages)
	}
}

func FuzzLists(f *testing.F) {
	f.Add(uint64(1), uint8(200))
	f.Fuzz(func(t *testing.T, seed uint64, pages uint8) { checkRoundTrip(t, seed, 2*int(pages)) })
}

func TestTheLastPageNumberFits(t *testing.T) {
	b := NewBuilder(0)
	for range MaxPages - 1 {
		b.EndPage(0)
	}
	b.Add(Title, []byte("z"), false, 0)
	b.EndPage(0)
	data := finish(b)["z"]
	list := Open(codec.Of(data), 0, len(data)-Padding)
	var cursor Cursor
	cursor.Reset(&list)
	if _, found := cursor.Seek(MaxPages - 1); !found {
		t.Errorf("the list has %v", cursor.Pages)
	}
}
