package search_test

import (
	"strings"
	"testing"

	"websearch/internal/export"
)

func TestAPageOpensByAnyNameThatAResultShows(t *testing.T) {
	h := newHome(t, map[string]string{
		"C.md": "Pointers.", "C# notes.md": "Delegates.\n\n## Events\n\nRaised.", "Cafe\u0301.md": "Beans.",
		"Taxes/statement.md": "Interest.", "Bank/statement.md": "Balance.", "meet/Meeting A.md": "Nothing.", "meet/0.md": "Nothing.",
		"ledger.md": "# Accounts\n\n## May\n\nRent.\n\n## June\n\nGas.", "scan.jpg@2024-05-06": picture,
		"open.2": ".TH OPEN 2\n.SH NAME\nopen, openat, c \\- make a descriptor\n",
	})
	for name, want := range map[string]string{
		"C# notes": "Delegates.", "C# notes#Events": "## Events", "C": "Pointers.", "café": "Beans.",
		"Taxes/statement.md": "Interest.", "bank/state": "Balance.", "Meeting": "# Meeting A",
		"Accounts › June": "## June", "Accounts#June": "## June", "scan": "JPG file, 4 bytes, 2024-05-06",
		"openat": "# open(2)", "openat(2)": "# open(2)",
	} {
		excerpt, err := export.Open(t.Context(), h.engine, name)
		if err != nil {
			t.Errorf("%s: %v", name, err)
		} else if text := excerpt.Markdown(); excerpt.Lost || !strings.Contains(text, want) || strings.Contains(text, "Rent.") {
			t.Errorf("%s gives %q", name, text)
		}
	}
	for _, name := range []string{"statement", "Taxes", "openat(3)", "#June", ""} {
		if excerpt, err := export.Open(t.Context(), h.engine, name); err == nil {
			t.Errorf("%q opens %s", name, excerpt.URL)
		}
	}
}
