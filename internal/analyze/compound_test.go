package analyze

import "testing"

func TestCompounds(t *testing.T) {
	for _, c := range []struct {
		lang, part, word string
		want             bool
	}{
		{"de", "rechnung", "wasserrechnungen", true}, {"de", "rechnungen", "wasserrechnung", true}, {"de", "miete", "mietvertrag", true},
		{"de", "rechnung", "wasserrechnungsnummer", true}, {"sv", "faktura", "vattenfakturor", true}, {"fi", "lasku", "vesilaskun", true},
		{"de", "rechnung", "rechnungen", false}, {"de", "rechnung", "berechnung", false}, {"de", "rech", "besprechungen", false},
		{"de", "wird", "wirdschaft", false}, {"de", "rechnung", "alte_rechnung", false}, {"en", "book", "notebook", false},
	} {
		if got := NewCompoundPart(c.lang, c.part).IsIn(c.word); got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}
