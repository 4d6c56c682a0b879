package text

import (
	"context"
	"errors"
	"math/rand/v2"
	"strings"
	"testing"

	"websearch/internal/doc"
	"websearch/internal/doc/doctest"
)

func mustRead(t testing.TB, text string, syntax Syntax) *doc.Document {
	t.Helper()
	d, err := Read(context.Background(), []byte(text), syntax)
	if err == nil {
		err = doctest.Check(d)
	}
	if err != nil {
		t.Fatalf("%.2000q: %v", text, err)
	}
	return d
}

// checkOutlines reads each text with each kind of line end.
func checkOutlines(t *testing.T, syntax Syntax, cases map[string]string) {
	t.Helper()
	for text, want := range cases {
		for _, lineEnd := range []string{"\n", "\r\n", "\r"} {
			if got := doctest.Outline(mustRead(t, strings.ReplaceAll(text, "\n", lineEnd), syntax).Blocks); got != want {
				t.Errorf("%q with %q\n got %q\nwant %q", text, lineEnd, got, want)
				break
			}
		}
	}
}

func TestProseIsParagraphsAndCommandsAreCode(t *testing.T) {
	const wrapped = "The heron stands in the shallows for an hour without"
	checkOutlines(t, Plain, map[string]string{
		wrapped + "\nmoving.\n \t\neggs <b>\nmilk":       wrapped + " moving.|eggs <b>\nmilk",
		"   " + wrapped + "\n   moving.":                 wrapped + " moving.",
		"Run this:\n\n    make install\n      again":     "Run this:|code:make install\n  again",
		"name   size\nheron   90":                        "code:name   size\nheron   90",
		"Buy:\n- eggs\n  1. brown\n- milk\n\nDone":       "Buy:|ul(li(eggs|ol(li1(brown)))|li(milk))|Done",
		"Birds\n=====\n\nHerons\n------\ntall\n\n* * *x": "h1#birds:Birds|h2#herons:Herons|tall|ul(li(* *x))",
		"\x1b[1;31merror\x1b[0m at https://a.example/b.": "error at <a https://a.example/b>https://a.example/b</a>.",
	})
}

func TestReStructuredText(t *testing.T) {
	checkOutlines(t, RST, map[string]string{
		".. _top:\n\n=====\n:mod:`os` --- A\n=====\n\nB\n~~~":         "h1#os-a#top:<code>os</code> — A|h2#b:B",
		"Run ``ls`` *now*, `see <a.html>`_::\n\n   a\n\n     b\n\nOn": "Run <code>ls</code> <i>now</i>, <a a.html>see</a>:|code:a\n\n  b|On",
		".. function:: f(*a)\n   :noindex:\n\n   Adds.\n\nOn":         "dl(term:f(*a)|dd(hidden::noindex:|Adds.))|On",
		".. note:: Hot\n   oven.\n\n.. a comment\n   here":            "aside(caption:Note|Hot oven.|hidden:a comment here)",
		".. code-block:: c\n\n\tint a;\n\nloam\n  soil\n\n#. x\n#. y": "code:int a;|dl(term:loam|dd(soil))|ol(li1(x)|li2(y))",
	})
}

func TestAsciiDoc(t *testing.T) {
	checkOutlines(t, ADoc, map[string]string{
		"= A\n:toc:\n\n[[b]]\n== B *c*":                          "h1#a:A|hidden::toc:|h2#b-c#b:B <b>c</b>",
		"-a::\n--all::\n\tEvery `x`.\n+\nMore.\n\nOn":            "dl(term:-a|term:--all|dd(Every <code>x</code>.|More.))|On",
		"Run:\n------------\n$ a\n\n b\n------------\n* c\n** d": "Run:|code:$ a\n\n b|ul(li(c|ul(li(d))))",
		"[verse]\na [b]\n\tc\n\nSee linkgit:git-add[1], <<x,y>>": "code:a [b]\n\tc|See <name git-add>git-add(1)</name>, <a #x>y</a>",
	})
}

func TestOrg(t *testing.T) {
	checkOutlines(t, Org, map[string]string{
		"#+TITLE: T\n* A\n=b= [[file:c.org][d]]\n** E\n#+BEGIN_SRC sh\n* f\n#+END_SRC": "h1#a:A|<code>b</code> <a c.org>d</a>|h2#e:E|code:* f",
	})
}

