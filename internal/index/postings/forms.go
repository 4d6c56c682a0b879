package postings

import "websearch/internal/index/codec"

// A Form is one way in which a stem is written.
//
// On disk it is a number and the bytes that it adds to the stem. The number is 8 times their count, plus
// twice the bytes that it first drops from the stem's end, plus one for a part. So "tries" for "tri" is
//
//	10 e s
type Form struct {
	Spelling string
	Part     bool // of a longer identifier
}

const (
	droppedShift, addedShift = 1, 3
	dropsAll                 = 3 // in place of that many bytes, or more
)

func appendForm(out []byte, stem string, form Form) []byte {
	shared := codec.SharedPrefix(stem, form.Spelling)
	dropped := len(stem) - shared
	if dropped >= dropsAll {
		shared, dropped = 0, dropsAll
	}
	added := form.Spelling[shared:]
	code := len(added)<<addedShift | dropped<<droppedShift
	if form.Part {
		code++
	}
	return append(codec.AppendNumber(out, code), added...)
}

// AppendForms appends the forms of the list's stem, in the order of their numbers.
func (l *List) AppendForms(forms []Form, stem string) []Form {
	if len(l.forms) == 0 {
		return append(forms, Form{Spelling: stem})
	}
	for c := codec.Cursor(l.forms); len(c) > 0; {
		code, kept := c.Number(), ""
		if dropped := code >> droppedShift & dropsAll; dropped < dropsAll {
			kept = stem[:max(len(stem)-dropped, 0)]
		}
		forms = append(forms, Form{kept + string(c.Take(code>>addedShift)), code%2 == 1})
	}
	return forms
}
