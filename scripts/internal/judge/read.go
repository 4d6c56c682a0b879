package judge

import (
	"fmt"
	"os"
	"slices"
	"strings"
)

// Read reads lines of a query, a tab, and paths with spaces between them. Another tab and the
// answer's text may follow.
func Read(path string) ([]Query, error) {
	groups, err := read(path, 0)
	return groups[""], err
}

// ReadGroups is Read for a file whose lines begin with the name of a group and a tab.
func ReadGroups(path string) (map[string][]Query, error) { return read(path, 1) }

func read(path string, queryColumn int) (map[string][]Query, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	groups := map[string][]Query{}
	for i, line := range strings.Split(strings.TrimPrefix(string(data), "\ufeff"), "\n") {
		if strings.TrimSpace(line) == "" {
			continue
		}
		columns := append(strings.Split(strings.TrimSpace(line), "\t"), "", "", "")
		group, columns := strings.Join(columns[:queryColumn], ""), columns[queryColumn:]
		pages := slices.Compact(slices.Sorted(strings.FieldsSeq(columns[1])))
		if len(pages) == 0 {
			return nil, fmt.Errorf("%s:%d: the query is not followed by a tab and its pages", path, i+1)
		}
		groups[group] = append(groups[group], Query{Text: columns[0], Pages: pages, Answer: columns[2]})
	}
	if len(groups) == 0 {
		return nil, fmt.Errorf("%s has no queries", path)
	}
	return groups, nil
}
