package pdf

import (
	"slices"

	"websearch/internal/doc"
)

// addAnnotations adds a page's filled fields to its lines, and collects its notes.
func (e *engine) addAnnotations(text *pageText, page uint64) {
	const (
		link, popup, widget = 2, 16, 20 // a popup shows another annotation's text
		hidden              = 1 << 1
	)
	for i := range e.callInt("FPDFPage_GetAnnotCount", page) {
		annotation := e.call("FPDFPage_GetAnnot", page, uint64(i))
		switch kind := e.call("FPDFAnnot_GetSubtype", annotation); {
		case kind == link || kind == popup || e.call("FPDFAnnot_GetFlags", annotation)&hidden != 0:
		case kind == widget:
			if field := e.field(annotation); field.Text != "" {
				text.Lines = withField(text.Lines, field)
			}
		default:
			if note := doc.Line(e.entry("FPDFAnnot_GetStringValue", annotation, "Contents")); note != "" {
				text.Notes = append(text.Notes, note)
			}
		}
		e.call("FPDFPage_CloseAnnot", annotation)
	}
}

// field returns what was typed or chosen in a field. Buttons and passwords have no Text.
func (e *engine) field(widget uint64) line {
	const (
		comboBox, listBox, textField = 4, 5, 6
		password                     = 1 << 13
		usualSize                    = 10
	)
	e.openForm()
	kind := e.callInt("FPDFAnnot_GetFormFieldType", e.form, widget)
	flags := e.call("FPDFAnnot_GetFormFieldFlags", e.form, widget)
	var value string
	switch {
	case kind == textField && flags&password != 0:
	case kind == textField || kind == comboBox || kind == listBox:
		value = e.callText("FPDFAnnot_GetFormFieldValue", e.form, widget)
	case kind < 0 && e.entry("FPDFAnnot_GetStringValue", widget, "FT") == "Tx":
		// Joining files often loses their list of fields.
		hasFlags := e.call("FPDFAnnot_GetNumberValue", widget, e.key("Ff"), e.out+4) != 0
		if !hasFlags || int(e.outFloat(1))&password == 0 {
			value = e.entry("FPDFAnnot_GetStringValue", widget, "V")
		}
	}
	e.call("FPDFAnnot_GetRect", widget, e.out)
	left, top := quarters[0].measure(min(e.outFloat(0), e.outFloat(2)), max(e.outFloat(1), e.outFloat(3)))
	right, bottom := quarters[0].measure(max(e.outFloat(0), e.outFloat(2)), min(e.outFloat(1), e.outFloat(3)))
	baseline := min((top+bottom)/2+usualSize/3, top+2*usualSize)
	return line{Text: doc.Line(value), Left: left, Right: right, Y: baseline, Size: usualSize}
}

// openForm reads the file's fields, through which a widget inherits its value. It runs no script.
func (e *engine) openForm() {
	const version = 1
	if e.formInfo == 0 {
		e.formInfo = e.allocate(e.call("FPDF_FORMFILLINFO_Size"))
		e.setInt(e.formInfo, version)
	}
	if e.form == 0 {
		e.form = e.call("FPDFDOC_InitFormFillEnvironment", e.document, e.formInfo)
	}
}

// withField puts a field's value after its label, which is the nearest line to its left or above it.
func withField(lines []line, field line) []line {
	label, nearest := -1, float32(0)
	for i, l := range lines {
		if l.Left >= field.Right || l.Y > field.Y+field.Size*mostShift {
			continue
		}
		const rowsFirst = 50 // a label is far more often across from its field than far above it
		distance := rowsFirst*max(field.Y-l.Y-field.Size*mostShift, 0) + max(field.Left-l.Right, 0)
		if label < 0 || distance <= nearest {
			label, nearest = i, distance
		}
	}
	if label >= 0 {
		field.Size = min(field.Size, lines[label].Size) // so that it is never a heading
	}
	return slices.Insert(lines, label+1, field)
}
