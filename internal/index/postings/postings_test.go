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
	if got := finish(b)["t"]; string(got[:len(got)-Padding]) != "\x0c\xd2\xb2\x28\x3a" {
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
			spelling := []string{"a", "ab", "abc", "b", "cd", "elevenbytes+"}[random.IntN(1+random.IntN(6))]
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
		inBlocks := countsByPage(&list)
		if len(inBlocks) != list.Pages {
			t.Fatalf("the blocks of %s have %d pages", stem, len(inBlocks))
		}
		cursor.Reset(&list)
		for page := 0; page < pages; page += 1 + random.IntN(1+random.IntN(2)*random.IntN(2)*random.IntN(20)) {
			found := cursor.Seek(page)
			if found != (want[stem][page] != nil) {
				t.Fatalf("%s in page %d: found is %v", stem, page, found)
			} else if !found {
				continue
			}
			var counts Counts
			positions := cursor.AppendPositions(nil, AllMentions, math.MaxInt32)
			numbers := cursor.AppendForms(nil, len(positions))
			same := len(positions) == len(want[stem][page])
			for i, w := range want[stem][page] {
				counts = counts.Combine(CountsOf(w.field, 1), func(a, b uint) uint { return a + b })
				same = same && positions[i] == w.position && forms[numbers[i]] == w.Form
			}
			if !same || counts != cursor.Counts() || counts != inBlocks[page] {
				t.Fatalf("%s in page %d: %v with %v and %v, want %v", stem, page, positions, cursor.Counts(), inBlocks[page], want[stem][page])
			}
			last := len(positions) - 1
			if !slices.Equal(cursor.AppendPositions(nil, 1, math.MaxInt32), positions[:1]) ||
				last > 1 && !slices.Equal(cursor.AppendPositions(nil, AllMentions, positions[last-1]), positions[:last]) {
				t.Fatalf("%s in page %d is not cut short", stem, page)
			}
			if list.Pages > BlockSize && (!covers(list.Bounds(), counts, lengths[page]) || !covers(cursor.Bounds(cursor.block), counts, lengths[page])) {
				t.Fatalf("%s in page %d is above its bounds", stem, page)
			}
		}
	}
}

func countsByPage(list *List) map[int]Counts {
	var cursor Cursor
	var counts [BlockSize]Counts
	all := map[int]Counts{}
	cursor.Reset(list)
	for block := range cursor.Blocks() {
		pages := cursor.Pages(block)
		cursor.AllCounts(&counts)
		for i, page := range pages {
			all[int(page)] = counts[i]
		}
	}
	return all
}

func covers(bounds Bounds, counts Counts, length Length) bool {
	for i := range bounds.Len() {
		b := bounds.At(i)
		density := cmp.Compare(float32(b.Counts.In(Body))/b.Length.Words()*1.0001, float32(counts.In(Body))/length.Words())
		if b.Counts.In(Body) >= counts.In(Body) && b.Counts.In(Title) >= counts.In(Title) && b.Counts.In(Heading) >= counts.In(Heading) &&
			b.Counts.In(Link) >= counts.In(Link) && density >= 0 {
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
	if !cursor.Seek(MaxPages - 1) {
		t.Errorf("the list has %v", cursor.Pages(0))
	}
}

func TestAFieldWithVeryManyMentionsLeavesTheBodyItsOwn(t *testing.T) {
	b := NewBuilder(0)
	for page := range int32(2) {
		for position := range 20_000 + 3*page {
			b.Add([]Field{Frame, Body}[position/20_000], []byte("z"), false, position)
		}
		b.EndPage(0)
	}
	data := finish(b)["z"]
	list := Open(codec.Of(data), 0, len(data)-Padding)
	got, frame := countsByPage(&list), CountsOf(Frame, math.MaxUint8)
	if got[0] != frame || got[1] != frame|CountsOf(Body, 3) || list.Census != (Census{Pages: 2, InFrame: 1, Repeating: 1}) {
		t.Errorf("the counts are %x, and the census %+v", got, list.Census)
	}
}

func TestFormsReadBackHoweverFarFromTheirStem(t *testing.T) {
	want := []Form{{"tries", false}, {"tri", true}, {"try", false}, {"tía", false}, {"ṭri", true}, {"trisomethinglongerthansixteen", false}}
	var list List
	for _, form := range want {
		list.forms = appendForm(list.forms, "tri", form)
	}
	if got := list.AppendForms(nil, "tri"); !slices.Equal(got, want) || string(list.forms[:3]) != "\x10es" {
		t.Errorf("got %v from %q", got, list.forms)
	}
}
