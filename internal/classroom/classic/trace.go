package classic

import "fmt"

// A Tracer is told, a line at a time, why the engine does what it does. Each line comes before
// the output that it explains. A nil Tracer is told nothing.
type Tracer func(line string)

func (t Tracer) printf(format string, args ...any) {
	if t != nil {
		t(fmt.Sprintf(format, args...))
	}
}

// traceResults shows the sum behind each listed score, and the ties that decided the order.
func (x *Index) traceResults(query []string, idfs, scores []float64, best []result) {
	if len(best) == 0 {
		x.trace.printf("no page scores above zero")
	}
	for rank, r := range best {
		x.trace.printf("result %d: %s, page %d of the walk, scores %v", rank+1, r.url, r.page+1, r.score)
		terms := &x.pages[r.page].terms
		for i, term := range query {
			x.trace.printf("  %s: count %d / total %d * IDF %.7f", term, terms.Count(term), terms.Total(), idfs[i])
		}
		for later := r.page + 1; later < len(scores); later++ {
			if scores[later] == r.score {
				x.trace.printf("  it wins a tie with %s, page %d, because it was indexed first", x.pages[later].url, later+1)
				break
			}
		}
	}
}