func TestTitleIsNeverMarkupOrASentence(t *testing.T) {
	for text, want := range map[string]string{
		"\nShopping\n\neggs":                                  "Shopping",
		"Shopping\n========\neggs":                            "Shopping",
		"From: Ann\nDate: May\n\nPruning\n=======":            "Pruning",
		"two lines\nof prose\n":                               "",
		"Feed it daily.\n\nIngredients\n-----------":          "",
		"# -*- coding: utf-8 -*-\nx\n\ntext":                  "",
		".. SPDX-License-Identifier: X\n\n.. _a:\n\nUSB\n===": "USB",
		".. _label:\n\ntext":                                  "",
		"// comment\n:toc:\n\n= Guide\n\ninclude::a[]":        "Guide",
		"#+title: Garden\n* Beans":                            "Garden",
		"#+startup: fold\n* Beans":                            "",
	} {
		if got := mustRead(t, text, Plain).Title; got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestSourceCodeKeepsItsSpacing(t *testing.T) {
	d, err := ReadCode(context.Background(), []byte("Title\r\n\r\nfunc a() {\r\n\tb()\r\n}\r\n"))
	if err != nil || d.Title != "" || doctest.Outline(d.Blocks) != "code:Title\n\nfunc a() {\n\tb()\n}" {
		t.Errorf("got %+v, %v", d, err)
	}
}

func TestTextWithoutSpacesIsCutToo(t *testing.T) {
	text := strings.Repeat("é-", 5000)
	if d := mustRead(t, text, Plain); doctest.Text(d.Blocks) != text || len(d.Blocks) < 7 {
		t.Errorf("%d blocks", len(d.Blocks))
	}
}

func TestReadingStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	if _, err := Read(ctx, []byte("a"), Plain); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestMarkupInAnyOrderLosesNoWord(t *testing.T) {
	pieces := []string{" Z ", " Z ", "\n", "\n", "\n\n", "  ", "\t", "* ", "1. ", "== ", "\n----\n", "\n====\n", "::", ".. ", ".. note::", ".. x::",
		":a:", "`", "``", "*", "+", "|", "//", "#+", "\\", "<", ">"}
	random := rand.New(rand.NewPCG(1, 2))
	for range 10000 {
		text := ""
		for range random.IntN(20) {
			text += pieces[random.IntN(len(pieces))]
		}
		syntax := Syntax(random.IntN(int(Org) + 1))
		d := mustRead(t, text, syntax)
		got := doctest.Text(d.Blocks)
		if strings.Count(got, "Z") != strings.Count(text, "Z") && !strings.Contains(text, ">") { // which may hide a link's target
			t.Fatalf("syntax %d: %q gives %q", syntax, text, got)
		}
	}
}

func FuzzRead(f *testing.F) {
	for syntax := range Org + 1 {
		f.Add("A\n===\n\n.. note:: :a:`b <c>`\n* d::\n+\n[[e]]\n#+title: link:f[g] http://h\n\n  i\n:j: k", uint8(syntax))
	}
	f.Fuzz(func(t *testing.T, text string, syntax uint8) {
		mustRead(t, strings.ToValidUTF8(text, ""), Syntax(syntax)%(Org+1))
	})
}

func TestAnEscapedSpaceJoinsAWordToItsMarkup(t *testing.T) {
	d, err := Read(t.Context(), []byte("Up to 2\\ :sup:`31` on the C:\\ drive."), RST)
	if err != nil {
		t.Fatal(err)
	}
	if got := doctest.Outline(d.Blocks); got != `Up to 2<sup>^31</sup> on the C:\ drive.` {
		t.Errorf("got %q", got)
	}
}

func TestAFieldNearTheTopGivesTheDate(t *testing.T) {
	for text, want := range map[string]int{
		"#+TITLE: T\n#+DATE: <2024-03-04 Mon>\n": 2024, "= T\n:revdate: 2024-03-04": 2024, "T\n=\n\n:Date: 4 March 2024\n": 2024,
		"Date: soon\nDue: 2024-03-04": 1, strings.Repeat("word\n", 300) + "Date: 2024-03-04": 1,
	} {
		if got := mustRead(t, text, Plain).Date.Year(); got != want {
			t.Errorf("%.40q is of %d", text, got)
		}
	}
}
