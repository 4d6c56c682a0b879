package office

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"websearch/internal/doc"
	"websearch/internal/format/html"
)

// longestInstruction is how much of a field's instruction is read.
const longestInstruction = 8 << 10

// A field is an instruction, such as HYPERLINK "x", and then the text that is shown for it.
type field struct {
	instruction string
	shown       bool
	href        string
}

// shown writes text, unless it is a part of a field's instruction.
func (r *wordReader) shown(text string, m marks) {
	for _, f := range r.fields {
		if !f.shown {
			return
		}
		m.href = cmp.Or(f.href, m.href)
	}
	r.text(text, m)
}

func (r *wordReader) fieldMark(n *node, m marks) {
	switch last, kind := len(r.fields)-1, n.Attr("fldCharType"); {
	case kind == "begin" && len(r.fields) < doc.MaxDepth:
		r.shown(formValue(n.Child("ffData")), m)
		r.fields = append(r.fields, field{})
	case kind == "separate" && last >= 0:
		r.fields[last] = field{shown: true, href: fieldLink(r.fields[last].instruction)}
	case kind == "end" && last >= 0:
		ended := r.fields[last]
		r.fields = r.fields[:last]
		r.shown(r.drawnText(ended.instruction), m)
	}
}

// formValue returns what a form's box or menu shows. What was typed into a form is ordinary text.
func formValue(form *node) string {
	if box := form.Child("checkBox"); box != nil {
		return html.Checkbox(isSet(cmp.Or(box.Child("checked"), box.Child("default"))))
	}
	menu := form.Child("ddList")
	entries := slices.Collect(menu.All("listEntry"))
	if chosen := cmp.Or(menu.Child("result"), menu.Child("default")).Int("val", 0); chosen < len(entries) {
		return entries[chosen].Attr("val")
	}
	return ""
}

// drawnText returns what Word draws for a field that keeps no result.
func (r *wordReader) drawnText(instruction string) string {
	name, rest, _ := strings.Cut(strings.TrimSpace(instruction), " ")
	switch strings.ToUpper(name) {
	case "SYMBOL":
		code, err := strconv.ParseInt(firstArgument(rest), 0, 32)
		if _, font, _ := strings.Cut(rest, `\f`); err == nil {
			return fontNamed(firstArgument(font)).shows(string(rune(code)))
		}
	case "MACROBUTTON", "GOTOBUTTON":
		_, label, _ := strings.Cut(strings.TrimSpace(rest), " ")
		return label
	case "EQ":
		return r.equationText(rest)
	}
	return ""
}

// equationText reads the arguments of the old EQ field. Mostly it puts a reading above its word:
// \o\ad(\s\up 9(かん),漢).
func (r *wordReader) equationText(code string) string {
	if _, rest, isRuby := strings.Cut(code, `\s\up`); isRuby && strings.Contains(code, `\o`) {
		_, rest, _ = strings.Cut(rest, "(")
		reading, word, _ := strings.Cut(rest, ")")
		r.hide(reading)
		return strings.Trim(word, ",;) ")
	}
	if _, parts, isFraction := strings.Cut(code, `\f(`); isFraction && !strings.ContainsAny(parts, `\+-`) {
		return strings.NewReplacer(",", "/", ";", "/").Replace(strings.TrimRight(parts, ") "))
	}
	return strings.TrimSpace(code)
}

// fieldLink returns the address of HYPERLINK "address" \l "anchor", or "" for another instruction.
func fieldLink(instruction string) string {
	rest, ok := strings.CutPrefix(strings.TrimSpace(instruction), "HYPERLINK")
	if !ok {
		return ""
	}
	address, anchor, _ := strings.Cut(rest, ` \l `)
	return withFragment(firstArgument(address), firstArgument(anchor))
}

func firstArgument(text string) string {
	text, end := strings.TrimSpace(text), " "
	if strings.HasPrefix(text, `"`) {
		text, end = text[1:], `"`
	}
	argument, _, _ := strings.Cut(text, end)
	return argument
}
