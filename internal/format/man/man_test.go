package man

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"

	"websearch/internal/doc"
	"websearch/internal/doc/doctest"
)

func read(t *testing.T, page string) *doc.Document {
	t.Helper()
	d, err := Read(t.Context(), []byte(page))
	if err == nil {
		err = doctest.Check(d)
	}
	if err != nil {
		t.Fatal(err)
	}
	return d
}

var pages = []struct{ name, page, want string }{
	{"sections", ".SH \"SEE ALSO\"\na\nb\n.SS\nMore\nc\n.PP\nd\n.br\ne\n.SS More",
		"h2#SEE_ALSO:SEE ALSO|a b|h3#More:More|c|d\ne|h3#More_2:More"},
	{"fonts", "a \\fBb\\fIc\\fP\\fR \\f[CR]d\\f[]\n.BI e \"f g\" h\n.I\ni\nj",
		"a <b>b</b><i>c</i> <code>d</code> <b>e</b><i>f g</i><b>h</b> <i>i</i> j"},
	{"special characters", `\(em \[u00E9]\('e \C'bu' \[char65] \-\-x \e \*(lq \s-1A\s0\&B \h'2n'c \" gone`,
		`— éé • A --x \ “ AB c`},
	{"joined lines", "un\\c\n.B tie\nlo\\\nng\n日本\n語", "un<b>tie</b> long 日本語"},
	{"tagged options", ".TP\n.B \\-a\n.TQ\n\\-\\-all\nEvery.\n.IP\nMore.\n.IP \\-b 4\nBrief.\n.PP\nAfter.",
		"dl(term:<b>-a</b>|term:--all|dd(Every.|More.)|term:-b|dd(Brief.))|After."},
	{"nested lists", ".IP \\(bu\na\n.RS\n.IP (1)\nb\n.IP (2)\nc\n.RE\n.IP \\(bu\nd", "ul(li(a|ol(li1(b)|li2(c)))|li(d))"},
	{"DocBook's options", ".PP\n\\-a\n.RS 4\nAll.\n.sp\nMore.\n.RE\n.PP\n\\-b\n.RS 4\nBrief.\n.RE\n.PP\nLike this:\n.RS\nx\n.RE",
		"dl(term:-a|dd(All.|More.)|term:-b|dd(Brief.))|Like this:|x"},
	{"DocBook's bullets", strings.Repeat(".RS 4\n.ie n \\{\\\n\\h'-04'\\(bu\\h'+03'\\c\n.\\}\n.el \\{\\\n.IP \\(bu 2.3\n.\\}\nx\n.RE\n", 2),
		"ul(li(x)|li(x))"},
	{"examples", ".EX\nif (a)\n    exit(1);\n.PP\n}\n.EE\ntext", "code:if (a)\n    exit(1);\n\n}|text"},
	{"references", ".BR printf (3),\nsize_t(3type), O(1), f(x)",
		"<name printf.3><b>printf</b>(3)</name>, <name size_t.3type>size_t(3type)</name>, O(1), f(x)"},
	{"addresses", ".UR https://example.com/\\:a\n.UE ,\n.MT a@example.com\nwrite\n.ME",
		"<a https://example.com/a>https://example.com/a</a>, <a mailto:a@example.com>write ⟨a@example.com⟩</a>"},
	{"strings and macros", ".ds N tea\n.as N pot\n.de Hi\n\\\\$2 \\\\$1 \\\\*N \\\\n(.$\n..\n.als Ho Hi\n.Ho a \"b \"\"c\"\"\"\n.ig\nno\n..",
		`b "c" a teapot 2`},
	{"conditions", ".nr a 2\n.nr a +1\n.if \\na>2&(1m=24u) yes\n.if t \\{\\\nno\n.if n \\{ no \\}\n.\\}\n.ie 'a'b' no\n.el else\n.if !d X undefined",
		"yes else undefined"},
	{"pod2man's dashes", ".tr \\(*W-\n.ds -- \\(*W-\n.IX Item \"no\"\na\\*(--b", "a--b"},
	{"tables", ".TS\ntab(:);\nlb s lb\nl l l.\nWide:C\na::T{\n.B long\ntext\nT}\n_\nT{\nx\nT}:y\n.TE\nafter",
		"table(tr(th2x1(<b>Wide</b>)|th(<b>C</b>))|tr(td(a)|td()|td(<b>long</b> text))|tr(td(x)|td(y)|td()))|after"},
	{"a table that is left open", ".TS\nl.\na\n.SH NEXT", "table(tr(td(a)))|h2#NEXT:NEXT"},
	{"mdoc phrases", ".Dd\n.Nm tea\n.Op Fl v Ar cup ,\n.Xr pot 1 .\n.Fl o Ns Ar x\n.Pq Dq hot\n.Nm\n.Fn brew \"int a\" b",
		"<b>tea</b> [<b>-v</b> <i>cup</i>], <name pot.1><b>pot</b>(1)</name>. <b>-o</b><i>x</i> (“hot”) <b>tea</b> <b>brew</b>(<i>int a</i>, <i>b</i>)"},
	{"mdoc lists", ".Dd\n.Bl -tag\n.It Fl a Xo\n.Ar b\n.Xc\nAll.\n.Bl -enum\n.It\nx\n.It\ny\n.El\n.El\n.Bd -literal\n a  b\n.Ed",
		"dl(term:<b>-a</b> <i>b</i>|dd(All.|ol(li1(x)|li2(y))))|code: a  b"},
	{"mdoc tables", ".Dd\n.Bl -column a b\n.It a Ta b\n.It c\td\n.El", "table(tr(td(a)|td(b))|tr(td(c)|td(d)))"},
}

