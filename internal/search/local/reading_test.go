package local

import (
	"fmt"
	"strings"
	"testing"
)

func TestWordsAreReadAsABrowserShowsThem(t *testing.T) {
	newLibrary(t, map[string]string{
		"list.html":   "<li>red</li><li>fox</li> un<b>tie</b> Daten&shy;bank",
		"deep.html":   strings.Repeat("<div>", 600) + "bottom <svg><title/></svg> beyond",
		"hidden.html": "shown<script>scripted</script><style>styled{}</style><template>templated</template><!-- remarked -->",
		"header.html": `<article><header>byline</header></article><div id="header">masthead</div>`,
	}).expect(map[string]string{
		"red": "list", "fox": "list", "redfox": "", `"red fox"`: "", "untie": "list", "tie": "", "datenbank": "list",
		"bottom": "deep", "beyond": "deep",
		"shown": "hidden", "scripted styled templated remarked": "",
		"byline": "header", "masthead": "header",
	})
}

func TestCaseAccentsWidthAndEncodingsAreFolded(t *testing.T) {
	newLibrary(t, map[string]string{
		"composed.html":   "père",
		"decomposed.html": "pe\u0300re",
		"german.html":     "<html lang=de>Größe der Häuser",
		"wide.html":       "ｓｙｓｔｅｍｄ",
		"cyrillic.html":   "<meta charset=windows-1251>\xef\xf0\xe8\xe2\xe5\xf2",
		"late.html":       strings.Repeat("plain ", 300) + "crème",
		"windows.txt":     "\xff\xfen\x00o\x00t\x00e\x00p\x00a\x00d\x00\r\x00\n\x00",
		"bom.md":          "\ufeff# Heading\r\n\r\nmarkdown\r\n",
	}).expect(map[string]string{
		"pere": "composed decomposed", "PÈRE": "composed decomposed", "größe": "german", "GRÖSSE": "german", "haus": "german",
		"systemd": "wide", "Привет": "cyrillic", "creme": "late", "notepad": "windows.txt", "title:heading": "bom.md",
	})
}

func TestScriptsWithoutSpaces(t *testing.T) {
	newLibrary(t, map[string]string{
		"train.html": "明日は新幹線で東京へ行きます。",
		"decoy.html": "新しい幹線道路と新幹。線",
		"zh.html":    "可以用命令安装新的软件包。",
	}).expect(map[string]string{"新幹線": "train", "東京の新幹線": "train", "软件包": "zh", "如何安装软件包": "zh", "幹新": ""})
}

func TestIdentifiers(t *testing.T) {
	newLibrary(t, map[string]string{
		"git.html":     "Set GIT_SSH_COMMAND first.",
		"apart.html":   "The command is ssh, in 2.4 or 1.",
		"writer.html":  "Call Writer.flush() then document.getElementById(x).",
		"version.html": "Since 2.4.1.",
		"c.html":       "Written in C.",
		"cpp.html":     "Written in C++.",
		"cs.html":      "Written in C#.",
	}).expect(map[string]string{
		"GIT_SSH_COMMAND": "git", "ssh_command": "git", "git_ssh*": "git", "Writer.flush()": "writer", "flush": "writer",
		"getElementById": "writer", "getelementbyid": "writer", "element": "writer", "ElementById": "writer",
		"2.4.1": "version", "C": "c", "c++": "cpp", "C#": "cs",
	})
}

func TestOnlyLinksGiveLinkText(t *testing.T) {
	newLibrary(t, map[string]string{
		"from.html": `<p>See <a href="to.html">zebra</a><a id="x"/> and then okapi, among the other animals.`,
		"to.html":   "<p>Striped.",
	}).expect(map[string]string{"zebra": "to from", "okapi": "from"})
}

func TestAHeadingIsNotBoilerplateForMatchingTheMenu(t *testing.T) {
	const menu = `<ul><li><a href="http://elsewhere.test/">Pricing</a></ul>`
	l := newLibrary(t, map[string]string{
		"a.html": menu + "<p>A word on pricing.", "b.html": menu + "<p>Other things.",
		"c.html": "<title>Pricing</title>" + menu + "<h1>Pricing</h1><p>Ten a month.",
	})
	l.expect(map[string]string{"pricing": "c a b"})
}

