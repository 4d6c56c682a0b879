package markdown

import (
	"bytes"
	"maps"
	"slices"
	"strings"
	"time"

	"websearch/internal/doc"
)

// The keys of front matter that have a place of their own in a document, and those that only tell
// a program how to show it.
const (
	describingKeys = "title lang language description summary excerpt aliases alias keywords categories author authors tags tag"
	settingKeys    = "layout template type slug permalink url id uid weight order nav_order sidebar_position sidebar_label " +
		"cssclass cssclasses redirect_from image cover icon page-type browser-compat spec-urls sidebar"
)

// date returns when a note says that it was written or, failing that, revised.
func (f fields) date() time.Time {
	var texts []string
	for key := range strings.FieldsSeq("date created published pubdate publishdate date_created creation_date ms.date " +
		"updated modified lastmod last_modified_at last_updated date_modified") {
		if values := f[key].values; len(values) > 0 {
			texts = append(texts, values[0])
		}
	}
	return doc.FirstDate(texts...)
}

// writeProperties writes the rest of the front matter below the text, a line for each key.
// Settings are hidden, as they are in the original.
func (p *parser) writeProperties(f fields) {
	if len(f) == 0 {
		return
	}
	p.startBlock(doc.Paragraph, 0)
	for _, key := range slices.Sorted(maps.Keys(f)) {
		values := f[key].values
		isDescribing := hasWord(describingKeys, key)
		if isDescribing { // but a link in one is still a link
			values = slices.DeleteFunc(slices.Clone(values), func(value string) bool { return !isWikilink(value) })
		}
		text := strings.Join(values, ", ")
		switch {
		case !doc.HasWord(text):
		case !isDescribing && !strings.Contains(text, "[[") && (hasWord(settingKeys, key) || text == "true" || text == "false"):
			p.hide([]byte(key + ": " + text))
		default:
			p.b.Text(key + ": ")
			p.writeValue(text)
			p.b.EndLine()
		}
	}
	p.b.End()
	p.writeHidden()
}

// writeValue reads a value as Markdown only for the sake of its links.
func (p *parser) writeValue(text string) {
	if strings.Contains(text, "[[") || strings.HasPrefix(text, "http") {
		p.inline([]byte(text))
	} else {
		p.b.Text(text)
	}
}

func hasWord(list, word string) bool {
	for listed := range strings.FieldsSeq(list) {
		if listed == word {
			return true
		}
	}
	return false
}

// outlinerFields reads the "title:: ..." lines that one of Logseq's pages begins with. They stay in its text.
func outlinerFields(text []byte) (f fields) {
	for line := range bytes.Lines(text[:min(len(text), longestFrontMatter)]) {
		key, value, ok := cutProperty(bytes.TrimRight(line, "\r\n"))
		if !ok {
			break
		}
		if f == nil {
			f = fields{}
		}
		f[strings.ToLower(string(key))] = field{values: []string{strings.NewReplacer("[[", "", "]]", "").Replace(string(value))}}
	}
	return f
}
