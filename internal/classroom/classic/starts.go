package classic

import (
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"websearch/internal/classroom/listfile"
	"websearch/internal/printable"
)

// Start is one entry of the URL file.
type Start struct {
	URL  string
	Hops int
}

// ReadStarts reads a URL file: pairs of a URL and a hop limit, separated by any white space.
// name is for errors.
func ReadStarts(name string, r io.Reader) ([]Start, error) {
	lines, err := listfile.Read(name, r)
	if err != nil {
		return nil, err
	}
	var starts []Start
	url, urlLine := "", 0 // a URL that awaits its hop limit
	missing := func() error {
		return fmt.Errorf("%s:%d: %.200q has no hop limit; write each entry like \"http://example.com/ 3\"", name, urlLine, url)
	}
	for _, line := range lines {
		for field := range strings.FieldsSeq(line.Text) {
			hops, isNumber := ParseLimit(field)
			switch {
			case url == "" && isNumber:
				return nil, fmt.Errorf("%s:%d: found the number %.20s where a URL should be", name, line.Number, field)
			case url == "":
				url, urlLine = field, line.Number
			case isNumber:
				starts = append(starts, Start{printable.String(url), hops})
				url = ""
			case line.Number == urlLine:
				return nil, fmt.Errorf("%s:%d: the hop limit of %.200q must be a whole number, not %.200q", name, urlLine, url, field)
			default:
				return nil, missing()
			}
		}
	}
	if url != "" {
		return nil, missing()
	}
	return starts, nil
}

// ParseLimit reads a hop limit or MAXPAGES. One too large for an int becomes the largest.
func ParseLimit(text string) (int, bool) {
	text = strings.TrimSpace(text)
	n, err := strconv.Atoi(text)
	// Atoi reports the range as soon as it overflows, before it has seen every character.
	return n, err == nil || errors.Is(err, strconv.ErrRange) && strings.TrimLeft(text[1:], "0123456789") == ""
}
