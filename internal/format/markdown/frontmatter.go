package markdown

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/pelletier/go-toml/v2"
	"go.yaml.in/yaml/v3"

	"websearch/internal/doc"
)

const (
	// longestFrontMatter is the most that is given to a parser, in bytes. A longer one is text.
	longestFrontMatter = 64 << 10
	// mostNames bounds each of a note's tags, aliases and keywords, and longestName their length.
	mostNames   = 1000
	longestName = 200
)

// fields holds the top level of front matter, by keys in lower case. A field that is no list has one value.
type fields map[string]field

type field struct {
	values []string
	isList bool
}

// frontMatter reads a leading YAML or TOML header into d, and returns the text after it.
func (p *parser) frontMatter(d *doc.Document, text []byte) (rest []byte) {
	fence, header, rest := cutHeader(text)
	var f fields
	switch {
	case fence == "":
		f = outlinerFields(text)
	case len(header) > longestFrontMatter:
	case fence == "+++":
		f = tomlFields(header)
	default:
		f = yamlFields(header)
	}
	if f == nil {
		return text
	}
	d.Title, d.Lang = f.line("title"), cmp.Or(f.line("lang"), f.line("language"))
	d.Description = cmp.Or(f.line("description"), f.line("summary"), f.line("excerpt"))
	d.Aliases, d.Keywords = f.names("aliases", "alias"), f.names("keywords", "categories", "author", "authors")
	d.Date = f.date()
	if fence != "" {
		p.properties = f
	}
	d.Aliases = slices.DeleteFunc(d.Aliases, func(alias string) bool { return alias[0] == '/' }) // Hugo's are old addresses
	for _, key := range []string{"tags", "tag"} {
		for _, tag := range f.names(key) {
			words := []string{tag}
			if !f[key].isList && !strings.Contains(f.line(key), ",") {
				words = strings.Fields(tag)
			}
			for _, word := range words {
				p.addTag([]byte("#" + strings.TrimPrefix(word, "#")))
			}
		}
	}
	return rest
}

func (p *parser) addTag(tag []byte) {
	if len(p.tags) == mostNames || len(tag) > longestName || p.hasTag[string(tag)] {
		return
	}
	if p.hasTag == nil {
		p.hasTag = map[string]bool{}
	}
	p.tags, p.hasTag[string(tag)] = append(p.tags, string(tag)), true
}

// cutHeader returns what stands between a first line of "---" or "+++" and its like.
func cutHeader(text []byte) (fence string, header, rest []byte) {
	first, inside, _ := bytes.Cut(bytes.TrimLeft(text, "\r\n"), []byte("\n"))
	if first = bytes.TrimSpace(first); string(first) != "---" && string(first) != "+++" {
		return "", nil, text
	}
	size := 0
	for line := range bytes.Lines(inside) {
		if end := bytes.TrimRight(line, " \t\r\n"); bytes.Equal(end, first) || string(end) == "..." {
			return string(first), inside[:size], inside[size+len(line):]
		}
		size += len(line)
	}
	return "", nil, text
}

// yamlFields keeps each value as it was typed: 1.10 is no number here. Its aliases have
// little room, so a small header cannot make a huge one.
func yamlFields(header []byte) fields {
	var root yaml.Node
	if yaml.Unmarshal(header, &root) != nil {
		return lenientFields(header)
	}
	if len(bytes.TrimSpace(header)) == 0 {
		return fields{}
	}
	if len(root.Content) == 0 || root.Content[0].Kind != yaml.MappingNode {
		return lenientFields(header)
	}
	f := fields{}
	room := 2 * longestFrontMatter
	for pair := range slices.Chunk(root.Content[0].Content, 2) {
		value := cmp.Or(pair[1].Alias, pair[1])
		entry, items := field{isList: value.Kind == yaml.SequenceNode}, pair[1:]
		if entry.isList {
			items = value.Content[:min(len(value.Content), mostNames)]
		}
		for _, item := range items {
			entry.values = appendScalars(entry.values, item, &room)
		}
		f[strings.ToLower(pair[0].Value)] = entry
	}
	return f
}

// appendScalars adds the values inside a node, as long as there is room for them.
func appendScalars(values []string, n *yaml.Node, room *int) []string {
	if n.Alias != nil && n.Alias.Kind == yaml.ScalarNode {
		n = n.Alias
	}
	*room -= 1 + len(n.Value)
	if n.Kind == yaml.ScalarNode && n.Tag != "!!null" && *room >= 0 {
		return append(values, n.Value)
	}
	for i := 0; i < len(n.Content) && *room >= 0; i++ {
		if n.Kind != yaml.MappingNode || i%2 == 1 {
			values = appendScalars(values, n.Content[i], room)
		}
	}
	return values
}

func tomlFields(header []byte) fields {
	var table map[string]any
	if toml.Unmarshal(header, &table) != nil {
		return lenientFields(header)
	}
	if taxonomies, ok := table["taxonomies"].(map[string]any); ok { // where Zola keeps tags
		maps.Copy(table, taxonomies)
		delete(table, "taxonomies")
	}
	f := fields{}
	for _, key := range slices.Sorted(maps.Keys(table)) {
		_, isList := table[key].([]any)
		f[strings.ToLower(key)] = field{appendTOML(nil, table[key]), isList}
	}
	return f
}

func appendTOML(values []string, value any) []string {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			values = appendTOML(values, item)
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			values = appendTOML(values, value[key])
		}
	case time.Time:
		values = append(values, value.Format(time.RFC3339))
	default:
		values = append(values, fmt.Sprint(value))
	}
	return values
}

// lenientFields reads a header that its parser refuses, as it does "title: Go: a tour" and a list
// indented by tabs. It returns nil for what is only text between two rules.
func lenientFields(header []byte) fields {
	const wrapping = "\"'[] \t\r\n"
	f, key := fields{}, ""
	for line := range strings.Lines(string(header)) {
		end := strings.IndexAny(line, ":=")
		item, isItem := strings.CutPrefix(strings.TrimSpace(line), "- ")
		switch {
		case isItem && key != "":
			f[key] = field{append(f[key].values, strings.Trim(item, wrapping)), true}
		case end > 0 && !strings.ContainsFunc(strings.TrimRight(line[:end], " "), unicode.IsSpace) && !strings.HasPrefix(line[end:], "://"):
			key = strings.ToLower(strings.TrimSpace(line[:end]))
			if _, repeats := f[key]; !repeats {
				f[key] = field{values: []string{strings.Trim(line[end+1:], wrapping)}}
			}
		case key == "" && doc.HasWord(line) && line[0] != '#':
			return nil
		}
	}
	if key == "" {
		return nil
	}
	return f
}

func (f fields) line(key string) string { return doc.ShortLine(strings.Join(f[key].values, " ")) }

// names returns the items of lists, which may also be written as one text with commas.
func (f fields) names(keys ...string) (names []string) {
	for _, key := range keys {
		values := f[key].values
		if !f[key].isList {
			values = strings.Split(f.line(key), ",")
		}
		for _, value := range values {
			if len(value) > longestName || len(names) == mostNames {
				continue
			}
			if isWikilink(value) {
				value = strings.Trim(value, "[]")
			}
			if name := strings.Trim(doc.Line(value), `"`); name != "" {
				names = append(names, name)
			}
		}
	}
	return names
}

func isWikilink(value string) bool {
	return strings.HasPrefix(value, "[[") && strings.HasSuffix(value, "]]")
}
