package local

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

// leastGain is the nDCG@10 that the ranker has on the judged set, less what one query loses by
// slipping one place. Raise it when the ranking improves.
const leastGain = 0.975

func TestRankingOfTheJudgedSetDoesNotFall(t *testing.T) {
	archive, err := txtar.ParseFile("../../../testdata/relevance/manual.txtar")
	must(t, err)
	files := map[string]string{}
	for _, file := range archive.Files {
		files[file.Name] = string(file.Data)
	}
	questions := strings.Split(strings.TrimSpace(files["questions.tsv"]), "\n")
	delete(files, "questions.tsv")
	l := newLibrary(t, files)
	var mean float64
	for _, question := range questions {
		text, right, _ := strings.Cut(question, "\t")
		found := strings.Fields(l.names(text))
		var gain, ideal float64
		for i := range 10 {
			if i < len(found) && slices.Contains(strings.Fields(right), found[i]) {
				gain += 1 / math.Log2(float64(i+2))
			}
			if i < len(strings.Fields(right)) {
				ideal += 1 / math.Log2(float64(i+2))
			}
		}
		if mean += gain / ideal / float64(len(questions)); gain < ideal {
			t.Logf("%s: wanted %s, found %v", text, right, found[:min(len(found), 3)])
		}
	}
	if mean < leastGain {
		t.Errorf("nDCG@10 is %.3f, below %.3f", mean, leastGain)
	}
}
