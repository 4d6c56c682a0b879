package office

import (
	"fmt"
	"path"
	"strings"
	"testing"

	"websearch/internal/format/zipped/ziptest"
)

// relations writes a .rels part from pairs of a type and a target. Each id is its target's last name.
func relations(pairs ...string) string {
	text := `<Relationships>`
	for ; len(pairs) > 0; pairs = pairs[2:] {
		mode := "Internal"
		if pairs[0] == "hyperlink" {
			mode = "External"
		}
		text += fmt.Sprintf(`<Relationship Id=%q Type="http://example.com/%s" Target=%q TargetMode=%q/>`, path.Base(pairs[1]), pairs[0], pairs[1], mode)
	}
	return text + `</Relationships>`
}

func docx(body string) ziptest.Parts {
	return ziptest.Parts{
		"_rels/.rels":                  relations("officeDocument", "word/document.xml"),
		"word/document.xml":            `<w:document><w:body>` + body + `</w:body></w:document>`,
		"word/_rels/document.xml.rels": relations("styles", "styles.xml", "numbering", "numbering.xml", "footnotes", "footnotes.xml", "header", "header.xml", "hyperlink", "https://example.com/a"),
		"word/styles.xml": `<w:styles>
			<w:style w:styleId="Titel"><w:name w:val="Title"/></w:style>
			<w:style w:styleId="berschrift2"><w:name w:val="heading 2"/></w:style>
			<w:style w:styleId="Mine"><w:name w:val="Mine"/><w:basedOn w:val="berschrift2"/></w:style>
			<w:style w:styleId="Outlined"><w:pPr><w:outlineLvl w:val="2"/></w:pPr></w:style>
			<w:style w:styleId="Circle"><w:basedOn w:val="Circle"/></w:style></w:styles>`,
		"word/numbering.xml": `<w:numbering><w:abstractNum w:abstractNumId="0">
			<w:lvl w:ilvl="0"><w:start w:val="3"/><w:numFmt w:val="decimal"/></w:lvl><w:lvl w:ilvl="1"><w:numFmt w:val="bullet"/></w:lvl>
			</w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num></w:numbering>`,
		"word/footnotes.xml": `<w:footnotes><w:footnote w:id="0">` + para("", "separator") + `</w:footnote><w:footnote w:id="7">` + para("", "Permafrost") + `</w:footnote></w:footnotes>`,
	}
}

func run(properties, text string) string {
	return `<w:r><w:rPr>` + properties + `</w:rPr><w:t>` + text + `</w:t></w:r>`
}

func para(properties, text string) string {
	return `<w:p><w:pPr>` + properties + `</w:pPr>` + run("", text) + `</w:p>`
}

func styled(style, text string) string { return para(`<w:pStyle w:val="`+style+`"/>`, text) }

func listed(level, text string) string {
	return para(`<w:numPr><w:ilvl w:val="`+level+`"/><w:numId w:val="1"/></w:numPr>`, text)
}

func tc(properties, text string) string {
	return `<w:tc><w:tcPr>` + properties + `</w:tcPr>` + para("", text) + `</w:tc>`
}

var (
	wordLists = listed("0", "a") + listed("1", "b") + listed("0", "c") + para("", "between") + listed("0", "d")
	wordTable = `<w:tbl><w:tr><w:trPr><w:tblHeader/></w:trPr>` + tc(`<w:gridSpan w:val="2"/>`, "wide") + `</w:tr>` +
		`<w:tr>` + tc(`<w:vMerge w:val="restart"/>`, "tall") + tc("", "") + `</w:tr><w:tr>` + tc(`<w:vMerge/>`, "") + tc("", "z") + `</w:tr></w:tbl>`
	wordNotes = `<w:p>` + run("", "ice") + `<w:r><w:footnoteReference w:id="7"/></w:r></w:p>`
)

func TestWordHeadingsAreKnownByNameParentOrOutlineLevel(t *testing.T) {
	d := expect(t, docx(styled("Titel", "T")+styled("berschrift2", "a")+styled("Mine", "b")+styled("Outlined", "c")+styled("Circle", "d")+styled("Heading4", "e")),
		"h1:T|h2:a|h2:b|h3:c|d|h4:e")
	if d.Title != "T" {
		t.Errorf("the title is %q", d.Title)
	}
}

