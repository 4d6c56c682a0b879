package index

import (
	"math/rand/v2"
	"reflect"
	"testing"
)

func randomOutline(random *rand.Rand, runs int) Outline {
	o := Outline{Head: Head{TitleEnd: 3, Words: random.Int32N(1 << 20), Linked: 1}, Runs: []Run{{Part: Title, End: 4, ContentWords: 2}}}
	names := random.IntN(4)
	for n := range runs {
		previous := o.Runs[n]
		run := Run{Part: Part(random.IntN(int(Frame) + 1)), Start: previous.End, End: previous.End + 1 + random.Int32N(1<<random.IntN(12))}
		if n >= names {
			run.FromBlock, run.ToBlock, run.IsHeading = previous.ToBlock, previous.ToBlock+1+random.Int32N(2), random.IntN(5) == 0
			if run.Opens = n == names || random.IntN(3) == 0; run.Opens {
				run.Digest = uint16(random.Uint32())
			}
		}
		if run.Part.IsLabel() {
			run.ContentWords = random.Int32N(200)
		}
		if run.Part == LinkText {
			run.Times = random.Int32N(200)
		}
		o.Runs = append(o.Runs, run)
	}
	return o
}

func TestOutlinesReadBackAsTheyWereWritten(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var got Outline
	for runs := range 200 {
		want := randomOutline(random, runs)
		if got.Read(want.Append(nil)); !reflect.DeepEqual(got, want) {
			t.Fatalf("got %+v, want %+v", got, want)
		}
	}
}

// FuzzOutline holds that bytes which are no outline are reported as damage, and never crash.
func FuzzOutline(f *testing.F) {
	seed := randomOutline(rand.New(rand.NewPCG(3, 4)), 12)
	f.Add(seed.Append(nil))
	f.Fuzz(func(t *testing.T, data []byte) {
		var o Outline
		damage := Guard(func() error {
			o.Read(data)
			return nil
		})
		for r := 1; damage == nil && r < len(o.Runs); r++ {
			if o.Runs[r].Start != o.Runs[r-1].End {
				t.Fatalf("the runs %+v leave a gap", o.Runs)
			}
		}
	})
}
