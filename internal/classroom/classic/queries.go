package classic

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"websearch/internal/classroom/prompt"
)

// asciiSpace is what C's isspace accepts.
const asciiSpace = " \t\n\v\f\r"

const lowerCaseOnly = "Please enter a query containing only lower-case letters."

// Answer prompts for queries and answers them, until an empty one or the end of in.
// The complaint about a bad query goes to out, and to complaints as well.
func (x *Index) Answer(in io.Reader, out, complaints io.Writer) error {
	w := bufio.NewWriter(out)
	ending := "the input ends"
	err := prompt.Loop(in, w, "\nEnter a web query: ", func(line string) bool {
		line = strings.Map(spaceForWhite, line)
		if strings.ContainsFunc(line, func(r rune) bool { return r != ' ' && (r < 'a' || r > 'z') }) {
			x.trace.printf("query %q: refused, for a character that is neither a to z nor white space", line)
			fmt.Fprintln(w, lowerCaseOnly)
			fmt.Fprintln(complaints, lowerCaseOnly)
			return true
		}
		query := strings.Fields(line)
		if len(query) == 0 {
			ending = "a query has no term"
			return false
		}
		x.trace.printf("query %q", line)
		idfs, best := x.search(query)
		fmt.Fprintf(w, "Query is \"%s\".\nIDF scores are\n", line)
		for i, term := range query {
			fmt.Fprintf(w, "IDF(%s): %.7f\n", term, idfs[i])
		}
		fmt.Fprintln(w, "Web pages:")
		for i, page := range best {
			fmt.Fprintf(w, "%d. %s (score: %.4f)\n", i+1, page.url, page.score)
		}
		return true
	})
	if err != nil {
		return err
	}
	x.trace.printf("the program ends: %s", ending)
	fmt.Fprintln(w, "Exiting the program")
	return w.Flush()
}

func spaceForWhite(r rune) rune {
	if strings.ContainsRune(asciiSpace, r) {
		return ' '
	}
	return r
}