func TestMenusAndFootersNeverWin(t *testing.T) {
	const menu, footer = `<a href="p0.html">Home</a> | Pricing | Support`, "Pricing and support, © Acme"
	for name, frame := range map[string]string{
		"marked":   "<nav>" + menu + "</nav>%s<footer>" + footer + "</footer>",
		"unmarked": "<div>" + menu + "</div>%s<div>" + footer + "</div>",
	} {
		t.Run(name, func(t *testing.T) {
			files := map[string]string{"about.html": fmt.Sprintf(frame, "<p>"+strings.Repeat("Some long words. ", 200)+"<p>Our pricing is fair.")}
			for i := range 6 {
				files[fmt.Sprintf("p%d.html", i)] = fmt.Sprintf(frame, fmt.Sprintf("<p>Note %d.", i))
			}
			l := newLibrary(t, files)
			for _, text := range []string{"pricing", "support", "note acme"} {
				for _, result := range l.search(text).Results {
					if strings.Contains(result.Snippet, "Pricing") {
						t.Errorf("%s: the snippet is %q", text, result.Snippet)
					}
				}
			}
			if first := l.search("pricing").Results[0]; first.URL != site+"about.html" || marked(first) != "Our [pricing] is fair." {
				t.Errorf("first is %+v", first)
			}
			l.expect(map[string]string{"note NOT pricing": "p0 p1 p2 p3 p4 p5"})
		})
	}
}

func TestTextAndMarkdownAsPeopleWriteThem(t *testing.T) {
	newLibrary(t, map[string]string{
		"meta.md":   "Put `<meta charset=\"koi8-r\">` in the café's page.",
		"meta.txt":  `<meta charset="shift_jis"> is naïve`,
		"tag.md":    "A <script> tag, a <style> or an <iframe>.\n\nAfterwards.",
		"hidden.md": "Shown.\n\n<SCRIPT>\nobscure()\n</SCRIPT>\n",
		"log.txt":   "\x1b[1;31merror\x1b[0m: none",
		"mac.md":    "# Apple\r\rbanana\r",
		"mac.txt":   "Cherry\r\rdamson\r",
		"folded.md": "---\ntitle: >-\n  Long\n  heading\nlang: en\n---\nBody.",
	}).expect(map[string]string{
		"cafe": "meta.md", "naive": "meta.txt", "afterwards": "tag.md", "obscure": "", "error": "log.txt",
		"title:apple": "mac.md", "title:cherry": "mac.txt", "title:banana": "", "title:damson": "",
		`title:"long heading"`: "folded.md",
	})
}

func TestAVersionIsFoundWithoutItsV(t *testing.T) {
	newLibrary(t, map[string]string{"tag.html": "Get v2.4.1 now.", "other.html": "Get v3.4.1 or v2."}).
		expect(map[string]string{"2.4.1": "tag", "v2.4.1": "tag", "2": "tag"})
}

func TestASequenceRunsAcrossALineBreakButNotASpace(t *testing.T) {
	l := newLibrary(t, map[string]string{
		"wrapped.html": "<h1>明\n日</h1><p>明日は新幹 \r\n  線で行く。", "wrapped.txt": "あ\n\n今日も新\n幹線です。",
		"spaced.html": "最新 幹線 道路", "korean.html": "검색 엔진",
	})
	l.expect(map[string]string{`"最新 幹線"`: "spaced", "검색엔진": "korean"})
	want := map[string]string{site + "wrapped.html": "明日: 明日は[新幹線]で行く。", site + "wrapped.txt": ": 今日も[新幹線]です。"}
	results := l.search("新幹線").Results
	for _, result := range results {
		if got := result.Section + ": " + marked(result); got != want[result.URL] || len(results) != len(want) {
			t.Errorf("%s, one of %d, shows %q", result.URL, len(results), got)
		}
	}
	l.expect(map[string]string{"新幹線 NOT 今日": "wrapped"})
}