func TestWordListsNestAndCountOn(t *testing.T) {
	expect(t, docx(wordLists), "ol(li3(a|ul(li(b)))|li4(c))|between|ol(li5(d))")
}

func TestWordTablesKeepEmptyAndMergedCells(t *testing.T) {
	expect(t, docx(wordTable), "table(tr(th2x1(wide))|tr(td1x2(tall)|td())|tr(td(z)))")
}

func TestWordNotesAndHeadersFollowTheText(t *testing.T) {
	expect(t, docx(wordNotes+para("", "next")).With("word/header.xml", `<w:hdr>`+para("", "Draft")+`</w:hdr>`),
		"ice<a #note-1><sup>^1</sup></a>|next|aside(ol(li1(#note-1:Permafrost)))|frame:Draft")
}

func TestWordRunsAreJoinedAndWhatIsNotShownIsSetApart(t *testing.T) {
	const raised = `<w:vertAlign w:val="superscript"/>`
	expect(t, docx(`<w:p>`+run(`<w:b w:val="0"/>`, "un")+run(`<w:b/>`, "t")+run(`<w:b w:val="1"/>`, "ie")+
		`<w:del>`+run("", "old")+`</w:del><w:moveFrom>`+run("", "moved")+`</w:moveFrom>`+run(`<w:vanish/>`, "hidden")+
		`<w:ins>`+run("", " 2")+`</w:ins>`+run(raised, "3")+run(raised, "1")+`</w:p>`),
		"un<b>tie</b> 2<sup>^31</sup>|hidden:hidden")
}

func TestWordLinksComeFromRelationshipsAndFields(t *testing.T) {
	mark := func(kind string) string { return `<w:r><w:fldChar w:fldCharType="` + kind + `"/></w:r>` }
	d := expect(t, docx(`<w:bookmarkStart w:name="top"/>`+para("", "start")+`<w:p><w:hyperlink r:id="a">`+run("", "one")+`</w:hyperlink>`+run("", " ")+
		mark("begin")+`<w:r><w:instrText> HYPERLINK \l "top" </w:instrText></w:r>`+mark("separate")+run("", "two")+mark("end")+run("", ".")+`</w:p>`),
		"#top:start|<a https://example.com/a>one</a> <a #top>two</a>.")
	if len(d.Links) != 1 {
		t.Errorf("the links are %v", d.Links)
	}
}

func TestAWordFieldThatIsLeftOpenLosesNoLaterParagraph(t *testing.T) {
	expect(t, docx(`<w:p><w:r><w:fldChar w:fldCharType="begin"/></w:r></w:p>`+para("", "kept")), "kept")
}

func TestAWordTextBoxIsReadOnceAfterItsParagraph(t *testing.T) {
	box := `<w:txbxContent>` + para("", "boxed") + `</w:txbxContent>`
	expect(t, docx(`<w:p>`+run("", "be")+`<w:r><mc:AlternateContent><mc:Choice>`+box+`</mc:Choice><mc:Fallback>`+box+
		`</mc:Fallback></mc:AlternateContent></w:r>`+run("", "fore")+`</w:p>`), "before|boxed")
}

func shape(placeholder, paragraphs string) string {
	return `<p:sp><p:nvSpPr><p:nvPr>` + placeholder + `</p:nvPr></p:nvSpPr><p:txBody>` + paragraphs + `</p:txBody></p:sp>`
}

func line(properties, text string) string {
	return `<a:p>` + properties + `<a:r><a:t>` + text + `</a:t></a:r></a:p>`
}

