package corpus

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"strings"
	"unicode"

	"websearch/internal/doc"
)

// A Draw makes a query from a block, or returns "" if the block is of no use to it.
type Draw func(random *rand.Rand, block doc.Block) string

// Queries draws count queries, each from a page of the folder chosen at random.
func Queries(folder string, count int, draw Draw) ([]string, error) {
	const triesPerQuery = 100
	names, err := List(folder, "")
	if err != nil {
		return nil, err
	}
	random := rand.New(rand.NewPCG(1, 2))
	var queries []string
	for try := 0; len(queries) < count; try++ {
		if len(names) == 0 || try == count*triesPerQuery {
			return nil, fmt.Errorf("%s has too little text to draw queries from", folder)
		}
		d, err := Read(filepath.Join(folder, names[random.IntN(len(names))]))
		if err != nil {
			return nil, err
		}
		for _, i := range random.Perm(len(d.Blocks)) {
			if query := draw(random, d.Blocks[i]); query != "" && d.Blocks[i].Role == doc.Content {
				queries = append(queries, query)
				break
			}
		}
	}
	return queries, nil
}

// Keywords draws one to four words in a row from a heading.
func Keywords(random *rand.Rand, block doc.Block) string {
	if block.Kind != doc.Heading {
		return ""
	}
	return wordsInARow(random, block.Text, 1+random.IntN(4))
}

// Phrase draws two to four words in a row from a paragraph, in quotes.
func Phrase(random *rand.Rand, block doc.Block) string {
	words := wordsInARow(random, block.Text, 2+random.IntN(3))
	if block.Kind != doc.Paragraph || words == "" {
		return ""
	}
	return `"` + words + `"`
}

// LongRun draws 5 to 12 words in a row. It stands for a question where pages have no sentences.
func LongRun(random *rand.Rand, block doc.Block) string {
	return wordsInARow(random, block.Text, 5+random.IntN(8))
}

// Questions returns a Draw of a paragraph's sentences that have 5 to 12 plain words.
func Questions() Draw {
	sentence := regexp.MustCompile(`(?:^|[.?!] )([A-Z][a-z]*(?:,? [A-Za-z]+){4,11})[.?](?: |$)`)
	return func(random *rand.Rand, block doc.Block) string {
		if block.Kind != doc.Paragraph {
			return ""
		}
		found := sentence.FindAllStringSubmatch(block.Text, -1)
		if found == nil {
			return ""
		}
		return strings.Join(plainWords(found[random.IntN(len(found))][1]), " ")
	}
}

func wordsInARow(random *rand.Rand, text string, count int) string {
	words := plainWords(text)
	if count > len(words) {
		return ""
	}
	return strings.Join(words[random.IntN(len(words)-count+1):][:count], " ")
}

// plainWords leaves nothing that an engine might take for an operator.
func plainWords(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool {
		return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_'
	})
}
