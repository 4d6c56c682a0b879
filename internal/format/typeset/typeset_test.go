package typeset

import (
	"context"
	"strings"
	"testing"

	"websearch/internal/doc"
	"websearch/internal/doc/doctest"
)

type reader func(context.Context, []byte) (*doc.Document, error)

func mustRead(t testing.TB, read reader, text string) *doc.Document {
	t.Helper()
	d, err := read(context.Background(), []byte(text))
	if err == nil {
		err = doctest.Check(d)
	}
	if err != nil {
		t.Fatalf("%.2000q: %v", text, err)
	}
	return d
}

const (
	latex = `\documentclass[a4paper]{article}\usepackage{url}
\title{On \emph{Tea}}
\begin{document}
\section*{Water}\label{water} % a remark
Heat it to 80\%, in a caf\'e~or \verb|a_b|.\footnote{Soft}

\begin{itemize}\item Green \item Black\end{itemize}
\begin{verbatim}
pour  % slowly
\end{verbatim}
\end{document}`
	texinfo = `\input texinfo
@settitle On Tea
@node Top
@menu
* Water::
@end menu
@chapter Soft @code{water}
@cindex water
Heat it, says ann@@example.org.
@c a remark
@example
pour  @var{slowly}
@end example
Drink.`
	docBook = `<?xml version="1.0"?><!DOCTYPE book [<!ENTITY leaf "Tea">]>
<book><bookinfo><title>On <emphasis>&leaf;</emphasis></title></bookinfo><chapter id="w"><title>Water</title>
<para>Heat<indexterm><primary>heat</primary></indexterm> &lt;it&gt;.</para><programlisting><![CDATA[a  <b>]]></programlisting>
<orderedlist><listitem><para>Pour</para></listitem></orderedlist></chapter></book>`
)

func TestWordsAndOutlineAreKeptWithoutTheMarkup(t *testing.T) {
	for _, test := range []struct {
		read       reader
		text, want string
	}{
		{ReadTeX, latex, "h1:On Tea|h3:Water|Heat it to 80%, in a cafe\u0301 or a_b. Soft|Green|Black|code:pour  % slowly"},
		{ReadTexinfo, texinfo, "h1:On Tea|h2:Soft water|Heat it, says ann@example.org.|code:pour  slowly|Drink."},
		{ReadDocBook, docBook, "h1:On <i>Tea</i>|h2#w:Water|Heat <it>.|code:a  <b>|ol(li1(Pour))"},
	} {
		for _, lineEnd := range []string{"\n", "\r\n"} {
			d := mustRead(t, test.read, strings.ReplaceAll(test.text, "\n", lineEnd))
			if got := doctest.Outline(d.Blocks); got != test.want || d.Title != "On Tea" {
				t.Errorf("titled %q\n got %q\nwant %q", d.Title, got, test.want)
			}
		}
	}
}

func TestAChapterThatMentionsTheStartOfADocumentKeepsItsText(t *testing.T) {
	if got := doctest.Outline(mustRead(t, ReadTeX, "% \\begin{document}\nSteep it.").Blocks); got != "Steep it." {
		t.Errorf("got %q", got)
	}
}

func TestOtherXMLIsNotDocBook(t *testing.T) {
	if !IsDocBook([]byte(docBook)) || IsDocBook([]byte("<book><title>Tea</title><price>3</price></book>")) || IsDocBook([]byte("<a><para>")) {
		t.Error("wrongly told apart")
	}
}

func FuzzRead(f *testing.F) {
	for _, seed := range []string{latex, texinfo, docBook} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, read := range []reader{ReadTeX, ReadTexinfo, ReadDocBook} {
			mustRead(t, read, strings.ToValidUTF8(text, ""))
		}
	})
}

func TestSourcesGiveTheirDates(t *testing.T) {
	tex := mustRead(t, ReadTeX, `\documentclass{article}\date{4~March 2024}\begin{document}a`)
	book := mustRead(t, ReadDocBook, `<book><bookinfo><pubdate>2024-03-04</pubdate></bookinfo><para>a</para></book>`)
	if tex.Date.Year() != 2024 || !tex.Date.Equal(book.Date) {
		t.Errorf("got %v and %v", tex.Date, book.Date)
	}
}