func slides() ziptest.Parts {
	return ziptest.Parts{
		"docProps/core.xml":               `<c><dc:title>PowerPoint Presentation</dc:title></c>`,
		"ppt/presentation.xml":            `<p:presentation><p:sldIdLst><p:sldId id="256" r:id="2.xml"/><p:sldId id="257" r:id="1.xml"/></p:sldIdLst></p:presentation>`,
		"ppt/_rels/presentation.xml.rels": relations("slide", "slides/1.xml", "slide", "/ppt/slides/2.xml"),
		"ppt/slides/2.xml": `<p:sld>` + shape(`<p:ph idx="1"/>`, line("", "Fish")+line(`<a:pPr lvl="1"><a:buAutoNum/></a:pPr>`, "Eels")) +
			shape(`<p:ph type="title"/>`, line("", "Herons")) + shape(`<p:ph type="sldNum"/>`, line("", "1")) + `</p:sld>`,
		"ppt/slides/_rels/2.xml.rels": relations("notesSlide", "../notes.xml"),
		"ppt/notes.xml":               `<p:notes>` + shape(`<p:ph type="body"/>`, line("", "Mention voles")) + `</p:notes>`,
		"ppt/slides/1.xml":            `<p:sld><p:grpSp>` + shape("", line("", "Grouped")) + `</p:grpSp><a:graphicData><dgm:relIds r:dm="data.xml"/></a:graphicData></p:sld>`,
		"ppt/slides/_rels/1.xml.rels": relations("diagramData", "../data.xml"),
		"ppt/data.xml":                `<dgm:dataModel>` + line("", "Diagram") + `</dgm:dataModel>`,
	}
}

func TestSlidesComeInTheOrderOfThePresentation(t *testing.T) {
	d := expect(t, slides(), "h2:Herons|ul(li(Fish|ol(li1(Eels))))|aside(Mention voles)|Grouped|Diagram")
	if d.Title != "Herons" || d.Blocks[3].Page != 1 || d.Blocks[4].Page != 2 {
		t.Errorf("got %+v", d)
	}
}

func workbookOf(sheet string) ziptest.Parts {
	return ziptest.Parts{
		"xl/workbook.xml":            `<workbook><sheets><sheet name="Budget" sheetId="9" r:id="s.xml"/></sheets></workbook>`,
		"xl/_rels/workbook.xml.rels": relations("worksheet", "s.xml", "sharedStrings", "strings.xml", "styles", "styles.xml"),
		"xl/strings.xml":             `<sst><si><r><t>東</t></r><r><t>京</t></r><rPh><t>とうきょう</t></rPh></si></sst>`,
		"xl/styles.xml":              `<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/></cellXfs></styleSheet>`,
		"xl/s.xml":                   `<worksheet>` + sheet + `</worksheet>`,
	}
}

const cellsOfEveryType = `<sheetData><row><c t="s"><v>0</v></c><c t="inlineStr"><is><t>a_x000D_&#10;b</t></is></c><c t="b"><v>1</v></c></row>
	<row><c s="1"><v>45000</v></c><c><f>0.1+0.2</f><v>0.30000000000000004</v></c><c t="e"><v>#N/A</v></c></row></sheetData>`

func TestCellsShowWhatTheUserSees(t *testing.T) {
	expect(t, workbookOf(cellsOfEveryType), "h2:Budget|table(tr(td(東京)|td(a\nb)|td(TRUE))|tr(td(2023-03-15)|td(0.3)|td(#N/A)))")
}

func TestEmptyRowsAndColumnsOfASheetAreLeftOut(t *testing.T) {
	expect(t, workbookOf(`<sheetData><row r="1"><c r="A1"><v>1</v></c></row><row r="5"><c r="A5"><v>2</v></c><c r="B5" s="1"/></row>
		<row r="1048576"><c r="XFD1048576"><v>3</v></c></row></sheetData><mergeCells><mergeCell ref="A1:XFD2"/></mergeCells>`),
		"h2:Budget|table(tr(td2x1(1))|tr(td(2)|td())|tr(td()|td(3)))")
}

func TestASheetTooLargeForATableKeepsEveryValue(t *testing.T) {
	const size = 600
	var rows strings.Builder
	for i := range size {
		fmt.Fprintf(&rows, `<row><c><v>%d</v></c><c r="%c%c1"><v>7</v></c></row>`, i, 'A'+i/26, 'A'+i%26)
	}
	d := read(t, workbookOf(`<sheetData>`+rows.String()+`</sheetData>`).Zip(t))
	if len(d.Blocks) != 1+size || d.Blocks[size].Text != "599 | 7" {
		t.Errorf("%d blocks, ending in %+v", len(d.Blocks), d.Blocks[len(d.Blocks)-1])
	}
}
