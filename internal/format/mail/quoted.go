package mail

import (
	"slices"
	"strings"
	"unicode/utf8"

	"websearch/internal/doc"
)

// markQuoted settles which blocks repeat an earlier message. Those after quote marks come marked.
// In a reply, so does any quotation, and all that follows the earlier message's header. What a
// forward brings is what it is for, and may be the only copy.
func markQuoted(blocks []doc.Block, subject string, refersToOthers bool) {
	prefix, topic := cutPrefixes(subject)
	if slices.Contains([]string{"fw", "fwd", "wg", "tr", "rv", "enc", "转发", "転送"}, prefix) {
		for i := range blocks {
			if blocks[i].Role == doc.Quoted {
				blocks[i].Role = doc.Content
			}
		}
		return
	}
	isReply := refersToOthers || slices.Contains([]string{"re", "aw", "sv", "antw", "res", "odp", "回复", "答复"}, prefix)
	var open []doc.Container
	inEarlier := false
	for i := range blocks {
		block := &blocks[i]
		open = append(open[:block.Depth], block.Opens...)
		inEarlier = inEarlier || isReply && isEarlierHeader(block.Text, topic)
		inQuote := slices.ContainsFunc(open, func(c doc.Container) bool { return c.Shape == doc.Quote })
		if block.Role == doc.Content && (inEarlier || isReply && (inQuote || strings.HasPrefix(block.Text, ">"))) {
			block.Role = doc.Quoted
		}
		if block.Role == doc.Quoted && i > 0 && isAttribution(&blocks[i-1]) {
			blocks[i-1].Role = doc.Quoted
		}
	}
}

// cutPrefixes takes "Re: Fwd: Boiler" apart into "re" and "Boiler".
func cutPrefixes(subject string) (first, topic string) {
	const longestPrefix = 4 // in letters
	for {
		prefix, rest, found := strings.Cut(subject, ":")
		if !found || utf8.RuneCountInString(prefix) > longestPrefix {
			return first, subject
		}
		if first == "" {
			first = strings.ToLower(strings.TrimSpace(prefix))
		}
		subject = strings.TrimSpace(rest)
	}
}

// isEarlierHeader takes the lines that Outlook puts above an earlier message. Their labels are in
// the sender's language, so they are known by the subject that one of them repeats.
func isEarlierHeader(text, topic string) bool {
	const fewestFields, longestLabel = 3, 16
	fields, hasSubject := 0, false
	for line := range strings.Lines(text) {
		label, value, found := strings.Cut(line, ":")
		if found && len(label) <= longestLabel {
			fields++
			hasSubject = hasSubject || label == "Subject" || topic != "" && strings.HasSuffix(strings.TrimSpace(value), topic)
		}
	}
	return fields >= fewestFields && hasSubject
}

// isAttribution takes a line such as "On 3 May, Plumber wrote:", in any language.
func isAttribution(block *doc.Block) bool {
	const longest = 200
	text := block.Text
	return block.Role == doc.Content && len(text) <= longest && strings.HasSuffix(text, ":") &&
		!strings.Contains(text, "\n") && (strings.ContainsAny(text, "@0123456789") || strings.HasSuffix(text, "wrote:"))
}
