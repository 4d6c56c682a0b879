package office

import "testing"

var numbers = []struct {
	code  string
	value float64
	want  string
}{
	{"General", 1234567890123, "1234567890123"},
	{"General", -0.00001, "-0.00001"},
	{"@", 42, "42"},
	{"#,##0.00", -1234567.5, "-1,234,567.50"},
	{"0.00", 2.675, "2.68"},
	{"0", 2.5, "3"},
	{"0.0#", 3, "3.0"},
	{"0.0%", 0.256, "25.6%"},
	{"00000", 501, "00501"},
	{`0.0,,"M"`, 1_500_000, "1.5M"},
	{"#,##0;[Red](#,##0)", -5, "(5)"},
	{`_(* #,##0_);_(* \(#,##0\);_(* "-"??_);_(@_)`, 0, "-"},
	{"#,##0.00 [$€-407]", 9.99, "9.99 €"},
	{`0 "days"`, 3, "3 days"},
	{"0.00E+00", 12345.678, "1.23E+04"},
	{"# ?/?", 1.75, "1 3/4"},
	{"[<=9999999]###-####;(###) ###-####", 5551234567, "(555) 123-4567"},
	{"dddd, mmmm d, yyyy", 45000, "Wednesday, March 15, 2023"},
	{"DD.MM.YY HH:MM:SS", 45000.5625, "15.03.23 13:30:00"},
	{"[$-409]h:mm AM/PM;@", 0.75, "6:00 PM"},
	{"[h]:mm", 1.5, "36:00"},
	{"mm:ss.0", 61.5 / 86400, "01:01.5"},
	{"yyyy-mm-dd", 1, "1900-01-01"},
	{`yyyy"年"m"月"d"日"`, 45000, "2023年3月15日"},
	{`[$-411]ggge"年"m"月"d"日"(aaa)`, 45000, "令和5年3月15日(水)"},
	{`gee.mm`, 32000, "S62.08"},
	{`[$-404]e/m/d`, 45000, "112/3/15"},
	{`[$-804]aaaa`, 45000, "星期三"},
	{`[$-107041E]d/mm/bbbb`, 45000, "15/03/2566"},
	{`[$-407]dddd, d\. mmmm yyyy`, 45000, "Mittwoch, 15. März 2023"},
	{"mmmmm", 45000, "M"},
	{"0.0 kg", 3, "3.0 kg"},
	{"Standard", 1.5, "1.5"},
	{"##0.0E+0", 12345, "12.3E+3"},
}

func TestNumbersAreShownInTheirFormat(t *testing.T) {
	for _, c := range numbers {
		if got := parseFormat(c.code).show(c.value, false); got != c.want {
			t.Errorf("%v as %s is %q, want %q", c.value, c.code, got, c.want)
		}
	}
	if got := parseFormat("yyyy-mm-dd").show(1, true); got != "1904-01-02" {
		t.Errorf("day 1 from 1904 is %s", got)
	}
}

func FuzzNumberFormat(f *testing.F) {
	for _, c := range numbers {
		f.Add(c.code, c.value)
	}
	f.Fuzz(func(t *testing.T, code string, value float64) {
		if text := parseFormat(code).show(value, false); len(text) > 8*longestFormat {
			t.Errorf("%d bytes", len(text))
		}
	})
}
