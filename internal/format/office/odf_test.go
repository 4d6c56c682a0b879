package office

import (
	"testing"

	"websearch/internal/format/zipped/ziptest"
)

func odf(kind, body string) ziptest.Parts {
	return ziptest.Parts{
		"styles.xml": `<office:document-styles><office:styles>
			<style:style style:family="paragraph" style:name="Kapitel" style:parent-style-name="Heading_20_2"/>
			<text:list-style style:name="L"><text:list-level-style-number text:level="1" style:num-format="1"/></text:list-style>
			</office:styles></office:document-styles>`,
		"content.xml": `<office:document-content><office:automatic-styles>
			<style:style style:family="text" style:name="T1"><style:text-properties fo:font-weight="bold"/></style:style>
			</office:automatic-styles><office:body><office:` + kind + `>` + body + `</office:` + kind + `></office:body></office:document-content>`,
	}
}

const odfText = `<text:tracked-changes><text:deletion><text:p>old</text:p></text:deletion></text:tracked-changes>
	<text:list text:style-name="L"><text:list-item><text:h text:outline-level="1">Numbered</text:h></text:list-item></text:list>
	<text:p text:style-name="Kapitel">Inherited</text:p>
	<text:section><text:p>a<text:s/><text:span text:style-name="T1">b</text:span><draw:frame><draw:text-box><text:p>boxed</text:p></draw:text-box></draw:frame>
	<text:a xlink:href="../other.odt">c</text:a><text:note><text:note-citation>i</text:note-citation><text:note-body><text:p>note</text:p></text:note-body></text:note></text:p></text:section>
	<text:list text:style-name="L"><text:list-item><text:p>one</text:p><text:list><text:list-item><text:p>inner</text:p></text:list-item></text:list><text:p>more</text:p></text:list-item></text:list>
	<text:p>between<office:annotation><dc:creator>me</dc:creator><text:p>remark</text:p></office:annotation></text:p>
	<text:list text:style-name="L" text:continue-numbering="true"><text:list-item><text:p>two</text:p></text:list-item></text:list>`

func TestOpenDocumentTextKeepsItsStructure(t *testing.T) {
	expect(t, odf("text", odfText), "h1:<label>1</label> Numbered|h2:Inherited|a <b>b</b> <a other.odt>c</a><a #note-1><sup>^1</sup></a>|boxed|"+
		"ol(li1(one|ol(li1(inner))|more))|between|ol(li2(two))|aside(ol(li1(#note-1:note)))|aside(remark)")
}

const odfSlides = `<draw:page/><draw:page><draw:custom-shape><text:p>Shape</text:p></draw:custom-shape>
	<draw:frame presentation:class="title"><draw:text-box><text:p>Diet</text:p></draw:text-box></draw:frame>
	<presentation:notes><draw:frame><draw:text-box><text:p>Voles</text:p></draw:text-box></draw:frame></presentation:notes></draw:page>`

func TestAnEmptySlideStillCounts(t *testing.T) {
	if d := expect(t, odf("presentation", odfSlides), "h2:Diet|Shape|aside(Voles)"); d.Blocks[0].Page != 2 {
		t.Errorf("it is slide %d", d.Blocks[0].Page)
	}
}

const odfSheets = `<table:table table:name="Empty"/><table:table table:name="Sparse">
	<table:table-row table:number-rows-repeated="1000000"><table:table-cell table:number-columns-repeated="16384"/></table:table-row>
	<table:table-row table:number-rows-repeated="2"><table:table-cell table:number-columns-repeated="16000"/>
	<table:table-cell table:number-columns-repeated="2" office:value="0.5"><text:p>50%</text:p></table:table-cell></table:table-row></table:table>`

func TestRepeatedEmptyCellsCostNothing(t *testing.T) {
	d := expect(t, odf("spreadsheet", odfSheets), "h2:Empty|h2:Sparse|table(tr(td(50%)|td(50%))|tr(td(50%)|td(50%)))")
	if d.Blocks[2].Page != 2 {
		t.Errorf("it is sheet %d", d.Blocks[2].Page)
	}
}
