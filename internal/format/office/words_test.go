package office

import (
	"bytes"
	"io"
	"os"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"websearch/internal/doc/doctest"
	"websearch/internal/format/zipped/ziptest"
)

func TestSampleFilesSayWhatTheyShow(t *testing.T) {
	for name, want := range map[string]string{
		"sym.docx":              "dose 5 μg of TNF-α at 10±2 units",
		"math.docx":             "x=(a+b)/2+√c+f(y)",
		"numbered-heading.docx": "Article 1 Terms\n1.1 Payment\n1.2 Termination\n(a) by notice",
		"altchunk.docx":         "word",
		"chart-comment.pptx":    "Revenue: Finland\ncommentword",
		"chart.xlsx":            "charttitleword\nseriesword: 1; 2; 3",
		"numbers.xlsx":          "令和5年3月15日",
	} {
		data, err := os.ReadFile("testdata/" + name)
		if err != nil {
			t.Fatal(err)
		}
		if got := doctest.Text(read(t, bytes.NewReader(data)).Blocks); !strings.Contains(got, want) {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestSymbolFonts(t *testing.T) {
	if low, high := utf8.RuneCountInString(symbolLow), utf8.RuneCountInString(symbolHigh); low != 0x7F-0x20 || high != 0xFF-0xA0 {
		t.Errorf("the tables have %d and %d characters", low, high)
	}
	font := func(name, text string) string { return run(`<w:rFonts w:ascii="`+name+`"/>`, text) }
	expect(t, docx(`<w:p>`+font("Symbol", "D\uf0b3 ")+font("Wingdings", "ü")+font("Wingdings", " word")+
		`<w:r><w:sym w:font="Wingdings" w:char="F0FE"/><w16se:symEx w16se:char="1F60A"/></w:r></w:p>`), "Δ≥ ✓ word☑😊")
}

func TestFieldsAndFormsShowTheirValues(t *testing.T) {
	field := func(form, instruction string) string {
		return `<w:p><w:r><w:fldChar w:fldCharType="begin"><w:ffData>` + form + `</w:ffData></w:fldChar><w:instrText>` + instruction +
			`</w:instrText><w:fldChar w:fldCharType="end"/></w:r></w:p>`
	}
	expect(t, docx(field(`<w:checkBox><w:default w:val="0"/><w:checked/></w:checkBox>`, "FORMCHECKBOX")+
		field(`<w:ddList><w:result w:val="1"/><w:listEntry w:val="Oak"/><w:listEntry w:val="Ash"/></w:ddList>`, "FORMDROPDOWN")+
		field("", ` SYMBOL 109 \f "Symbol" \s 10`)+field("", "MACROBUTTON NoMacro Click here")+field("", `EQ \* jc2 \o\ad(\s\up 9(かん),漢)`)+
		`<w:p><w:r><w:ruby><w:rt>`+run("", "じ")+`</w:rt><w:rubyBase>`+run("", "字")+`</w:rubyBase></w:ruby></w:r></w:p>`+
		`<w:p><w:pPr><w:bidi/></w:pPr><w:r><w:pict><v:shape alt="Mark"><v:textpath string="DRAFT"/></v:shape></w:pict></w:r></w:p>`),
		"☑|Ash|μ|Click here|漢|hidden:かん|字|hidden:じ|rtl:<img>Mark</img>|DRAFT")
}

func TestOfficeFormulas(t *testing.T) {
	tags := strings.NewReplacer("[", "<m:r><m:t>", "]", "</m:t></m:r>")
	for markup, want := range map[string]string{
		`<m:nary><m:naryPr><m:chr m:val="∑"/></m:naryPr><m:sub>[i=1]</m:sub><m:sup>[n]</m:sup><m:e>[𝑥]</m:e></m:nary>`: "∑<sub>(i=1)</sub><sup>^n</sup> x",
		`<m:sSup><m:e><m:d><m:e>[a+b]</m:e></m:d></m:e><m:sup>[2]</m:sup></m:sSup>`:                                    "(a+b)<sup>^2</sup>",
		`<m:f><m:num>[1]</m:num><m:den>[2a]</m:den></m:f>[b]<m:rad><m:deg>[3]</m:deg><m:e>[x+1]</m:e></m:rad>`:         "(1/(2a))b∛(x+1)",
		`<m:func><m:fName>[sin]</m:fName><m:e><m:acc><m:e>[x]</m:e></m:acc></m:e></m:func>`:                            "sin x\u0302",
		`<m:m><m:mr><m:e>[1]</m:e><m:e>[2]</m:e></m:mr><m:mr><m:e>[3]</m:e><m:e>[4]</m:e></m:mr></m:m>`:                "1 2; 3 4",
	} {
		expect(t, docx(`<w:p><m:oMath>`+tags.Replace(markup)+`</m:oMath></w:p>`), want)
	}
}

func TestImportedAndEmbeddedFilesAreRead(t *testing.T) {
	inner, _ := io.ReadAll(docx(para("", "Inner")).With("docProps/core.xml", `<p><dc:title>Other</dc:title></p>`).Zip(t))
	parts := docx(`<w:altChunk r:id="a.mht"/><w:altChunk r:id="b.docx"/><w:p><w:r><w:object><o:OLEObject r:id="c.docx"/></w:object></w:r></w:p>`).
		With("word/_rels/document.xml.rels", relations("aFChunk", "a.mht", "aFChunk", "b.docx", "package", "c.docx")).
		With("word/a.mht", "Content-Type: multipart/related; boundary=b\n\n--b\nContent-Type: text/html; charset=koi8-r\n"+
			"Content-Transfer-Encoding: quoted-printable\n\n<h2>=C4=C1</h2>\n--b--").
		With("word/b.docx", string(inner)).With("word/c.docx", string(inner))
	if d := expect(t, parts, "h2:да|Inner|Inner"); d.Title != "" || d.Partial != "" {
		t.Errorf("got %+v", d)
	}
	if d := expect(t, parts.With("word/c.docx", "broken"), "h2:да|Inner"); d.Partial == "" {
		t.Error("a damaged part was passed over in silence")
	}
}

func deck(shapes string) ziptest.Parts {
	return ziptest.Parts{
		"ppt/presentation.xml":            `<p:presentation><p:sldIdLst><p:sldId r:id="1.xml"/><p:sldId r:id="2.xml"/></p:sldIdLst></p:presentation>`,
		"ppt/_rels/presentation.xml.rels": relations("slide", "1.xml", "slide", "2.xml"),
		"ppt/1.xml":                       `<p:sld/>`,
		"ppt/2.xml":                       `<p:sld>` + shapes + `</p:sld>`,
		"ppt/_rels/2.xml.rels":            relations("comments", "talk.xml", "slideLayout", "layout.xml", "chart", "chart.xml"),
	}
}

func textBody(properties, text string) string {
	return `<p:txBody><a:p><a:pPr>` + properties + `</a:pPr><a:r><a:t>` + text + `</a:t></a:r></a:p></p:txBody>`
}

func TestASlideKeepsAllItsWords(t *testing.T) {
	const series = `<c:ser><c:tx><c:v>Sales</c:v></c:tx><c:cat><c:pt idx="0"><c:v>Oslo</c:v></c:pt><c:pt idx="1"><c:v>Rome</c:v></c:pt></c:cat>
		<c:val><c:formatCode>0%</c:formatCode><c:pt idx="1"><c:v>0.25</c:v></c:pt></c:val></c:ser>`
	parts := deck(`<p:sp>`+textBody(`<a:buAutoNum type="romanLcParenBoth" startAt="4"/>`, "step")+`</p:sp><a:graphicData><c:chart r:id="chart.xml"/></a:graphicData>`).
		With("ppt/chart.xml", `<c:chartSpace>`+series+`</c:chartSpace>`).
		With("ppt/talk.xml", `<cmLst><cm><replyLst><reply>`+textBody("", "Yes")+`</reply></replyLst>`+textBody("", "Sure?")+`</cm></cmLst>`).
		With("ppt/layout.xml", `<l><p:sp>`+textBody("", "Confidential")+`</p:sp><p:sp><p:nvSpPr><p:nvPr><p:ph/></p:nvPr></p:nvSpPr>`+textBody("", "Click")+`</p:sp></l>`)
	const want = "ul(li(<label>(iv)</label> step))|Sales: Rome 25%; Oslo|aside(Sure?|Yes)|frame:Confidential"
	expect(t, parts, want)
	if d := expect(t, parts.With("ppt/1.xml", "<p:sld><"), want); !strings.Contains(d.Partial, "1.xml") || d.Blocks[0].Page != 2 {
		t.Errorf("got %+v", d)
	}
}

func TestASheetKeepsWhatIsOutsideItsCells(t *testing.T) {
	expect(t, ziptest.Parts{
		"xl/workbook.xml":            `<workbook><sheets><sheet name="S" r:id="s.xml"/></sheets></workbook>`,
		"xl/_rels/workbook.xml.rels": relations("worksheet", "s.xml", "styles", "styles.xml"),
		"xl/styles.xml":              `<s><fonts><font><name val="Wingdings"/></font></fonts><cellXfs><xf numFmtId="15"/></cellXfs></s>`,
		"xl/s.xml": `<worksheet><sheetData><row><c t="str"><v>ü</v></c><c t="d"><v>2023-03-15T00:00:00</v></c></row></sheetData>
			<dataValidations><dataValidation promptTitle="Size" prompt="In metres"/></dataValidations>
			<headerFooter><oddHeader>&amp;L&amp;"Arial,Bold"&amp;14R&amp;&amp;D&amp;R&amp;KFF0000Draft &amp;P</oddHeader></headerFooter></worksheet>`,
	}, "h2:S|table(tr(td(✓)|td(15-Mar-23)))|aside(Size: In metres)|frame:R&D Draft")
}

const flatText = `<?xml version="1.0"?><office:document><office:meta><dc:date>2024-03-04T10:00:00.5</dc:date></office:meta><office:styles>
	<style:style style:family="text" style:name="S"><style:text-properties style:font-name="Symbol"/></style:style>
	<text:outline-style><text:outline-level-style text:level="1" style:num-format="I" style:num-prefix="Part "/>
	<text:outline-level-style text:level="2" style:num-format="a" text:display-levels="2" style:num-suffix=")"/></text:outline-style></office:styles>
	<office:master-styles><style:master-page><text:p>Foot</text:p></style:master-page></office:master-styles>
	<office:body><office:text><office:forms><form:checkbox form:label="Paid" form:current-state="checked"/></office:forms>
	<text:h text:outline-level="1"><text:number>Part I</text:number>Terms</text:h><text:h text:outline-level="2">Dose</text:h>
	<text:p>5 <text:span text:style-name="S">m</text:span>g <text:ruby><text:ruby-base>字</text:ruby-base><text:ruby-text>じ</text:ruby-text></text:ruby></text:p>
	</office:text></office:body></office:document>`

func TestFlatOpenDocumentWithNumberedHeadings(t *testing.T) {
	d := read(t, bytes.NewReader([]byte(flatText)))
	const want = "☑ Paid|h1:<label>Part I</label> Terms|h2:<label>I.a)</label> Dose|5 μg 字|hidden:じ|frame:Foot"
	if got := doctest.Outline(d.Blocks); got != want || d.Date.Year() != 2024 {
		t.Errorf("got %q of %v", got, d.Date)
	}
}

func TestOpenDocumentObjectsAreRead(t *testing.T) {
	frame := func(name string) string { return `<draw:frame><draw:object xlink:href="./` + name + `"/></draw:frame>` }
	expect(t, odf("text", `<text:p>so `+frame("Object 1")+` holds`+frame("Object 2")+frame("")+`</text:p>`).
		With("Object 1/content.xml", `<math><semantics><msqrt><mi>x</mi></msqrt><annotation>sqrt x</annotation></semantics></math>`).
		With("Object 2/content.xml", `<d><office:body><chart:title><text:p>Sales</text:p></chart:title><table:table><table:table-row>
			<table:table-cell><text:p>Oslo</text:p></table:table-cell></table:table-row></table:table></office:body></d>`),
		"so √x holds|Sales|table(tr(td(Oslo)))")
}

func TestWhatAProgramFilledInIsNoTitleAndNoDate(t *testing.T) {
	for properties, want := range map[string]string{
		`<dc:title>Dokument1</dc:title><dcterms:modified>2013-12-23T23:15:00Z</dcterms:modified>`:                                         "Lease 0001-01-01",
		`<dc:title>Flat</dc:title><dcterms:created>2020-01-02T10:00:00Z</dcterms:created><dcterms:modified>2024-03-04</dcterms:modified>`: "Flat 2024-03-04",
	} {
		d := read(t, docx(styled("Outlined", "Lease")).With("docProps/core.xml", `<p>`+properties+`</p>`).Zip(t))
		if got := d.Title + " " + d.Date.Format(time.DateOnly); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