func TestPagesKeepTheirStructure(t *testing.T) {
	for _, c := range pages {
		t.Run(c.name, func(t *testing.T) {
			d := read(t, c.page)
			if got := doctest.Outline(d.Blocks); got != c.want {
				t.Errorf("got  %q\nwant %q", got, c.want)
			}
			for _, lineEnd := range []string{"\r\n", "\r"} {
				if saved := read(t, "\uFEFF"+strings.ReplaceAll(c.page, "\n", lineEnd)); !reflect.DeepEqual(saved, d) {
					t.Errorf("with %q: %q", lineEnd, doctest.Outline(saved.Blocks))
				}
			}
		})
	}
}

func TestAPageIsNamedByItsFirstSection(t *testing.T) {
	for _, c := range []struct {
		page, title, description string
		aliases                  []string
	}{
		{".TH STEEP 3\n.SH NAME\nbrew, steep,\n.B pour\n\\- make tea", "steep(3)", "make tea", []string{"brew", "pour"}},
		{".TH \"TEA\\-POT\" \"1\"\n.SH НАЗВАНИЕ\ntea-pot — чайник", "tea-pot(1)", "чайник", nil},
		{".Dd\n.Dt XTEA 8\n.Sh NAME\n.Nm XTea ,\n.Nm cup\n.Nd serve tea", "XTea(8)", "serve tea", []string{"cup"}},
		{".TH TEA 7\nNo sections.", "tea(7)", "", nil},
	} {
		if d := read(t, c.page); d.Title != c.title || d.Description != c.description || !slices.Equal(d.Aliases, c.aliases) {
			t.Errorf("%q gave %q, %q and %q", c.page, d.Title, d.Description, d.Aliases)
		}
	}
}

func TestAnIncludedPageIsNamedAndNeverOpened(t *testing.T) {
	if d := read(t, ".\\\" a link\n.so man_test.go\n"); d.Refresh != "man_test.go" || len(d.Blocks) != 0 {
		t.Errorf("got %+v", d)
	}
}

func TestEndlessPagesAreRefused(t *testing.T) {
	for name, page := range map[string]string{
		"a macro that calls itself":   ".de a\n.a\n..\n.a",
		"a string that holds itself":  ".ds a \\\\*a\n\\*a",
		"a string that doubles":       ".ds a x\n" + strings.Repeat(".as a \\*a\n", 40),
		"macros that multiply":        ".de a\n" + strings.Repeat(".\n", 200) + "..\n.de b\n" + strings.Repeat(".a\n", 200) + "..\n" + strings.Repeat(".b\n", 200),
		"conditions inside others":    strings.Repeat(".if n ", 1000) + "x",
		"enclosures inside others":    ".Dd\n." + strings.Repeat("Op ", 1000),
		"tables inside one another":   strings.Repeat(".TS\nl.\nT{\n", 1000),
		"a line that never completes": strings.Repeat("some words\\\n", 200_000),
	} {
		if _, err := Read(t.Context(), []byte(page)); !errors.Is(err, doc.ErrTooLarge) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestReadingStopsWhenItIsCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Read(ctx, []byte("text")); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}

func TestPagesAreToldFromOtherNumberedFiles(t *testing.T) {
	for name, want := range map[string]bool{"ld.so.8": true, "CA.pl.1ssl": true, "a.7z": false, "notes.2024": false, ".1": false, "ls": false} {
		if IsName(name) != want {
			t.Errorf("IsName(%q) is not %v", name, want)
		}
	}
	if IsPage([]byte("Jan 1 started\n.The end\n")) || !IsPage([]byte(".\\\" note\n. TH A 1\n")) {
		t.Error("IsPage is wrong")
	}
}

func FuzzRead(f *testing.F) {
	for _, c := range pages {
		f.Add(c.page)
	}
	f.Fuzz(func(t *testing.T, page string) {
		if d, err := Read(t.Context(), []byte(page)); err == nil {
			if err := doctest.Check(d); err != nil {
				t.Error(err)
			}
		}
	})
}

func TestTheHeadingLineGivesTheDate(t *testing.T) {
	for _, start := range []string{`.TH A 1 2024\-03\-04`, `.TH A 1 03/04/2024`, `.TH A 1 "March 4, 2024" GNU`, ".Dd $Mdocdate: March 4 2024 $\n.Dt A 1"} {
		if got := read(t, start+"\ntext\n").Date.Format("2006-01-02"); got != "2024-03-04" {
			t.Errorf("%s gives %s", start, got)
		}
	}
}
