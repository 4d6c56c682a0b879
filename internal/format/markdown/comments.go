package markdown

import (
	"bytes"
	"strings"

	"websearch/internal/doc"
)

// This file holds what note-taking programs keep in a note and do not show. It is searched as hidden text.

const commentSign = "%%"

// beginsComment takes the line that opens one of Obsidian's comments, if a later line closes it.
func (p *parser) beginsComment(content []byte) bool {
	text, isComment := bytes.CutPrefix(content, []byte(commentSign))
	if !isComment || bytes.Contains(text, []byte(commentSign)) || !bytes.Contains(p.unread, []byte(commentSign)) {
		return false
	}
	p.makeRoom()
	p.leaf = comment
	p.commentLine(text)
	return true
}

func (p *parser) commentLine(content []byte) {
	text, after, ends := bytes.Cut(content, []byte(commentSign))
	p.hide(text)
	if !ends {
		return
	}
	p.endLeaf()
	if after = trim(after); len(after) > 0 {
		p.textLine(after)
	}
}

// inlineComment reads a comment inside a paragraph. Like Obsidian, it pairs any two signs.
func (p *parser) inlineComment(start int) int {
	if at(p.text, start+1) != '%' {
		return 0
	}
	text, _, ends := bytes.Cut(p.text[start+len(commentSign):], []byte(commentSign))
	if !ends || !doc.HasWord(text) {
		return start + len(commentSign)
	}
	p.hide(text)
	return p.add(mark{start: start, end: start + len(text) + 2*len(commentSign)})
}

// hide keeps a line for writeHidden, so that it does not cut a sentence in two.
func (p *parser) hide(line []byte) {
	if !p.surveying {
		p.hidden = append(append(p.hidden, line...), '\n')
	}
}

func (p *parser) writeHidden() {
	if len(p.hidden) == 0 {
		return
	}
	p.startBlock(doc.Paragraph, 0)
	p.b.Hidden = true
	for line := range bytes.SplitSeq(p.hidden, []byte("\n")) {
		p.b.Bytes(line)
		p.b.EndLine()
	}
	p.b.End()
	p.html.BeginBlock()
	p.hidden = p.hidden[:0]
}

// cutProperty reads a line such as "collapsed:: true", as Logseq and Dataview write them.
func cutProperty(line []byte) (key, value []byte, ok bool) {
	end := bytes.IndexByte(line, ':')
	if end <= 0 || !hasPrefix(line[end:], ":: ") || !isLetter(line[0]) || bytes.IndexByte(line[:end], ' ') >= 0 {
		return nil, nil, false
	}
	return line[:end], trim(line[end+len(":: "):]), true
}

// isOutlinerSetting takes the properties that Logseq keeps for itself. A user's own are shown.
func isOutlinerSetting(line []byte) bool {
	key, _, ok := cutProperty(line)
	if !ok {
		return false
	}
	switch string(key) {
	case "id", "collapsed", "heading", "background-color", "created-at", "updated-at", "ls-type", "public", "filters", "template-including-parent":
		return true
	}
	for prefix := range strings.FieldsSeq("logseq. query- card- hl-") {
		if hasPrefix(key, prefix) {
			return true
		}
	}
	return false
}
