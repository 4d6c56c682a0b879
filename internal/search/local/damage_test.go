package local

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"websearch/internal/index"
	"websearch/internal/search"
)

// answers runs queries that between them read every part of a segment. An answer that says that a
// source is damaged counts as an error.
func answers(t *testing.T, dir string) ([]*search.Response, error) {
	engine := search.New(New(dir))
	defer engine.Close()
	var responses []*search.Response
	for _, text := range []string{"red fox", `"write ahead" NOT rare`, "lo* uniqe", "新幹線 title:run"} {
		response, err := engine.Search(t.Context(), search.Request{Query: text, Top: 5})
		if err != nil {
			return nil, err
		}
		if i := slices.IndexFunc(response.Notes, func(note string) bool { return strings.Contains(note, "is damaged") }); i >= 0 {
			return nil, &index.DamageError{Path: dir, Detail: response.Notes[i]}
		}
		responses = append(responses, response)
	}
	return responses, nil
}

func randomLibrary(t *testing.T, random *rand.Rand) *library {
	files := map[string]string{}
	for i := range randomPages {
		files[fmt.Sprintf("%d.html", i)] = randomPage(random)
	}
	return newLibrary(t, files)
}

func indexFiles(t *testing.T, dir string) []string {
	paths, err := filepath.Glob(filepath.Join(dir, "*"))
	must(t, err)
	return slices.DeleteFunc(paths, func(path string) bool { return strings.HasSuffix(path, ".lock") })
}

func TestDamageIsAnErrorOrHarmless(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	l := randomLibrary(t, random)
	want, err := answers(t, l.dir)
	must(t, err)
	for _, path := range indexFiles(t, l.dir) {
		whole, err := os.ReadFile(path)
		must(t, err)
		for try := range 60 {
			damaged := slices.Clone(whole)
			if at := random.IntN(len(whole)); try%4 == 0 {
				damaged = damaged[:at*min(try, 1)]
			} else {
				damaged[at] ^= 1 << random.IntN(8)
			}
			must(t, os.WriteFile(path, damaged, 0o600))
			got, err := answers(t, l.dir)
			if _, isDamage := errors.AsType[*index.DamageError](err); !isDamage && !reflect.DeepEqual(got, want) {
				t.Fatalf("%s, try %d: a wrong answer, with error %v", path, try, err)
			}
			reader, err := index.Open(l.dir)
			if err == nil {
				err = errors.Join(reader.Verify(), reader.Close())
			}
			if err == nil || !strings.Contains(err.Error(), "run `webSearch index`") {
				t.Fatalf("%s, try %d: verifying gave %v", path, try, err)
			}
		}
		must(t, os.WriteFile(path, whole, 0o600))
	}
}

func TestIndexingAgainRepairsDamage(t *testing.T) {
	l := randomLibrary(t, rand.New(rand.NewPCG(5, 6)))
	want, err := answers(t, l.dir)
	must(t, err)
	for _, pattern := range []string{"*.segment", "*.catalog", "*.manifest"} {
		for _, harm := range []func(string) error{os.Remove, func(path string) error { return os.Truncate(path, 100) }} {
			paths, _ := filepath.Glob(filepath.Join(l.dir, pattern))
			must(t, harm(paths[0]))
			if _, err := answers(t, l.dir); err == nil {
				t.Fatalf("%s: the damage went unseen", pattern)
			}
			l.update(nil)
			if got, err := answers(t, l.dir); !reflect.DeepEqual(got, want) {
				t.Fatalf("%s: not repaired: %v", pattern, err)
			}
		}
	}
}

func TestFileCutWhileOpen(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a mapped file cannot be cut")
	}
	l := randomLibrary(t, rand.New(rand.NewPCG(7, 8)))
	engine := search.New(New(l.dir))
	defer engine.Close()
	request := search.Request{Query: "red", Top: 5}
	_, err := engine.Search(t.Context(), request)
	must(t, err)
	for _, path := range indexFiles(t, l.dir) {
		if strings.HasSuffix(path, ".segment") {
			must(t, os.Truncate(path, 0))
		}
	}
	_, err = engine.Search(t.Context(), request)
	if _, isDamage := errors.AsType[*index.DamageError](err); !isDamage {
		t.Errorf("got %v", err)
	}
}
