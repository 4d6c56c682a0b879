package query

import (
	"strings"
	"testing"
	"time"

	"websearch/internal/doc"
)

func day(text string) doc.Date {
	t, _ := time.Parse(time.DateOnly, text)
	return doc.DateOf(t)
}

func TestFiltersJudgeAnEntry(t *testing.T) {
	const root = "file:///home/me/Papers/"
	entry := doc.Entry{
		URL: root + "Taxes/Caf%C3%A9%20bills/Scan.JPEG", Below: len(root), Date: day("2025-03-14") + 3600,
		From: "Büro Nord <office@roofing.example>", To: "owner@example.org, Second Floor <floor2@example.org>",
	}
	for want, queries := range map[bool]string{
		true: `in:taxes | in:TAXES/ | in:"café bills" | in:Papers/Taxes | in:/home/me/Papers | in:~/Papers/Taxes | in:x in:taxes | NOT in:x |
			type:jpg | type:.JPEG | type:image | type:pdf type:photo | NOT type:word |
			from:buro | from:roof | from:office@roofing.example | from:"Büro Nord" | to:floor2 | to:owner from:nord |
			date:2025 | date:2025-03 | date:2025/3/14 | after:2025-03 | after:2025-03-14 | before:2026 | before:2025-03-15 | date:2024 date:2025`,
		false: `in:tax | in:home | in:Scan.JPEG | NOT in:taxes | in:taxes type:pdf | type:png | type:word | NOT type:image |
			from:owner | from:ffice | to:nord | date:2025-04 | after:2025-04 | before:2025 | before:2025-03-14 | after:2024 before:2025-03 | NOT date:2025`,
	} {
		for text := range strings.SplitSeq(queries, "|") {
			if q, _ := Parse(text); len(q.Clauses) > 0 || q.Allows(&entry) != want {
				t.Errorf("%s: want %v, and no words in %+v", strings.TrimSpace(text), want, q.Clauses)
			}
		}
	}
	if q, _ := Parse("before:2030"); q.Allows(&doc.Entry{URL: root}) {
		t.Error("an entry with no date is before 2030")
	}
}

func TestWhatIsNoFilterIsText(t *testing.T) {
	for _, text := range []string{"after:lunch", "date:2025-13", "before:", "after:d", "after:-3d", "sort:size", "in:/", "from:@", "type:a+b", "in::x"} {
		if q, _ := Parse(text); len(q.Filters) > 0 || q.ByDate || len(q.Clauses) == 0 {
			t.Errorf("%s gives %+v", text, q)
		}
	}
	q, _ := Parse("type:int type:pdf")
	if plain, _ := q.WithText([]string{"type:int"}); !q.Filters[0].IsGuess() || q.Filters[1].IsGuess() || len(plain.Filters) != 1 || len(plain.Words) != 2 {
		t.Errorf("%+v gives %+v", q, plain)
	}
}

func TestPeriodsThatEndToday(t *testing.T) {
	now := time.Date(2025, 3, 10, 23, 30, 0, 0, time.FixedZone("west", -8*3600))
	for text, start := range map[string]string{"7d": "2025-03-03", "2W": "2025-02-24", "1m": "2025-02-10", "1y": "2024-03-10", "today": "2025-03-10"} {
		if got, ok := parsePeriod(text, now); !ok || got != (Period{day(start), day("2025-03-11")}) {
			t.Errorf("%s is from %s to %s", text, got.Start, got.End)
		}
	}
}

func TestAMonthAmongOtherWordsIsKnown(t *testing.T) {
	for text, want := range map[string]string{
		"invoice March 2025": "2025-03-01", "Rechnung März 2025": "2025-03-01", "2024 dec. rent": "2024-12-01", "invoice 2025-03": "2025-03-01",
		"March 2025": "", `invoice "March 2025"`: "", "invoice 2025": "", "long march": "",
		"invoice 03/2025": "2025-03-01", "type:jpg March 2025": "2025-03-01",
	} {
		q, _ := Parse(text)
		got := ""
		if narrow := q.InMonth(); narrow != nil {
			got = narrow.Filters[len(q.Filters)].Period.Start.String()
		}
		if got != want {
			t.Errorf("%s: %q, want %q", text, got, want)
		}
	}
}
