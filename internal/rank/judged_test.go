package rank_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"websearch/internal/rank"
)

// leastGain is just below the nDCG@10 that the ranker has on the judged set. Raise it when the ranking improves.
const leastGain = 0.911

func TestRankingOfTheJudgedSetDoesNotFall(t *testing.T) {
	archive, err := txtar.ParseFile("../../testdata/relevance/manual.txtar")
	must(t, err)
	pages := files{}
	for _, file := range archive.Files {
		pages[file.Name] = string(file.Data)
	}
	questions := strings.Split(strings.TrimSpace(pages["questions.tsv"]), "\n")
	delete(pages, "questions.tsv")
	l := newLibrary(t, pages)
	meanGain := func(log func(string, ...any)) (mean float64) {
		for _, question := range questions {
			text, right, _ := strings.Cut(question, "\t")
			found := l.found(text)
			gain := ndcg(found, strings.Fields(right))
			if gain < 1 {
				log("%s: wanted %s, found %v", text, right, found[:min(len(found), 3)])
			}
			mean += gain / float64(len(questions))
		}
		return mean
	}
	gain := meanGain(t.Logf)
	t.Logf("nDCG@10 is %.3f", gain)
	if gain < leastGain {
		t.Errorf("that is below %.3f", leastGain)
	}

	// A set that any ranking passes would guard nothing.
	const margin = 0.04
	rank.KeepSignals(t, func(name string) bool { return name == "text" })
	if plain := meanGain(func(string, ...any) {}); plain > leastGain-margin {
		t.Errorf("BM25 alone scores %.3f, so the set is too easy", plain)
	}
}

func ndcg(found, right []string) float64 {
	var gain, ideal float64
	for i := range 10 {
		discount := 1 / math.Log2(float64(i+2))
		if i < len(found) && slices.Contains(right, found[i]) {
			gain += discount
		}
		if i < len(right) {
			ideal += discount
		}
	}
	return gain / ideal
}
